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

/* Turns the pose about a small vector, by Cayley's transform, which is an exact rotation. */
static inline void bs_flight_turn(Flight *flight, Vec3 turn)
{
    const double gain = 1.0 / (1.0 + 0.25 * bs_dot(turn, turn));
    for (Vec3 *axis = flight->pose.axes; axis < flight->pose.axes + 3; axis++) {
        const Vec3 side = bs_cross(turn, *axis);
        *axis = bs_add_scaled(*axis, gain, bs_add_scaled(side, 0.5, bs_cross(turn, side)));
    }
}

/* The work that gravity has done on it, J. */
static inline double bs_flight_released(const Flight *flight)
{
    return flight->dropped->mass * BS_GRAVITY *
           (flight->dropped->rigid.centre.z - flight->pose.origin.z);
}

#endif
