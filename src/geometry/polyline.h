/* Curves in space, as straight pieces between points. */
#ifndef BS_GEOMETRY_POLYLINE_H
#define BS_GEOMETRY_POLYLINE_H

#include "base/arena.h"
#include "base/vec3.h"

/* No point repeats the one before it. The line is closed if its last point equals its first. */
typedef struct {
    const Vec3 *points;
    size_t count;
} Polyline;

double bs_polyline_length(Polyline line);
bool bs_polyline_is_closed(Polyline line);

/* The unit vector from a point to the next. */
Vec3 bs_polyline_direction(Polyline line, size_t piece);

/* The angle by which the line turns at a point, in radians; 0 at an open end. */
double bs_polyline_turn(Polyline line, size_t point);

/* If memory runs out, the functions below mark the arena and return a line with no points. */

/* The line through one or more points, less those that repeat the one before. It is closed if it
 * ends where it starts. Both are judged to a millionth of its length. */
Polyline bs_polyline_through(const Vec3 *points, size_t count, Arena *arena);

/* A cubic Hermite spline through a line's points, as many short pieces. Points on a circle give
 * that circle, however they are spaced. The line must nowhere turn right round. */
Polyline bs_polyline_smooth(Polyline line, Arena *arena);

/* A right-handed helix about the z axis, from [radius, 0, 0] up to z = height. */
Polyline bs_polyline_helix(double radius, double turns, double height, Arena *arena);

#endif
