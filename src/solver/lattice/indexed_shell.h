/* Lays out the triangles that are on no lattice for the kernels of solver/simd/shell.h. */
#ifndef BS_SOLVER_LATTICE_INDEXED_SHELL_H
#define BS_SOLVER_LATTICE_INDEXED_SHELL_H

#include "solver/lattice/layout.h"
#include "solver/simd/dispatch.h"

/* One for each part that has such triangles. Their nodes must be on no lattice either. */
typedef struct {
    IndexedShell *shells;
    size_t count;
} IndexedShells;

/* On failure the arena is marked. */
IndexedShells bs_indexed_shells_create(const BeadSystem *system, const Layout *layout, size_t ratio,
                                       const Kernels *kernels, Arena *arena);

/* The energy that the kernels last found, J. */
double bs_indexed_shells_energy(const IndexedShells *shells, size_t ratio);

#endif
