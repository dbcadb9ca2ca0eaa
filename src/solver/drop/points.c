#include "solver/drop/points.h"

Points bs_points_create(const BeadSystem *system, const Vec3 *settled, Arena *arena)
{
    return (Points){.system = system,
                    .settled = settled,
                    .points = BS_NEW(arena, Point, system->node_count),
                    .pushed = BS_NEW(arena, size_t, system->node_count),
                    .version = 1};
}

void bs_points_read(Points *points, size_t node)
{
    Point *point = &points->points[node];
    point->version = points->version;
    if (point->frame) {
        point->place = bs_floating_place(point->frame, node);
        return;
    }
    Vec3 displacement = points->settled[node];
    if (point->ports) {
        const Engine *engine = points->engine;
        displacement.x = engine->methods->position(engine, &point->ports[0]);
        displacement.y = engine->methods->position(engine, &point->ports[1]);
        displacement.z = engine->methods->position(engine, &point->ports[2]);
    }
    point->place = bs_add(points->system->nodes[node].position, displacement);
}

void bs_points_flush(Points *points)
{
    Engine *engine = points->engine;
    for (size_t k = 0; k < points->pushed_count; k++) {
        const size_t node = points->pushed[k];
        Point *point = &points->points[node];
        if (point->frame) {
            bs_floating_kick(point->frame, node, bs_points_place(points, node), point->impulse);
        }
        for (size_t axis = 0; point->ports && axis < 3; axis++) {
            engine->methods->push(engine, &point->ports[axis],
                                  bs_component(point->impulse, axis) / engine->dt);
        }
        point->impulse = (Vec3){0};
        point->pushed = false;
    }
    points->pushed_count = 0;
}
