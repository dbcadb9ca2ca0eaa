/* What an air mesh holds. See air_mesh.h. */
#ifndef BS_ACOUSTICS_AIR_MESH_MESH_TYPES_H
#define BS_ACOUSTICS_AIR_MESH_MESH_TYPES_H

#include "base/vec3.h"

/* One unknown's share in a triangle: the linear function with these values at its corners. */
typedef struct {
    size_t unknown;
    double values[3];
} JumpTerm;

/* The jump in pressure is that on the side from which the corners run anticlockwise, less that on
 * the other. It is continuous where sheets join, sums to zero round a line where three meet, and is
 * zero along a free edge. */
typedef struct {
    size_t corners[3];
    size_t first_term, term_count;
    size_t solid; /* which solid it bounds, with its normal outwards; or BS_NONE on a sheet */
} AirTriangle;

/* A bead's displacement, dotted with `weight`, adds to a triangle's integrals of the motion along
 * its normal times each corner's linear function, by `shares`. */
typedef struct {
    size_t node, triangle;
    Vec3 weight; /* m^2 */
    double shares[3];
} MotionTerm;

typedef struct {
    Vec3 *points;
    AirTriangle *triangles;
    JumpTerm *terms;
    MotionTerm *motions;
    size_t point_count, triangle_count, term_count, motion_count, unknown_count, solid_count;
    double spacing; /* the longest that sides usually are, m */
} AirMesh;

#endif
