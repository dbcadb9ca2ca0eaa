#include "geometry/remeshing/isotropic.h"

#include "geometry/remeshing/change.h"
#include "geometry/remeshing/decimate.h"
#include "geometry/remeshing/features.h"

enum { MOST_ROUNDS = 40, MOST_PASSES = 30, SETTLED_ROUNDS = 3, POLISHING_ROUNDS = 3 };

static const double too_long = 4.0 / 3.0, too_short = 4.0 / 5.0;

/* No step makes a smooth edge turn through more than the angle of this cosine. */
static const double least_flatness = 0.7;

static const double fair_quality = 0.5;

static double relative_length(const HalfEdgeMesh *mesh, size_t edge)
{
    return 2.0 * bs_edge_length(mesh, edge) /
           (bs_edge_tail(mesh, edge)->size + bs_edge_head(mesh, edge)->size);
}

static bool is_longest_of_triangle(const HalfEdgeMesh *mesh, size_t edge)
{
    return !bs_edge_has_face(mesh, edge) ||
           relative_length(mesh, edge) >= fmax(relative_length(mesh, bs_edge_next(edge)),
                                               relative_length(mesh, bs_edge_previous(edge)));
}

static void try_move(HalfEdgeMesh *mesh, MeshVertex *vertex, Vec3 position, double quality,
                     double flatness)
{
    const Change change = bs_change_of_move(mesh, vertex, position);
    if (bs_change_aligns(change, 0.0) && bs_change_keeps(change, quality, flatness)) {
        vertex->position = position;
    }
}

/* Lying on the original matters more than flatness, so only a fold keeps a vertex from it. */
static void try_projection(HalfEdgeMesh *mesh, MeshVertex *vertex, Vec3 position)
{
    try_move(mesh, vertex, position, 0.02, -0.5);
}

/* Rivara's rule: an edge is split only when it is the longest on both its sides, so that a sliver
 * breeds no thinner ones. */
static bool split_long_edges(HalfEdgeMesh *mesh, const Original *original, double limit,
                             size_t *count)
{
    for (size_t pass = 0, before = SIZE_MAX; pass < MOST_PASSES && *count != before; pass++) {
        before = *count;
        for (size_t e = 0, end = mesh->edge_count; e < end; e++) {
            if (bs_edge_is_first(mesh, e) && relative_length(mesh, e) > limit &&
                is_longest_of_triangle(mesh, e) &&
                is_longest_of_triangle(mesh, mesh->edges[e].twin)) {
                const Vec3 middle = bs_edge_middle(mesh, e);
                const Vec3 projected = bs_features_project(mesh, original, e, middle);
                if (!bs_edge_split(mesh, e, middle)) {
                    return false;
                }
                try_projection(mesh, &mesh->vertices[mesh->vertex_count - 1], projected);
                ++*count;
            }
        }
    }
    return true;
}

static bool try_collapse(HalfEdgeMesh *mesh, size_t edge)
{
    if (!bs_features_allow_collapse(mesh, edge)) {
        return false;
    }
    const MeshVertex *head = bs_edge_head(mesh, edge);
    const Change change = bs_change_of_collapse(mesh, edge);
    /* An edge far too short goes even if that leaves another to be split. */
    const double slack = relative_length(mesh, edge) < 0.4 ? 1.25 : 1.0;
    if (change.after.longest > fmax(slack * too_long, 1.01 * change.before.longest) ||
        !bs_change_aligns(change, 0.5) || !bs_change_keeps(change, 0.2, least_flatness) ||
        !bs_edge_can_collapse(mesh, edge)) {
        return false;
    }
    bs_edge_head(mesh, edge)->shortest = fmin(head->shortest, bs_edge_tail(mesh, edge)->shortest);
    bs_edge_collapse(mesh, edge);
    return true;
}

/* Removes a tiny edge even if that merges features. The end that may move less stays. */
static bool force_collapse(HalfEdgeMesh *mesh, size_t edge)
{
    MeshVertex *tail = bs_edge_tail(mesh, edge), *head = bs_edge_head(mesh, edge);
    if (tail->kind > head->kind ||
        bs_edge_length(mesh, edge) >= fmin(tail->shortest, head->shortest) ||
        bs_collapse_erodes_rim(mesh, edge)) {
        return false;
    }
    const Change change = bs_change_of_collapse(mesh, edge);
    if (!bs_change_aligns(change, 0.0) || !bs_change_keeps(change, 0.05, 0.0) ||
        !bs_edge_can_collapse(mesh, edge)) {
        return false;
    }
    MeshVertex *changed[3] = {head, bs_edge_apex(mesh, edge),
                              bs_edge_apex(mesh, mesh->edges[edge].twin)};
    bs_edge_collapse(mesh, edge);
    for (size_t i = 0; i < 3; i++) {
        if (changed[i]->kind != BS_VERTEX_SMOOTH) {
            bs_features_classify(mesh, changed[i]);
        }
    }
    return true;
}

