/* A surface of triangles that share their corners. */
#ifndef BS_GEOMETRY_SURFACE_H
#define BS_GEOMETRY_SURFACE_H

#include "base/vec3.h"

/* Its arrays belong to the arena of the function that made it. */
typedef struct {
    Vec3 *points;
    size_t (*triangles)[3]; /* points, anticlockwise as seen from outside */
    size_t point_count, triangle_count;
} Surface;

#endif
