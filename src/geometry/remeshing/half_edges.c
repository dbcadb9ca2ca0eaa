#include "geometry/remeshing/half_edges.h"

#include <stdlib.h>

static bool reserve(HalfEdgeMesh *mesh, size_t more_vertices, size_t more_edges)
{
    if (mesh->vertex_count + more_vertices >= mesh->vertex_capacity) {
        const size_t capacity = 3 * (mesh->vertex_count + more_vertices) / 2 + 1;
        MeshVertex *grown = bs_resize_array(mesh->vertices, capacity, sizeof(MeshVertex));
        if (!grown) {
            return false;
        }
        mesh->vertices = grown;
        mesh->vertex_capacity = capacity;
    }
    if (mesh->edge_count + more_edges >= mesh->edge_capacity) {
        const size_t capacity = 3 * (mesh->edge_count + more_edges) / 2 + 1;
        HalfEdge *grown = bs_resize_array(mesh->edges, capacity, sizeof(HalfEdge));
        if (!grown) {
            return false;
        }
        mesh->edges = grown;
        mesh->edge_capacity = capacity;
    }
    return true;
}

/* Writes the triangle whose first half-edge is `first`, without twins. */
static void set_triangle(HalfEdgeMesh *mesh, size_t first, size_t a, size_t b, size_t c)
{
    const size_t corners[3] = {a, b, c};
    for (size_t i = 0, edge = first; i < 3; i++, edge = bs_edge_next(edge)) {
        mesh->edges[edge] = (HalfEdge){corners[i], BS_NONE, false};
        mesh->vertices[corners[i]].edge = edge;
    }
}

static size_t add_triangle(HalfEdgeMesh *mesh, size_t a, size_t b, size_t c)
{
    set_triangle(mesh, mesh->edge_count, a, b, c);
    mesh->edge_count += 3;
    return mesh->edge_count - 3;
}

static void pair(HalfEdgeMesh *mesh, size_t edge, size_t twin, bool sharp)
{
    mesh->edges[edge].twin = twin;
    mesh->edges[twin].twin = edge;
    bs_edge_set_sharp(mesh, edge, sharp);
}

/* Makes `edge` the twin of what was the twin of `old`. */
static void replace(HalfEdgeMesh *mesh, size_t edge, HalfEdge old)
{
    pair(mesh, edge, old.twin, old.sharp);
}

static bool fail_at(const MeshVertex *vertex, Error *error)
{
    const Vec3 at = vertex->position;
    return BS_FAIL(error, BS_BAD_INPUT,
                   "the surface branches or turns over at [%g, %g, %g]; make it manifold there",
                   at.x, at.y, at.z);
}

/* Each half-edge is listed under the lesser of its two ends, which gives a list both halves of an
 * edge. Within a list, `seen` holds the half-edge that was met for each greater end. */
static bool find_twins(HalfEdgeMesh *mesh, Error *error)
{
    Arena scratch = {0};
    size_t *first = BS_NEW(&scratch, size_t, mesh->vertex_count);
    size_t *seen = BS_NEW(&scratch, size_t, mesh->vertex_count);
    size_t *next = BS_NEW(&scratch, size_t, mesh->edge_count);
    bool ok = bs_arena_ok(&scratch, error);
    HalfEdge *edges = mesh->edges;
    for (size_t v = 0; ok && v < mesh->vertex_count; v++) {
        first[v] = seen[v] = BS_NONE;
    }
    for (size_t e = 0; ok && e < mesh->edge_count; e++) {
        const size_t from = edges[e].from, to = edges[bs_edge_next(e)].from;
        size_t *list = &first[from < to ? from : to];
        next[e] = *list;
        *list = e;
        ok = from != to || fail_at(&mesh->vertices[from], error);
    }
    for (size_t v = 0; ok && v < mesh->vertex_count; v++) {
        for (size_t e = first[v]; ok && e != BS_NONE; e = next[e]) {
            size_t *other = &seen[edges[e].from + edges[bs_edge_next(e)].from - v];
            if (*other == BS_NONE ||
                (edges[*other].from != v && edges[bs_edge_next(*other)].from != v)) {
                *other = e;
            } else if (edges[*other].twin == BS_NONE && edges[*other].from != edges[e].from) {
                pair(mesh, e, *other, false);
            } else {
                ok = fail_at(&mesh->vertices[v], error);
            }
        }
    }
    bs_arena_free(&scratch);
    return ok;
}

