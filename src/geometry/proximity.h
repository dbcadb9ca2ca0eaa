/* How a surface lies to many points or rays. If memory runs out, they mark the arena and count 0.
 */
#ifndef BS_GEOMETRY_PROXIMITY_H
#define BS_GEOMETRY_PROXIMITY_H

#include "base/arena.h"
#include "geometry/surface.h"

typedef struct {
    Vec3 from, to;
} Ray;

/* How many of the points lie within `reach` of it. */
size_t bs_surface_count_near(const Surface *surface, const Vec3 *points, size_t count, double reach,
                             Arena *scratch);

/* How many of the rays meet it. Each of those is cut short there. */
size_t bs_surface_stop_rays(const Surface *surface, Ray *rays, size_t count, Arena *scratch);

#endif
