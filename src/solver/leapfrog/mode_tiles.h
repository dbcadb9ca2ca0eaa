/* Some low modes of stepped beads, in block low-rank form. They are smooth, so on a small tile of
 * the body all of them are nearly combinations of a few shapes, which a truncated singular value
 * decomposition finds. Reading them and pushing them use the same factors. */
#ifndef BS_SOLVER_LEAPFROG_MODE_TILES_H
#define BS_SOLVER_LEAPFROG_MODE_TILES_H

#include "solver/analysis/modes.h"
#include "solver/stepper/stepper.h"

typedef struct {
    const Kernels *kernels;
    PlaceRow *rows; /* in which the modes move */
    size_t row_count;
    bool level;      /* whether the motion in the planes of level sheets is left out */
    size_t *indices; /* in those rows, of each node's three components; or BS_NONE */
    size_t *order;   /* the indices of the tiles' coordinates, tile after tile */
    size_t coordinate_count;
    struct ModeTile *tiles;
    size_t tile_count;
    BlockRows to_modes, from_modes; /* from and to the amplitudes of all the tiles' shapes */
    float *amplitudes, *values;     /* the second is in that order */
} ModeTiles;

/* It lies in the arena. */
bool bs_mode_tiles_create(ModeTiles *tiles, const BeadSystem *system, const Mode *modes,
                          size_t count, const Stepper *stepper, const Kernels *kernels,
                          Arena *arena, Error *error);

/* by_mode = shapes' M by_row, and by_row = shapes by_mode. Both arrays are whole blocks. The second
 * leaves alone the places that do not move. */
void bs_mode_tiles_project(const ModeTiles *tiles, const float *by_row, float *by_mode);
void bs_mode_tiles_expand(const ModeTiles *tiles, const float *by_mode, float *by_row);

#endif
