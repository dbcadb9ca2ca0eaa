/* The spectral engine's step. Its oscillators are exact at any step, so only exciters, joints,
 * contacts and the parts that are beads ask for more than one to a tick. */
#ifndef BS_SOLVER_SPECTRAL_STEP_PLAN_H
#define BS_SOLVER_SPECTRAL_STEP_PLAN_H

#include "solver/spectral/split_port.h"

/* Also plans the step of the ports' parts of beads. */
bool bs_spectral_steps(PortSet *ports, const Method *method, SheetSteps *steps, Error *error);

#endif
