#include "acoustics/air_mesh/coarsen.h"

#include "acoustics/air_mesh/placement.h"

enum { STEPS = 9, ROUNDS = 3, MOST_PASSES = 24 };

/* In sizes. */
static const double too_long = 1.5, too_short = 0.72;

/* Between the limits of length in the first steps. */
static const double step_ratio = 1.5;

/* No step takes a triangle's mean ratio below this, or lower if it is there already. */
static const double least_quality = 0.08;

typedef struct {
    double size;
    double deficit; /* volume that steps near it have lost, and that its next move restores, m^3 */
    size_t borders; /* how many border edges leave it */
    size_t mark;
    size_t pass; /* the last in which it absorbed another */
} VertexState;

typedef struct {
    BranchedMesh *mesh;
    const SizeField *field;
    VertexState *states;
    size_t capacity, mark, pass;
} Coarsening;

static void update_size(const Coarsening *work, size_t vertex)
{
    const BranchedVertex *at = &work->mesh->vertices[vertex];
    work->states[vertex].size =
        bs_size_at(work->field, at->position, bs_corner_body(work->mesh, at->corner));
}

static double relative_square(const Coarsening *work, size_t a, size_t b)
{
    const Vec3 span = bs_branched_span(work->mesh, a, b);
    const double size = 0.5 * (work->states[a].size + work->states[b].size);
    return bs_dot(span, span) / (size * size);
}

/* Each edge is visited from the corner at its lower end, or on a border from either. */
static bool leads_edge(const Coarsening *work, size_t corner)
{
    const size_t a = bs_corner_vertex(work->mesh, corner, 0);
    const size_t b = bs_corner_vertex(work->mesh, corner, 1);
    return bs_corner_body(work->mesh, corner) != BS_NONE &&
           (a < b || (work->states[a].borders > 0 && work->states[b].borders > 0));
}

/* The link condition: the ends of the edge share no neighbours but its faces' third corners, and
 * none of those faces is all that is left of a piece of the surface. */
static bool keeps_topology(Coarsening *work, size_t a, size_t b)
{
    const BranchedMesh *mesh = work->mesh;
    const size_t mark = ++work->mark;
    BS_EACH_CORNER (corner, mesh, a) {
        work->states[bs_corner_vertex(mesh, corner, 1)].mark = mark;
        work->states[bs_corner_vertex(mesh, corner, 2)].mark = mark;
    }
    BS_EACH_CORNER (corner, mesh, a) {
        if (bs_corner_touches(mesh, corner, b)) {
            const size_t apex =
                bs_corner_vertex(mesh, corner, 1) + bs_corner_vertex(mesh, corner, 2) - b;
            if (work->states[apex].borders > 0 && bs_branched_is_border(mesh, apex, a) &&
                bs_branched_is_border(mesh, apex, b)) {
                return false;
            }
            work->states[apex].mark = 0;
        }
    }
    BS_EACH_CORNER (corner, mesh, b) {
        const size_t p = bs_corner_vertex(mesh, corner, 1), q = bs_corner_vertex(mesh, corner, 2);
        if (work->states[p].mark == mark || work->states[q].mark == mark) {
            return false;
        }
    }
    return true;
}

/* Whether the faces of both ends would hold two with the same corners, as on a tetrahedron. */
static bool doubles_face(const BranchedMesh *mesh, size_t a, size_t b)
{
    BS_EACH_CORNER (corner, mesh, a) {
        const size_t p = bs_corner_vertex(mesh, corner, 1), q = bs_corner_vertex(mesh, corner, 2);
        BS_EACH_CORNER (other, mesh, b) {
            if (bs_corner_touches(mesh, other, p) && bs_corner_touches(mesh, other, q)) {
                return true;
            }
        }
    }
    return false;
}

/* The vertex that follows one on a border, going away from its neighbour `from`. */
static size_t beyond(const BranchedMesh *mesh, size_t vertex, size_t from)
{
    size_t ends[2] = {BS_NONE, BS_NONE};
    bs_branched_borders(mesh, vertex, ends);
    return ends[0] == from ? ends[1] : ends[0];
}

/* A vertex on a border moves only along it, and one where borders meet stays. */
static int rank_of(const VertexState *state)
{
    return state->borders == 0 ? 0 : state->borders == 2 ? 1 : 2;
}

static bool plan_collapse(const Coarsening *work, size_t a, size_t b, Move *move)
{
    const bool swap = rank_of(&work->states[a]) > rank_of(&work->states[b]);
    *move = (Move){swap ? b : a, swap ? a : b, BS_PLACE_AT_KEPT,
                   BS_NONE,      BS_NONE,      work->states[a].deficit + work->states[b].deficit};
    const int gone = rank_of(&work->states[move->gone]), kept = rank_of(&work->states[move->kept]);
    if (gone == 0) {
        move->freedom = kept == 0 ? BS_PLACE_ON_SURFACE : BS_PLACE_AT_KEPT;
        return true;
    }
    if (gone == 2 || !bs_branched_is_border(work->mesh, a, b)) {
        return false;
    }
    move->before = beyond(work->mesh, move->gone, move->kept);
    if (kept == 1) {
        move->freedom = BS_PLACE_ON_BORDER;
        move->after = beyond(work->mesh, move->kept, move->gone);
    }
    return move->before != move->after;
}

