#include "geometry/import/weld.h"

#include "geometry/import/point_tree.h"

#include <stdlib.h>
#include <string.h>

/* The widest crack that is closed, in tolerances. */
static const double gap_tolerances = 20.0;

/* A point that lies along a side. */
typedef struct {
    double distance; /* from the side's start */
    size_t point;
} Junction;

static bool is_sliver(Vec3 a, Vec3 b, Vec3 c, double tolerance)
{
    const Vec3 ab = bs_sub(b, a);
    const Vec3 ac = bs_sub(c, a);
    const double longest = fmax(fmax(bs_length(ab), bs_length(ac)), bs_length(bs_sub(c, b)));
    return bs_length(bs_cross(ab, ac)) <= tolerance * longest;
}

/* Each point that is still free takes the free ones near it, so no point moves far. */
static bool weld(Mending *mending, const bool *chosen, double reach)
{
    Surface *surface = &mending->surface;
    size_t *into = BS_NEW(&mending->scratch, size_t, surface->point_count);
    bool *slivers = BS_NEW(&mending->scratch, bool, surface->triangle_count);
    PointTree tree;
    if (!bs_point_tree_build(&tree, surface->points, chosen, surface->point_count,
                             &mending->scratch)) {
        return BS_FAIL_MEMORY(mending->error);
    }
    for (size_t p = 0; p < surface->point_count; p++) {
        into[p] = !chosen || chosen[p] ? BS_NONE : p;
    }
    for (size_t p = 0; p < surface->point_count; p++) {
        const Box near = bs_box_widened((Box){surface->points[p], surface->points[p]}, reach);
        for (size_t i = into[p] == BS_NONE ? bs_point_tree_search(&tree, near) : 0; i-- > 0;) {
            into[tree.found[i]] = into[tree.found[i]] == BS_NONE ? p : into[tree.found[i]];
        }
    }
    for (size_t t = 0; t < surface->triangle_count; t++) {
        size_t *corners = surface->triangles[t];
        for (size_t c = 0; c < 3; c++) {
            corners[c] = into[corners[c]];
        }
        slivers[t] = is_sliver(surface->points[corners[0]], surface->points[corners[1]],
                               surface->points[corners[2]], mending->tolerance);
    }
    bs_mending_drop(mending, slivers);
    return true;
}

bool bs_weld_points(Mending *mending)
{
    return weld(mending, NULL, mending->tolerance);
}

/* NULL if memory ran out. */
static const bool *rim_points(Mending *mending)
{
    const Surface *surface = &mending->surface;
    bool *on_rim = BS_NEW(&mending->scratch, bool, surface->point_count);
    for (size_t side = 0; on_rim && side < 3 * surface->triangle_count; side++) {
        if (bs_side_is_rim(mending, side)) {
            on_rim[bs_side_corner(surface, side, 0)] = true;
            on_rim[bs_side_corner(surface, side, 1)] = true;
        }
    }
    return on_rim;
}

bool bs_weld_rims(Mending *mending)
{
    return weld(mending, rim_points(mending), gap_tolerances * mending->tolerance);
}

static int compare_junctions(const void *left, const void *right)
{
    const Junction *a = left;
    const Junction *b = right;
    return a->distance != b->distance ? (a->distance > b->distance) - (a->distance < b->distance)
                                      : (a->point > b->point) - (a->point < b->point);
}

/* Lists, in order, the points that split a side into triangles that face the way its own does. */
static size_t find_junctions(const Mending *mending, PointTree *rims, size_t side, Junction *found)
{
    const Surface *surface = &mending->surface;
    const double gap = gap_tolerances * mending->tolerance;
    const Vec3 ends[2] = {bs_side_point(surface, side, 0), bs_side_point(surface, side, 1)};
    const Vec3 apex = bs_side_point(surface, side, 2);
    const Vec3 along = bs_unit(bs_sub(ends[1], ends[0]));
    const Vec3 normal = bs_surface_triangle_area(surface, side / 3);
    size_t count = 0;
    for (size_t i = bs_point_tree_search(rims, bs_box_widened(bs_box_round(ends, 2), gap));
         i-- > 0;) {
        const Vec3 point = surface->points[rims->found[i]];
        const Vec3 from_start = bs_sub(point, ends[0]);
        const Vec3 to_end = bs_sub(ends[1], point);
        const Vec3 to_apex = bs_sub(apex, point);
        if (bs_length(bs_across(from_start, along)) <= gap && bs_dot(from_start, along) > 0.0 &&
            bs_dot(to_end, along) > 0.0 && bs_dot(bs_cross(from_start, to_apex), normal) > 0.0 &&
            bs_dot(bs_cross(to_end, to_apex), normal) > 0.0) {
            found[count++] = (Junction){bs_dot(from_start, along), rims->found[i]};
        }
    }
    qsort(found, count, sizeof(*found), compare_junctions);
    return count;
}

