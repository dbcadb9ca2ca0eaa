#include "geometry/remeshing/features.h"

/* Cosines of 35, 25, 65 and 4 degrees. */
static const double sharp_turn = 0.82, sharp_in_original = 0.9, very_sharp_turn = 0.42;
static const double least_corner = 0.9976;

/* A vertex at which a crease turns through more than 45 degrees does not collapse. */
static const double least_straightness = 0.7;

/* In spacings: how far a surface or a crease must run straight beside a gentle turn, and the
 * length below which a crease with a loose end is taken for noise. */
static const double straight_run = 0.7, least_crease_length = 1.5;

/* The length that tells a crease from noise, over that of the detail which was removed. */
static const double least_smooth_run = 8.0;

/* A vertex at which the triangles' angles sum to less than this is the tip of a cone. */
static const double cone_angle = 5.0 * M_PI / 3.0;

static Crease crease_of(const HalfEdgeMesh *mesh, size_t edge, double flatness)
{
    return (Crease){bs_edge_normal(mesh, edge), bs_unit(bs_edge_vector(mesh, edge)), flatness};
}

/* Whether the original keeps to the plane of an edge's triangle for some way from the edge. */
static bool runs_flat(const HalfEdgeMesh *mesh, const Original *original, size_t edge, double run)
{
    const Vec3 normal = bs_triangle_normal(bs_edge_triangle(mesh, edge));
    const Vec3 inward = bs_unit(bs_cross(normal, bs_edge_vector(mesh, edge)));
    const double slack = run * acos(bs_edge_flatness(mesh, edge)) / 8.0;
    for (int step = 1; step <= 2; step++) {
        const Vec3 point = bs_add_scaled(bs_edge_middle(mesh, edge), run * step / 2.0, inward);
        if (bs_original_on_face(original, point, normal, slack).triangle == BS_NONE) {
            return false;
        }
    }
    return true;
}

/* Decimation makes angles on what is only tightly curved, so the original is consulted. */
static bool is_crease(const HalfEdgeMesh *mesh, const Original *original, size_t edge,
                      double spacing)
{
    const double flatness = bs_edge_flatness(mesh, edge);
    if (flatness < very_sharp_turn || flatness >= BS_LEAST_CREASE) {
        return flatness < very_sharp_turn;
    }
    if (flatness < sharp_turn) {
        const Crease like = crease_of(mesh, edge, sharp_in_original);
        const double reach = 0.1 * bs_edge_length(mesh, edge);
        if (bs_original_on_crease(original, bs_edge_middle(mesh, edge), like, reach).triangle !=
            BS_NONE) {
            return true;
        }
    }
    return runs_flat(mesh, original, edge, straight_run * spacing) &&
           runs_flat(mesh, original, mesh->edges[edge].twin, straight_run * spacing);
}

/* The cosine of the angle through which a crease turns between two edges that leave a vertex. */
static double straightness_of(const HalfEdgeMesh *mesh, const size_t edges[2])
{
    return -bs_dot(bs_unit(bs_edge_vector(mesh, edges[0])),
                   bs_unit(bs_edge_vector(mesh, edges[1])));
}

/* The sharp edge that continues one, or BS_NONE at a loose end or a junction. */
static size_t continuation(const HalfEdgeMesh *mesh, size_t edge)
{
    size_t edges[2];
    if (bs_vertex_sharp_edges(mesh, bs_edge_head(mesh, edge), edges) != 2) {
        return BS_NONE;
    }
    return edges[edges[0] == mesh->edges[edge].twin];
}

/* The sharp edge that continues one without turning sharply, or BS_NONE. */
static size_t smooth_continuation(const HalfEdgeMesh *mesh, size_t edge)
{
    size_t found = BS_NONE;
    double straightest = very_sharp_turn;
    BS_EACH_SPOKE (spoke, mesh, bs_edge_head(mesh, edge)) {
        if (mesh->edges[spoke].sharp) {
            const size_t edges[2] = {mesh->edges[edge].twin, spoke};
            const double straightness = straightness_of(mesh, edges);
            found = straightness > straightest ? spoke : found;
            straightest = fmax(straightness, straightest);
        }
    }
    return found;
}