/* Adds the ghost triangles for the rim that holds `start`. */
static bool close_rim(HalfEdgeMesh *mesh, size_t start)
{
    if (!reserve(mesh, 1, 0)) {
        return false;
    }
    const size_t ghost = mesh->vertex_count++, first = mesh->edge_count;
    mesh->vertices[ghost] = (MeshVertex){.kind = BS_VERTEX_GHOST};
    for (size_t edge = start; mesh->edges[edge].twin == BS_NONE;) {
        if (!reserve(mesh, 0, 3)) {
            return false;
        }
        const size_t from = mesh->edges[edge].from;
        const size_t added = add_triangle(mesh, mesh->edges[bs_edge_next(edge)].from, from, ghost);
        pair(mesh, edge, added, true);
        mesh->vertices[from].kind = BS_VERTEX_CREASE;
        edge = bs_edge_next(edge);
        while (mesh->edges[edge].twin < first) {
            edge = bs_edge_next(mesh->edges[edge].twin);
        }
    }
    for (size_t added = first; added < mesh->edge_count; added += 3) {
        pair(mesh, added + 2, (added + 3 < mesh->edge_count ? added + 3 : first) + 1, false);
    }
    return true;
}

/* Fails if the triangles at a vertex make more than one fan. */
static bool count_valences(HalfEdgeMesh *mesh, Error *error)
{
    for (size_t e = 0; e < mesh->edge_count; e++) {
        bs_edge_tail(mesh, e)->valence++;
    }
    for (size_t v = 0; v < mesh->vertex_count; v++) {
        const MeshVertex *vertex = &mesh->vertices[v];
        size_t laps = 0;
        BS_EACH_SPOKE (spoke, mesh, vertex) {
            laps += spoke == vertex->edge;
        }
        if (vertex->valence > 0 && (laps > 1 || vertex->valence < 3)) {
            return fail_at(vertex, error);
        }
    }
    return true;
}

bool bs_half_edges_build(HalfEdgeMesh *mesh, const Surface *surface, Error *error)
{
    *mesh = (HalfEdgeMesh){0};
    if (!reserve(mesh, surface->point_count, 3 * surface->triangle_count)) {
        return BS_FAIL_MEMORY(error);
    }
    for (size_t i = 0; i < surface->point_count; i++) {
        mesh->vertices[mesh->vertex_count++] = (MeshVertex){surface->points[i], .edge = BS_NONE};
    }
    for (size_t i = 0; i < surface->triangle_count; i++) {
        const size_t *corners = surface->triangles[i];
        add_triangle(mesh, corners[0], corners[1], corners[2]);
    }
    if (!find_twins(mesh, error)) {
        return false;
    }
    for (size_t e = 0; e < 3 * surface->triangle_count; e++) {
        if (mesh->edges[e].twin == BS_NONE && !close_rim(mesh, e)) {
            return BS_FAIL_MEMORY(error);
        }
    }
    return count_valences(mesh, error);
}

void bs_half_edges_free(HalfEdgeMesh *mesh)
{
    free(mesh->vertices);
    free(mesh->edges);
    *mesh = (HalfEdgeMesh){0};
}

Surface bs_half_edges_view(const HalfEdgeMesh *mesh, Arena *arena)
{
    Surface surface = {BS_NEW(arena, Vec3, mesh->vertex_count),
                       bs_arena_take(arena, mesh->edge_count / 3, sizeof(size_t[3])),
                       mesh->vertex_count, 0};
    for (size_t e = 0; !arena->failed && e < mesh->edge_count; e++) {
        if (bs_edge_has_face(mesh, e)) {
            surface.points[mesh->edges[e].from] = bs_edge_tail(mesh, e)->position;
            surface.triangles[surface.triangle_count][e % 3] = mesh->edges[e].from;
            surface.triangle_count += e % 3 == 2;
        }
    }
    return surface;
}

bool bs_half_edges_export(const HalfEdgeMesh *mesh, Surface *surface, Arena *arena, Error *error)
{
    Arena scratch = {0};
    const Surface view = bs_half_edges_view(mesh, &scratch);
    size_t *index = BS_NEW(&scratch, size_t, mesh->vertex_count);
    size_t points = 0;
    for (size_t v = 0; index && v < mesh->vertex_count; v++) {
        const MeshVertex *vertex = &mesh->vertices[v];
        index[v] = vertex->valence > 0 && vertex->kind != BS_VERTEX_GHOST ? points++ : BS_NONE;
    }
    const size_t triangles = view.triangle_count;
    *surface = (Surface){BS_NEW(arena, Vec3, points),
                         bs_arena_take(arena, triangles, sizeof(size_t[3])), points, triangles};
    const bool ok = bs_arena_ok(&scratch, error) && bs_arena_ok(arena, error);
    for (size_t i = 0; ok && i < 3 * triangles; i++) {
        const size_t vertex = view.triangles[i / 3][i % 3];
        surface->triangles[i / 3][i % 3] = index[vertex];
        surface->points[index[vertex]] = view.points[vertex];
    }
    bs_arena_free(&scratch);
    return ok;
}

