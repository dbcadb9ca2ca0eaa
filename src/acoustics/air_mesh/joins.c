#include "acoustics/air_mesh/joins.h"

#include "acoustics/air_mesh/imprint.h"
#include "geometry/box.h"
#include "geometry/triangle_tree.h"

/* Two bodies meet if they are nearer than this share of the smaller one's size, and this share of
 * both their thicknesses. */
static const double size_tolerance = 0.002, thickness_tolerance = 0.6;

/* Two loose parts, such as a hi-hat's cymbals, meet only within this share of the size. */
static const double loose_tolerance = 0.0002;

/* A rim that turns by less than this at a vertex is taken for a curve. Its sag adds to the
 * tolerance, up to this share of the size. */
static const double most_smooth_turn = 0.55, most_sag = 0.01;

typedef struct {
    Box box;
    double sag; /* by which its rims' sides fall inside the curves that they stand for, m */
    size_t first_face;
    TriangleTree tree; /* of its surface as it was given; built when it is first needed */
} BodyState;

typedef struct {
    BranchedMesh *mesh;
    AirBodies bodies;
    BodyState *states;
    bool *hidden;
    double step; /* the longest side of a rim that is being joined */
} Joining;

/* A body, the guest, that may lie on another, the host. */
typedef struct {
    Joining *joining;
    size_t guest;
    Host host;
    Box reach; /* holds all that is near the host */
} Meeting;

static void measure_sags(const Joining *joining)
{
    const BranchedMesh *mesh = joining->mesh;
    for (size_t v = 0; v < mesh->vertex_count; v++) {
        size_t ends[2];
        if (bs_branched_borders(mesh, v, ends) == 2) {
            const Vec3 in = bs_branched_span(mesh, ends[0], v);
            const Vec3 out = bs_branched_span(mesh, v, ends[1]);
            const double turn = atan2(bs_length(bs_cross(in, out)), bs_dot(in, out));
            BodyState *state = &joining->states[bs_corner_body(mesh, mesh->vertices[v].corner)];
            if (turn < most_smooth_turn) {
                state->sag = fmax(state->sag, fmin(bs_length(in), bs_length(out)) * turn / 8.0);
            }
        }
    }
}

static double tolerance_between(const Joining *joining, size_t a, size_t b)
{
    const AirBody *bodies = joining->bodies.items;
    const BodyState *states = joining->states;
    const double size =
        fmin(bs_box_longest_side(states[a].box), bs_box_longest_side(states[b].box));
    if (bodies[a].loose && bodies[b].loose) {
        return loose_tolerance * size;
    }
    return size_tolerance * size + fmin(fmax(states[a].sag, states[b].sag), most_sag * size) +
           thickness_tolerance * (bodies[a].thickness + bodies[b].thickness);
}

/* False if the two are far apart, or memory ran out. */
static bool meet(Meeting *meeting, Joining *joining, size_t guest, size_t host)
{
    const AirBody *bodies = joining->bodies.items;
    const BodyState *visitor = &joining->states[guest];
    BodyState *state = &joining->states[host];
    const double tolerance = tolerance_between(joining, guest, host);
    *meeting = (Meeting){
        joining, guest, {joining->mesh, host, tolerance}, bs_box_widened(state->box, tolerance)};
    if (guest == host ||
        !bs_box_holds(meeting->reach, bs_box_nearest(visitor->box, meeting->reach.low))) {
        return false;
    }
    if (!state->tree.nodes) {
        bs_tree_build(&state->tree, &bodies[host].surface, joining->mesh->arena);
    }
    return !joining->mesh->arena->failed;
}

static const BodyState *host_state(const Meeting *meeting)
{
    return &meeting->joining->states[meeting->host.body];
}

static bool accepts_any(const void *context, size_t triangle)
{
    (void)context;
    (void)triangle;
    return true;
}

/* Whether anything is left of one of the host's first faces. */
static bool remains(const void *context, size_t triangle)
{
    const Meeting *meeting = context;
    const BranchedFace *faces = meeting->host.mesh->faces;
    size_t face = host_state(meeting)->first_face + triangle;
    while (face != BS_NONE && faces[face].body == BS_NONE) {
        face = faces[face].sibling;
    }
    return face != BS_NONE;
}

