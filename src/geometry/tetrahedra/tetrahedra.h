/* Quadratic tetrahedra that fill a closed surface. */
#ifndef BS_GEOMETRY_TETRAHEDRA_TETRAHEDRA_H
#define BS_GEOMETRY_TETRAHEDRA_TETRAHEDRA_H

#include "base/arena.h"
#include "geometry/surface.h"
#include "geometry/tetrahedra/cells.h"

/* Fills `surface` with cells whose edges are about `spacing` long, in `arena`. The surface must be
 * welded, manifold and closed, and face out of the material. It may have cavities and several
 * pieces. Where it passes a little way through itself the two sides are drawn apart, and more than
 * that is bad input. */
bool bs_tetrahedra_create(const Surface *surface, double spacing, Tetrahedra *result, Arena *arena,
                          Error *error);

/* The same, at the spacing that gives about `point_count` points, which it stores in `spacing`. */
bool bs_tetrahedra_create_with_count(const Surface *surface, size_t point_count, double *spacing,
                                     Tetrahedra *result, Arena *arena, Error *error);

#endif
