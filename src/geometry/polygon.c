#include "geometry/polygon.h"

#include <stdbool.h>
#include <string.h>

/* The sine of an angle that is straight but for the rounding of a file's coordinates. */
static const double straight = 1e-5;

Vec3 bs_polygon_area(const Vec3 *points, const size_t *corners, size_t count)
{
    const Vec3 first = points[corners[0]];
    Vec3 sum = {0};
    for (size_t c = 2; c < count; c++) {
        sum = bs_add(sum, bs_cross(bs_sub(points[corners[c - 1]], first),
                                   bs_sub(points[corners[c]], first)));
    }
    return bs_scale(0.5, sum);
}

/* 1 if `point` is to the left of the line, seen from the normal, -1 if to the right, else 0. */
static int side_of(Vec3 from, Vec3 to, Vec3 point, Vec3 normal)
{
    const Vec3 line = bs_sub(to, from);
    const Vec3 offset = bs_sub(point, from);
    const double turn = bs_dot(bs_cross(line, offset), normal);
    const bool on =
        turn * turn <= straight * straight * bs_dot(line, line) * bs_dot(offset, offset);
    return on ? 0 : turn > 0.0 ? 1 : -1;
}

static bool coincide(Vec3 a, Vec3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

/* A polygon with a slit to a hole visits some points twice, and those do not block an ear. */
static bool is_ear(const Vec3 *points, const size_t *corners, size_t count, const size_t ear[3],
                   Vec3 normal)
{
    const Vec3 a = points[ear[0]];
    const Vec3 b = points[ear[1]];
    const Vec3 c = points[ear[2]];
    bool clear = side_of(a, b, c, normal) > 0;
    for (size_t i = 0; clear && i < count; i++) {
        const Vec3 p = points[corners[i]];
        clear = side_of(c, a, p, normal) < 0 || side_of(a, b, p, normal) < 0 ||
                side_of(b, c, p, normal) < 0 || coincide(p, a) || coincide(p, b) || coincide(p, c);
    }
    return clear;
}

/* Moving on past each ear keeps the triangles of a round polygon from being one fan of slivers. */
void bs_polygon_clip(const Vec3 *points, size_t *corners, size_t count, size_t (*triangles)[3])
{
    const Vec3 normal = bs_unit(bs_polygon_area(points, corners, count));
    for (size_t tip = 1, failures = 0; count >= 3; tip = (tip + 1) % count) {
        const size_t ear[3] = {corners[(tip + count - 1) % count], corners[tip],
                               corners[(tip + 1) % count]};
        if (count == 3 || failures >= count || is_ear(points, corners, count, ear, normal)) {
            memcpy(*triangles++, ear, sizeof(ear));
            memmove(corners + tip, corners + tip + 1, (--count - tip) * sizeof(*corners));
            failures = failures > count ? failures : 0;
        } else {
            failures++;
        }
    }
}
