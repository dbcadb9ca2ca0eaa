/* The nodes of every part as points in space, whatever plays them. A step reads each once, and
 * pushes each once with the sum of its forces. */
#ifndef BS_SOLVER_DROP_POINTS_H
#define BS_SOLVER_DROP_POINTS_H

#include "solver/drop/floating_frame.h"
#include "solver/engine/engine.h"

typedef struct {
    FloatingFrame *frame; /* that it is in, or NULL */
    const Port *ports;    /* of the engine, along x, y and z; NULL if it is held or in a frame */
    Vec3 place, impulse;
    size_t version; /* at which the place was read */
    bool pushed;
} Point;

typedef struct {
    const BeadSystem *system;
    Engine *engine; /* NULL while every node is at its equilibrium */
    const Vec3 *settled;
    Point *points; /* by node */
    size_t *pushed;
    size_t pushed_count;
    size_t version; /* from 1; whatever moves the nodes must raise it */
} Points;

/* It has no ports, frames or engine yet. On failure the arena is marked. */
Points bs_points_create(const BeadSystem *system, const Vec3 *settled, Arena *arena);

void bs_points_read(Points *points, size_t node);

static inline Vec3 bs_points_place(Points *points, size_t node)
{
    if (points->points[node].version != points->version) {
        bs_points_read(points, node);
    }
    return points->points[node].place;
}

/* Adds an impulse, N s, which acts at the next flush. */
static inline void bs_points_kick(Points *points, size_t node, Vec3 impulse)
{
    Point *point = &points->points[node];
    point->impulse = bs_add(point->impulse, impulse);
    if (!point->pushed) {
        point->pushed = true;
        points->pushed[points->pushed_count++] = node;
    }
}

/* If any node with ports has been kicked, the engine's step must have begun. */
void bs_points_flush(Points *points);

#endif
