/* Where an object of any shape is struck and heard when the preset does not say. */
#ifndef BS_INSTRUMENTS_COMMON_USUAL_POINTS_H
#define BS_INSTRUMENTS_COMMON_USUAL_POINTS_H

#include "geometry/box.h"
#include "geometry/surface.h"

typedef struct {
    Vec3 stroke, contact;
} UsualPoints;

/* Two points of the surface, apart from each other and off its planes of symmetry, at which most
 * modes move it in and out. `held` are the boxes in which it cannot move, and `rim_held` says
 * whether its rim cannot. */
UsualPoints bs_usual_points(const Surface *surface, const Box *held, size_t held_count,
                            bool rim_held);

#endif
