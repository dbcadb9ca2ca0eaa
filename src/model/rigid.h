/* The rigid motions of a part, and the soft support that holds them. */
#ifndef BS_MODEL_RIGID_H
#define BS_MODEL_RIGID_H

#include "model/system.h"

/* Three translations, then turns about the principal axes; fewer for beads in a line or a point.
 * A motion moves the bead at x by shift + turn x (x - centre), and has unit modal mass. */
typedef struct {
    size_t count;
    Vec3 centre;
    Vec3 shifts[6], turns[6];
} RigidMotions;

RigidMotions bs_rigid_motions(const BeadSystem *system, const Part *part);

static inline Vec3 bs_rigid_shape(const RigidMotions *motions, size_t index, Vec3 position)
{
    return bs_add(motions->shifts[index],
                  bs_cross(motions->turns[index], bs_sub(position, motions->centre)));
}

/* How much of one motion a field holds. */
double bs_rigid_amount(const BeadSystem *system, const Part *part, const RigidMotions *motions,
                       size_t index, const Vec3 *field);

/* Whether no pin or anchor holds the part, and whether no local support does either. */
bool bs_part_is_loose(const BeadSystem *system, const Part *part);
bool bs_part_floats(const BeadSystem *system, const Part *part);

/* Whether it hangs on the soft support. */
bool bs_part_is_hung(const BeadSystem *system, const Part *part);

/* Takes the rigid motions of every floating part out of a displacement or velocity field. Returns
 * the largest turn among them. */
double bs_rigid_remove(const BeadSystem *system, Vec3 *field);

/* A turn that is linear in its angle, as a mode's is, strains a body by half the angle squared.
 * These two change a floating part's state between that form and a true rotation, for turns well
 * under a radian. `velocity` may be NULL. */
void bs_rigid_make_finite(const BeadSystem *system, Vec3 *displacement, Vec3 *velocity);
void bs_rigid_make_linear(const BeadSystem *system, Vec3 *displacement, Vec3 *velocity);

/* Turns `field` as far as each floating part has turned at `displacement`, which is overwritten. */
void bs_rigid_turn_along(const BeadSystem *system, Vec3 *displacement, Vec3 *field);

/* Holds each rigid motion of the part at a few hertz, damped. The ports are weighted by mass, so
 * they are blind to every vibration and move no pitch. */
bool bs_support_softly(BeadSystem *system, const Part *part, Error *error);

#endif
