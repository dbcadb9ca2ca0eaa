/* Whether a body of solids and rods stays linear through a schedule. Stepping one is far too slow
 * for a trial run, so every action is played on the modes, unheard, and the motion is measured
 * whenever its energy reaches a new height (analysis/linear_range.h). */
#ifndef BS_SOLVER_RUN_REHEARSAL_H
#define BS_SOLVER_RUN_REHEARSAL_H

#include "solver/engine/engine_type.h"

/* The context must have its basis. */
bool bs_rehearse(const EngineContext *context, bool *linear, Error *error);

#endif
