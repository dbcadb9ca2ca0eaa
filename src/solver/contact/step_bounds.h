/* What a body's own contacts and joints ask of the step; see engine/step_bounds.h. */
#ifndef BS_SOLVER_CONTACT_STEP_BOUNDS_H
#define BS_SOLVER_CONTACT_STEP_BOUNDS_H

#include "solver/engine/step_bounds.h"
#include "solver/fem/body.h"

/* `speed` is that of the fastest mallet, m/s. */
void bs_bound_body_contacts(const Body *body, double speed, StepBounds *bounds);

/* The same for two places of this mobility, 1/kg, that are pressed `rest_depth` together at rest.
 */
void bs_bound_impact(ContactLaw law, double rest_depth, double mobility, double speed,
                     StepBounds *bounds);

/* Of a part's beads that move, kg. */
double bs_lightest_bead(const BeadSystem *system, const Part *part);

#endif
