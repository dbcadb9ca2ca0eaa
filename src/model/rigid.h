/* The rigid-body modes of a part, u = t + theta x (position - centre of mass), and the soft support
 * that restrains them. */
#ifndef BS_MODEL_RIGID_H
#define BS_MODEL_RIGID_H

#include "model/system.h"

#define BS_SUPPORT_OMEGA (2.0 * M_PI * 2.5) /* of the soft support, rad/s */
#define BS_SUPPORT_DAMPING_RATIO 0.7

/* Turns the pose about a small vector, by Cayley's transform, which is an exact rotation. */
static inline void bs_frame_rotate(Frame *frame, Vec3 turn)
{
    const double gain = 1.0 / (1.0 + 0.25 * bs_dot(turn, turn));
    for (Vec3 *axis = frame->axes; axis < frame->axes + 3; axis++) {
        const Vec3 side = bs_cross(turn, *axis);
        *axis = bs_add_scaled(*axis, gain, bs_add_scaled(side, 0.5, bs_cross(turn, side)));
    }
}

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

/* The modal coordinate of one rigid motion in a field: their mass product. */
double bs_rigid_amount(const BeadSystem *system, const Part *part, const RigidMotions *motions,
                       size_t index, const Vec3 *field);

/* A part is loose if it has no pin or anchor. It floats if it also has no local support. */
bool bs_part_is_loose(const BeadSystem *system, const Part *part);
bool bs_part_floats(const BeadSystem *system, const Part *part);

/* Whether it hangs on the soft support. */
bool bs_part_is_hung(const BeadSystem *system, const Part *part);

/* Takes the rigid motions of every floating part out of a displacement or velocity field. Returns
 * the largest turn among them. */
double bs_rigid_remove(const BeadSystem *system, Vec3 *field);

/* A linearised rotation, such as a mode's, strains a body by half the angle squared. These two
 * convert a floating part's state to a true rotation and back, for angles well under a radian.
 * `velocity` may be NULL. */
void bs_rigid_make_finite(const BeadSystem *system, Vec3 *displacement, Vec3 *velocity);
void bs_rigid_make_linear(const BeadSystem *system, Vec3 *displacement, Vec3 *velocity);

/* Turns `field` as far as each floating part has turned at `displacement`, which is overwritten. */
void bs_rigid_turn_along(const BeadSystem *system, Vec3 *displacement, Vec3 *field);

/* Adds the soft support: a spring of a few hertz and a dashpot on each rigid motion of the part.
 * Its ports are weighted by mass, so they are orthogonal to every elastic mode and change no
 * frequency. */
bool bs_support_softly(BeadSystem *system, const Part *part, Error *error);

#endif
