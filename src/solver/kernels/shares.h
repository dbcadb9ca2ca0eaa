/* Cuts a body's slots into shares of about equal work, one for each thread. */
#ifndef BS_SOLVER_KERNELS_SHARES_H
#define BS_SOLVER_KERNELS_SHARES_H

#include "solver/kernels/state.h"

typedef struct {
    Reach *reaches;
    size_t reach_count;
    Tile *tiles, *tiles_end;
    SweepRings *rings;
    float *terms; /* of ballast, if there is any */
} Share;

/* On failure the arena is marked. */
Share *bs_shares_cut(const SlotState *state, size_t count, Arena *arena);

#endif
