#include "geometry/tetrahedra/walls.h"

#include "geometry/remeshing/change.h"
#include "geometry/remeshing/features.h"

enum { ROUNDS = 6 };

/* A wall is thin where it is thinner than this many times the size of its triangles. */
static const double thin_wall = 0.6;

/* The least cosine between a wall's normal and the reverse of its other face's. */
static const double least_opposition = 0.8;

/* What every step keeps, as in change.h. */
static const double least_quality = 0.15, least_flatness = 0.7;

typedef enum { UNSEEN, LEADS, FOLLOWS } Role;

typedef struct {
    Role role;
    size_t partner; /* or BS_NONE */
    size_t near;    /* for a leader, a vertex of the other face */
    Vec3 normal;    /* for a leader, the sum of its leading triangles' */
    double thickness;
    Vec3 target; /* for a follower, its place opposite its partner */
} WallVertex;

typedef struct {
    HalfEdgeMesh *mesh;
    const Original *original;
    Surface surface; /* the mesh as it was, with its own numbering of the vertices */
    TriangleTree tree;
    size_t *faces;   /* the surface's triangle for each of the mesh's */
    TreeHit *across; /* where each triangle's wall comes out, if it is thin */
    Role *roles;     /* of the triangles */
    size_t *queue;
    WallVertex *vertices;
} Walls;

typedef struct {
    const Surface *surface;
    Vec3 inward;
} WallQuery;

static bool opposes(const void *context, size_t triangle)
{
    const WallQuery *query = context;
    return bs_dot(bs_triangle_normal(bs_surface_triangle(query->surface, triangle)),
                  query->inward) > least_opposition;
}

static void find_thin_triangles(Walls *walls)
{
    const Surface *surface = &walls->surface;
    for (size_t t = 0; t < surface->triangle_count; t++) {
        const Triangle triangle = bs_surface_triangle(surface, t);
        const WallQuery query = {surface, bs_scale(-1.0, bs_triangle_normal(triangle))};
        const double reach = thin_wall * walls->mesh->vertices[surface->triangles[t][0]].size;
        walls->across[t] = bs_tree_cast(&walls->tree, bs_triangle_centre(triangle), query.inward,
                                        reach, (TriangleFilter){opposes, &query});
    }
}

/* Gives a thin triangle its role, unless it has one, and returns whether it now leads. */
static bool take_role(Walls *walls, size_t triangle)
{
    const size_t other = walls->across[triangle].triangle;
    if (other == BS_NONE || walls->roles[triangle] != UNSEEN) {
        return false;
    }
    const bool leads = walls->roles[other] != LEADS;
    walls->roles[triangle] = leads ? LEADS : FOLLOWS;
    walls->roles[other] = leads ? FOLLOWS : LEADS;
    return leads;
}

/* The leading face spreads from a triangle, breadth first. The queue holds half-edges. */
static void spread_lead(Walls *walls, size_t first)
{
    const HalfEdgeMesh *mesh = walls->mesh;
    walls->queue[0] = first;
    for (size_t i = 0, end = 1; i < end; i++) {
        for (size_t side = 0, e = walls->queue[i]; side < 3; side++, e = bs_edge_next(e)) {
            const size_t twin = mesh->edges[e].twin;
            if (bs_edge_flatness(mesh, e) > -0.3 && take_role(walls, walls->faces[twin / 3])) {
                walls->queue[end++] = twin;
            }
        }
    }
}

static void assign_roles(Walls *walls)
{
    const HalfEdgeMesh *mesh = walls->mesh;
    for (size_t e = 0, count = 0; e < mesh->edge_count; e += 3) {
        walls->faces[e / 3] = bs_edge_has_face(mesh, e) ? count++ : BS_NONE;
    }
    for (size_t e = 0; e < mesh->edge_count; e += 3) {
        if (bs_edge_has_face(mesh, e) && take_role(walls, walls->faces[e / 3])) {
            spread_lead(walls, e);
        }
    }
    const Surface *surface = &walls->surface;
    for (size_t corner = 0; corner < 3 * surface->triangle_count; corner++) {
        const size_t t = corner / 3;
        WallVertex *vertex = &walls->vertices[surface->triangles[t][corner % 3]];
        if (walls->roles[t] == LEADS) {
            vertex->role = LEADS;
            vertex->near = surface->triangles[walls->across[t].triangle][0];
            vertex->normal =
                bs_add(vertex->normal, bs_triangle_normal(bs_surface_triangle(surface, t)));
            vertex->thickness = walls->across[t].distance;
        } else if (walls->roles[t] == FOLLOWS && vertex->role == UNSEEN) {
            vertex->role = FOLLOWS;
        }
    }
}

static WallVertex *wall_vertex(const Walls *walls, const MeshVertex *vertex)
{
    return &walls->vertices[vertex - walls->mesh->vertices];
}

