#include "geometry/remeshing/planar.h"

#include "base/random.h"
#include "geometry/remeshing/half_edges.h"

__extension__ typedef __int128 Wide;

typedef struct {
    HalfEdgeMesh mesh;
    size_t *vertex_of, *point_of;
    Segment *queue; /* of the edges that cross a segment, by their vertices */
    size_t queue_size;
    uint64_t random;
    Vec3 *conflict;
    Error *error;
} Planar;

/* 1 if c is left of the line from a to b, -1 if it is right of it, and else 0. */
static int orientation(Vec3 a, Vec3 b, Vec3 c)
{
    const Wide left = (Wide)(int64_t)(b.x - a.x) * (int64_t)(c.y - a.y);
    const Wide right = (Wide)(int64_t)(b.y - a.y) * (int64_t)(c.x - a.x);
    return (left > right) - (left < right);
}

static bool fail_at(const Planar *planar, Vec3 place)
{
    *planar->conflict = place;
    return BS_FAIL(planar->error, BS_BAD_INPUT, "lines cross or touch");
}

static bool is_convex_about(const HalfEdgeMesh *mesh, size_t edge)
{
    const Triangle t = bs_edge_triangle(mesh, edge);
    const Vec3 across = bs_edge_apex(mesh, mesh->edges[edge].twin)->position;
    return orientation(t.c, t.a, across) > 0 && orientation(across, t.b, t.c) > 0;
}

/* An edge is Delaunay unless the two angles that face it sum to more than half a turn. */
static bool is_delaunay(const HalfEdgeMesh *mesh, size_t edge)
{
    const size_t halves[2] = {edge, mesh->edges[edge].twin};
    double sum = 0.0;
    for (size_t i = 0; i < 2; i++) {
        const Triangle t = bs_edge_triangle(mesh, halves[i]);
        sum += atan2(2.0 * bs_triangle_area(t).z, bs_dot(bs_sub(t.a, t.c), bs_sub(t.b, t.c)));
    }
    return sum < M_PI + 1e-9;
}

/* Each flip gives the new vertex one more edge, so this ends whatever the rounding. */
static void restore_delaunay(HalfEdgeMesh *mesh, const MeshVertex *vertex)
{
    for (size_t spoke = vertex->edge, settled = 0; settled < vertex->valence;) {
        const size_t outer = bs_edge_next(spoke);
        if (!mesh->edges[outer].sharp && bs_edge_has_face(mesh, outer) &&
            !is_delaunay(mesh, outer) && is_convex_about(mesh, outer)) {
            bs_edge_flip(mesh, outer);
            spoke = bs_edge_next(outer);
        } else {
            spoke = bs_edge_turn(mesh, spoke);
            settled++;
        }
    }
}

/* An edge of the triangle that holds the point. A walk that picks at random among the edges which
 * hide the point cannot circle for ever. */
static size_t locate(Planar *planar, Vec3 point)
{
    const HalfEdgeMesh *mesh = &planar->mesh;
    size_t edge = mesh->vertices[mesh->vertex_count > 4 ? mesh->vertex_count - 1 : 0].edge;
    while (!bs_edge_has_face(mesh, edge)) {
        edge = bs_edge_turn(mesh, edge);
    }
    for (size_t passed = 0; passed < 3;) {
        const Triangle t = bs_edge_triangle(mesh, edge);
        if (orientation(t.a, t.b, point) < 0) {
            edge = mesh->edges[edge].twin;
            edge = bs_random_bits(&planar->random) % 2 ? bs_edge_next(edge) : edge;
            edge = bs_edge_next(edge);
            passed = 0;
        } else {
            edge = bs_edge_next(edge);
            passed++;
        }
    }
    return edge;
}

static bool insert_point(Planar *planar, size_t index, Vec3 point)
{
    HalfEdgeMesh *mesh = &planar->mesh;
    size_t edge = locate(planar, point), under = BS_NONE;
    for (size_t i = 0; i < 3; i++, edge = bs_edge_next(edge)) {
        const Triangle t = bs_edge_triangle(mesh, edge);
        if (t.a.x == point.x && t.a.y == point.y) {
            return fail_at(planar, point);
        }
        under = orientation(t.a, t.b, point) == 0 ? edge : under;
    }
    if (!(under == BS_NONE ? bs_edge_split_face(mesh, edge, point)
                           : bs_edge_split(mesh, under, point))) {
        return BS_FAIL_MEMORY(planar->error);
    }
    planar->vertex_of[index] = mesh->vertex_count - 1;
    planar->point_of[mesh->vertex_count - 1] = index;
    restore_delaunay(mesh, &mesh->vertices[mesh->vertex_count - 1]);
    return true;
}

/* Points taken in order along a curve would each cause many flips, so the stride halves. */
static bool insert_points(Planar *planar, const PlanarGraph *graph)
{
    for (size_t i = 0; i < 3; i++) {
        planar->vertex_of[i] = planar->point_of[i] = i;
    }
    for (size_t stride = SIZE_MAX / 4 + 1; stride > 0; stride /= 2) {
        for (size_t i = 2 + stride; i < graph->point_count; i += 2 * stride) {
            if (!insert_point(planar, i, graph->points[i])) {
                return false;
            }
        }
    }
    return true;
}

