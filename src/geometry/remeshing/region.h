/* Triangles that cover a polygon with holes. */
#ifndef BS_GEOMETRY_REMESHING_REGION_H
#define BS_GEOMETRY_REMESHING_REGION_H

#include "base/arena.h"
#include "geometry/loops.h"
#include "geometry/surface.h"

/* Covers what lies inside the first of `count` loops, the outline, and outside the others, the
 * holes, with near-equilateral triangles whose sides are about `spacing`. They run anticlockwise
 * seen from +z, and live in `arena`. Loops that cross or touch, and holes outside the outline,
 * are bad input. */
bool bs_region_triangulate(const Loop *loops, size_t count, double spacing, Surface *result,
                           Arena *arena, Error *error);

/* The same for elements of high order, which are large: it keeps narrow slits and small holes, and
 * is graded towards re-entrant corners (grading.h). */
bool bs_region_triangulate_graded(const Loop *loops, size_t count, double spacing, Surface *result,
                                  Arena *arena, Error *error);

#endif