static size_t collapse_short_edges(HalfEdgeMesh *mesh, double limit)
{
    size_t count = 0;
    for (size_t e = 0; e < mesh->edge_count; e++) {
        if (bs_edge_is_first(mesh, e) && relative_length(mesh, e) < limit) {
            const size_t twin = mesh->edges[e].twin;
            count += try_collapse(mesh, e) || try_collapse(mesh, twin) || force_collapse(mesh, e) ||
                     force_collapse(mesh, twin);
        }
    }
    bs_close_pinholes(mesh);
    return count;
}

/* By how much a vertex has more edges than the best number. On a rim, one leads to the ghost. */
static double excess_valence(const HalfEdgeMesh *mesh, const MeshVertex *vertex)
{
    if (vertex->kind != BS_VERTEX_SMOOTH) {
        BS_EACH_SPOKE (spoke, mesh, vertex) {
            if (bs_edge_head(mesh, spoke)->kind == BS_VERTEX_GHOST) {
                return (double)vertex->valence - 5.0;
            }
        }
    }
    return (double)vertex->valence - 6.0;
}

/* Whether a flip lowers the sum of the squares of the excess valences. Corners have no best. */
static bool flip_evens_valences(const HalfEdgeMesh *mesh, size_t edge)
{
    const size_t halves[2] = {edge, mesh->edges[edge].twin};
    double gain = 0.0;
    for (size_t i = 0; i < 2; i++) {
        const MeshVertex *end = bs_edge_tail(mesh, halves[i]),
                         *apex = bs_edge_apex(mesh, halves[i]);
        if (end->kind == BS_VERTEX_CORNER || apex->kind == BS_VERTEX_CORNER) {
            return false;
        }
        gain += excess_valence(mesh, end) - excess_valence(mesh, apex) - 1.0;
    }
    return gain > 0.0;
}

/* Flips for the sake of valences while the triangles are above `quality`, and else for quality. */
static void flip_edges(HalfEdgeMesh *mesh, double quality)
{
    for (size_t e = 0; e < mesh->edge_count; e++) {
        if (!bs_edge_is_first(mesh, e) || mesh->edges[e].sharp) {
            continue;
        }
        const bool evens = quality < 1.0 && flip_evens_valences(mesh, e);
        const bool poor =
            bs_triangle_quality(bs_edge_triangle(mesh, e)) < quality ||
            bs_triangle_quality(bs_edge_triangle(mesh, mesh->edges[e].twin)) < quality;
        if (evens || poor) {
            const Change change = bs_change_of_flip(mesh, e);
            if (bs_change_keeps(change, quality, least_flatness) && change.after.flatness > 0.0 &&
                (evens || change.after.quality > 1.001 * change.before.quality) &&
                bs_edge_can_flip(mesh, e)) {
                bs_edge_flip(mesh, e);
            }
        }
    }
}

/* The centre of its triangles, each weighted by its area over the square of its size. */
static Vec3 relaxed_on_face(const HalfEdgeMesh *mesh, const Original *original,
                            const MeshVertex *vertex)
{
    Vec3 moment = {0}, normal = {0};
    double total = 0.0;
    BS_EACH_SPOKE (spoke, mesh, vertex) {
        const Triangle triangle = bs_edge_triangle(mesh, spoke);
        const Vec3 area = bs_triangle_area(triangle);
        const double size =
            vertex->size + bs_edge_head(mesh, spoke)->size + bs_edge_apex(mesh, spoke)->size;
        const double weight = bs_length(area) / (size * size);
        moment =
            bs_add_scaled(moment, weight, bs_sub(bs_midpoint(triangle.b, triangle.c), triangle.a));
        normal = bs_add(normal, area);
        total += weight;
    }
    normal = bs_unit(normal);
    const Vec3 step = total > 0.0 ? bs_across(bs_scale(1.0 / total, moment), normal) : moment;
    const TreeHit hit =
        bs_original_on_face(original, bs_add(vertex->position, step), normal, 0.5 * vertex->size);
    return hit.triangle == BS_NONE ? vertex->position : hit.point;
}

