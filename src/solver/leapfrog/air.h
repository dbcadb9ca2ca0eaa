/* The air round leapfrog's beads. */
#ifndef BS_SOLVER_LEAPFROG_AIR_H
#define BS_SOLVER_LEAPFROG_AIR_H

#include "solver/leapfrog/low_modes.h"

/* Starts as {0}, which is a vacuum. */
typedef struct {
    LowModes low;
    BankAir common;    /* {0} if another engine steps the networks */
    EngineAudit terms; /* what it adds to an audit of this tick */
} LeapfrogAir;

/* For a whole body at equilibrium. It lies in the arena. */
bool bs_leapfrog_air_start(LeapfrogAir *air, const EngineContext *context, Stepper *stepper,
                           SampledPickups *pickups, Arena *arena, Error *error);

/* Before a tick's first forces are found, and after its last step. */
void bs_leapfrog_air_begin_tick(LeapfrogAir *air, bool audit);
void bs_leapfrog_air_end_tick(LeapfrogAir *air);

/* After the first step of a tick that was begun with an audit: adds the air's terms. */
void bs_leapfrog_air_audit(const LeapfrogAir *air, EngineAudit *audit);

/* After the stepper's state has jumped. `velocity` is the jump's, or NULL. Returns the energy that
 * the air gains. */
double bs_leapfrog_air_jump(LeapfrogAir *air, const Vec3 *velocity);

#endif