/* A true crease runs on smoothly for some way, or else is a whole edge of the original, and not
 * much shorter. */
static bool is_noise(const HalfEdgeMesh *mesh, const Original *original, size_t edge)
{
    const double wanted = least_smooth_run * bs_edge_tail(mesh, edge)->shortest;
    const size_t halves[2] = {edge, mesh->edges[edge].twin};
    double run = bs_edge_length(mesh, edge);
    for (size_t i = 0; i < 2; i++) {
        for (size_t e = halves[i]; run < wanted && (e = smooth_continuation(mesh, e)) != BS_NONE;) {
            run += bs_edge_length(mesh, e);
        }
    }
    const Crease like = crease_of(mesh, edge, BS_LEAST_CREASE);
    const double length = bs_edge_length(mesh, edge);
    return run < wanted &&
           (length < 0.4 * wanted ||
            bs_original_on_crease(original, bs_edge_middle(mesh, edge), like, 1e-4 * length)
                    .triangle == BS_NONE);
}

/* Removes the crease that has a loose end at `vertex`, if it is short. */
static bool prune(HalfEdgeMesh *mesh, const MeshVertex *vertex, double least_length)
{
    size_t edges[2];
    if (bs_vertex_sharp_edges(mesh, vertex, edges) != 1) {
        return false;
    }
    double length = 0.0;
    size_t count = 0;
    for (size_t e = edges[0]; e != BS_NONE && length < least_length; e = continuation(mesh, e)) {
        length += bs_edge_length(mesh, e);
        count++;
    }
    for (size_t e = edges[0]; length < least_length && count > 0; count--) {
        const size_t next = continuation(mesh, e);
        bs_edge_set_sharp(mesh, e, false);
        e = next;
    }
    return length < least_length;
}

/* Whether a crease keeps within `slack` radians of its first edge for the length `run`. */
static bool runs_straight(const HalfEdgeMesh *mesh, size_t edge, double run, double slack)
{
    const Vec3 direction = bs_unit(bs_edge_vector(mesh, edge));
    for (; edge != BS_NONE && run > 0.0; edge = continuation(mesh, edge)) {
        if (bs_dot(bs_unit(bs_edge_vector(mesh, edge)), direction) < cos(slack)) {
            return false;
        }
        run -= bs_edge_length(mesh, edge);
    }
    return true;
}

static double angle_sum(const HalfEdgeMesh *mesh, const MeshVertex *vertex)
{
    double sum = 0.0;
    BS_EACH_SPOKE (spoke, mesh, vertex) {
        const Vec3 u = bs_edge_vector(mesh, spoke);
        const Vec3 v = bs_edge_vector(mesh, bs_edge_turn(mesh, spoke));
        sum += atan2(bs_length(bs_cross(u, v)), bs_dot(u, v));
    }
    return sum;
}

/* A spike of noise is as pointed as the tip of a cone, but its sides do not run on. */
static bool is_tip(const HalfEdgeMesh *mesh, const Original *original, const MeshVertex *vertex,
                   double spacing)
{
    if (angle_sum(mesh, vertex) > cone_angle) {
        return false;
    }
    BS_EACH_SPOKE (spoke, mesh, vertex) {
        const Vec3 point =
            bs_add_scaled(vertex->position, spacing, bs_unit(bs_edge_vector(mesh, spoke)));
        if (bs_original_on_face(original, point, bs_edge_normal(mesh, spoke), 0.15 * spacing)
                .triangle == BS_NONE) {
            return false;
        }
    }
    return true;
}

