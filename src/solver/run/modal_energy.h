/* How strongly a schedule's opening excites each mode: the modal energy (q'^2 + omega^2 q^2) / 2,
 * where q = shape' M u is the projection of the state that the opening leaves. */
#ifndef BS_SOLVER_RUN_MODAL_ENERGY_H
#define BS_SOLVER_RUN_MODAL_ENERGY_H

#include "solver/air/air_cache.h"
#include "solver/engine/schedule.h"

/* Finds modes until `wanted` are listed, plays the actions of the first instant, and gives the
 * energy that each mode holds as they last let go, J; NAN where that cannot be told. None of the
 * energies depends on `wanted`. Modes of one frequency are turned so that the first takes the most.
 * Whatever the result, the arena of `modes` must be freed; it holds the energies too. */
bool bs_modal_energies(SheetPlan *plan, AirCache *air, const Schedule *schedule, size_t wanted,
                       Modes *modes, double **energies, Error *error);

#endif
