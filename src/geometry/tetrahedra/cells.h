/* A mesh of ten-node tetrahedra. */
#ifndef BS_GEOMETRY_TETRAHEDRA_CELLS_H
#define BS_GEOMETRY_TETRAHEDRA_CELLS_H

#include "base/vec3.h"

/* A cell names its four corners, in an order that gives a positive volume, and then the middles of
 * its edges 01, 12, 02, 03, 13 and 23. Edges on the boundary may be curved. */
typedef struct {
    Vec3 *points;
    size_t (*cells)[10];
    size_t point_count, cell_count;
} Tetrahedra;

#endif