/* Shares a loss of volume among a vertex's neighbours that can make it up. */
static void spread_deficit(const Coarsening *work, size_t vertex, double volume)
{
    const BranchedMesh *mesh = work->mesh;
    double count = 0.0;
    BS_EACH_CORNER (corner, mesh, vertex) {
        count += work->states[bs_corner_vertex(mesh, corner, 1)].borders == 0;
    }
    BS_EACH_CORNER (corner, mesh, vertex) {
        VertexState *state = &work->states[bs_corner_vertex(mesh, corner, 1)];
        state->deficit += state->borders == 0 ? volume / count : 0.0;
    }
}

static double tolerance_at(const Coarsening *work, size_t vertex, double width)
{
    const size_t body = bs_corner_body(work->mesh, work->mesh->vertices[vertex].corner);
    return fmin(bs_size_tolerance(work->field, width, body), 0.15 * work->states[vertex].size);
}

static void apply(const Coarsening *work, const Move *move, const Placement *placement)
{
    bs_branched_merge(work->mesh, move->gone, move->kept);
    work->mesh->vertices[move->kept].position = placement->position;
    work->states[move->kept].deficit = 0.0;
    update_size(work, move->kept);
    if (move->freedom == BS_PLACE_AT_KEPT && move->before == BS_NONE) {
        spread_deficit(work, move->kept, move->volume - placement->volume);
    }
}

static bool try_collapse(Coarsening *work, size_t a, size_t b)
{
    Move move;
    if (!plan_collapse(work, a, b, &move) || !keeps_topology(work, a, b)) {
        return false;
    }
    const Placement placement = bs_place(work->mesh, &move);
    const double size = work->states[move.gone].size;
    if (placement.folds || !(placement.error <= tolerance_at(work, move.gone, placement.width)) ||
        placement.quality[1] < fmin(least_quality, placement.quality[0]) ||
        placement.longest[1] > fmax(too_long * size, 1.05 * placement.longest[0]) ||
        doubles_face(work->mesh, a, b)) {
        return false;
    }
    apply(work, &move, &placement);
    work->states[move.kept].pass = work->pass;
    return true;
}

/* A vertex absorbs one other in a pass, which keeps the coarsening even. Returns how many did. */
static size_t collapse_edges(Coarsening *work, double limit)
{
    const BranchedMesh *mesh = work->mesh;
    size_t count = 0;
    work->pass++;
    for (size_t corner = 0; corner < 3 * mesh->face_count; corner++) {
        const size_t a = bs_corner_vertex(mesh, corner, 0), b = bs_corner_vertex(mesh, corner, 1);
        if (leads_edge(work, corner) && work->states[a].pass != work->pass &&
            work->states[b].pass != work->pass && relative_square(work, a, b) < limit * limit) {
            count += try_collapse(work, a, b);
        }
    }
    return count;
}

static bool split_edge(Coarsening *work, size_t a, size_t b)
{
    BranchedMesh *mesh = work->mesh;
    if (mesh->vertex_count == work->capacity) {
        work->states = bs_arena_copy(mesh->arena, work->states, work->capacity, work->capacity,
                                     sizeof(VertexState));
        work->capacity *= 2;
    }
    const size_t added = bs_branched_add_vertex(
        mesh, bs_midpoint(mesh->vertices[a].position, mesh->vertices[b].position));
    if (added == BS_NONE) {
        return false;
    }
    work->states[added] = (VertexState){.borders = bs_branched_is_border(mesh, a, b) ? 2 : 0};
    bs_branched_split_edge(mesh, a, b, added);
    if (!mesh->arena->failed) {
        update_size(work, added);
    }
    return !mesh->arena->failed;
}

/* Splits the longest side of each face if it is too long. Returns whether any was. */
static bool split_edges(Coarsening *work, double limit)
{
    const BranchedMesh *mesh = work->mesh;
    bool split = false;
    for (size_t f = 0, end = mesh->face_count; f < end; f++) {
        size_t longest = BS_NONE;
        double square = limit * limit;
        for (size_t corner = 3 * f; corner < 3 * f + 3 && mesh->faces[f].body != BS_NONE;
             corner++) {
            const double own = relative_square(work, bs_corner_vertex(mesh, corner, 0),
                                               bs_corner_vertex(mesh, corner, 1));
            longest = own > square ? corner : longest;
            square = own > square ? own : square;
        }
        if (longest != BS_NONE && !split_edge(work, bs_corner_vertex(mesh, longest, 0),
                                              bs_corner_vertex(mesh, longest, 1))) {
            return false;
        }
        split = split || longest != BS_NONE;
    }
    return split;
}

