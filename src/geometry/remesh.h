/* Isotropic remeshing: a surface made again from near-equilateral triangles. */
#ifndef BS_GEOMETRY_REMESH_H
#define BS_GEOMETRY_REMESH_H

#include "base/arena.h"
#include "geometry/surface.h"

/* Makes `result`, in `arena`, from triangles whose sides are about `spacing`, and shorter where
 * the surface curves tightly. `surface` must be welded, oriented and manifold, and may be open or
 * closed. The new points lie on it, and its rims, sharp edges and corners are kept. */
bool bs_surface_remesh(const Surface *surface, double spacing, Surface *result, Arena *arena,
                       Error *error);

#endif
