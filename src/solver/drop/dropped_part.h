/* What is known of a dropped part before it falls: its inertia, and the modes that it has in a
 * floating frame. Vectors are in the axes of the assembly, as the part is placed. */
#ifndef BS_SOLVER_DROP_DROPPED_PART_H
#define BS_SOLVER_DROP_DROPPED_PART_H

#include "model/drop.h"
#include "model/rigid.h"
#include "solver/air/air_model.h"

typedef struct {
    double omega, rate; /* undamped, rad/s; and of decay, 1/s */
    double radiated;    /* the share of that decay */
    double scale;       /* of its shape, over the vacuum's */
    double reach;       /* the largest motion of any node, at unit modal mass */
    const Trim *trim;
} FrameMode;

typedef struct {
    const BeadSystem *system;
    const Part *part;
    size_t index; /* of the part */
    RigidMotions rigid;
    double mass;
    double radius; /* m from its centre to its furthest node */
    double speed;  /* m/s, the most at which any of its nodes lands */

    bool floats; /* whether it is played in a floating frame, and not as beads */
    FrameMode *modes;
    Vec3 *shapes; /* of all the modes at the first node, then at the second, and so on */
    size_t mode_count;
    double top_omega; /* it has every mode under this, rad/s */
} DroppedPart;

/* It may fall as far as `lowest`, a z. It has no modes yet. */
DroppedPart bs_dropped_part(const BeadSystem *system, size_t index, double lowest);

/* Gives it a floating frame and its modes up to `top_hz`, if those are true to it: nothing is
 * joined to it, and its landing cannot bend it far. The air loads each mode as it would if the
 * part were alone. */
bool bs_dropped_part_float(DroppedPart *dropped, double top_hz, AirOptions air, Arena *arena,
                           Error *error);

static inline Vec3 bs_dropped_arm(const DroppedPart *dropped, size_t node)
{
    return bs_sub(dropped->system->nodes[node].position, dropped->rigid.centre);
}

static inline const Vec3 *bs_dropped_shapes(const DroppedPart *dropped, size_t node)
{
    return dropped->shapes + (node - dropped->part->first) * dropped->mode_count;
}

/* The angular velocity for an angular momentum. Beads in a line have none along it. */
static inline Vec3 bs_dropped_spin(const DroppedPart *dropped, Vec3 momentum)
{
    Vec3 spin = {0};
    for (size_t m = 3; m < dropped->rigid.count; m++) {
        spin =
            bs_add_scaled(spin, bs_dot(dropped->rigid.turns[m], momentum), dropped->rigid.turns[m]);
    }
    return spin;
}

/* The rigid body's acceleration at an arm, along a unit force there, 1/kg. */
static inline double bs_dropped_mobility(const DroppedPart *dropped, Vec3 arm, Vec3 direction)
{
    const Vec3 torque = bs_cross(arm, direction);
    return 1.0 / dropped->mass + bs_dot(torque, bs_dropped_spin(dropped, torque));
}

#endif
