#include "model/mesh/mesh.h"

#include <stdlib.h>

/* One triangle's side, keyed by its ends in rising order. */
typedef struct {
    size_t low, high, triangle;
} Side;

typedef struct {
    Triangle *triangles;
    size_t count;
    Side *sides;
    size_t (*neighbours)[3]; /* in no particular order; BS_NONE at a rim */
    bool *wound;
    size_t *queue;
} Joining;

Vec3 bs_area_between(const BeadSystem *system, const size_t corners[3])
{
    const Vec3 origin = system->nodes[corners[0]].position;
    return bs_scale(0.5, bs_cross(bs_sub(system->nodes[corners[1]].position, origin),
                                  bs_sub(system->nodes[corners[2]].position, origin)));
}

static int compare_sides(const void *left, const void *right)
{
    const Side *a = left;
    const Side *b = right;
    if (a->low != b->low) {
        return a->low < b->low ? -1 : 1;
    }
    if (a->high != b->high) {
        return a->high < b->high ? -1 : 1;
    }
    return (a->triangle > b->triangle) - (a->triangle < b->triangle);
}

static bool same_edge(const Side *a, const Side *b)
{
    return a->low == b->low && a->high == b->high;
}

static bool check_shape(const BeadSystem *system, const size_t corners[3], Error *error)
{
    double longest = 0.0;
    for (size_t c = 0; c < 3; c++) {
        longest = fmax(longest, bs_length(bs_sub(system->nodes[corners[c]].position,
                                                 system->nodes[corners[(c + 1) % 3]].position)));
    }
    return bs_length(bs_area_between(system, corners)) > 1e-6 * longest * longest ||
           BS_FAIL(error, BS_BAD_INPUT,
                   "the triangle [%zu, %zu, %zu] has no area; its corners must not lie in a line",
                   corners[0], corners[1], corners[2]);
}

static void link_neighbour(size_t neighbours[3], size_t other)
{
    neighbours[neighbours[0] == BS_NONE ? 0 : neighbours[1] == BS_NONE ? 1 : 2] = other;
}

static bool find_neighbours(Joining *joining, Error *error)
{
    Side *sides = joining->sides;
    for (size_t i = 0; i < 3 * joining->count; i++) {
        const size_t a = joining->triangles[i / 3].corners[i % 3];
        const size_t b = joining->triangles[i / 3].corners[(i + 1) % 3];
        sides[i] = (Side){a < b ? a : b, a < b ? b : a, i / 3};
        joining->neighbours[i / 3][i % 3] = BS_NONE;
    }
    qsort(sides, 3 * joining->count, sizeof(*sides), compare_sides);
    for (size_t i = 1; i < 3 * joining->count; i++) {
        if (i > 1 && same_edge(&sides[i], &sides[i - 2])) {
            return BS_FAIL(error, BS_BAD_INPUT,
                           "three triangles share the edge [%zu, %zu]; at most two may",
                           sides[i].low, sides[i].high);
        }
        if (same_edge(&sides[i], &sides[i - 1])) {
            link_neighbour(joining->neighbours[sides[i].triangle], sides[i - 1].triangle);
            link_neighbour(joining->neighbours[sides[i - 1].triangle], sides[i].triangle);
        }
    }
    return true;
}

/* Neighbours that face the same way run along their shared edge in opposite directions. */
static bool face_alike(const Triangle *a, const Triangle *b)
{
    for (size_t i = 0; i < 9; i++) {
        if (a->corners[i / 3] == b->corners[i % 3] &&
            a->corners[(i / 3 + 1) % 3] == b->corners[(i + 1) % 3]) {
            return false;
        }
    }
    return true;
}

static bool wind_piece(Joining *joining, size_t seed, Error *error)
{
    size_t queued = 0;
    joining->queue[queued++] = seed;
    joining->wound[seed] = true;
    for (size_t next = 0; next < queued; next++) {
        const size_t t = joining->queue[next];
        for (size_t n = 0; n < 3 && joining->neighbours[t][n] != BS_NONE; n++) {
            const size_t other = joining->neighbours[t][n];
            size_t *corners = joining->triangles[other].corners;
            if (!face_alike(&joining->triangles[t], &joining->triangles[other])) {
                if (joining->wound[other]) {
                    return BS_FAIL(error, BS_BAD_INPUT,
                                   "the sheet twists at the triangle [%zu, %zu, %zu] and has only "
                                   "one side; it needs two",
                                   corners[0], corners[1], corners[2]);
                }
                const size_t first = corners[0];
                corners[0] = corners[1];
                corners[1] = first;
            }
            if (!joining->wound[other]) {
                joining->wound[other] = true;
                joining->queue[queued++] = other;
            }
        }
    }
    return true;
}

