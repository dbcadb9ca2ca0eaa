#include "geometry/loops.h"

#include "geometry/box.h"

Vec3 bs_loop_vector_area(const Loop *loop)
{
    const Vec3 *points = loop->points;
    Vec3 twice = {0};
    for (size_t i = 2; i < loop->count; i++) {
        twice =
            bs_add(twice, bs_cross(bs_sub(points[i - 1], points[0]), bs_sub(points[i], points[0])));
    }
    return bs_scale(0.5, twice);
}

double bs_loop_area(const Loop *loop)
{
    return fabs(bs_loop_vector_area(loop).z);
}

static Vec3 side_of(const Loop *loop, size_t from)
{
    return bs_sub(loop->points[from + 1 < loop->count ? from + 1 : 0], loop->points[from]);
}

double bs_loop_length(const Loop *loop)
{
    double length = 0.0;
    for (size_t i = 0; i < loop->count; i++) {
        length += bs_length(side_of(loop, i));
    }
    return length;
}

Vec3 bs_loop_middle(const Loop *loop)
{
    Vec3 sum = {0};
    for (size_t i = 0; i < loop->count; i++) {
        const Vec3 side = side_of(loop, i);
        sum = bs_add_scaled(sum, bs_length(side), bs_add_scaled(loop->points[i], 0.5, side));
    }
    return bs_scale(1.0 / bs_loop_length(loop), sum);
}

/* `found` gets the side that it lies on. */
static Vec3 nearest_on(const Loop *loop, Vec3 point, size_t *found)
{
    *found = 0;
    Vec3 nearest = loop->points[0];
    double least = HUGE_VAL;
    for (size_t i = 0; i < loop->count; i++) {
        const Vec3 start = loop->points[i];
        const Vec3 side = side_of(loop, i);
        const double reach = bs_dot(bs_sub(point, start), side);
        const double square = bs_dot(side, side);
        const double along = reach <= 0.0 ? 0.0 : reach >= square ? 1.0 : reach / square;
        const Vec3 foot = bs_add_scaled(start, along, side);
        const Vec3 gap = bs_sub(foot, point);
        if (bs_dot(gap, gap) < least) {
            least = bs_dot(gap, gap);
            nearest = foot;
            *found = i;
        }
    }
    return nearest;
}

Vec3 bs_loop_nearest_point(const Loop *loop, Vec3 point)
{
    size_t side;
    return nearest_on(loop, point, &side);
}

double bs_loop_fraction(const Loop *loop, Vec3 point)
{
    size_t side;
    const Vec3 foot = nearest_on(loop, point, &side);
    double passed = bs_length(bs_sub(foot, loop->points[side]));
    for (size_t i = 0; i < side; i++) {
        passed += bs_length(side_of(loop, i));
    }
    return passed / bs_loop_length(loop);
}

static double distance_to(const Loop *loop, Vec3 point)
{
    return bs_length(bs_sub(bs_loop_nearest_point(loop, point), point));
}

size_t bs_loops_nearest(const Loop *loops, size_t count, Vec3 point)
{
    size_t nearest = 0;
    double least = HUGE_VAL;
    for (size_t i = 0; count > 1 && i < count; i++) {
        const double distance = distance_to(&loops[i], point);
        nearest = distance < least ? i : nearest;
        least = fmin(least, distance);
    }
    return nearest;
}

static Vec3 move_of(const Loop *from, const Loop *to, Vec3 point)
{
    const Box before = bs_box_round(from->points, from->count);
    const Box after = bs_box_round(to->points, to->count);
    const Vec3 low = bs_sub(after.low, before.low);
    const Vec3 growth = bs_sub(bs_sub(after.high, before.high), low);
    const Vec3 offset = bs_sub(point, before.low);
    const Vec3 size = bs_sub(before.high, before.low);
    return (Vec3){low.x + growth.x * offset.x / size.x, low.y + growth.y * offset.y / size.y, 0.0};
}

Vec3 bs_loops_morph(const Loop *from, const Loop *to, size_t count, Vec3 point)
{
    Vec3 sum = {0};
    double total = 0.0;
    for (size_t i = 0; i < count; i++) {
        const double weight = 1.0 / (pow(distance_to(&from[i], point), 2) + 1e-30);
        sum = bs_add_scaled(sum, weight, move_of(&from[i], &to[i], point));
        total += weight;
    }
    return bs_add_scaled(point, 1.0 / total, sum);
}
