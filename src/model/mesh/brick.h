/* A solid of spectral elements: bricks of high order on a mapped, three-dimensional grid.
 *
 * Their nodes are the Gauss-Lobatto-Legendre points, which are also the quadrature rule. That makes
 * the mass diagonal, and leaves at each point only the nodes on its three lines of the grid. */
#ifndef BS_MODEL_MESH_BRICK_H
#define BS_MODEL_MESH_BRICK_H

#include "model/mesh/solid.h"

enum { BS_MAX_BRICK_ORDER = 6 };

typedef struct {
    const double *breaks; /* the coordinate at each end of its cells, rising */
    size_t cells, order;
} BrickAxis;

/* The three orders may add up to BS_SOLID_NODES - 1 at most. */
typedef struct {
    BrickAxis axes[3];
    /* From the grid's coordinates to a position. It must keep them right-handed. */
    Vec3 (*map)(const void *context, Vec3 coordinates);
    const void *context;
} Bricks;

static inline size_t bs_brick_axis_nodes(BrickAxis axis)
{
    return axis.cells * axis.order + 1;
}

/* Appends free beads, with the last coordinate running fastest, and the elements and panels. The
 * caller marks the part as solid. */
bool bs_solid_add_bricks(BeadSystem *system, const Bricks *bricks, const Material *material,
                         Error *error);

#endif
