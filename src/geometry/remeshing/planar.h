/* A constrained triangulation of points in a plane. Points go in one at a time with Lawson's flips,
 * and each segment is recovered by flipping the edges that cross it, after Sloan. Coordinates are
 * whole numbers, so every test of orientation is exact. It is our own code because the usual
 * library, Triangle, is not free software. */
#ifndef BS_GEOMETRY_REMESHING_PLANAR_H
#define BS_GEOMETRY_REMESHING_PLANAR_H

#include "base/arena.h"
#include "geometry/surface.h"

#define BS_PLANAR_SIDE 0x1p50

typedef struct {
    size_t ends[2];
} Segment;

/* The first three points are (0, 0), (BS_PLANAR_SIDE, 0) and (0, BS_PLANAR_SIDE). The others have
 * whole x and y, and lie in that triangle or on its edges. */
typedef struct {
    Vec3 *points;
    Segment *segments;
    size_t point_count, segment_count;
} PlanarGraph;

/* Covers that triangle with `result`, which borrows the points and has each segment as an edge.
 * Points and segments that touch or cross are bad input: then the message is left to the caller,
 * and `conflict` is where they do. */
bool bs_planar_triangulate(const PlanarGraph *graph, Surface *result, Vec3 *conflict, Arena *arena,
                           Error *error);

#endif
