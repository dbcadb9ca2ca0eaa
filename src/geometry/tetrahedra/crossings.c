#include "geometry/tetrahedra/crossings.h"

#include "geometry/remeshing/sizing.h"

enum { MOST_REFINEMENTS = 4, MOST_SMOOTHINGS = 60 };

static const double most_volume_change = 0.01;

typedef struct {
    Arena arena;
    size_t count;  /* of the triangles that cross another */
    Vec3 place;    /* of one crossing */
    bool *touched; /* for each vertex, whether it is a corner of such a triangle */
    double volume;
} Crossings;

typedef struct {
    const Surface *surface;
    size_t triangle;
    Vec3 *place;
} CrossingQuery;

/* Whether the segment passes through the triangle, by more than rounding error. */
static bool pierces(Vec3 from, Vec3 to, Triangle t, Vec3 *place)
{
    const double before = bs_triangle_side(t, from), after = bs_triangle_side(t, to);
    const double margin = 1e-9 * bs_length(bs_triangle_area(t)) * bs_distance(from, to);
    if (before * after >= 0.0 || fabs(before) < margin || fabs(after) < margin) {
        return false;
    }
    const Vec3 corners[4] = {t.a, t.b, t.c, t.a};
    for (size_t i = 0; i < 3; i++) {
        if (bs_triangle_side((Triangle){from, corners[i], corners[i + 1]}, to) * after < 0.0) {
            return false;
        }
    }
    *place = bs_add_scaled(from, before / (before - after), bs_sub(to, from));
    return true;
}

static bool has_corner(const size_t corners[3], size_t point)
{
    return corners[0] == point || corners[1] == point || corners[2] == point;
}

/* Whether an edge of the query's triangle passes through the other. */
static bool crosses(const void *context, size_t other)
{
    const CrossingQuery *query = context;
    const Surface *surface = query->surface;
    const size_t *corners = surface->triangles[query->triangle];
    for (size_t i = 0; i < 3; i++) {
        const size_t from = corners[i], to = corners[(i + 1) % 3];
        if (from < to && !has_corner(surface->triangles[other], from) &&
            !has_corner(surface->triangles[other], to) &&
            pierces(surface->points[from], surface->points[to], bs_surface_triangle(surface, other),
                    query->place)) {
            return true;
        }
    }
    return false;
}

/* Replaces what `found` holds. */
static bool find_crossings(const HalfEdgeMesh *mesh, Crossings *found, Error *error)
{
    bs_arena_free(&found->arena);
    *found = (Crossings){0};
    found->touched = BS_NEW(&found->arena, bool, mesh->vertex_count);
    const Surface surface = bs_half_edges_view(mesh, &found->arena);
    TriangleTree tree;
    const bool ok = bs_tree_build(&tree, &surface, &found->arena) || BS_FAIL_MEMORY(error);
    for (size_t t = 0; ok && t < surface.triangle_count; t++) {
        const CrossingQuery query = {&surface, t, &found->place};
        const size_t other = bs_tree_find(&tree, bs_surface_triangle(&surface, t),
                                          (TriangleFilter){crosses, &query});
        for (size_t i = 0; other != BS_NONE && i < 3; i++) {
            found->touched[surface.triangles[t][i]] = found->touched[surface.triangles[other][i]] =
                true;
        }
        found->count += other != BS_NONE;
    }
    found->volume = ok ? bs_surface_volume(&surface) : 0.0;
    return ok;
}

static void halve_sizes(HalfEdgeMesh *mesh, const bool *touched)
{
    for (size_t v = 0; v < mesh->vertex_count; v++) {
        MeshVertex *vertex = &mesh->vertices[v];
        if (touched[v]) {
            double longest = 0.0;
            BS_EACH_SPOKE (spoke, mesh, vertex) {
                longest = fmax(longest, bs_edge_length(mesh, spoke));
            }
            vertex->size = fmin(vertex->size, longest / 2.0);
        }
    }
}

/* Refining only multiplies a crossing that the original has, so it stops when it does not help. */
static bool refine(HalfEdgeMesh *mesh, const Original *original, Crossings *found, Error *error)
{
    size_t before = SIZE_MAX;
    for (size_t round = 0; round < MOST_REFINEMENTS && found->count > 0 && found->count < before;
         round++) {
        before = found->count;
        halve_sizes(mesh, found->touched);
        if (!bs_sizing_refine(mesh, original, error) || !find_crossings(mesh, found, error)) {
            return false;
        }
    }
    return true;
}

/* Moves a vertex half way to the mean of its neighbours. */
static void draw_back(const HalfEdgeMesh *mesh, MeshVertex *vertex)
{
    Vec3 sum = {0};
    BS_EACH_SPOKE (spoke, mesh, vertex) {
        sum = bs_add(sum, bs_edge_vector(mesh, spoke));
    }
    vertex->position = bs_add_scaled(vertex->position, 0.5 / (double)vertex->valence, sum);
    vertex->displaced = true;
}

static bool has_touched_neighbour(const HalfEdgeMesh *mesh, size_t vertex, const bool *touched)
{
    BS_EACH_SPOKE (spoke, mesh, &mesh->vertices[vertex]) {
        if (touched[mesh->edges[bs_edge_next(spoke)].from]) {
            return true;
        }
    }
    return false;
}

/* Smoothing draws a knot tight, which would leave tiny edges. */
static void collapse_knots(HalfEdgeMesh *mesh)
{
    for (size_t e = 0; e < mesh->edge_count; e++) {
        if (bs_edge_has_face(mesh, e) && bs_edge_tail(mesh, e)->displaced &&
            bs_edge_length(mesh, e) < 0.15 * bs_edge_tail(mesh, e)->size &&
            bs_edge_head(mesh, e)->displaced && bs_edge_can_collapse(mesh, e)) {
            bs_edge_collapse(mesh, e);
        }
    }
}

static bool smooth(HalfEdgeMesh *mesh, Crossings *found, Error *error)
{
    const Crossings first = *found;
    for (size_t round = 0, least = SIZE_MAX; round < MOST_SMOOTHINGS && found->count > 0; round++) {
        /* A knot that has stopped shrinking is held by the vertices round it. */
        const bool stalled = found->count >= least;
        least = stalled ? least : found->count;
        for (size_t v = 0; v < mesh->vertex_count; v++) {
            if (found->touched[v] || (stalled && has_touched_neighbour(mesh, v, found->touched))) {
                draw_back(mesh, &mesh->vertices[v]);
            }
        }
        collapse_knots(mesh);
        if (!find_crossings(mesh, found, error)) {
            return false;
        }
        if (fabs(found->volume - first.volume) > most_volume_change * first.volume) {
            found->count = first.count;
            break;
        }
    }

    return found->count == 0 ||
           BS_FAIL(error, BS_BAD_INPUT,
                   "the surface passes through itself at [%g, %g, %g]; mend it there, as Blender's "
                   "Remesh modifier does, or give a thickness to make it a sheet",
                   first.place.x, first.place.y, first.place.z);
}

bool bs_crossings_remove(HalfEdgeMesh *mesh, const Original *original, Error *error)
{
    Crossings found = {0};
    const bool ok = find_crossings(mesh, &found, error) && refine(mesh, original, &found, error) &&
                    smooth(mesh, &found, error);
    bs_arena_free(&found.arena);
    return ok;
}