/* Flips the edge that leaves a corner if that improves its two faces and hardly moves them. */
static void try_flip(const Coarsening *work, size_t corner)
{
    BranchedMesh *mesh = work->mesh;
    const size_t a = bs_corner_vertex(mesh, corner, 0), b = bs_corner_vertex(mesh, corner, 1);
    size_t twin = BS_NONE;
    BS_EACH_CORNER (other, mesh, b) {
        twin = bs_corner_vertex(mesh, other, 1) == a ? other : twin;
    }
    if (twin == BS_NONE) {
        return;
    }
    const size_t c = bs_corner_vertex(mesh, corner, 2), d = bs_corner_vertex(mesh, twin, 2);
    const Triangle left = bs_corner_triangle(mesh, corner), right = bs_corner_triangle(mesh, twin);
    const Triangle first = {left.a, right.c, left.c}, second = {right.a, left.c, right.c};
    if (fmin(bs_triangle_quality(first), bs_triangle_quality(second)) <=
        1.02 * fmin(bs_triangle_quality(left), bs_triangle_quality(right)) + 1e-9) {
        return;
    }
    const Vec3 area = bs_add(bs_triangle_area(left), bs_triangle_area(right));
    const double volume = bs_triangle_side(left, right.c) / 6.0, size = bs_length(area);
    const double width = size / bs_distance(left.a, left.b);
    if (3.0 * fabs(volume) > size * tolerance_at(work, a, width) ||
        bs_dot(bs_triangle_normal(first), area) <= 0.9 * size ||
        bs_dot(bs_triangle_normal(second), area) <= 0.9 * size || c == d ||
        bs_branched_is_border(mesh, a, b) || bs_branched_edge_faces(mesh, c, d, BS_NONE) > 0) {
        return;
    }
    bs_branched_set_corner(mesh, corner - corner % 3 + (corner + 1) % 3, d);
    bs_branched_set_corner(mesh, twin - twin % 3 + (twin + 1) % 3, c);
    spread_deficit(work, c, -0.5 * volume);
    spread_deficit(work, d, -0.5 * volume);
}

static void flip_edges(const Coarsening *work)
{
    for (size_t corner = 0; corner < 3 * work->mesh->face_count; corner++) {
        if (leads_edge(work, corner)) {
            try_flip(work, corner);
        }
    }
}

static void smooth(const Coarsening *work)
{
    for (size_t v = 0; v < work->mesh->vertex_count; v++) {
        const VertexState *state = &work->states[v];
        if (work->mesh->vertices[v].corner == BS_NONE || rank_of(state) == 2) {
            continue;
        }
        size_t ends[2] = {BS_NONE, BS_NONE};
        if (state->borders > 0) {
            bs_branched_borders(work->mesh, v, ends);
        }
        const Move move = {
            v,       v,       state->borders > 0 ? BS_PLACE_ON_BORDER : BS_PLACE_ON_SURFACE,
            ends[0], ends[1], state->deficit};
        const Placement placement = bs_place(work->mesh, &move);
        if (!placement.folds && placement.error <= tolerance_at(work, v, placement.width) &&
            placement.quality[1] >= fmin(0.5, 0.95 * placement.quality[0])) {
            apply(work, &move, &placement);
        }
    }
}

/* Keeps the passes quick as the mesh shrinks. */
static void compact(const Coarsening *work)
{
    for (size_t v = 0, count = 0; v < work->mesh->vertex_count; v++) {
        if (work->mesh->vertices[v].corner != BS_NONE) {
            work->states[count++] = work->states[v];
        }
    }
    bs_branched_compact(work->mesh);
}

/* Collapses edges under a length, until a pass removes few vertices. */
static void thin_out(Coarsening *work, double limit)
{
    size_t count = 0;
    do {
        count = collapse_edges(work, limit);
        if (count > 0) {
            compact(work);
        }
    } while (10 * count > work->mesh->vertex_count);
}

void bs_coarsen(BranchedMesh *mesh, const SizeField *field)
{
    Coarsening work = {mesh, field, .capacity = mesh->vertex_count + 1};
    work.states = BS_NEW(mesh->arena, VertexState, work.capacity);
    if (mesh->arena->failed) {
        return;
    }
    for (size_t v = 0; v < mesh->vertex_count; v++) {
        size_t ends[2];
        work.states[v].borders = bs_branched_borders(mesh, v, ends);
        update_size(&work, v);
    }
    /* The shortest edges go first. */
    for (int step = STEPS; step > 0; step--) {
        thin_out(&work, too_short * pow(step_ratio, -step));
    }
    for (size_t round = 0; round < ROUNDS; round++) {
        flip_edges(&work);
        /* Slivers are mended after each pass, before they breed more. */
        for (size_t pass = 0; pass < MOST_PASSES && split_edges(&work, too_long); pass++) {
            thin_out(&work, 0.5 * too_short);
            flip_edges(&work);
        }
        if (mesh->arena->failed) {
            return;
        }
        thin_out(&work, 0.5 * too_short);
        thin_out(&work, too_short);
        flip_edges(&work);
        smooth(&work);
    }
    flip_edges(&work);
    smooth(&work);
}
