#include "geometry/proximity.h"

#include "geometry/triangle_tree.h"

static bool accepts_any(const void *context, size_t triangle)
{
    (void)context;
    (void)triangle;
    return true;
}

static const TriangleFilter any = {accepts_any, NULL};

size_t bs_surface_count_near(const Surface *surface, const Vec3 *points, size_t count, double reach,
                             Arena *scratch)
{
    TriangleTree tree;
    if (surface->triangle_count == 0 || !bs_tree_build(&tree, surface, scratch)) {
        return 0;
    }
    size_t near = 0;
    for (size_t i = 0; i < count; i++) {
        near += bs_tree_nearest(&tree, points[i], reach, any).triangle != BS_NONE;
    }
    return near;
}

size_t bs_surface_stop_rays(const Surface *surface, Ray *rays, size_t count, Arena *scratch)
{
    TriangleTree tree;
    if (surface->triangle_count == 0 || !bs_tree_build(&tree, surface, scratch)) {
        return 0;
    }
    size_t stopped = 0;
    for (size_t i = 0; i < count; i++) {
        const Vec3 way = bs_sub(rays[i].to, rays[i].from);
        const TreeHit hit = bs_tree_cast(&tree, rays[i].from, bs_unit(way), bs_length(way), any);
        if (hit.triangle != BS_NONE) {
            rays[i].to = hit.point;
            stopped++;
        }
    }
    return stopped;
}
