/* The rings on which a turned wall's nonlinear strain is evaluated, and the points round them. */
#ifndef BS_SOLVER_CONTINUUM_RING_GRID_H
#define BS_SOLVER_CONTINUUM_RING_GRID_H

#include "solver/continuum/revolution.h"
#include "solver/simd/rings.h"

/* The rings are in whole blocks, and in falling order of the harmonics that they can carry. */
typedef struct {
    MeridianNode *rings;
    size_t count;
    RingBlock *blocks;
    size_t point_count; /* on all the rings */
} RingGrid;

/* For the modes under `top_omega`. `fineness` scales the number of rings and of points round each.
 * On failure the arena is marked. */
RingGrid bs_ring_grid(const Revolution *body, double top_omega, double fineness, Arena *arena);

/* The area that one point of a ring stands for. */
static inline double bs_ring_point_area(const RingGrid *grid, size_t ring)
{
    const RingBlock *block = &grid->blocks[ring / BS_BLOCK];
    return grid->rings[ring].area * M_PI / (double)block->half;
}

#endif