static void split_side(Surface *surface, size_t side, const Junction *junctions, size_t count)
{
    size_t *start = &surface->triangles[side / 3][side % 3];
    for (size_t j = 0; j < count; j++) {
        const size_t part[3] = {*start, junctions[j].point, bs_side_corner(surface, side, 2)};
        memcpy(surface->triangles[surface->triangle_count++], part, sizeof(part));
        *start = junctions[j].point;
    }
}

/* A point splits one side at most, which bounds the number of new triangles. */
bool bs_weld_t_junctions(Mending *mending)
{
    Surface *surface = &mending->surface;
    const bool *on_rim = rim_points(mending);
    bool *used = BS_NEW(&mending->scratch, bool, surface->point_count);
    PointTree rims;
    if (!bs_point_tree_build(&rims, surface->points, on_rim, surface->point_count,
                             &mending->scratch)) {
        return BS_FAIL_MEMORY(mending->error);
    }
    Junction *junctions = BS_NEW(&mending->scratch, Junction, rims.count);
    if (!bs_arena_ok(&mending->scratch, mending->error) ||
        !bs_mending_reserve(mending, 0, rims.count)) {
        return false;
    }
    for (size_t t = 0, before = surface->triangle_count; t < before; t++) {
        for (size_t side = 3 * t, fresh = 0; side < 3 * t + 3 && fresh == 0; side++) {
            const size_t count =
                bs_side_is_rim(mending, side) ? find_junctions(mending, &rims, side, junctions) : 0;
            for (size_t j = 0; j < count; j++) {
                const bool was_used = used[junctions[j].point];
                used[junctions[j].point] = true;
                junctions[fresh] = junctions[j];
                fresh += !was_used;
            }
            split_side(surface, side, junctions, fresh);
        }
    }
    return true;
}

/* Marks the sides that start at one point, turning one way round it until a rim or a mark. */
static void mark_fan(const Mending *mending, size_t side, bool clockwise, size_t *starts)
{
    for (const size_t point = starts[side];;) {
        const size_t crossed = clockwise ? side : side - side % 3 + (side + 2) % 3;
        const size_t beyond = mending->around[crossed];
        side = clockwise ? beyond - beyond % 3 + (beyond + 1) % 3 : beyond;
        if (beyond == crossed || starts[side] != BS_NONE) {
            return;
        }
        starts[side] = point;
    }
}

bool bs_weld_fans(Mending *mending)
{
    Surface *surface = &mending->surface;
    const size_t sides = 3 * surface->triangle_count;
    size_t *starts = BS_NEW(&mending->scratch, size_t, sides);
    Vec3 *points = BS_NEW(&mending->scratch, Vec3, sides);
    if (!bs_arena_ok(&mending->scratch, mending->error)) {
        return false;
    }
    for (size_t side = 0; side < sides; side++) {
        starts[side] = BS_NONE;
    }
    size_t count = 0;
    for (size_t side = 0; side < sides; side++) {
        if (starts[side] == BS_NONE) {
            points[count] = bs_side_point(surface, side, 0);
            starts[side] = count++;
            mark_fan(mending, side, true, starts);
            mark_fan(mending, side, false, starts);
        }
    }
    memcpy(surface->triangles, starts, sides * sizeof(*starts));
    surface->points = bs_arena_copy(mending->arena, points, count, 0, sizeof(Vec3));
    surface->point_count = count;
    return bs_arena_ok(mending->arena, mending->error);
}
