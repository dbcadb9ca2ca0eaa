/* Polygons, and measurements of them. Each loop has at least one point. */
#ifndef BS_GEOMETRY_LOOPS_H
#define BS_GEOMETRY_LOOPS_H

#include "base/arena.h"
#include "base/vec3.h"

/* It runs either way round, and lies in z = 0 unless its user says otherwise. Its last point is
 * joined to its first. */
typedef struct {
    const Vec3 *points;
    size_t count;
} Loop;

/* What it encloses, whichever way it runs. */
double bs_loop_area(const Loop *loop);

/* These five serve a loop in space too. The first is along the normal that it runs anticlockwise
 * about, and the middle is the mean along its length. */
Vec3 bs_loop_vector_area(const Loop *loop);
double bs_loop_length(const Loop *loop);
Vec3 bs_loop_middle(const Loop *loop);
Vec3 bs_loop_nearest_point(const Loop *loop, Vec3 point);
double bs_loop_fraction(const Loop *loop, Vec3 point); /* of its length, at that nearest point */

/* The index of the loop that passes nearest to a point. */
size_t bs_loops_nearest(const Loop *loops, size_t count, Vec3 point);

/* Where a point goes when each loop of `from` is moved, and stretched along x and y, into its
 * counterpart in `to`. Between the loops their moves are blended by inverse distance weighting. */
Vec3 bs_loops_morph(const Loop *from, const Loop *to, size_t count, Vec3 point);

#endif
