/* A flat plate that is held all round its rim, and played and heard only across its plane.
 *
 * It cannot slope without stretching, so the square of its slope stays as small as its strain, and
 * its plane only follows its bending. To that order its hinges are linear, as in von Karman's
 * plate, and its plane can carry ballast. Then it needs no step but the hinges' own. */
#ifndef BS_SOLVER_HELD_PLATE_H
#define BS_SOLVER_HELD_PLATE_H

#include "solver/body.h"
#include "solver/score.h"

/* For a body of plates alone, whether it and the score are of this kind. */
bool bs_held_plate_detect(const Body *body, const Score *score, bool *held, Error *error);

/* Adds the linear hinges' forces, and returns their energy. */
double bs_held_plate_bending(const Body *body, const Vec3 *displacement, Vec3 *forces);

#endif
