#include "geometry/remeshing/patches.h"

#include "geometry/remeshing/half_edges.h"

static size_t edge_of(const HalfEdgeMesh *mesh, Segment cut)
{
    return bs_edge_between(mesh, &mesh->vertices[cut.ends[0]], &mesh->vertices[cut.ends[1]]);
}

/* Adds the patch that holds the triangle `seed`. */
static void flood(const HalfEdgeMesh *mesh, size_t seed, size_t *stack, Patches *patches)
{
    const size_t patch = patches->count++;
    const Vec3 origin = bs_edge_tail(mesh, 3 * seed)->position;
    double largest_area = -1.0;
    patches->of_triangle[seed] = patch;
    stack[0] = seed;
    for (size_t height = 1; height > 0;) {
        const size_t t = stack[--height];
        const Triangle triangle = bs_edge_triangle(mesh, 3 * t);
        const double area = bs_length(bs_triangle_area(triangle));
        patches->volumes[patch] -= bs_triangle_side(triangle, origin) / 6.0;
        if (area > largest_area) {
            largest_area = area;
            patches->largest[patch] = t;
        }
        for (size_t e = 3 * t; e < 3 * t + 3; e++) {
            const size_t beside = mesh->edges[e].twin / 3;
            if (!mesh->edges[e].sharp && patches->of_triangle[beside] == BS_NONE) {
                patches->of_triangle[beside] = patch;
                stack[height++] = beside;
            }
        }
    }
}

bool bs_patches_find(const Surface *surface, const Segment *cuts, size_t cut_count,
                     Patches *patches, Arena *arena, Error *error)
{
    const size_t count = surface->triangle_count;
    *patches = (Patches){0, BS_NEW(arena, size_t, count), BS_NEW(arena, size_t, count),
                         BS_NEW(arena, size_t, cut_count), BS_NEW(arena, double, count)};
    size_t *stack = BS_NEW(arena, size_t, count);
    HalfEdgeMesh mesh = {0};
    const bool ok = bs_arena_ok(arena, error) && bs_half_edges_build(&mesh, surface, error);
    for (size_t i = 0; ok && i < cut_count; i++) {
        bs_edge_set_sharp(&mesh, edge_of(&mesh, cuts[i]), true);
    }
    for (size_t t = 0; ok && t < count; t++) {
        patches->of_triangle[t] = BS_NONE;
    }
    for (size_t t = 0; ok && t < count; t++) {
        if (patches->of_triangle[t] == BS_NONE) {
            flood(&mesh, t, stack, patches);
        }
    }
    for (size_t i = 0; ok && i < cut_count; i++) {
        patches->left_of_cut[i] = patches->of_triangle[edge_of(&mesh, cuts[i]) / 3];
    }
    bs_half_edges_free(&mesh);
    return ok;
}