static bool add_edges(BeadSystem *system, const Joining *joining, Error *error)
{
    const Side *sides = joining->sides;
    size_t count = 0;
    for (size_t i = 0; i < 3 * joining->count; i++) {
        count += i == 0 || !same_edge(&sides[i], &sides[i - 1]);
    }
    size_t next = system->edge_count;
    if (!BS_APPEND(system, edge, count)) {
        return BS_FAIL_MEMORY(error);
    }
    for (size_t i = 0; i < 3 * joining->count; i++) {
        Triangle *triangle = &joining->triangles[sides[i].triangle];
        size_t c = 0;
        while (triangle->corners[c] == sides[i].low || triangle->corners[c] == sides[i].high) {
            c++;
        }
        if (i == 0 || !same_edge(&sides[i], &sides[i - 1])) {
            system->edges[next++] =
                (Edge){.ends = {triangle->corners[(c + 1) % 3], triangle->corners[(c + 2) % 3]},
                       .wings = {triangle->corners[c], BS_NONE}};
        } else {
            system->edges[next - 1].wings[1] = triangle->corners[c];
        }
        triangle->edges[c] = next - 1;
    }
    return true;
}

static bool add_panels(BeadSystem *system, const Joining *joining, Error *error)
{
    Panel *panels = BS_APPEND(system, panel, joining->count);
    for (size_t t = 0; panels && t < joining->count; t++) {
        memcpy(panels[t].corners, joining->triangles[t].corners, sizeof(panels[t].corners));
    }
    return bs_arena_ok(&system->arena, error);
}

bool bs_mesh_connect(BeadSystem *system, const Mesh *mesh, Error *error)
{
    Arena scratch = {0};
    Joining joining = {
        .triangles = BS_APPEND(system, triangle, mesh->count),
        .count = mesh->count,
        .sides = BS_NEW(&scratch, Side, 3 * mesh->count),
        .neighbours = bs_arena_take(&scratch, mesh->count, sizeof(*joining.neighbours)),
        .wound = BS_NEW(&scratch, bool, mesh->count),
        .queue = BS_NEW(&scratch, size_t, mesh->count),
    };
    bool ok = (joining.triangles && !scratch.failed) || BS_FAIL_MEMORY(error);
    for (size_t t = 0; ok && t < mesh->count; t++) {
        const Facet *facet = &mesh->facets[t];
        memcpy(joining.triangles[t].corners, facet->corners, sizeof(facet->corners));
        joining.triangles[t].zone = facet->zone;
        ok = check_shape(system, facet->corners, error);
    }
    ok = ok && find_neighbours(&joining, error);
    for (size_t t = 0; ok && t < mesh->count; t++) {
        ok = joining.wound[t] || wind_piece(&joining, t, error);
    }
    ok = ok && add_edges(system, &joining, error) && add_panels(system, &joining, error);
    bs_arena_free(&scratch);
    return ok;
}

static bool is_clamped_rim(const BeadSystem *system, const Edge *edge)
{
    return edge->wings[1] == BS_NONE && bs_edge_is_clamped(system, edge);
}

bool bs_mesh_anchor_clamped_rim(BeadSystem *system, size_t first_edge, Error *error)
{
    size_t count = 0;
    for (size_t e = first_edge; e < system->edge_count; e++) {
        count += is_clamped_rim(system, &system->edges[e]);
    }
    size_t next = system->node_count;
    if (!BS_APPEND(system, node, count)) {
        return BS_FAIL_MEMORY(error);
    }
    for (Edge *edge = system->edges + first_edge; next < system->node_count; edge++) {
        if (is_clamped_rim(system, edge)) {
            const Vec3 opposite = bs_add(system->nodes[edge->ends[1]].position,
                                         bs_span(system, edge->wings[0], edge->ends[0]));
            system->nodes[next] = (Node){.position = opposite, .kind = BS_ANCHOR};
            edge->wings[1] = next++;
        }
    }
    return true;
}
