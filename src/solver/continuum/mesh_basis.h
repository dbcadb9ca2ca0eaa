/* The basis of a part that has no continuum: its own finite-element modes, for component mode
 * synthesis with free interfaces and residual flexibility.
 *
 * The modes are those of the part alone, on the springs that touch nothing else. Residual vectors
 * follow them, for the joints to other parts, so that joints which lie close together give way as
 * they do on the beads. Any other port has its residual flexibility found by a solve.
 *
 * Its fields are over the part's own nodes, along the axes of the whole. */
#ifndef BS_SOLVER_CONTINUUM_MESH_BASIS_H
#define BS_SOLVER_CONTINUUM_MESH_BASIS_H

#include "model/subsystem.h"
#include "solver/analysis/modes.h"
#include "solver/continuum/sheet_basis.h"
#include "solver/sparse/factor.h"

enum { BS_KEPT_RESIDUALS = 32 };

typedef struct {
    SheetBasis base; /* with no continuum and no methods; its count is that of `vectors` */
    Subsystem alone;
    Body body;
    Modes vectors;     /* the modes, and then the residual vectors */
    size_t mode_count; /* of the former */
    bool joined;       /* to another part, by a spring */
    Factor *factor;
    double shift; /* of the factor, below zero; 1/s^2 */
    /* The last residual flexibilities that were found, since strokes repeat. */
    struct {
        uint64_t load; /* a hash of the port */
        double flexibility;
    } residuals[BS_KEPT_RESIDUALS];
    size_t residual_count;
} MeshBasis;

/* NULL if it is a continuum's. */
static inline MeshBasis *bs_mesh_basis_of(SheetBasis *basis)
{
    return basis->continuum ? NULL : (MeshBasis *)basis;
}

/* It has the modes under `omega`; a sheet that has too many may stop lower, down to its bandwidth.
 * A residual vector above `fastest` is given more mass, which keeps its flexibility. The body must
 * outlive it. NULL on failure. */
SheetBasis *bs_mesh_basis_create(const Body *whole, size_t part, double omega, double fastest,
                                 Error *error);
void bs_mesh_basis_destroy(MeshBasis *basis);

/* Adds the motion of a port of the whole in each vector to `row`. Unless it is NULL, `residual`
 * receives the static compliance, m/N, that the vectors lack. */
bool bs_mesh_basis_sample(MeshBasis *basis, const Port *port, double *row, double *residual,
                          Error *error);

void bs_mesh_basis_expand(const MeshBasis *basis, const double *amplitudes, Vec3 *field);

/* Adds the modes' amplitudes in a field. */
void bs_mesh_basis_project(const MeshBasis *basis, const Vec3 *field, double *amplitudes);

#endif
