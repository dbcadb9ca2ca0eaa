/* The coarse triangles on which the air meets some parts and walls: remeshed, finer towards free
 * edges, and joined where surfaces meet. */
#ifndef BS_ACOUSTICS_AIR_MESH_AIR_MESH_H
#define BS_ACOUSTICS_AIR_MESH_AIR_MESH_H

#include "model/system.h"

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

/* Which of a system's parts and walls; each array is by index. */
typedef struct {
    const BeadSystem *system;
    const bool *parts, *walls;
} AirSurfaces;

/* Sides are about `spacing` long, or longer if there would otherwise be over `most` unknowns. */
bool bs_air_mesh_create(AirMesh *mesh, AirSurfaces surfaces, double spacing, size_t most,
                        Arena *arena, Error *error);

/* Those three integrals for each triangle, given a field over the system's nodes. */
void bs_air_mesh_motion(const AirMesh *mesh, const Vec3 *field, double (*integrals)[3]);

#endif
