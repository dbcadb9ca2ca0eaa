#include "acoustics/air_mesh/free_edges.h"

#include "geometry/triangle_tree.h"

/* How far the strip reaches inside and outside the edge, over the width of the row of triangles
 * there. The second is fitted to the added mass of discs and the conductance of holes. */
static const double inset = 0.25, overhang = 0.048;

/* The overhang takes no more than this share of a gap in front of the edge. */
static const double gap_share = 0.2;

typedef struct {
    Vec3 inwards; /* moves both its edges by a unit distance, unless they meet sharply */
    double width; /* 0 unless the vertex lies between two free edges, and on no seam */
    size_t outer; /* the vertex of the strip's outer side */
} RimVertex;

static bool is_free(const BranchedMesh *mesh, size_t a, size_t b)
{
    return bs_branched_edge_faces(mesh, a, b, BS_NONE) == 1;
}

/* From the free edge between two vertices to the third corner of its face, at right angles. */
static Vec3 altitude(const BranchedMesh *mesh, size_t a, size_t b)
{
    Vec3 apex = {0};
    BS_EACH_CORNER (corner, mesh, a) {
        if (bs_corner_touches(mesh, corner, b)) {
            apex = bs_branched_span(
                mesh, a, bs_corner_vertex(mesh, corner, 1) + bs_corner_vertex(mesh, corner, 2) - b);
        }
    }
    return bs_across(apex, bs_unit(bs_branched_span(mesh, a, b)));
}

static RimVertex measure(const BranchedMesh *mesh, size_t vertex)
{
    size_t ends[2];
    if (bs_branched_borders(mesh, vertex, ends) != 2 || !is_free(mesh, vertex, ends[0]) ||
        !is_free(mesh, vertex, ends[1])) {
        return (RimVertex){.outer = vertex};
    }
    const Vec3 first = altitude(mesh, vertex, ends[0]), second = altitude(mesh, vertex, ends[1]);
    const Vec3 mean = bs_midpoint(bs_unit(first), bs_unit(second));
    return (RimVertex){bs_scale(1.0 / fmax(bs_dot(mean, mean), 0.3), mean),
                       0.5 * (bs_length(first) + bs_length(second)), vertex};
}

/* Whether each of a vertex's faces keeps a good part of its area if the vertex moves. */
static bool can_move(const BranchedMesh *mesh, size_t vertex, Vec3 position)
{
    BS_EACH_CORNER (corner, mesh, vertex) {
        const Triangle t = bs_corner_triangle(mesh, corner);
        const Vec3 area = bs_triangle_area(t);
        if (bs_dot(bs_triangle_area((Triangle){position, t.b, t.c}), area) <
            0.4 * bs_dot(area, area)) {
            return false;
        }
    }
    return true;
}

typedef struct {
    const Surface *surface;
    size_t vertex;
} Away;

static bool lacks_vertex(const void *context, size_t triangle)
{
    const Away *away = context;
    const size_t *corners = away->surface->triangles[triangle];
    return corners[0] != away->vertex && corners[1] != away->vertex && corners[2] != away->vertex;
}

/* Moves the vertex in, and adds one outside the edge. */
static void widen(BranchedMesh *mesh, const TriangleTree *tree, size_t vertex, RimVertex *rim)
{
    const Vec3 edge = mesh->vertices[vertex].position;
    double depth = inset * rim->width;
    for (int tries = 0;
         tries < 8 && !can_move(mesh, vertex, bs_add_scaled(edge, depth, rim->inwards)); tries++) {
        depth *= 0.7;
    }
    const Away away = {&tree->surface, vertex};
    const double gap =
        bs_tree_cast(tree, edge, bs_unit(bs_scale(-1.0, rim->inwards)),
                     overhang * rim->width / gap_share, (TriangleFilter){lacks_vertex, &away})
            .distance;
    mesh->vertices[vertex].position = bs_add_scaled(edge, depth, rim->inwards);
    rim->outer = bs_branched_add_vertex(mesh, bs_add_scaled(edge, -gap_share * gap, rim->inwards));
}

static void add_strip(BranchedMesh *mesh, const RimVertex *rims, size_t corner)
{
    const size_t a = bs_corner_vertex(mesh, corner, 0), b = bs_corner_vertex(mesh, corner, 1);
    const size_t body = bs_corner_body(mesh, corner);
    if ((rims[a].outer == a && rims[b].outer == b) || !is_free(mesh, a, b)) {
        return;
    }
    if (rims[b].outer != b) {
        bs_branched_add_face(mesh, rims[a].outer, rims[b].outer, b, body);
    }
    if (rims[a].outer != a) {
        bs_branched_add_face(mesh, rims[a].outer, b, a, body);
    }
}

void bs_free_edges_grade(BranchedMesh *mesh)
{
    const size_t vertex_count = mesh->vertex_count, face_count = mesh->face_count;
    const Surface surface = bs_branched_surface(mesh, mesh->arena);
    RimVertex *rims = BS_NEW(mesh->arena, RimVertex, vertex_count);
    TriangleTree tree;
    if (!bs_tree_build(&tree, &surface, mesh->arena)) {
        return;
    }
    for (size_t v = 0; v < vertex_count; v++) {
        rims[v] = measure(mesh, v);
    }
    for (size_t v = 0; v < vertex_count; v++) {
        if (rims[v].width * bs_length(rims[v].inwards) > 0.0) {
            widen(mesh, &tree, v, &rims[v]);
        }
    }
    for (size_t corner = 0; corner < 3 * face_count && !mesh->arena->failed; corner++) {
        add_strip(mesh, rims, corner);
    }
}
