/* How a dropped part moves as a whole, whether it is played in a floating frame or as beads. */
#ifndef BS_SOLVER_DROP_FLIGHT_H
#define BS_SOLVER_DROP_FLIGHT_H

#include "solver/drop/dropped_part.h"

typedef struct {
    const DroppedPart *dropped;
    Frame pose;          /* its centre of mass, and where the assembly's axes have turned to */
    Vec3 velocity, spin; /* m/s and rad/s, in the assembly's axes */
    double speed;        /* m/s, which none of its nodes exceeded as the tick began */
    double ringing;      /* m/s, about the fastest that a floating frame's modes move a node */
    bool asleep; /* it lies still on the floor, and is not stepped until something comes near */
} Flight;

static inline Flight bs_flight_start(const DroppedPart *dropped)
{
    return (Flight){.dropped = dropped,
                    .pose = {dropped->rigid.centre, {bs_axis(0), bs_axis(1), bs_axis(2)}},
                    .velocity = dropped->part->drop->velocity,
                    .spin = dropped->part->drop->spin};
}

/* The work that gravity has done on it, J. */
static inline double bs_flight_released(const Flight *flight)
{
    return flight->dropped->mass * BS_GRAVITY *
           (flight->dropped->rigid.centre.z - flight->pose.origin.z);
}

#endif
