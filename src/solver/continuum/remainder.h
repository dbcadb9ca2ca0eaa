/* The parts of a body that have no basis, as a body of their own, for an engine of
 * beads to play beside the sheets. Joints and contacts among them are that engine's. */
#ifndef BS_SOLVER_CONTINUUM_REMAINDER_H
#define BS_SOLVER_CONTINUUM_REMAINDER_H

#include "model/subsystem.h"
#include "solver/continuum/sheet_plan.h"

/* It must stay where it is. It has no nodes if every part has a basis. */
typedef struct {
    Subsystem subsystem;
    Body body; /* at the whole's equilibrium, where the other parts may still pull on it */
} Remainder;

/* Makes the subsystem. It leaves out the parts marked in `apart` too, unless that is NULL.
 * Whatever the result, its arena must be freed. */
bool bs_remainder_select(Remainder *remainder, const SheetPlan *plan, const bool *apart,
                         Error *error);

/* Then makes the body. */
bool bs_remainder_linearise(Remainder *remainder, const Body *whole, Error *error);

#endif
