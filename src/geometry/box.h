/* Boxes whose sides lie along the axes. */
#ifndef BS_GEOMETRY_BOX_H
#define BS_GEOMETRY_BOX_H

#include "base/vec3.h"

#include <stdbool.h>

typedef struct {
    Vec3 low, high;
} Box;

#define BS_EMPTY_BOX ((Box){{HUGE_VAL, HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}})

static inline Box bs_box_with(Box box, Vec3 point)
{
    return (Box){{fmin(box.low.x, point.x), fmin(box.low.y, point.y), fmin(box.low.z, point.z)},
                 {fmax(box.high.x, point.x), fmax(box.high.y, point.y), fmax(box.high.z, point.z)}};
}

static inline Box bs_box_round(const Vec3 *points, size_t count)
{
    Box box = BS_EMPTY_BOX;
    for (size_t i = 0; i < count; i++) {
        box = bs_box_with(box, points[i]);
    }
    return box;
}

static inline Box bs_box_widened(Box box, double margin)
{
    const Vec3 margins = {margin, margin, margin};
    return (Box){bs_sub(box.low, margins), bs_add(box.high, margins)};
}

static inline bool bs_box_holds(Box box, Vec3 point)
{
    return point.x >= box.low.x && point.y >= box.low.y && point.z >= box.low.z &&
           point.x <= box.high.x && point.y <= box.high.y && point.z <= box.high.z;
}

/* The point of the box that is nearest to `point`. */
static inline Vec3 bs_box_nearest(Box box, Vec3 point)
{
    return (Vec3){fmax(box.low.x, fmin(point.x, box.high.x)),
                  fmax(box.low.y, fmin(point.y, box.high.y)),
                  fmax(box.low.z, fmin(point.z, box.high.z))};
}

static inline size_t bs_box_longest_axis(Box box)
{
    const Vec3 sides = bs_sub(box.high, box.low);
    return sides.x >= sides.y && sides.x >= sides.z ? 0 : sides.y >= sides.z ? 1 : 2;
}

static inline double bs_box_longest_side(Box box)
{
    return bs_component(bs_sub(box.high, box.low), bs_box_longest_axis(box));
}

#endif