/* The vertex nearest to a point that is reached by walking downhill, past no leader. */
static MeshVertex *walk(const Walls *walls, MeshVertex *vertex, Vec3 point)
{
    for (const MeshVertex *last = NULL; vertex != last;) {
        last = vertex;
        BS_EACH_SPOKE (spoke, walls->mesh, last) {
            MeshVertex *next = bs_edge_head(walls->mesh, spoke);
            if (wall_vertex(walls, next)->role != LEADS &&
                bs_distance(next->position, point) < bs_distance(vertex->position, point)) {
                vertex = next;
            }
        }
    }
    return vertex;
}

/* Of the edges at a vertex and at its neighbours that touch no leader, the one whose middle is
 * nearest to a point; or BS_NONE. */
static size_t nearest_edge(const Walls *walls, const MeshVertex *vertex, Vec3 point, bool sharp)
{
    const HalfEdgeMesh *mesh = walls->mesh;
    size_t best = BS_NONE;
    double least = INFINITY;
    BS_EACH_SPOKE (spoke, mesh, vertex) {
        const MeshVertex *neighbour = bs_edge_head(mesh, spoke);
        BS_EACH_SPOKE (edge, mesh, neighbour) {
            const double distance = bs_distance(bs_edge_middle(mesh, edge), point);
            if (mesh->edges[edge].sharp == sharp && distance < least &&
                wall_vertex(walls, neighbour)->role != LEADS &&
                wall_vertex(walls, bs_edge_head(mesh, edge))->role != LEADS) {
                least = distance;
                best = edge;
            }
        }
    }
    return best;
}

/* The place across the wall from a leader, and the edge beside it. That is sharp if the leader is
 * on a crease, and the other face has one there too. BS_NONE if there is no such place. */
static size_t find_opposite(const Walls *walls, size_t leader, Vec3 *place)
{
    const HalfEdgeMesh *mesh = walls->mesh;
    const WallVertex *own = &walls->vertices[leader];
    const Vec3 inward = bs_scale(-1.0, bs_unit(own->normal));
    const Vec3 guess = bs_add_scaled(mesh->vertices[leader].position, own->thickness, inward);
    const TreeHit hit =
        bs_original_on_face(walls->original, guess, inward, mesh->vertices[leader].size / 2.0);
    if (hit.triangle == BS_NONE) {
        return BS_NONE;
    }
    const MeshVertex *near = walk(walls, &mesh->vertices[own->near], hit.point);
    const size_t crease = mesh->vertices[leader].kind == BS_VERTEX_SMOOTH
                              ? BS_NONE
                              : nearest_edge(walls, near, hit.point, true);
    if (crease != BS_NONE) {
        *place = bs_features_project(mesh, walls->original, crease, hit.point);
        if (bs_distance(*place, hit.point) < 1.5 * own->thickness &&
            bs_distance(*place, bs_edge_middle(mesh, crease)) <
                0.7 * bs_edge_length(mesh, crease)) {
            return crease;
        }
    }
    *place = hit.point;
    return nearest_edge(walls, near, hit.point, false);
}

static bool may_follow(const Walls *walls, const MeshVertex *leader, const MeshVertex *vertex,
                       bool sharp, Vec3 place)
{
    const double distance = bs_distance(vertex->position, place);
    if (wall_vertex(walls, vertex)->partner != BS_NONE) {
        return false;
    }
    if (vertex->kind == BS_VERTEX_CORNER) {
        return distance < (leader->kind == BS_VERTEX_CORNER ? 0.6 : 0.3) * vertex->size;
    }
    return (vertex->kind == BS_VERTEX_CREASE) == sharp;
}

/* The partner is an end of the edge beside the place, or else a new vertex in it. */
static bool find_partner(Walls *walls, size_t leader)
{
    HalfEdgeMesh *mesh = walls->mesh;
    Vec3 place;
    size_t edge = find_opposite(walls, leader, &place);
    if (edge == BS_NONE) {
        return true;
    }
    if (bs_distance(bs_edge_head(mesh, edge)->position, place) <
        bs_distance(bs_edge_tail(mesh, edge)->position, place)) {
        edge = mesh->edges[edge].twin;
    }
    size_t partner = mesh->edges[edge].from;
    if (!may_follow(walls, &mesh->vertices[leader], &mesh->vertices[partner],
                    mesh->edges[edge].sharp, place)) {
        const Vec3 middle =
            bs_features_project(mesh, walls->original, edge, bs_edge_middle(mesh, edge));
        if (bs_edge_length(mesh, edge) < 0.3 * mesh->vertices[partner].size) {
            return true;
        }
        if (!bs_edge_split(mesh, edge, middle)) {
            return false;
        }
        partner = mesh->vertex_count - 1;
    }
    walls->vertices[partner] = (WallVertex){FOLLOWS, leader, .target = place};
    walls->vertices[leader].partner = partner;
    return true;
}

static bool is_harmless(Change change)
{
    return change.alignment > 0.3 && bs_change_keeps(change, least_quality, least_flatness);
}

