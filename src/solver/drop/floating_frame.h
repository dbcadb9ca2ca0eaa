/* The floating frame of reference: a rigid body that carries its own free modes. A node is at
 *
 *     centre + R (arm + sum of q[m] shape[m]).
 *
 * Free modes have no momentum, so the three motions are coupled only by the forces on the nodes.
 * The Coriolis and centrifugal forces on the modes are left out, which is true while the spin is
 * far under the lowest frequency.
 *
 * It is driven by impulses. Between them the centre follows its parabola, the modes turn as exact
 * oscillators, and Euler's equations are solved by the implicit midpoint rule, which keeps the
 * energy and the angular momentum. A mode takes sinc(omega stride) of an impulse, so that it gains
 * exactly the work that contacts count: force times the mean of two strides' travel. */
#ifndef BS_SOLVER_DROP_FLOATING_FRAME_H
#define BS_SOLVER_DROP_FLOATING_FRAME_H

#include "solver/drop/flight.h"

/* What a stride does to one mode. */
typedef struct {
    double cosine, sine; /* the second is over omega */
    double keep;         /* the share of its velocity that damping leaves */
} ModeStride;

/* The velocities, as they were before a step's impulses. */
typedef struct {
    Vec3 velocity, spin, momentum;
    double *rates;
    double energy; /* J */
} FrameMark;

typedef struct {
    Flight *flight;
    Vec3 momentum;              /* angular, about its centre, in the assembly's axes */
    double *amplitudes, *rates; /* of the modes */
    Vec3 turned;                /* in its own axes, since a listener last cleared this */
    double heat, radiated;      /* J so far; the second is a part of the first */
    double dt;
    size_t last, next;    /* the steps in the strides before and after this instant */
    ModeStride **strides; /* by their number of steps */
    FrameMark mark;
    Vec3 earlier_centre; /* at the last measurement, like the next */
    double *earlier;     /* the amplitudes */
} FloatingFrame;

/* A stride may be any number of steps that divides a tick. On failure the arena is marked. */
FloatingFrame bs_floating_create(Flight *flight, double dt, size_t steps_per_tick, Arena *arena);

Vec3 bs_floating_place(const FloatingFrame *frame, size_t node);
Vec3 bs_floating_velocity(const FloatingFrame *frame, size_t node);

/* A port's displacement, m. Its direction does not turn with the frame. */
double bs_floating_position(const FloatingFrame *frame, const Port *port);

/* What the modes add to a node's place, in the frame's own axes. */
Vec3 bs_floating_bend(const FloatingFrame *frame, size_t node);

/* `place` is the node's. The impulse, N s, stands for a force over half of both strides. */
void bs_floating_kick(FloatingFrame *frame, size_t node, Vec3 place, Vec3 impulse);

/* The acceleration of one port under a unit force on another, 1/kg. */
double bs_floating_mobility(const FloatingFrame *frame, const Port *port, const Port *pushed);

/* Takes the next stride. */
void bs_floating_advance(FloatingFrame *frame);

/* Once a tick: sets the flight's spin, speed and ringing. Returns a bound on how far any node has
 * moved since the last time, m. */
double bs_floating_measure(FloatingFrame *frame, double tick);

/* Without gravity's, J. */
double bs_floating_energy(const FloatingFrame *frame);

/* An audit marks the velocities before a step's impulses. The second function then gives the energy
 * with the work that they do in the last stride, which is the form that leapfrog conserves. */
void bs_floating_mark(FloatingFrame *frame);
double bs_floating_audit(const FloatingFrame *frame);

/* Adds fields of the whole system, which turn with the frame; either may be NULL. Of the
 * displacement it takes only what bends it. */
void bs_floating_jump(FloatingFrame *frame, const Vec3 *displacement, const Vec3 *velocity);

#endif