static Vec3 face_normal(const HalfEdgeMesh *mesh, size_t edge)
{
    return bs_triangle_normal(bs_edge_triangle(mesh, edge));
}

Vec3 bs_edge_normal(const HalfEdgeMesh *mesh, size_t edge)
{
    const size_t side = bs_edge_has_face(mesh, edge) ? edge : mesh->edges[edge].twin;
    const Vec3 normal = face_normal(mesh, side);
    return bs_unit(bs_edge_is_rim(mesh, side)
                       ? bs_cross(bs_edge_vector(mesh, side), normal)
                       : bs_add(normal, face_normal(mesh, mesh->edges[side].twin)));
}

double bs_edge_flatness(const HalfEdgeMesh *mesh, size_t edge)
{
    const size_t twin = mesh->edges[edge].twin;
    return bs_edge_is_rim(mesh, edge) || bs_edge_is_rim(mesh, twin)
               ? -1.0
               : bs_dot(face_normal(mesh, edge), face_normal(mesh, twin));
}

void bs_edge_set_sharp(HalfEdgeMesh *mesh, size_t edge, bool sharp)
{
    mesh->edges[edge].sharp = mesh->edges[mesh->edges[edge].twin].sharp = sharp;
}

size_t bs_edge_between(const HalfEdgeMesh *mesh, const MeshVertex *from, const MeshVertex *to)
{
    const bool reversed = to->valence < from->valence;
    BS_EACH_SPOKE (spoke, mesh, reversed ? to : from) {
        if (bs_edge_head(mesh, spoke) == (reversed ? from : to)) {
            return reversed ? mesh->edges[spoke].twin : spoke;
        }
    }
    return BS_NONE;
}

size_t bs_vertex_sharp_edges(const HalfEdgeMesh *mesh, const MeshVertex *vertex, size_t edges[2])
{
    size_t count = 0;
    edges[0] = edges[1] = BS_NONE;
    BS_EACH_SPOKE (spoke, mesh, vertex) {
        if (mesh->edges[spoke].sharp && count++ < 2) {
            edges[count - 1] = spoke;
        }
    }
    return count;
}

/* Cuts the triangle of `edge` from its apex to the vertex `middle`. The edge then ends there, and
 * the half-edge that continues it is returned. Neither has a twin yet. */
static size_t cut_triangle(HalfEdgeMesh *mesh, size_t edge, size_t middle)
{
    const size_t next = bs_edge_next(edge), apex = mesh->edges[bs_edge_previous(edge)].from;
    const HalfEdge outer = mesh->edges[next];
    const size_t added = add_triangle(mesh, middle, outer.from, apex);
    mesh->edges[next].from = middle;
    replace(mesh, added + 1, outer);
    pair(mesh, added + 2, next, false);
    mesh->vertices[apex].valence++;
    return added;
}

bool bs_edge_split(HalfEdgeMesh *mesh, size_t edge, Vec3 position)
{
    if (!reserve(mesh, 1, 6)) {
        return false;
    }
    const HalfEdge old = mesh->edges[edge];
    const MeshVertex *tail = bs_edge_tail(mesh, edge), *head = bs_edge_head(mesh, edge);
    const size_t middle = mesh->vertex_count++;
    mesh->vertices[middle] = (MeshVertex){
        .position = position,
        .valence = 4,
        .kind = old.sharp ? BS_VERTEX_CREASE : BS_VERTEX_SMOOTH,
        .size = (tail->size + head->size) / 2.0,
        .shortest = fmin(tail->shortest, head->shortest),
    };
    const size_t onward = cut_triangle(mesh, edge, middle);
    const size_t backward = cut_triangle(mesh, old.twin, middle);
    pair(mesh, edge, backward, old.sharp);
    pair(mesh, old.twin, onward, old.sharp);
    return true;
}

