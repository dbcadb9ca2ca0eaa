/* Quadratic tetrahedra that fill a closed surface. */
#ifndef BS_GEOMETRY_TETRAHEDRA_TETRAHEDRA_H
#define BS_GEOMETRY_TETRAHEDRA_TETRAHEDRA_H

#include "base/arena.h"
#include "geometry/surface.h"

/* A cell names its four corners, in an order that gives a positive volume, and then the middles of
 * its edges 01, 12, 02, 03, 13 and 23. Edges on the boundary may be curved. */
typedef struct {
    Vec3 *points;
    size_t (*cells)[10];
    size_t point_count, cell_count;
} Tetrahedra;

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
