/* The engine for a body with dropped parts. It plays those that float, and wraps another engine
 * for the rest, which it reaches only through ports.
 *
 * Collisions act once in a stride, which is a whole number of that engine's steps. A stride is one
 * step in a hard landing, and as long as a tick in flight and at rest: the impulse method of
 * multiple time stepping. */
#ifndef BS_SOLVER_DROP_DROP_H
#define BS_SOLVER_DROP_DROP_H

#include "solver/engine/engine_type.h"

/* The context's method has the plan. `type` is nonlinear, and is the one that would play the body
 * if nothing were dropped. */
Engine *bs_drop_engine_create(const EngineContext *context, const EngineType *type, Error *error);

#endif
