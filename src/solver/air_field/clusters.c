#include "solver/air_field/clusters.h"

#include "base/disjoint_sets.h"
#include "geometry/box.h"
#include "model/part_kind.h"

/* Surfaces are apart if the gap between them is this many times the larger one's diagonal. What one
 * scatters is then about 25 dB under the other's own sound. */
static const double least_gap = 2.0;

static double gap_between(Box a, Box b)
{
    const Vec3 near_b = bs_box_nearest(a, b.low);
    return bs_length(bs_sub(near_b, bs_box_nearest(b, near_b)));
}

static double diagonal(Box box)
{
    return bs_length(bs_sub(box.high, box.low));
}

static Box box_of(const BeadSystem *system, size_t surface)
{
    if (surface >= system->part_count) {
        const Surface *wall = &system->walls[surface - system->part_count].surface;
        return bs_box_round(wall->points, wall->point_count);
    }
    const Part *part = &system->parts[surface];
    Box box = BS_EMPTY_BOX;
    for (size_t i = part->first; i < part->first + part->count; i++) {
        box = bs_box_with(box, system->nodes[i].position);
    }
    return box;
}

/* Surfaces are numbered with the parts first, and then the walls. */
static void join_neighbours(const BeadSystem *system, const Box *boxes, const bool *present,
                            size_t *sets)
{
    const size_t count = system->part_count + system->wall_count;
    for (size_t a = 0; a < count; a++) {
        size_t nearest = a;
        double least = HUGE_VAL;
        for (size_t b = 0; present[a] && b < a; b++) {
            const double gap = present[b] ? gap_between(boxes[a], boxes[b]) : HUGE_VAL;
            if (gap < least_gap * fmax(diagonal(boxes[a]), diagonal(boxes[b]))) {
                bs_sets_join(sets, a, b);
            }
            if (a >= system->part_count && b < system->part_count && gap < least) {
                nearest = b;
                least = gap;
            }
        }
        bs_sets_join(sets, a, nearest);
    }
}

AirSurfaces *bs_air_clusters(const BeadSystem *system, size_t *count, Arena *arena)
{
    const size_t total = system->part_count + system->wall_count;
    AirSurfaces *clusters = BS_NEW(arena, AirSurfaces, total);
    Box *boxes = BS_NEW(arena, Box, total);
    bool *present = BS_NEW(arena, bool, total);
    size_t *sets = bs_sets_create(total, arena);
    *count = 0;
    if (arena->failed) {
        return NULL;
    }
    for (size_t s = 0; s < total; s++) {
        boxes[s] = box_of(system, s);
        present[s] = s >= system->part_count || bs_part_bounds_air(system, &system->parts[s]);
    }
    join_neighbours(system, boxes, present, sets);
    for (size_t s = 0; s < total; s++) {
        bool *members =
            present[s] && bs_sets_find(sets, s) == s ? BS_NEW(arena, bool, total) : NULL;
        for (size_t other = 0; members && other < total; other++) {
            members[other] = bs_sets_find(sets, other) == s;
        }
        if (members) {
            clusters[(*count)++] = (AirSurfaces){system, members, members + system->part_count};
        }
    }
    return clusters;
}

bool bs_air_surfaces_enclose(AirSurfaces surfaces)
{
    size_t weight = 0;
    for (size_t p = 0; p < surfaces.system->part_count; p++) {
        weight += surfaces.parts[p];
    }
    for (size_t w = 0; w < surfaces.system->wall_count; w++) {
        weight += surfaces.walls[w] ? 2 : 0;
    }
    return weight > 1;
}
