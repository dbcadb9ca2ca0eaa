/* A dropped part that an engine plays as beads. Once a tick, this follows its mean motion and gives
 * it gravity's impulse.
 *
 * A part's damping drags on all of its beads' velocity, although it stands for losses in vibration.
 * Alone, it would slow a fall as syrup does. So the momentum and the angular momentum that the drag
 * takes in a tick are given back, as a rigid motion: half before the tick, and the rest after. */
#ifndef BS_SOLVER_DROP_FALLING_BEADS_H
#define BS_SOLVER_DROP_FALLING_BEADS_H

#include "solver/drop/points.h"

/* A linear and an angular quantity: a momentum, an impulse or a velocity. */
typedef struct {
    Vec3 linear, angular;
} Screw;

typedef struct {
    Flight *flight;
    double tick; /* s */
    bool started;
    Vec3 *places;                 /* of its nodes, at the start of this tick */
    Vec3 *before;                 /* and a step before that */
    Vec3 *travels;                /* over the last tick */
    Vec3 *accelerations;          /* a tick ago */
    Vec3 inertia[3];              /* about its centre, in the middle of the last tick */
    Screw hidden[BS_MAX_FILTERS]; /* the momenta that the loss filters remember */
    Screw refund;                 /* the impulse that this tick gives back */
    Screw advance;                /* the share of that which is for the coming tick */
    Vec3 *refunds;                /* the whole of it, by node */
    double work;                  /* of those impulses so far, J */
} FallingBeads;

/* On failure the arena is marked. */
FallingBeads bs_falling_create(Flight *flight, Points *points, double tick, Arena *arena);

/* At the start of each tick; and then in its first step. */
void bs_falling_follow(FallingBeads *beads, Points *points);
void bs_falling_kick(FallingBeads *beads, Points *points);

/* At those instants of each tick. */
void bs_falling_after_first_step(FallingBeads *beads, Points *points);
void bs_falling_before_last_step(FallingBeads *beads, Points *points);

/* Takes the drag on its rigid motion out of the engine's terms. */
void bs_falling_audit(const FallingBeads *beads, EngineAudit *audit);

/* Called with -1 before the state jumps and with 1 after, so that the jump is no travel. */
void bs_falling_rebase(FallingBeads *beads, Points *points, double sign);

#endif
