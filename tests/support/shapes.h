/* Surfaces to mesh, and measures of a surface. */
#ifndef BS_TESTS_SUPPORT_SHAPES_H
#define BS_TESTS_SUPPORT_SHAPES_H

#include "base/arena.h"
#include "geometry/surface.h"

/* Twelve triangles that face outwards. */
Surface box_surface(Vec3 low, Vec3 high, Arena *arena);

/* A profile of [radius, height] turned about z in `around` steps. It faces outwards if it runs
 * anticlockwise. A point on the axis closes it there, as does a last point equal to the first. */
Surface turned_surface(const double (*profile)[2], size_t count, size_t around, Arena *arena);

/* The part of a sphere about the origin from its lowest point up through `angle`, in `rings`. */
Surface sphere_surface(double radius, double angle, size_t rings, Arena *arena);

Surface joined_surfaces(Surface a, Surface b, Arena *arena);

typedef struct {
    double shortest, mean, longest; /* edges */
    double least_angle;             /* degrees */
} Spread;

Spread surface_spread(const Surface *surface);

/* Whether one of its points is exactly `point`. */
bool surface_has_point(const Surface *surface, Vec3 point);

#endif
