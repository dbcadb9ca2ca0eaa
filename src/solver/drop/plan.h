/* How a body's dropped parts are played, what each can hit, and what that asks of the step. */
#ifndef BS_SOLVER_DROP_PLAN_H
#define BS_SOLVER_DROP_PLAN_H

#include "solver/continuum/sheet_plan.h"
#include "solver/drop/pair.h"
#include "solver/engine/schedule.h"

/* Starts as {0}, with nothing dropped. */
typedef struct DropPlan {
    Arena arena;
    DroppedPart *parts;
    CollisionPair *pairs;
    size_t part_count, pair_count;
    bool *floating; /* by part of the system; NULL if none floats */
} DropPlan;

/* Parts may float unless `top_hz`, the top of their modes, is 0. It fails if one starts inside what
 * it lands on. The sheets' body must outlive it. Whatever the result, its arena must be freed. */
bool bs_drop_plan_create(DropPlan *plan, SheetPlan *sheets, double top_hz, AirOptions air,
                         Error *error);

/* The dropped part with this index in the system, or NULL. */
const DroppedPart *bs_drop_plan_part(const DropPlan *plan, size_t index);

static inline bool bs_drop_plan_floats(const DropPlan *plan, size_t index)
{
    return plan->floating && plan->floating[index];
}

/* Raises the bounds to what the landings need. */
void bs_drop_plan_bound(const DropPlan *plan, const Schedule *schedule, StepBounds *bounds);

#endif
