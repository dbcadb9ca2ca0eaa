#include "geometry/remeshing/original.h"

#include "geometry/remeshing/half_edges.h"

/* Least cosines between what is sought and what is found. */
static const double face_agreement = 0.3, crease_agreement = 0.8, tangent_agreement = 0.7;
static const double wall_opposition = 0.5;

typedef struct {
    const Original *original;
    Vec3 normal;
    double agreement;
} FaceQuery;

typedef struct {
    const Original *original;
    Crease like;
} CreaseQuery;

static bool may_be_crease(const HalfEdgeMesh *mesh, size_t edge)
{
    return bs_edge_is_first(mesh, edge) && bs_edge_flatness(mesh, edge) < BS_LEAST_CREASE;
}

static bool gather_creases(Original *original, const HalfEdgeMesh *mesh, Arena *arena)
{
    size_t count = 0;
    for (size_t e = 0; e < mesh->edge_count; e++) {
        count += may_be_crease(mesh, e);
    }
    Surface lines = original->faces.surface;
    lines.triangles = bs_arena_take(arena, count, sizeof(size_t[3]));
    lines.triangle_count = 0;
    original->creases = BS_NEW(arena, Crease, count);
    for (size_t e = 0; !arena->failed && e < mesh->edge_count; e++) {
        if (may_be_crease(mesh, e)) {
            original->creases[lines.triangle_count] =
                (Crease){bs_edge_normal(mesh, e), bs_unit(bs_edge_vector(mesh, e)),
                         bs_edge_flatness(mesh, e)};
            size_t *ends = lines.triangles[lines.triangle_count++];
            ends[0] = mesh->edges[e].from;
            ends[1] = ends[2] = mesh->edges[bs_edge_next(e)].from;
        }
    }
    return bs_tree_build(&original->edges, &lines, arena);
}

bool bs_original_build(Original *original, const Surface *surface, Arena *arena, Error *error)
{
    HalfEdgeMesh mesh;
    original->normals = BS_NEW(arena, Vec3, surface->triangle_count);
    const bool ok = bs_half_edges_build(&mesh, surface, error) &&
                    ((bs_tree_build(&original->faces, surface, arena) &&
                      gather_creases(original, &mesh, arena)) ||
                     BS_FAIL_MEMORY(error));
    for (size_t i = 0; ok && i < surface->triangle_count; i++) {
        original->normals[i] = bs_triangle_normal(bs_surface_triangle(surface, i));
    }
    bs_half_edges_free(&mesh);
    return ok;
}

static bool face_agrees(const void *context, size_t face)
{
    const FaceQuery *query = context;
    return bs_dot(query->original->normals[face], query->normal) > query->agreement;
}

static bool crease_agrees(const void *context, size_t edge)
{
    const CreaseQuery *query = context;
    const Crease *crease = &query->original->creases[edge];
    return crease->flatness <= query->like.flatness &&
           bs_dot(crease->normal, query->like.normal) > crease_agreement &&
           fabs(bs_dot(crease->tangent, query->like.tangent)) > tangent_agreement;
}

TreeHit bs_original_on_face(const Original *original, Vec3 point, Vec3 normal, double reach)
{
    const FaceQuery query = {original, normal, face_agreement};
    return bs_tree_nearest(&original->faces, point, reach, (TriangleFilter){face_agrees, &query});
}

TreeHit bs_original_on_crease(const Original *original, Vec3 point, Crease like, double reach)
{
    const CreaseQuery query = {original, like};
    return bs_tree_nearest(&original->edges, point, reach, (TriangleFilter){crease_agrees, &query});
}

double bs_original_clearance(const Original *original, TreeHit at, double reach)
{
    if (at.triangle == BS_NONE) {
        return reach;
    }
    const Vec3 normal = original->normals[at.triangle];
    const FaceQuery query = {original, bs_scale(-1.0, normal), wall_opposition};
    const TriangleFilter opposes = {face_agrees, &query};
    const double wall =
        bs_tree_cast(&original->faces, at.point, query.normal, reach, opposes).distance;
    return bs_tree_cast(&original->faces, at.point, normal, wall, opposes).distance;
}
