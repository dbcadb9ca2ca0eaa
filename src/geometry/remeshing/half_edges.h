/* A half-edge mesh of triangles, with the local operations that remeshing needs.
 *
 * Half-edges 3t, 3t + 1 and 3t + 2 run round triangle t. Each rim is closed by a fan of ghost
 * triangles about a ghost vertex, so every half-edge has a twin and no operation has a special
 * case for a boundary. */
#ifndef BS_GEOMETRY_REMESHING_HALF_EDGES_H
#define BS_GEOMETRY_REMESHING_HALF_EDGES_H

#include "base/arena.h"
#include "geometry/triangle.h"

/* In order of how little the vertex may move. */
typedef enum { BS_VERTEX_SMOOTH, BS_VERTEX_CREASE, BS_VERTEX_CORNER, BS_VERTEX_GHOST } VertexKind;

typedef struct {
    Vec3 position;
    size_t edge; /* a half-edge that leaves it, or BS_NONE if it has been removed */
    size_t valence;
    VertexKind kind;
    bool displaced;  /* it has been moved off the original surface */
    double size;     /* the length wanted of its edges */
    double shortest; /* an edge shorter than this is removed, even at some cost to the shape */
} MeshVertex;

typedef struct {
    size_t from; /* BS_NONE if it has been removed */
    size_t twin;
    bool sharp; /* it lies on a crease or a rim, as does its twin */
} HalfEdge;

typedef struct {
    MeshVertex *vertices;
    HalfEdge *edges;
    size_t vertex_count, edge_count; /* with those that have been removed */
    size_t vertex_capacity, edge_capacity;
} HalfEdgeMesh;

/* Keeps the indices of the points and triangles. Rims are sharp, and their vertices are creases. A
 * surface that is not an oriented manifold is bad input. Free the mesh even if this fails. */
bool bs_half_edges_build(HalfEdgeMesh *mesh, const Surface *surface, Error *error);
void bs_half_edges_free(HalfEdgeMesh *mesh);

/* The triangles that are neither ghosts nor removed, in their order, with a point for every vertex.
 * The arena is marked if memory runs out. */
Surface bs_half_edges_view(const HalfEdgeMesh *mesh, Arena *arena);

/* The same triangles, with only the points that they use. */
bool bs_half_edges_export(const HalfEdgeMesh *mesh, Surface *surface, Arena *arena, Error *error);

static inline size_t bs_edge_next(size_t edge)
{
    return edge % 3 == 2 ? edge - 2 : edge + 1;
}

static inline size_t bs_edge_previous(size_t edge)
{
    return edge % 3 == 0 ? edge + 2 : edge - 1;
}

/* The next half-edge anticlockwise that leaves the same vertex. */
static inline size_t bs_edge_turn(const HalfEdgeMesh *mesh, size_t edge)
{
    return mesh->edges[bs_edge_previous(edge)].twin;
}

/* A loop in which `name` is each half-edge that leaves a vertex. */
#define BS_EACH_SPOKE(name, mesh, vertex)                                                          \
    for (size_t name = (vertex)->edge, name##_left = (vertex)->valence; name##_left > 0;           \
         name##_left--, (name) = bs_edge_turn(mesh, name))

static inline MeshVertex *bs_edge_tail(const HalfEdgeMesh *mesh, size_t edge)
{
    return &mesh->vertices[mesh->edges[edge].from];
}

static inline MeshVertex *bs_edge_head(const HalfEdgeMesh *mesh, size_t edge)
{
    return bs_edge_tail(mesh, bs_edge_next(edge));
}

/* The third corner of its triangle. */
static inline MeshVertex *bs_edge_apex(const HalfEdgeMesh *mesh, size_t edge)
{
    return bs_edge_tail(mesh, bs_edge_previous(edge));
}

static inline Vec3 bs_edge_vector(const HalfEdgeMesh *mesh, size_t edge)
{
    return bs_sub(bs_edge_head(mesh, edge)->position, bs_edge_tail(mesh, edge)->position);
}

static inline double bs_edge_length(const HalfEdgeMesh *mesh, size_t edge)
{
    return bs_length(bs_edge_vector(mesh, edge));
}

static inline Vec3 bs_edge_middle(const HalfEdgeMesh *mesh, size_t edge)
{
    return bs_midpoint(bs_edge_head(mesh, edge)->position, bs_edge_tail(mesh, edge)->position);
}

/* Its tail, head and apex. */
static inline Triangle bs_edge_triangle(const HalfEdgeMesh *mesh, size_t edge)
{
    return (Triangle){bs_edge_tail(mesh, edge)->position, bs_edge_head(mesh, edge)->position,
                      bs_edge_apex(mesh, edge)->position};
}

/* Whether it is there still, and its triangle is not a ghost. */
static inline bool bs_edge_has_face(const HalfEdgeMesh *mesh, size_t edge)
{
    return mesh->edges[edge].from != BS_NONE && bs_edge_tail(mesh, edge)->kind != BS_VERTEX_GHOST &&
           bs_edge_head(mesh, edge)->kind != BS_VERTEX_GHOST &&
           bs_edge_apex(mesh, edge)->kind != BS_VERTEX_GHOST;
}

/* For a half-edge that has a face. */
static inline bool bs_edge_is_rim(const HalfEdgeMesh *mesh, size_t edge)
{
    return bs_edge_apex(mesh, mesh->edges[edge].twin)->kind == BS_VERTEX_GHOST;
}

/* True of one half of each edge of the surface, which has a face. */
static inline bool bs_edge_is_first(const HalfEdgeMesh *mesh, size_t edge)
{
    return bs_edge_has_face(mesh, edge) &&
           (edge < mesh->edges[edge].twin || bs_edge_is_rim(mesh, edge));
}

/* The mean of the normals on its two sides. On a rim it points out of the surface, in its plane. */
Vec3 bs_edge_normal(const HalfEdgeMesh *mesh, size_t edge);

/* The cosine between the normals on its two sides, which is -1 on a rim. */
double bs_edge_flatness(const HalfEdgeMesh *mesh, size_t edge);

void bs_edge_set_sharp(HalfEdgeMesh *mesh, size_t edge, bool sharp);

/* The half-edge from one vertex to another, or BS_NONE. */
size_t bs_edge_between(const HalfEdgeMesh *mesh, const MeshVertex *from, const MeshVertex *to);

/* How many sharp edges leave it. The first two are stored. */
size_t bs_vertex_sharp_edges(const HalfEdgeMesh *mesh, const MeshVertex *vertex, size_t edges[2]);

/* Puts a new, last vertex in an edge. This moves the arrays, and is false if memory ran out. */
bool bs_edge_split(HalfEdgeMesh *mesh, size_t edge, Vec3 position);

/* Puts a new, last vertex in the triangle of an edge, likewise. */
bool bs_edge_split_face(HalfEdgeMesh *mesh, size_t edge, Vec3 position);

/* Whether the mesh stays a manifold, of the same topology, if the edge collapses. */
bool bs_edge_can_collapse(const HalfEdgeMesh *mesh, size_t edge);

/* Merges its tail into its head. Where two edges become one, that is sharp if either was. */
void bs_edge_collapse(HalfEdgeMesh *mesh, size_t edge);

/* Whether it is not sharp, and the apexes on its two sides are not joined already. */
bool bs_edge_can_flip(const HalfEdgeMesh *mesh, size_t edge);

/* Makes it join those apexes. The other edges of its two triangles change their indices. */
void bs_edge_flip(HalfEdgeMesh *mesh, size_t edge);

#endif
