/* The forces between a dropped part and one thing that it lands on.
 *
 * Each tip has the normal force of model/contact.h, with the loss
 *
 *     loss + damping / sqrt(2 U w),
 *
 * where U is the energy in all the pair's contacts, and w the rigid mobility at their centre. The
 * root is the speed that would have stored U, so the second term gives the same restitution at
 * every speed and for any number of tips. Under Hunt and Crossley's loss alone, the restitution
 * would near 1 as the bounces weakened, and they would never end.
 *
 * Friction is a tangential spring and dashpot in series with Coulomb's slider, as in the discrete
 * element method. All of its work counts as heat.
 *
 * A tip that is clear is not looked at again until the two could have moved that far. */
#ifndef BS_SOLVER_DROP_COLLISIONS_H
#define BS_SOLVER_DROP_COLLISIONS_H

#include "solver/drop/touch.h"

typedef struct {
    Touch touch;
    bool tracked;  /* whether it was measured a stride ago */
    double rate;   /* of the depth over that stride, m/s; NAN if there was none */
    double pace;   /* the largest size of that rate lately, since a surface that rings turns back */
    double energy; /* J */
    double correction;     /* N, for the error of the steps */
    double elastic, lossy; /* N, the two parts of the normal force */
    double stiffness;      /* N/m, the slope of the first */
    Vec3 spring, friction; /* N: the tangential spring's force, and that with the dashpot's */
} Tip;

typedef struct {
    const CollisionPair *pair;
    const Flight *mover, *target; /* the second is NULL unless it is dropped */
    Tip *tips;
    double *due;  /* by tip, the odometer at which it must be looked at; infinite if it is near */
    size_t *near; /* the tips that are measured at every stride */
    size_t near_count;
    double odometer, next_due; /* m, a bound on the travel so far; and the least of `due` */
    double stirred;            /* m/s at which a standing target may be moving */
    double energy, heat;       /* J */
    double force;              /* N, the normal forces' sum at the last stride */
    double clear_for;          /* s since anything touched */
} Collisions;

/* What the search for near tips must allow for. */
typedef struct {
    double tick;    /* s */
    double fastest; /* m/s, of any dropped part now */
    double struck;  /* m/s, that the schedule may give a surface */
    double caution; /* 1, or more after a run has failed its ledger */
} Outlook;

/* On failure the arena is marked. */
Collisions bs_collisions_create(const CollisionPair *pair, const Flight *mover,
                                const Flight *target, Arena *arena);

static inline bool bs_collisions_asleep(const Collisions *collisions)
{
    return collisions->mover->asleep && !collisions->pair->target;
}

/* At the start of each tick: lists the near tips, and returns the strides a second that they need.
 */
double bs_collisions_plan(Collisions *collisions, const Outlook *outlook, Points *points);

/* Between a stride of `last` seconds and one of `next`. */
void bs_collisions_apply(Collisions *collisions, double last, double next, Points *points);

/* Between ticks: the contacts' energy as the nodes are now. Before a jump it changes nothing. With
 * `jumped`, the tips start again from there. */
double bs_collisions_rebase(Collisions *collisions, bool jumped, Points *points);

#endif
