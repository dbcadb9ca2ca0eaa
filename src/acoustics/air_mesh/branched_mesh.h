/* A mesh of triangles that need not be a manifold: any number of faces may meet at an edge, facing
 * either way. Each vertex has a linked list of its corners; corner 3 f + c is corner c of face f.
 *
 * What adds to the mesh may move its arrays. If memory runs out, it marks the arena, changes
 * nothing and returns BS_NONE. */
#ifndef BS_ACOUSTICS_AIR_MESH_BRANCHED_MESH_H
#define BS_ACOUSTICS_AIR_MESH_BRANCHED_MESH_H

#include "base/arena.h"
#include "geometry/triangle.h"

typedef struct {
    Vec3 position;
    size_t corner; /* the first of its list, or BS_NONE if no face uses it */
} BranchedVertex;

typedef struct {
    size_t vertices[3];
    size_t next[3]; /* each corner's successor in its vertex's list */
    size_t body;    /* BS_NONE once it has been removed */
    size_t sibling; /* a list that holds all the faces that have been split from it */
} BranchedFace;

/* Starts as {arena}. */
typedef struct {
    Arena *arena;
    BranchedVertex *vertices;
    BranchedFace *faces;
    size_t vertex_count, face_count; /* with those that have been removed */
    size_t vertex_capacity, face_capacity;
} BranchedMesh;

#define BS_EACH_CORNER(name, mesh, vertex)                                                         \
    for (size_t name = (mesh)->vertices[vertex].corner; (name) != BS_NONE;                         \
         (name) = (mesh)->faces[(name) / 3].next[(name) % 3])

/* The vertex that is some steps round a corner's face from it. */
static inline size_t bs_corner_vertex(const BranchedMesh *mesh, size_t corner, size_t steps)
{
    return mesh->faces[corner / 3].vertices[(corner + steps) % 3];
}

static inline size_t bs_corner_body(const BranchedMesh *mesh, size_t corner)
{
    return mesh->faces[corner / 3].body;
}

static inline bool bs_corner_touches(const BranchedMesh *mesh, size_t corner, size_t vertex)
{
    return bs_corner_vertex(mesh, corner, 1) == vertex ||
           bs_corner_vertex(mesh, corner, 2) == vertex;
}

/* Its face, starting at it. */
static inline Triangle bs_corner_triangle(const BranchedMesh *mesh, size_t corner)
{
    return (Triangle){mesh->vertices[bs_corner_vertex(mesh, corner, 0)].position,
                      mesh->vertices[bs_corner_vertex(mesh, corner, 1)].position,
                      mesh->vertices[bs_corner_vertex(mesh, corner, 2)].position};
}

static inline Vec3 bs_branched_span(const BranchedMesh *mesh, size_t from, size_t to)
{
    return bs_sub(mesh->vertices[to].position, mesh->vertices[from].position);
}

size_t bs_branched_add_vertex(BranchedMesh *mesh, Vec3 position);
size_t bs_branched_add_face(BranchedMesh *mesh, size_t a, size_t b, size_t c, size_t body);
void bs_branched_add_surface(BranchedMesh *mesh, const Surface *surface, size_t body);
void bs_branched_remove_face(BranchedMesh *mesh, size_t face);

/* Gives a corner to another vertex. */
void bs_branched_set_corner(BranchedMesh *mesh, size_t corner, size_t vertex);

/* How many faces have an edge: those of one body, or of all if that is BS_NONE. */
size_t bs_branched_edge_faces(const BranchedMesh *mesh, size_t a, size_t b, size_t body);

/* Whether an edge is a rim or a seam: anything but two faces of one body that face alike. */
bool bs_branched_is_border(const BranchedMesh *mesh, size_t a, size_t b);

/* How many such edges leave a vertex. The far ends of the first two are stored. */
size_t bs_branched_borders(const BranchedMesh *mesh, size_t vertex, size_t ends[2]);

/* Splits every face of an edge at a vertex. */
void bs_branched_split_edge(BranchedMesh *mesh, size_t a, size_t b, size_t vertex);

void bs_branched_split_face(BranchedMesh *mesh, size_t face, size_t vertex);

/* Gives one vertex's faces to another, and removes those that had both. */
void bs_branched_merge(BranchedMesh *mesh, size_t from, size_t to);

/* Drops what has been removed and numbers the rest afresh, in the same order. */
void bs_branched_compact(BranchedMesh *mesh);

/* A copy of a compact mesh. The arena is marked on failure. */
Surface bs_branched_surface(const BranchedMesh *mesh, Arena *arena);

#endif