static Vec3 crossing_of(Vec3 from, Vec3 to, Triangle edge)
{
    const double right = bs_triangle_area((Triangle){from, to, edge.a}).z;
    const double left = bs_triangle_area((Triangle){from, to, edge.b}).z;
    return right < left ? bs_add_scaled(edge.a, right / (right - left), bs_sub(edge.b, edge.a))
                        : edge.a;
}

/* Queues the edges that cross the line between two vertices, each from its right to its left. */
static bool queue_crossings(Planar *planar, const MeshVertex *from, const MeshVertex *to,
                            size_t *count)
{
    const HalfEdgeMesh *mesh = &planar->mesh;
    const Vec3 a = from->position, b = to->position;
    size_t edge = BS_NONE;
    BS_EACH_SPOKE (spoke, mesh, from) {
        const Triangle t = bs_edge_triangle(mesh, spoke);
        if (bs_edge_has_face(mesh, spoke) && orientation(a, b, t.b) <= 0 &&
            orientation(a, b, t.c) >= 0) {
            edge = bs_edge_next(spoke);
        }
    }
    while (edge != BS_NONE) {
        const Triangle t = bs_edge_triangle(mesh, edge);
        if (mesh->edges[edge].sharp || orientation(a, b, t.a) == 0 || orientation(a, b, t.b) == 0) {
            return fail_at(planar, crossing_of(a, b, t));
        }
        const size_t twin = mesh->edges[edge].twin;
        planar->queue[(*count)++] = (Segment){{mesh->edges[edge].from, mesh->edges[twin].from}};
        const MeshVertex *apex = bs_edge_apex(mesh, twin);
        if (apex == to) {
            return true;
        }
        edge = orientation(a, b, apex->position) > 0 ? bs_edge_next(twin) : bs_edge_previous(twin);
    }
    return fail_at(planar, a);
}

static bool insert_segment(Planar *planar, Segment segment)
{
    HalfEdgeMesh *mesh = &planar->mesh;
    const MeshVertex *from = &mesh->vertices[planar->vertex_of[segment.ends[0]]];
    const MeshVertex *to = &mesh->vertices[planar->vertex_of[segment.ends[1]]];
    size_t end = 0;
    if (bs_edge_between(mesh, from, to) == BS_NONE && !queue_crossings(planar, from, to, &end)) {
        return false;
    }
    for (size_t i = 0; i < end; i++) {
        const size_t *ends = planar->queue[i % planar->queue_size].ends;
        const size_t edge =
            bs_edge_between(mesh, &mesh->vertices[ends[0]], &mesh->vertices[ends[1]]);
        if (is_convex_about(mesh, edge)) {
            bs_edge_flip(mesh, edge);
        }
        const Triangle t = bs_edge_triangle(mesh, edge);
        if (orientation(from->position, to->position, t.a) *
                orientation(from->position, to->position, t.b) <
            0) {
            planar->queue[end++ % planar->queue_size] =
                (Segment){{mesh->edges[edge].from, mesh->edges[bs_edge_next(edge)].from}};
        }
    }
    bs_edge_set_sharp(mesh, bs_edge_between(mesh, from, to), true);
    return true;
}

static void export_triangles(const Planar *planar, Surface *result)
{
    const HalfEdgeMesh *mesh = &planar->mesh;
    for (size_t e = 0; e < mesh->edge_count; e++) {
        if (bs_edge_has_face(mesh, e)) {
            result->triangles[result->triangle_count][e % 3] =
                planar->point_of[mesh->edges[e].from];
            result->triangle_count += e % 3 == 2;
        }
    }
}

bool bs_planar_triangulate(const PlanarGraph *graph, Surface *result, Vec3 *conflict, Arena *arena,
                           Error *error)
{
    const size_t count = graph->point_count;
    Arena scratch = {0};
    Planar planar = {
        .vertex_of = BS_NEW(&scratch, size_t, count),
        .point_of = BS_NEW(&scratch, size_t, count + 1),
        .queue = BS_NEW(&scratch, Segment, 3 * count),
        .queue_size = 3 * count,
        .conflict = conflict,
        .error = error,
    };
    *result =
        (Surface){graph->points, bs_arena_take(arena, 2 * count, sizeof(size_t[3])), count, 0};
    const Surface whole = {graph->points, (size_t[][3]){{0, 1, 2}}, 3, 1};
    bool ok = bs_arena_ok(&scratch, error) && bs_arena_ok(arena, error) &&
              bs_half_edges_build(&planar.mesh, &whole, error) && insert_points(&planar, graph);
    for (size_t i = 0; ok && i < graph->segment_count; i++) {
        ok = insert_segment(&planar, graph->segments[i]);
    }
    if (ok) {
        export_triangles(&planar, result);
    }
    bs_half_edges_free(&planar.mesh);
    bs_arena_free(&scratch);
    return ok;
}
