#include "acoustics/scenery.h"

#include "model/part_kind.h"

static void add_triangle(Scenery *scenery, const size_t corners[3], size_t first, size_t owner)
{
    for (size_t c = 0; c < 3; c++) {
        scenery->surface.triangles[scenery->surface.triangle_count][c] = first + corners[c];
    }
    scenery->owners[scenery->surface.triangle_count++] = owner;
}

static void add_surfaces(Scenery *scenery, const BeadSystem *system)
{
    Surface *all = &scenery->surface;
    for (size_t i = 0; i < system->node_count; i++) {
        all->points[all->point_count++] = system->nodes[i].position;
    }
    for (size_t p = 0; p < system->part_count; p++) {
        const Part *part = &system->parts[p];
        const size_t count = bs_part_bounds_air(system, part) ? system->panel_count : 0;
        for (size_t t = 0; t < count; t++) {
            if (bs_part_has(part, system->panels[t].corners[0])) {
                add_triangle(scenery, system->panels[t].corners, 0, p);
            }
        }
    }
    for (size_t w = 0; w < system->wall_count; w++) {
        const Surface *wall = &system->walls[w].surface;
        for (size_t t = 0; t < wall->triangle_count; t++) {
            add_triangle(scenery, wall->triangles[t], all->point_count, system->part_count + w);
        }
        for (size_t i = 0; i < wall->point_count; i++) {
            all->points[all->point_count++] = wall->points[i];
        }
    }
}

static Spot rim_near(const WettedSurface *wetted, Spot spot)
{
    Spot nearest = spot;
    double least = HUGE_VAL;
    for (const WettedEdge *edge = wetted->edges; edge < wetted->edges + wetted->edge_count;
         edge++) {
        if (edge->panels[1] == BS_NONE && bs_length(bs_sub(edge->middle, spot.point)) < least) {
            const Vec3 normal = wetted->panels[edge->panels[0]].normal;
            const Vec3 along = bs_span(wetted->system, edge->ends[0], edge->ends[1]);
            nearest = (Spot){edge->middle, normal, bs_unit(bs_cross(along, normal))};
            least = bs_length(bs_sub(edge->middle, spot.point));
        }
    }
    return nearest;
}

/* One panel from each equal share of the area, at a place in it that follows no row or ring. */
static void choose_spots(Scenery *scenery, const WettedSurface *wetted)
{
    const WettedPanel *panel = wetted->panels;
    double passed = panel->area;
    for (size_t s = 0; s < BS_SHADOW_RAYS; s++) {
        const double share = (double)s + fmod(0.5 + (double)(s * s) * M_SQRT2, 1.0);
        while (passed < share / BS_SHADOW_RAYS * wetted->area &&
               panel + 1 < wetted->panels + wetted->panel_count) {
            passed += (++panel)->area;
        }
        scenery->spots[s] = (Spot){.point = panel->centre, .normal = panel->normal};
        scenery->rims[s] = rim_near(wetted, scenery->spots[s]);
    }
}

static Scenery scenery_round(const BeadSystem *system, const Part *part, Arena *arena)
{
    size_t points = system->node_count;
    size_t triangles = system->panel_count;
    for (size_t w = 0; w < system->wall_count; w++) {
        points += system->walls[w].surface.point_count;
        triangles += system->walls[w].surface.triangle_count;
    }
    Scenery scenery = {.surface = {.points = BS_NEW(arena, Vec3, points),
                                   .triangles = bs_arena_take(arena, triangles, sizeof(size_t[3]))},
                       .owners = BS_NEW(arena, size_t, triangles),
                       .own = (size_t)(part - system->parts),
                       .owner_count = system->part_count + system->wall_count};
    if (!arena->failed) {
        add_surfaces(&scenery, system);
    }
    return scenery;
}

Scenery bs_scenery_create(const WettedSurface *wetted, const Part *part, Arena *arena)
{
    Scenery scenery = scenery_round(wetted->system, part, arena);
    scenery.solid = part->solid;
    scenery.radius = wetted->radius;
    choose_spots(&scenery, wetted);
    return scenery;
}

Scenery bs_scenery_of_beads(const BeadSystem *system, const Part *part, Vec3 microphone,
                            Arena *arena)
{
    Scenery scenery = scenery_round(system, part, arena);
    scenery.solid = true;
    scenery.radius = 0.5 * bs_length(bs_span(system, part->first, part->first + part->count - 1)) +
                     part->baffle_size;
    for (size_t s = 0; s < BS_SHADOW_RAYS; s++) {
        const size_t node = part->first + (2 * s + 1) * part->count / BS_SHADOW_RAYS / 2;
        const Vec3 point = system->nodes[node].position;
        scenery.spots[s] = scenery.rims[s] =
            (Spot){.point = point, .normal = bs_unit(bs_sub(microphone, point))};
    }
    return scenery;
}
