/* Ear clipping: triangles for a polygon that is roughly flat and need not be convex. */
#ifndef BS_GEOMETRY_POLYGON_H
#define BS_GEOMETRY_POLYGON_H

#include "base/vec3.h"

/* The polygon's area times its unit normal. `corners` are indices of `points`. */
Vec3 bs_polygon_area(const Vec3 *points, const size_t *corners, size_t count);

/* Writes `count` - 2 triangles, wound like the polygon, and overwrites `corners`. If the polygon
 * crosses itself, some of them overlap. */
void bs_polygon_clip(const Vec3 *points, size_t *corners, size_t count, size_t (*triangles)[3]);

#endif