bool bs_edge_split_face(HalfEdgeMesh *mesh, size_t edge, Vec3 position)
{
    if (!reserve(mesh, 1, 6)) {
        return false;
    }
    const size_t middle = mesh->vertex_count++;
    mesh->vertices[middle] = (MeshVertex){position, .valence = 3};
    const HalfEdge sides[3] = {mesh->edges[edge], mesh->edges[bs_edge_next(edge)],
                               mesh->edges[bs_edge_previous(edge)]};
    const size_t firsts[3] = {edge - edge % 3, mesh->edge_count, mesh->edge_count + 3};
    mesh->edge_count += 6;
    for (size_t i = 0; i < 3; i++) {
        set_triangle(mesh, firsts[i], sides[i].from, sides[(i + 1) % 3].from, middle);
        mesh->vertices[sides[i].from].valence++;
    }
    for (size_t i = 0; i < 3; i++) {
        replace(mesh, firsts[i], sides[i]);
        pair(mesh, firsts[i] + 1, firsts[(i + 1) % 3] + 2, false);
    }
    return true;
}

/* The link condition: the two ends have no neighbours in common but the two apexes. */
bool bs_edge_can_collapse(const HalfEdgeMesh *mesh, size_t edge)
{
    const MeshVertex *tail = bs_edge_tail(mesh, edge), *head = bs_edge_head(mesh, edge);
    size_t common = 0, rims = 0;
    BS_EACH_SPOKE (spoke, mesh, tail) {
        const MeshVertex *neighbour = bs_edge_head(mesh, spoke);
        common += neighbour != head && bs_edge_between(mesh, head, neighbour) != BS_NONE;
        rims += neighbour->kind == BS_VERTEX_GHOST;
    }
    if (rims > 0 && bs_edge_flatness(mesh, edge) > -1.0) {
        BS_EACH_SPOKE (spoke, mesh, head) {
            rims += bs_edge_head(mesh, spoke)->kind == BS_VERTEX_GHOST;
        }
    }
    return common == 2 && rims < 2 && tail->valence + head->valence > 6;
}

/* Removes the triangle of a collapsed edge, whose other two edges become one. */
static void remove_triangle(HalfEdgeMesh *mesh, size_t edge)
{
    HalfEdge *next = &mesh->edges[bs_edge_next(edge)];
    HalfEdge *previous = &mesh->edges[bs_edge_previous(edge)];
    pair(mesh, next->twin, previous->twin, next->sharp || previous->sharp);
    mesh->vertices[previous->from].edge = next->twin;
    mesh->vertices[previous->from].valence--;
    mesh->vertices[next->from].edge = previous->twin;
    mesh->edges[edge].from = next->from = previous->from = BS_NONE;
}

void bs_edge_collapse(HalfEdgeMesh *mesh, size_t edge)
{
    MeshVertex *tail = bs_edge_tail(mesh, edge), *head = bs_edge_head(mesh, edge);
    const size_t twin = mesh->edges[edge].twin, kept = mesh->edges[twin].from;
    BS_EACH_SPOKE (spoke, mesh, tail) {
        mesh->edges[spoke].from = kept;
    }
    remove_triangle(mesh, edge);
    remove_triangle(mesh, twin);
    head->valence = head->valence + tail->valence - 4;
    tail->valence = 0;
    tail->edge = BS_NONE;
}

bool bs_edge_can_flip(const HalfEdgeMesh *mesh, size_t edge)
{
    const MeshVertex *across = bs_edge_apex(mesh, mesh->edges[edge].twin);
    return !mesh->edges[edge].sharp &&
           bs_edge_between(mesh, bs_edge_apex(mesh, edge), across) == BS_NONE;
}

void bs_edge_flip(HalfEdgeMesh *mesh, size_t edge)
{
    const size_t twin = mesh->edges[edge].twin;
    const HalfEdge bc = mesh->edges[bs_edge_next(edge)], ca = mesh->edges[bs_edge_previous(edge)];
    const HalfEdge ad = mesh->edges[bs_edge_next(twin)], db = mesh->edges[bs_edge_previous(twin)];
    set_triangle(mesh, edge, db.from, ca.from, ad.from);
    set_triangle(mesh, twin, ca.from, db.from, bc.from);
    pair(mesh, edge, twin, false);
    replace(mesh, bs_edge_next(edge), ca);
    replace(mesh, bs_edge_previous(edge), ad);
    replace(mesh, bs_edge_next(twin), db);
    replace(mesh, bs_edge_previous(twin), bc);
    mesh->vertices[ad.from].valence--;
    mesh->vertices[bc.from].valence--;
    mesh->vertices[ca.from].valence++;
    mesh->vertices[db.from].valence++;
}