/* A follower with a partner moves opposite it, and one without merges with a neighbour. */
static void follow(const Walls *walls, MeshVertex *vertex)
{
    HalfEdgeMesh *mesh = walls->mesh;
    const WallVertex *own = wall_vertex(walls, vertex);
    if (own->partner != BS_NONE) {
        if (is_harmless(bs_change_of_move(mesh, vertex, own->target))) {
            vertex->position = own->target;
        }
        return;
    }
    size_t best = BS_NONE;
    double highest = 0.0;
    BS_EACH_SPOKE (spoke, mesh, vertex) {
        const WallVertex *other = wall_vertex(walls, bs_edge_head(mesh, spoke));
        if (other->role == FOLLOWS && other->partner != BS_NONE &&
            bs_features_allow_collapse(mesh, spoke)) {
            const Change change = bs_change_of_collapse(mesh, spoke);
            if (change.after.quality > highest && change.after.longest < 2.2 &&
                is_harmless(change) && bs_edge_can_collapse(mesh, spoke)) {
                highest = change.after.quality;
                best = spoke;
            }
        }
    }
    if (best != BS_NONE) {
        bs_edge_collapse(mesh, best);
    }
}

/* Whether two followers' partners are joined by an edge. */
static bool is_matched(const Walls *walls, const MeshVertex *a, const MeshVertex *b)
{
    const WallVertex *ends[2] = {wall_vertex(walls, a), wall_vertex(walls, b)};
    const MeshVertex *vertices = walls->mesh->vertices;
    return ends[0]->partner != BS_NONE && ends[1]->partner != BS_NONE &&
           bs_edge_between(walls->mesh, &vertices[ends[0]->partner], &vertices[ends[1]->partner]) !=
               BS_NONE;
}

static void flip_to_match(const Walls *walls, size_t edge)
{
    HalfEdgeMesh *mesh = walls->mesh;
    const MeshVertex *tail = bs_edge_tail(mesh, edge), *head = bs_edge_head(mesh, edge);
    if (wall_vertex(walls, tail)->role != FOLLOWS || wall_vertex(walls, head)->role != FOLLOWS ||
        is_matched(walls, tail, head) || !bs_edge_can_flip(mesh, edge)) {
        return;
    }
    const Change change = bs_change_of_flip(mesh, edge);
    const MeshVertex *across = bs_edge_apex(mesh, mesh->edges[edge].twin);
    if (is_harmless(change) && (change.after.quality > change.before.quality ||
                                is_matched(walls, bs_edge_apex(mesh, edge), across))) {
        bs_edge_flip(mesh, edge);
    }
}

static void settle(const Walls *walls)
{
    HalfEdgeMesh *mesh = walls->mesh;
    for (size_t round = 0; round < ROUNDS; round++) {
        for (size_t v = 0; v < mesh->vertex_count; v++) {
            MeshVertex *vertex = &mesh->vertices[v];
            if (walls->vertices[v].role == FOLLOWS && vertex->valence > 0 &&
                vertex->kind != BS_VERTEX_CORNER) {
                follow(walls, vertex);
            }
        }
        for (size_t e = 0; e < mesh->edge_count; e++) {
            if (bs_edge_is_first(mesh, e)) {
                flip_to_match(walls, e);
            }
        }
    }
}

/* Corners choose first, and then creases, since they have the least choice. */
static bool find_partners(Walls *walls)
{
    const VertexKind kinds[] = {BS_VERTEX_CORNER, BS_VERTEX_CREASE, BS_VERTEX_SMOOTH};
    for (size_t k = 0; k < BS_COUNT_OF(kinds); k++) {
        for (size_t v = 0; v < walls->surface.point_count; v++) {
            if (walls->vertices[v].role == LEADS && walls->mesh->vertices[v].kind == kinds[k] &&
                !find_partner(walls, v)) {
                return false;
            }
        }
    }
    return true;
}

bool bs_walls_match(HalfEdgeMesh *mesh, const Original *original, Error *error)
{
    Arena scratch = {0};
    const size_t triangles = mesh->edge_count / 3, most_vertices = 2 * mesh->vertex_count;
    Walls walls = {
        .mesh = mesh,
        .original = original,
        .surface = bs_half_edges_view(mesh, &scratch),
        .faces = BS_NEW(&scratch, size_t, triangles),
        .across = BS_NEW(&scratch, TreeHit, triangles),
        .roles = BS_NEW(&scratch, Role, triangles),
        .queue = BS_NEW(&scratch, size_t, triangles),
        .vertices = BS_NEW(&scratch, WallVertex, most_vertices),
    };
    bool ok = bs_tree_build(&walls.tree, &walls.surface, &scratch);
    if (ok) {
        for (size_t v = 0; v < most_vertices; v++) {
            walls.vertices[v].partner = BS_NONE;
        }
        find_thin_triangles(&walls);
        assign_roles(&walls);
        ok = find_partners(&walls);
    }
    if (ok) {
        settle(&walls);
    }
    bs_arena_free(&scratch);
    return ok || BS_FAIL_MEMORY(error);
}
