/* A dropped part and one thing that it can land on. */
#ifndef BS_SOLVER_DROP_PAIR_H
#define BS_SOLVER_DROP_PAIR_H

#include "model/mesh/panel_tree.h"
#include "solver/drop/dropped_part.h"
#include "solver/engine/step_bounds.h"

/* Radians a step that the whole part may turn as it rings on a contact, in its hardest landing.
 * A bounce then errs by a few ten-thousandths of its energy. */
#define BS_LANDING_PHASE 0.15

/* How one side's surface gives way at a point, besides moving as a whole. */
typedef struct {
    double mobility; /* 1/kg */
    double residual; /* m/N, the static compliance of the modes that are left out */
    bool beads;      /* whether leapfrog steps it */
} PointResponse;

typedef struct {
    const DroppedPart *mover;
    const Part *target;         /* NULL for the floor */
    const DroppedPart *dropped; /* the target, if it is dropped too */
    PanelTree tree;             /* of the target */
    size_t *tips;               /* the mover's nodes that can touch */
    size_t tip_count;
    ContactLaw law;
    double damping;        /* the factor that gives the restitution; see collisions.h */
    double mobility;       /* of the two as rigid bodies, at their worst tip, 1/kg */
    double local_mobility; /* of their two surfaces, besides */
    double bead_mobility;  /* the share of that which is beads' */
    size_t together;       /* how many tips land at once, if it does not turn */
} CollisionPair;

/* `responses` are the mover's and the target's. On failure the arena is marked. */
CollisionPair bs_pair_create(const DroppedPart *mover, const Landing *landing,
                             const DroppedPart *dropped, const PointResponse responses[2],
                             Arena *arena);

/* The most at which the two close by themselves, m/s. */
static inline double bs_pair_speed(const CollisionPair *pair)
{
    return pair->mover->speed + (pair->dropped ? pair->dropped->speed : 0.0);
}

/* A bound on the stiffness of one contact that holds this energy, N/m. */
double bs_pair_stiffness(const CollisionPair *pair, double energy);

/* Raises the bounds, for a landing at `speed`. */
void bs_pair_bound(const CollisionPair *pair, double speed, StepBounds *bounds);

#endif
