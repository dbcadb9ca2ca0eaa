/* How strongly a score's opening excites each mode. */
#ifndef BS_SOLVER_EXCITATION_H
#define BS_SOLVER_EXCITATION_H

#include "solver/modes.h"
#include "solver/score.h"

/* Plays the actions of the first instant on these modes alone, and writes the energy that each then
 * holds, J. Modes too high for the score's tick rate get NAN. */
bool bs_excitation(const Body *body, const Score *score, const Modes *modes, double *energies,
                   Error *error);

#endif
