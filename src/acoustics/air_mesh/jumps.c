#include "acoustics/air_mesh/jumps.h"

#include "base/disjoint_sets.h"

/* Side 2 c is the front of the face at corner c, and side 2 c + 1 is its back. */
typedef struct {
    size_t *wedges; /* sets of sides */
    size_t *fans;   /* sets of the wedges at a vertex that faces separate */
    size_t *datums; /* the wedge of each fan that has no unknown */
} Sides;

/* Whether a corner's front faces anticlockwise round its edge to another vertex. */
static bool faces_onwards(const BranchedMesh *mesh, size_t corner, size_t end)
{
    return bs_corner_vertex(mesh, corner, 1) == end;
}

/* The angle round that edge at which the corner's face lies. */
static double angle_of(const BranchedMesh *mesh, size_t corner, size_t end)
{
    const size_t vertex = bs_corner_vertex(mesh, corner, 0);
    const size_t apex = bs_corner_vertex(mesh, corner, faces_onwards(mesh, corner, end) ? 2 : 1);
    const Vec3 axis = bs_unit(bs_branched_span(mesh, vertex, end)), x = bs_normal_to(axis);
    const Vec3 arm = bs_branched_span(mesh, vertex, apex);
    return atan2(bs_dot(arm, bs_cross(axis, x)), bs_dot(arm, x));
}

/* The corner at the same vertex whose face comes next round the edge, which may be itself. */
static size_t next_round(const BranchedMesh *mesh, size_t corner, size_t end)
{
    const size_t vertex = bs_corner_vertex(mesh, corner, 0);
    const bool branches = bs_branched_edge_faces(mesh, vertex, end, BS_NONE) > 2;
    size_t next = corner;
    double least = HUGE_VAL;
    BS_EACH_CORNER (other, mesh, vertex) {
        if (other != corner && bs_corner_touches(mesh, other, end)) {
            double angle =
                branches ? angle_of(mesh, other, end) - angle_of(mesh, corner, end) : 0.0;
            angle += angle < 0.0 || (angle == 0.0 && (other < corner) == (vertex < end))
                         ? 2.0 * M_PI
                         : 0.0;
            next = angle < least ? other : next;
            least = fmin(angle, least);
        }
    }
    return next;
}

static void find_wedges(const Sides *sides, const BranchedMesh *mesh)
{
    const size_t corners = 3 * mesh->face_count;
    for (size_t corner = 0; corner < corners; corner++) {
        for (size_t steps = 1; steps < 3; steps++) {
            const size_t end = bs_corner_vertex(mesh, corner, steps);
            const size_t next = next_round(mesh, corner, end);
            bs_sets_join(sides->wedges, 2 * corner + !faces_onwards(mesh, corner, end),
                         2 * next + faces_onwards(mesh, next, end));
        }
    }
    for (size_t corner = 0; corner < corners; corner++) {
        bs_sets_join(sides->fans, bs_sets_find(sides->wedges, 2 * corner),
                     bs_sets_find(sides->wedges, 2 * corner + 1));
    }
}

/* The datum lies behind a solid's face if there is one, and otherwise behind any. */
static void choose_datums(const Sides *sides, const BranchedMesh *mesh, AirBodies bodies)
{
    for (int solids = 0; solids < 2; solids++) {
        for (size_t corner = 0; corner < 3 * mesh->face_count; corner++) {
            if (bodies.items[bs_corner_body(mesh, corner)].solid == solids) {
                const size_t behind = bs_sets_find(sides->wedges, 2 * corner + 1);
                sides->datums[bs_sets_find(sides->fans, behind)] = behind;
            }
        }
    }
}

/* `numbers` holds one more than each wedge's unknown, once it has one. */
static void add_terms(AirMesh *result, const Sides *sides, size_t corner, size_t *numbers)
{
    const size_t wedges[2] = {bs_sets_find(sides->wedges, 2 * corner),
                              bs_sets_find(sides->wedges, 2 * corner + 1)};
    for (size_t back = 0; back < 2 && wedges[0] != wedges[1]; back++) {
        const size_t wedge = wedges[back];
        if (sides->datums[bs_sets_find(sides->fans, wedge)] != wedge) {
            numbers[wedge] = numbers[wedge] > 0 ? numbers[wedge] : ++result->unknown_count;
            JumpTerm *term = &result->terms[result->term_count++];
            term->unknown = numbers[wedge] - 1;
            term->values[corner % 3] = back ? -1.0 : 1.0;
        }
    }
}

void bs_jumps_number(AirMesh *result, const BranchedMesh *mesh, AirBodies bodies, Arena *arena)
{
    const size_t count = 6 * mesh->face_count;
    const Sides sides = {bs_sets_create(count, mesh->arena), bs_sets_create(count, mesh->arena),
                         BS_NEW(mesh->arena, size_t, count)};
    size_t *numbers = BS_NEW(mesh->arena, size_t, count);
    size_t *solids = BS_NEW(mesh->arena, size_t, bodies.count);
    *result = (AirMesh){.points = BS_NEW(arena, Vec3, mesh->vertex_count),
                        .triangles = BS_NEW(arena, AirTriangle, mesh->face_count),
                        .terms = BS_NEW(arena, JumpTerm, count),
                        .point_count = mesh->vertex_count,
                        .triangle_count = mesh->face_count};
    if (arena->failed || mesh->arena->failed || !sides.wedges || !sides.fans) {
        return;
    }
    find_wedges(&sides, mesh);
    choose_datums(&sides, mesh, bodies);
    for (size_t v = 0; v < mesh->vertex_count; v++) {
        result->points[v] = mesh->vertices[v].position;
    }
    for (size_t f = 0; f < mesh->face_count; f++) {
        const size_t body = mesh->faces[f].body;
        if (bodies.items[body].solid && solids[body] == 0) {
            solids[body] = ++result->solid_count;
        }
        AirTriangle *triangle = &result->triangles[f];
        triangle->solid = bodies.items[body].solid ? solids[body] - 1 : BS_NONE;
        triangle->first_term = result->term_count;
        for (size_t c = 0; c < 3; c++) {
            triangle->corners[c] = mesh->faces[f].vertices[c];
            add_terms(result, &sides, 3 * f + c, numbers);
        }
        triangle->term_count = result->term_count - triangle->first_term;
    }
}