static TreeHit foot_on_host(const Meeting *meeting, Vec3 point)
{
    return bs_tree_nearest(&host_state(meeting)->tree, point, meeting->host.tolerance,
                           (TriangleFilter){remains, meeting});
}

static bool is_on_host(const Meeting *meeting, Vec3 point)
{
    return bs_box_holds(meeting->reach, point) && foot_on_host(meeting, point).triangle != BS_NONE;
}

/* Whether the edge that leaves a corner is one of the guest's rim, and is not yet the host's. */
static bool is_loose(const Meeting *meeting, size_t corner)
{
    const BranchedMesh *mesh = meeting->host.mesh;
    const size_t a = bs_corner_vertex(mesh, corner, 0), b = bs_corner_vertex(mesh, corner, 1);
    return bs_corner_body(mesh, corner) == meeting->guest &&
           bs_branched_edge_faces(mesh, a, b, meeting->guest) == 1 &&
           bs_branched_edge_faces(mesh, a, b, meeting->host.body) == 0;
}

/* Halves the long sides of the guest's rim, of which only a part may lie on the host. */
static void divide_rim(const Meeting *meeting)
{
    BranchedMesh *mesh = meeting->host.mesh;
    for (size_t corner = 0; corner < 3 * mesh->face_count && !mesh->arena->failed;) {
        const Triangle t = bs_corner_triangle(mesh, corner);
        if (bs_corner_body(mesh, corner) == meeting->guest &&
            bs_distance(t.a, t.b) > meeting->joining->step && is_loose(meeting, corner)) {
            const size_t middle = bs_branched_add_vertex(mesh, bs_midpoint(t.a, t.b));
            bs_branched_split_edge(mesh, bs_corner_vertex(mesh, corner, 0),
                                   bs_corner_vertex(mesh, corner, 1), middle);
        } else {
            corner++;
        }
    }
}

/* Moves a vertex of the guest on to the host, and returns the vertex that it has become. */
static size_t attach(const Meeting *meeting, size_t vertex, double snap)
{
    BranchedMesh *mesh = meeting->host.mesh;
    const Vec3 point = mesh->vertices[vertex].position;
    const size_t triangle = foot_on_host(meeting, point).triangle;
    if (triangle == BS_NONE || bs_host_has_vertex(&meeting->host, vertex)) {
        return vertex;
    }
    const size_t shared =
        bs_imprint_point(&meeting->host, host_state(meeting)->first_face + triangle, point, snap);
    if (shared == BS_NONE) {
        return vertex;
    }
    bs_branched_merge(mesh, vertex, shared);
    return shared;
}

/* Whether the edge that leaves a corner lies on the host, and is not beside a seam with it. */
static bool needs_join(const Meeting *meeting, size_t corner)
{
    const Triangle t = bs_corner_triangle(meeting->host.mesh, corner);
    if (!bs_box_holds(meeting->reach, t.a) || !is_loose(meeting, corner) ||
        !is_on_host(meeting, t.a) || !is_on_host(meeting, t.b)) {
        return false;
    }
    const Vec3 middle = bs_midpoint(t.a, t.b);
    const size_t triangle = foot_on_host(meeting, middle).triangle;
    return triangle != BS_NONE &&
           !bs_host_rim_meets(&meeting->host, host_state(meeting)->first_face + triangle, middle,
                              meeting->guest);
}

static void join_rim(const Meeting *meeting)
{
    BranchedMesh *mesh = meeting->host.mesh;
    for (size_t corner = 0; corner < 3 * mesh->face_count && !mesh->arena->failed; corner++) {
        if (needs_join(meeting, corner)) {
            const Triangle t = bs_corner_triangle(mesh, corner);
            const double snap = fmin(0.1 * bs_distance(t.a, t.b), 0.5 * meeting->host.tolerance);
            const size_t head = bs_corner_vertex(mesh, corner, 1);
            const size_t from = attach(meeting, bs_corner_vertex(mesh, corner, 0), snap);
            const size_t to = attach(meeting, head, snap);
            if (bs_branched_edge_faces(mesh, from, to, BS_NONE) > 0 &&
                bs_host_has_vertex(&meeting->host, to)) {
                bs_imprint_edge(&meeting->host, from, to);
            }
        }
    }
}

