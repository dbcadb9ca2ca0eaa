/* How strongly a score's opening excites each mode. */
#ifndef BS_SOLVER_EXCITATION_H
#define BS_SOLVER_EXCITATION_H

#include "solver/modes.h"
#include "solver/score.h"

/* Finds modes until `wanted` are listed, plays the actions of the first instant, and gives the
 * energy that each mode holds as they last let go, J; NAN where that cannot be told. None of the
 * energies depends on `wanted`. Modes of one frequency are turned so that the first takes the most.
 * Whatever the result, the arena of `modes` must be freed; it holds the energies too. */
bool bs_excitation(const Body *body, const Score *score, size_t wanted, Modes *modes,
                   double **energies, Error *error);

#endif
