/* The air's force on a limp part. */
#ifndef BS_SOLVER_LIMP_AIR_H
#define BS_SOLVER_LIMP_AIR_H

#include "solver/limp/state.h"

/* Sets each bead's `air`, `wind_power` and `heard`, from its `verlet` and `damping`. What is heard
 * is the force across the chain or the cloth, in which the ringing of the links has no part. Uses
 * the state's first field. */
void bs_air_blow(LimpState *state, double time);

#endif