static void join_rims(Joining *joining)
{
    for (size_t guest = joining->bodies.count; guest-- > 0;) {
        for (size_t host = 0; host < joining->bodies.count; host++) {
            Meeting meeting;
            if (!joining->bodies.items[guest].solid && meet(&meeting, joining, guest, host)) {
                divide_rim(&meeting);
                join_rim(&meeting);
            }
        }
    }
}

static bool is_in_host(const Meeting *meeting, Vec3 point)
{
    return meeting->joining->bodies.items[meeting->host.body].solid &&
           bs_box_holds(meeting->reach, point) &&
           bs_tree_encloses(&host_state(meeting)->tree, point, (TriangleFilter){accepts_any, NULL});
}

/* Whether a face lies inside the host, or flat on it and not merely beside its rim. */
static bool is_hidden(const Meeting *meeting, size_t face)
{
    const Triangle t = bs_corner_triangle(meeting->host.mesh, 3 * face);
    const Vec3 points[4] = {bs_triangle_centre(t), t.a, t.b, t.c};
    for (size_t i = 0; i < 4; i++) {
        if (!is_on_host(meeting, points[i]) && !is_in_host(meeting, points[i])) {
            return false;
        }
    }
    const TreeHit foot = foot_on_host(meeting, points[0]);
    if (foot.triangle == BS_NONE) {
        return true;
    }
    const Vec3 normal =
        bs_triangle_normal(bs_surface_triangle(&host_state(meeting)->tree.surface, foot.triangle));
    const double aside = bs_length(bs_across(bs_sub(points[0], foot.point), normal));
    return (fabs(bs_dot(normal, bs_triangle_normal(t))) > 0.9 &&
            aside <= 0.3 * foot.distance + 1e-6 * meeting->host.tolerance) ||
           is_in_host(meeting, points[0]);
}

/* A solid stays whole, or else goes altogether, as does any body unless `partly`. Returns whether
 * any face went. */
static bool remove_hidden(const Meeting *meeting, bool partly)
{
    BranchedMesh *mesh = meeting->host.mesh;
    const bool whole = !partly || meeting->joining->bodies.items[meeting->guest].solid;
    for (size_t f = 0; whole && f < mesh->face_count; f++) {
        if (mesh->faces[f].body == meeting->guest && !is_hidden(meeting, f)) {
            return false;
        }
    }
    bool removed = false;
    for (size_t f = 0; f < mesh->face_count; f++) {
        if (mesh->faces[f].body == meeting->guest && (whole || is_hidden(meeting, f))) {
            bs_branched_remove_face(mesh, f);
            removed = true;
        }
    }
    return removed;
}

/* Any body gives way to a solid, and a sheet to an earlier sheet. Returns whether any did. */
static bool remove_all_hidden(Joining *joining, bool partly)
{
    const AirBody *bodies = joining->bodies.items;

    bool removed = false;
    for (size_t guest = joining->bodies.count; guest-- > 0;) {
        for (size_t host = 0; host < joining->bodies.count; host++) {
            Meeting meeting;
            const bool yields =
                bodies[host].solid ? !joining->hidden[host] : !bodies[guest].solid && host < guest;
            if (yields && meet(&meeting, joining, guest, host) && remove_hidden(&meeting, partly)) {
                joining->hidden[guest] = removed = true;
            }
        }
    }
    return removed;
}

const bool *bs_joins_make(BranchedMesh *mesh, AirBodies bodies, double spacing)
{
    Arena *arena = mesh->arena;
    Joining joining = {mesh, bodies, BS_NEW(arena, BodyState, bodies.count),
                       BS_NEW(arena, bool, bodies.count), 0.5 * spacing};
    for (size_t b = 0, first = 0; b < bodies.count && !arena->failed; b++) {
        const Surface *surface = &bodies.items[b].surface;
        joining.states[b] = (BodyState){.box = bs_box_round(surface->points, surface->point_count),
                                        .first_face = first};
        first += surface->triangle_count;
    }
    if (bodies.count > 1 && !arena->failed) {
        measure_sags(&joining);
        remove_all_hidden(&joining, false);
        join_rims(&joining);
        if (remove_all_hidden(&joining, true)) {
            join_rims(&joining);
        }
    }
    bs_branched_compact(mesh);
    return joining.hidden;
}
