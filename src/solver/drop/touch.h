/* Node-to-surface contact geometry (LS-DYNA Support, "Contact modeling in LS-DYNA"): how far one
 * tip of a dropped part is inside a floor, or inside another part's panels as they are now. A tip
 * is a sphere of its node's radius, and a sheet reaches its nodes' radius from its panels. */
#ifndef BS_SOLVER_DROP_TOUCH_H
#define BS_SOLVER_DROP_TOUCH_H

#include "solver/drop/pair.h"
#include "solver/drop/points.h"

typedef struct {
    size_t node;
    double depth; /* m; negative while it is clear */
    Vec3 normal;  /* the gradient of the clearance, which is a unit vector or nearly so */
    Foot foot;    /* on the target, unless that is the floor */
    Vec3 gap;     /* from the foot to the node */
    Vec3 slip;    /* how far the node has moved past the last foot, since the last measurement */
    double side;  /* 1 or -1 as it is over or under a sheet */

    /* The last search for the panel, in the target's place at rest. */
    Vec3 searched;
    bool over, inside; /* whether it was straight over that panel, and behind it */
} Touch;

/* If `tracked`, the last measurement was a step
 * ago, so a tip that has passed a sheet's middle is still on the side that it came from. */
void bs_touch_measure(Touch *touch, const CollisionPair *pair, bool tracked, Points *points);

/* Gives the tip an impulse, and the target the opposite one. */
void bs_touch_kick(const Touch *touch, Vec3 impulse, Points *points);

#endif
