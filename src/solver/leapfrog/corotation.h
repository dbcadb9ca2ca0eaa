/* Corotational frames for the low modes of loose parts. A part's travel is turned back into the
 * axes that it had at rest before the modes are read from it, and their impulses are turned
 * forward. So tumbling is not taken for vibration, and the air loads a part however it lies.
 *
 * The energy balance holds whatever the frames are, since both ways use the same ones. */
#ifndef BS_SOLVER_LEAPFROG_COROTATION_H
#define BS_SOLVER_LEAPFROG_COROTATION_H

#include "solver/leapfrog/mode_tiles.h"

typedef struct {
    struct TurningPart *parts;
    size_t count;
} Corotation;

/* Level sheets need none, since turning one gives it only a rigid motion along z. On failure the
 * arena is marked. */
Corotation bs_corotation_create(const BeadSystem *system, const ModeTiles *tiles, Arena *arena);

/* Turns back the travel in the tiles' rows, and moves the frames on by it. `steady` says that it is
 * one tick's, and so foretells the next. */
void bs_corotation_follow(const Corotation *corotation, bool steady, float *travels);

void bs_corotation_turn(const Corotation *corotation, float *kicks);

#endif
