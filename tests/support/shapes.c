#include "tests/support/shapes.h"
#include "geometry/triangle.h"

static Surface empty_surface(size_t points, size_t triangles, Arena *arena)
{
    return (Surface){BS_NEW(arena, Vec3, points),
                     bs_arena_take(arena, triangles, sizeof(size_t[3])), 0, 0};
}

/* Leaves out a triangle that repeats a corner. */
static void add_triangle(Surface *surface, size_t a, size_t b, size_t c)
{
    if (a != b && b != c && c != a) {
        size_t *corners = surface->triangles[surface->triangle_count++];
        corners[0] = a;
        corners[1] = b;
        corners[2] = c;
    }
}

static void add_quad(Surface *surface, size_t a, size_t b, size_t c, size_t d)
{
    add_triangle(surface, a, b, c);
    add_triangle(surface, a, c, d);
}

Surface box_surface(Vec3 low, Vec3 high, Arena *arena)
{
    static const size_t faces[6][4] = {{0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4},
                                       {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}};
    Surface box = empty_surface(8, 12, arena);
    for (unsigned i = 0; i < 8; i++) {
        box.points[box.point_count++] =
            (Vec3){i & 1U ? high.x : low.x, i & 2U ? high.y : low.y, i & 4U ? high.z : low.z};
    }
    for (size_t i = 0; i < 6; i++) {
        add_quad(&box, faces[i][0], faces[i][1], faces[i][2], faces[i][3]);
    }
    return box;
}

Surface turned_surface(const double (*profile)[2], size_t count, size_t around, Arena *arena)
{
    Surface surface = empty_surface(count * around, 2 * count * around, arena);
    size_t last = 0, last_count = 1;
    for (size_t i = 0; i < count; i++) {
        const bool closes =
            i > 0 && profile[i][0] == profile[0][0] && profile[i][1] == profile[0][1];
        const size_t ring = closes ? 0 : surface.point_count;
        const size_t ring_count = profile[i][0] > 0.0 ? around : 1;
        for (size_t j = 0; !closes && j < ring_count; j++) {
            const double angle = 2.0 * M_PI * (double)j / (double)around;
            surface.points[surface.point_count++] =
                (Vec3){profile[i][0] * cos(angle), profile[i][0] * sin(angle), profile[i][1]};
        }
        for (size_t j = 0; i > 0 && j < around; j++) {
            add_quad(&surface, last + j % last_count, last + (j + 1) % last_count,
                     ring + (j + 1) % ring_count, ring + j % ring_count);
        }
        last = ring;
        last_count = ring_count;
    }
    return surface;
}

Surface sphere_surface(double radius, double angle, size_t rings, Arena *arena)
{
    double(*profile)[2] = bs_arena_take(arena, rings + 1, sizeof(double[2]));
    for (size_t i = 0; i <= rings; i++) {
        const double latitude = angle * (double)i / (double)rings;
        profile[i][0] = sin(latitude) > 1e-9 ? radius * sin(latitude) : 0.0;
        profile[i][1] = -radius * cos(latitude);
    }
    return turned_surface((const double(*)[2])profile, rings + 1,
                          (size_t)round(2.0 * M_PI * (double)rings / angle), arena);
}

Surface joined_surfaces(Surface a, Surface b, Arena *arena)
{
    Surface both = {
        bs_arena_copy(arena, a.points, a.point_count, b.point_count, sizeof(Vec3)),
        bs_arena_copy(arena, a.triangles, a.triangle_count, b.triangle_count, sizeof(size_t[3])),
        a.point_count, a.triangle_count};
    for (size_t i = 0; i < b.point_count; i++) {
        both.points[both.point_count++] = b.points[i];
    }
    for (size_t i = 0; i < b.triangle_count; i++) {
        add_triangle(&both, a.point_count + b.triangles[i][0], a.point_count + b.triangles[i][1],
                     a.point_count + b.triangles[i][2]);
    }
    return both;
}

Spread surface_spread(const Surface *surface)
{
    Spread spread = {INFINITY, 0.0, 0.0, 180.0};
    for (size_t i = 0; i < 3 * surface->triangle_count; i++) {
        const size_t *corners = surface->triangles[i / 3];
        const Vec3 at = surface->points[corners[i % 3]];
        const Vec3 u = bs_sub(surface->points[corners[(i + 1) % 3]], at);
        const Vec3 v = bs_sub(surface->points[corners[(i + 2) % 3]], at);
        spread.shortest = fmin(spread.shortest, bs_length(u));
        spread.longest = fmax(spread.longest, bs_length(u));
        spread.mean += bs_length(u) / (3.0 * (double)surface->triangle_count);
        spread.least_angle =
            fmin(spread.least_angle, atan2(bs_length(bs_cross(u, v)), bs_dot(u, v)) * 180.0 / M_PI);
    }
    return spread;
}

bool surface_has_point(const Surface *surface, Vec3 point)
{
    for (size_t i = 0; i < surface->point_count; i++) {
        if (bs_distance(surface->points[i], point) == 0.0) {
            return true;
        }
    }
    return false;
}
