/* Measures of a triangle, and their sums over a surface. */
#ifndef BS_GEOMETRY_TRIANGLE_H
#define BS_GEOMETRY_TRIANGLE_H

#include "geometry/surface.h"

typedef struct {
    Vec3 a, b, c;
} Triangle;

static inline Vec3 bs_midpoint(Vec3 a, Vec3 b)
{
    return bs_scale(0.5, bs_add(a, b));
}

static inline double bs_distance(Vec3 a, Vec3 b)
{
    return bs_length(bs_sub(a, b));
}

static inline Triangle bs_surface_triangle(const Surface *surface, size_t index)
{
    const size_t *corners = surface->triangles[index];
    return (Triangle){surface->points[corners[0]], surface->points[corners[1]],
                      surface->points[corners[2]]};
}

/* The normal, as long as the area is large. */
static inline Vec3 bs_triangle_area(Triangle t)
{
    return bs_scale(0.5, bs_cross(bs_sub(t.b, t.a), bs_sub(t.c, t.a)));
}

static inline Vec3 bs_triangle_normal(Triangle t)
{
    return bs_unit(bs_triangle_area(t));
}

static inline Vec3 bs_triangle_centre(Triangle t)
{
    return bs_scale(1.0 / 3.0, bs_add(t.a, bs_add(t.b, t.c)));
}

/* The mean ratio: 1 if it is equilateral, and 0 if it has no area. */
static inline double bs_triangle_quality(Triangle t)
{
    const Vec3 u = bs_sub(t.b, t.a), v = bs_sub(t.c, t.b), w = bs_sub(t.a, t.c);
    const double squares = bs_dot(u, u) + bs_dot(v, v) + bs_dot(w, w);
    return squares > 0.0 ? 2.0 * sqrt(3.0) * bs_length(bs_cross(u, v)) / squares : 0.0;
}

/* Six times the volume of the tetrahedron on it, positive if `apex` is on its normal's side. */
static inline double bs_triangle_side(Triangle t, Vec3 apex)
{
    return bs_dot(bs_cross(bs_sub(t.b, t.a), bs_sub(t.c, t.a)), bs_sub(apex, t.a));
}

static inline double bs_surface_area(const Surface *surface)
{
    double area = 0.0;
    for (size_t i = 0; i < surface->triangle_count; i++) {
        area += bs_length(bs_triangle_area(bs_surface_triangle(surface, i)));
    }
    return area;
}

/* What a closed surface encloses. */
static inline double bs_surface_volume(const Surface *surface)
{
    double volume = 0.0;
    for (size_t i = 0; i < surface->triangle_count; i++) {
        volume -= bs_triangle_side(bs_surface_triangle(surface, i), surface->points[0]) / 6.0;
    }
    return volume;
}

#endif
