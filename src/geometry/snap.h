/* Snapping: moves the points of a mesh that are near a box's faces onto them, so that the mesh has
 * a clean border there and not a ragged one. */
#ifndef BS_GEOMETRY_SNAP_H
#define BS_GEOMETRY_SNAP_H

#include "base/arena.h"
#include "geometry/box.h"

/* Triangles or tetrahedra. */
typedef struct {
    Vec3 *points;
    const size_t *cells; /* each starts with its corners */
    size_t point_count, cell_count;
    size_t corners, stride; /* 3 or 4, and the length of a cell */
} Simplices;

/* A point moves along one of its edges, by at most half of it, and only where that keeps the shape
 * of the body and leaves every cell most of its size. */
bool bs_snap_to_box(const Simplices *mesh, Box box, Error *error);

#endif
