/* What exciters and contacts ask of an explicit time step.
 *
 * A power-law contact f = k d^n between things of summed mobility w rings, at depth d, at
 * omega^2 = n w f / d. The step must stay under the stability limit with that added, and must also
 * resolve that ringing, or the energy balance drifts. */
#ifndef BS_SOLVER_ENGINE_STEP_BOUNDS_H
#define BS_SOLVER_ENGINE_STEP_BOUNDS_H

#include "model/contact.h"

typedef struct {
    double stiffness; /* the most that they add to omega^2 on any bead, 1/s^2 */
    double drag;      /* the most that they add to any bead's rate of damping, 1/s */
    double rate;      /* the steps a second that resolve them */
    double energy;    /* the most that any one action is likely to bring, J */
    bool single_rate; /* whether a sheet's bending must be found at every step */
} StepBounds;

/* Radians a step that a bead may turn as it rings against an exciter at its stiffest: 40% of the
 * stability limit of 2. It is a safety margin and not a fit. With a step half as long again, the
 * contact of a metal mallet with a 10 mg bead is 0.7% shorter. The ledger checks every render, and
 * one that it fails is redone at a finer step. */
#define BS_CONTACT_PHASE 0.8

/* Raises the bounds for a contact at its deepest, which is reckoned without its spring in series.
 */
void bs_bound_contact(ContactLaw law, double depth, double mobility, StepBounds *bounds);

/* How deep a mass sinks when it meets a wall at this speed, m. */
double bs_impact_depth(ContactLaw law, double mass, double speed);

#endif
