#include "geometry/skin.h"

#include "geometry/features.h"
#include "geometry/sizing.h"

enum { MOST_REFINEMENTS = 4 };

/* A quadratic edge that turns through 0.7 radians is within 0.05% of its circle's radius. */
static const Sizing solid_sizing = {
    .turn = 0.7, .smallest = 0.35, .shortest = 0.125, .keeps_walls = true};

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

/* Halves the sizes at the corners of the triangles that are marked, in the order of export. */
static void shrink_marked(HalfEdgeMesh *mesh, const bool *marked)
{
    for (size_t first = 0, t = 0; first < mesh->edge_count; first += 3) {
        if (bs_edge_has_face(mesh, first) && marked[t++]) {
            const double longest =
                fmax(bs_edge_length(mesh, first),
                     fmax(bs_edge_length(mesh, first + 1), bs_edge_length(mesh, first + 2)));
            for (size_t e = first; e < first + 3; e++) {
                bs_edge_tail(mesh, e)->size = fmin(bs_edge_tail(mesh, e)->size, longest / 2.0);
            }
        }
    }
}

/* Counts the triangles that cross another, stores where the last does, and lowers their sizes. */
static bool shrink_crossings(HalfEdgeMesh *mesh, size_t *count, Vec3 *place, Error *error)
{
    Arena scratch = {0};
    Surface surface;
    TriangleTree tree;
    bool *marked = BS_NEW(&scratch, bool, mesh->edge_count / 3);
    const bool ok = bs_half_edges_export(mesh, &surface, &scratch, error) &&
                    (bs_tree_build(&tree, &surface, &scratch) || BS_FAIL_MEMORY(error));
    *count = 0;
    for (size_t t = 0; ok && t < surface.triangle_count; t++) {
        const CrossingQuery query = {&surface, t, place};
        const size_t other = bs_tree_find(&tree, bs_surface_triangle(&surface, t),
                                          (TriangleFilter){crosses, &query});
        if (other != BS_NONE) {
            marked[t] = marked[other] = true;
            ++*count;
        }
    }
    if (ok) {
        shrink_marked(mesh, marked);
    }
    bs_arena_free(&scratch);
    return ok;
}

/* Refining parts the faces of a thin wall, but only multiplies a crossing that the original has. */
static bool remove_crossings(HalfEdgeMesh *mesh, const Original *original, Error *error)
{
    for (size_t round = 0, first_count = SIZE_MAX / 2;; round++) {
        size_t count = 0;
        Vec3 at = {0};
        if (!shrink_crossings(mesh, &count, &at, error)) {
            return false;
        }
        if (count == 0) {
            return true;
        }
        if (round == MOST_REFINEMENTS || count > 2 * first_count + 20) {
            return BS_FAIL(error, BS_BAD_INPUT,
                           "the surface passes through itself at [%g, %g, %g]; mend it there, as "
                           "Blender's Remesh modifier does, or give a thickness to make it a sheet",
                           at.x, at.y, at.z);
        }
        first_count = round == 0 ? count : first_count;
        if (!bs_sizing_refine(mesh, original, error)) {
            return false;
        }
    }
}

static bool find_middles(const HalfEdgeMesh *mesh, const Original *original, Skin *skin,
                         Arena *arena, Error *error)
{
    skin->middles = bs_arena_take(arena, skin->surface.triangle_count, sizeof(Vec3[3]));
    for (size_t e = 0, count = 0; skin->middles && e < mesh->edge_count; e++) {
        if (bs_edge_has_face(mesh, e)) {
            skin->middles[count++ / 3][e % 3] =
                bs_features_project(mesh, original, e, bs_edge_middle(mesh, e));
        }
    }
    return bs_arena_ok(arena, error);
}

bool bs_skin_create(const Original *original, double spacing, Skin *skin, Arena *arena,
                    Error *error)
{
    HalfEdgeMesh mesh = {0};
    const bool ok = bs_sizing_remesh(&mesh, original, &solid_sizing, spacing, error) &&
                    remove_crossings(&mesh, original, error) &&
                    bs_half_edges_export(&mesh, &skin->surface, arena, error) &&
                    find_middles(&mesh, original, skin, arena, error);
    bs_half_edges_free(&mesh);
    return ok;
}