static bool is_corner(const HalfEdgeMesh *mesh, const Original *original, const MeshVertex *vertex,
                      double spacing)
{
    size_t edges[2];
    const size_t count = bs_vertex_sharp_edges(mesh, vertex, edges);
    if (count != 2) {
        return count > 0 || is_tip(mesh, original, vertex, spacing);
    }
    const double straightness = straightness_of(mesh, edges);
    if (straightness < sharp_turn || straightness > least_corner) {
        return straightness < sharp_turn;
    }
    const double slack = acos(straightness) / 3.0;
    return runs_straight(mesh, edges[0], straight_run * spacing, slack) &&
           runs_straight(mesh, edges[1], straight_run * spacing, slack);
}

void bs_features_classify(const HalfEdgeMesh *mesh, MeshVertex *vertex)
{
    if (vertex->kind != BS_VERTEX_GHOST) {
        size_t edges[2];
        const size_t count = bs_vertex_sharp_edges(mesh, vertex, edges);
        const bool crease = count == 2 && vertex->kind != BS_VERTEX_CORNER;
        vertex->kind = count == 0 ? BS_VERTEX_SMOOTH : crease ? BS_VERTEX_CREASE : BS_VERTEX_CORNER;
    }
}

void bs_features_mark(HalfEdgeMesh *mesh, const Original *original, double spacing)
{
    for (size_t e = 0; e < mesh->edge_count; e++) {
        if (bs_edge_is_first(mesh, e)) {
            bs_edge_set_sharp(mesh, e, is_crease(mesh, original, e, spacing));
        }
    }
    for (bool pruned = true; pruned;) {
        pruned = false;
        for (size_t e = 0; e < mesh->edge_count; e++) {
            if (bs_edge_is_first(mesh, e) && mesh->edges[e].sharp && !bs_edge_is_rim(mesh, e) &&
                is_noise(mesh, original, e)) {
                bs_edge_set_sharp(mesh, e, false);
                pruned = true;
            }
        }
        for (size_t v = 0; v < mesh->vertex_count; v++) {
            pruned = prune(mesh, &mesh->vertices[v], least_crease_length * spacing) || pruned;
        }
    }
    for (size_t v = 0; v < mesh->vertex_count; v++) {
        MeshVertex *vertex = &mesh->vertices[v];
        bs_features_classify(mesh, vertex);
        if (vertex->valence > 0 && vertex->kind != BS_VERTEX_GHOST &&
            is_corner(mesh, original, vertex, spacing)) {
            vertex->kind = BS_VERTEX_CORNER;
        }
    }
}

/* Whether the two other edges of its triangle, which would become one, are both sharp. */
static bool joins_creases(const HalfEdgeMesh *mesh, size_t edge)
{
    return mesh->edges[bs_edge_next(edge)].sharp && mesh->edges[bs_edge_previous(edge)].sharp;
}

bool bs_features_allow_collapse(const HalfEdgeMesh *mesh, size_t edge)
{
    const MeshVertex *tail = bs_edge_tail(mesh, edge);
    if (tail->kind != BS_VERTEX_CREASE) {
        return tail->kind == BS_VERTEX_SMOOTH;
    }
    size_t edges[2];
    return mesh->edges[edge].sharp && bs_vertex_sharp_edges(mesh, tail, edges) == 2 &&
           straightness_of(mesh, edges) > least_straightness && !joins_creases(mesh, edge) &&
           !joins_creases(mesh, mesh->edges[edge].twin);
}

Vec3 bs_features_project(const HalfEdgeMesh *mesh, const Original *original, size_t edge,
                         Vec3 point)
{
    const double reach = 0.5 * bs_edge_length(mesh, edge);
    const double flatness = bs_edge_flatness(mesh, edge);
    if (mesh->edges[edge].sharp) {
        /* A crease of the original must turn through half as much as the edge does. */
        const Crease like = crease_of(mesh, edge, sqrt((1.0 + fmax(flatness, -1.0)) / 2.0));
        const TreeHit hit = bs_original_on_crease(original, point, like, reach);
        if (hit.triangle != BS_NONE || flatness == -1.0) {
            return hit.point;
        }
    }
    return bs_original_on_face(original, point, bs_edge_normal(mesh, edge), reach).point;
}