/* The place along its crease at which its two edges are equal for their sizes. */
static Vec3 relaxed_on_crease(const HalfEdgeMesh *mesh, const Original *original,
                              const MeshVertex *vertex)
{
    size_t edges[2];
    if (bs_vertex_sharp_edges(mesh, vertex, edges) != 2) {
        return vertex->position;
    }
    const double lengths[2] = {relative_length(mesh, edges[0]), relative_length(mesh, edges[1])};
    const size_t longer = lengths[1] > lengths[0];
    const double fraction = (1.0 - lengths[1 - longer] / lengths[longer]) / 2.0;
    const Vec3 point =
        bs_add_scaled(vertex->position, fraction, bs_edge_vector(mesh, edges[longer]));
    return bs_features_project(mesh, original, edges[longer], point);
}

static void relax(HalfEdgeMesh *mesh, const Original *original, double quality)
{
    for (size_t v = 0; v < mesh->vertex_count; v++) {
        MeshVertex *vertex = &mesh->vertices[v];
        if (vertex->valence > 0 && vertex->kind == BS_VERTEX_SMOOTH) {
            try_move(mesh, vertex, relaxed_on_face(mesh, original, vertex), quality,
                     least_flatness);
        } else if (vertex->valence > 0 && vertex->kind == BS_VERTEX_CREASE) {
            try_move(mesh, vertex, relaxed_on_crease(mesh, original, vertex), quality,
                     least_flatness);
        }
    }
}

static size_t count_vertices(const HalfEdgeMesh *mesh)
{
    size_t count = 0;
    for (size_t v = 0; v < mesh->vertex_count; v++) {
        count += mesh->vertices[v].valence > 0;
    }
    return count;
}

static double longest_edge(const HalfEdgeMesh *mesh)
{
    double longest = 0.0;
    for (size_t e = 0; e < mesh->edge_count; e++) {
        longest = bs_edge_is_first(mesh, e) ? fmax(longest, relative_length(mesh, e)) : longest;
    }
    return longest;
}

/* Very long edges are halved once in each round, so that slivers are mended while they are few. */
bool bs_isotropic_adapt(HalfEdgeMesh *mesh, const Original *original, Error *error)
{
    double limit = longest_edge(mesh);
    for (size_t round = 0, settled = 0; round < MOST_ROUNDS && settled < SETTLED_ROUNDS; round++) {
        limit = fmax(limit / 2.0, too_long);
        size_t changes = collapse_short_edges(mesh, too_short / 2.0);
        if (!split_long_edges(mesh, original, limit, &changes)) {
            return BS_FAIL_MEMORY(error);
        }
        changes += collapse_short_edges(mesh, too_short);
        flip_edges(mesh, fair_quality);
        relax(mesh, original, fair_quality);
        settled +=
            limit == too_long && (round > MOST_ROUNDS / 3 || 4 * changes < count_vertices(mesh));
    }
    return true;
}

/* Removes a triangle whose apex lies too near its longest edge, which no other step can if features
 * hold it. That edge is split at the apex's foot, which merges with the apex or else goes again. */
static bool remove_cap(HalfEdgeMesh *mesh, size_t edge)
{
    const Triangle t = bs_edge_triangle(mesh, edge);
    const Vec3 along = bs_sub(t.b, t.a);
    const Vec3 foot =
        bs_add_scaled(t.a, bs_dot(bs_sub(t.c, t.a), along) / bs_dot(along, along), along);
    if (bs_dot(bs_sub(t.a, t.c), bs_sub(t.b, t.c)) >= 0.0 ||
        bs_distance(foot, t.c) > 0.6 * bs_edge_apex(mesh, edge)->shortest) {
        return true;
    }
    if (!bs_edge_split(mesh, edge, foot)) {
        return false;
    }
    const size_t height = bs_edge_next(edge);
    if (!force_collapse(mesh, height) && !force_collapse(mesh, mesh->edges[height].twin)) {
        bs_edge_collapse(mesh, mesh->edges[edge].twin);
    }
    return true;
}

bool bs_isotropic_polish(HalfEdgeMesh *mesh, const Original *original, Error *error)
{
    for (size_t round = 0; round < POLISHING_ROUNDS; round++) {
        for (size_t e = 0, end = mesh->edge_count; e < end; e++) {
            if (bs_edge_has_face(mesh, e) && !remove_cap(mesh, e)) {
                return BS_FAIL_MEMORY(error);
            }
        }
        collapse_short_edges(mesh, 0.6);
        flip_edges(mesh, 1.0);
        relax(mesh, original, 0.85);
    }
    collapse_short_edges(mesh, 0.5);
    return true;
}
