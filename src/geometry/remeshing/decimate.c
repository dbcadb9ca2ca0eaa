#include "geometry/remeshing/decimate.h"

#include "geometry/remeshing/change.h"

enum { MOST_PASSES = 40 };

/* What a collapse must meet. The tolerance is the error allowed, and the length the longest edge
 * that collapses, both as fractions of `shortest`. The rest are as in change.h. */
typedef struct {
    double tolerance, length, quality, flatness, alignment;
} Stage;

/* The last stage clears the knots that are left where the surface is crumpled. */
static const Stage stages[] = {
    {0.003, 1.0, 0.1, -0.7, 0.5},     {0.03, 1.0, 0.1, -0.7, 0.5},
    {0.1, 1.0, 0.1, -0.7, 0.5},       {0.3, 1.0, 0.1, -0.7, 0.5},
    {INFINITY, 1.0, 0.0, -0.7, -1.0}, {INFINITY, 0.7, 0.0, -1.0, -1.0},
};

/* The error at x is (x'Ax - 2b'x + c) / weight, with x measured from the vertex. */
typedef struct {
    Vec3 rows[3], b;
    double c, weight;
} Quadric;

typedef struct {
    HalfEdgeMesh *mesh;
    Quadric *quadrics;
    size_t *last_pass; /* in which each vertex absorbed another */
    size_t pass;
    const Stage *stage;
} Decimation;

static void add_plane(Quadric *quadric, Vec3 normal, double weight)
{
    for (size_t i = 0; i < 3; i++) {
        quadric->rows[i] =
            bs_add_scaled(quadric->rows[i], weight * bs_component(normal, i), normal);
    }
    quadric->weight += weight;
}

/* The same quadric, measured from a point at `offset`. */
static Quadric shifted(Quadric quadric, Vec3 offset)
{
    const Vec3 product = {bs_dot(quadric.rows[0], offset), bs_dot(quadric.rows[1], offset),
                          bs_dot(quadric.rows[2], offset)};
    quadric.c += bs_dot(product, offset) - 2.0 * bs_dot(quadric.b, offset);
    quadric.b = bs_sub(quadric.b, product);
    return quadric;
}

/* The quadric of the edge's head once the edge has collapsed. */
static Quadric merged(const Decimation *decimation, size_t edge)
{
    const HalfEdgeMesh *mesh = decimation->mesh;
    const Quadric *head = &decimation->quadrics[mesh->edges[bs_edge_next(edge)].from];
    Quadric sum = shifted(decimation->quadrics[mesh->edges[edge].from], bs_edge_vector(mesh, edge));
    for (size_t i = 0; i < 3; i++) {
        sum.rows[i] = bs_add(sum.rows[i], head->rows[i]);
    }
    sum.b = bs_add(sum.b, head->b);
    sum.c += head->c;
    sum.weight += head->weight;
    return sum;
}

/* A rim counts as a plane that stands on it. */
static void add_planes(Decimation *decimation)
{
    const HalfEdgeMesh *mesh = decimation->mesh;
    for (size_t e = 0; e < mesh->edge_count; e++) {
        if (bs_edge_has_face(mesh, e)) {
            const Vec3 area = bs_triangle_area(bs_edge_triangle(mesh, e));
            Quadric *tail = &decimation->quadrics[mesh->edges[e].from];
            add_plane(tail, bs_unit(area), sqrt(bs_length(area)));
            if (bs_edge_is_rim(mesh, e)) {
                Quadric *head = &decimation->quadrics[mesh->edges[bs_edge_next(e)].from];
                add_plane(tail, bs_edge_normal(mesh, e), bs_edge_length(mesh, e));
                add_plane(head, bs_edge_normal(mesh, e), bs_edge_length(mesh, e));
            }
        }
    }
}

static double shortest_at(const HalfEdgeMesh *mesh, size_t edge)
{
    return fmin(bs_edge_tail(mesh, edge)->shortest, bs_edge_head(mesh, edge)->shortest);
}

bool bs_collapse_erodes_rim(const HalfEdgeMesh *mesh, size_t edge)
{
    const MeshVertex *tail = bs_edge_tail(mesh, edge);
    BS_EACH_SPOKE (spoke, mesh, tail) {
        if (bs_edge_head(mesh, spoke)->kind == BS_VERTEX_GHOST) {
            const size_t twin = mesh->edges[spoke].twin;
            const Triangle cut = {bs_edge_apex(mesh, spoke)->position, tail->position,
                                  bs_edge_apex(mesh, twin)->position};
            return !mesh->edges[edge].sharp ||
                   bs_length(bs_triangle_area(cut)) > 2.0 * tail->shortest * tail->shortest;
        }
    }
    return false;
}

static bool try_collapse(Decimation *decimation, size_t edge, const Quadric *quadric)
{
    HalfEdgeMesh *mesh = decimation->mesh;
    const double allowed = decimation->stage->tolerance * shortest_at(mesh, edge);
    if (quadric->c > allowed * allowed * quadric->weight || bs_collapse_erodes_rim(mesh, edge)) {
        return false;
    }
    const Change change = bs_change_of_collapse(mesh, edge);
    const Stage *stage = decimation->stage;
    if (!bs_change_keeps(change, stage->quality, stage->flatness) ||
        !bs_change_aligns(change, stage->alignment) || !bs_edge_can_collapse(mesh, edge)) {
        return false;
    }
    MeshVertex *head = bs_edge_head(mesh, edge);
    head->shortest = shortest_at(mesh, edge);
    decimation->quadrics[head - mesh->vertices] = *quadric;
    decimation->last_pass[head - mesh->vertices] = decimation->pass;
    bs_edge_collapse(mesh, edge);
    return true;
}

/* A vertex absorbs one other in a pass, which keeps the coarsening even. */
static bool collapse_if_short(Decimation *decimation, size_t edge)
{
    const HalfEdgeMesh *mesh = decimation->mesh;
    const size_t halves[2] = {edge, mesh->edges[edge].twin};
    if (decimation->last_pass[mesh->edges[halves[0]].from] == decimation->pass ||
        decimation->last_pass[mesh->edges[halves[1]].from] == decimation->pass ||
        bs_edge_length(mesh, edge) >= decimation->stage->length * shortest_at(mesh, edge)) {
        return false;
    }
    const Quadric quadrics[2] = {merged(decimation, halves[0]), merged(decimation, halves[1])};
    const size_t better = quadrics[1].c < quadrics[0].c;
    return try_collapse(decimation, halves[better], &quadrics[better]) ||
           try_collapse(decimation, halves[1 - better], &quadrics[1 - better]);
}

/* A cap is a triangle whose apex all but lies on its longest edge. Its normal is unreliable, and
 * flipping that edge moves the surface by no more than the cap's height. */
static bool flip_if_cap(HalfEdgeMesh *mesh, size_t edge)
{
    const Triangle t = bs_edge_triangle(mesh, edge);
    if (bs_dot(bs_sub(t.a, t.c), bs_sub(t.b, t.c)) >= 0.0 ||
        2.0 * bs_length(bs_triangle_area(t)) >
            0.02 * shortest_at(mesh, edge) * bs_edge_length(mesh, edge) ||
        !bs_edge_can_flip(mesh, edge)) {
        return false;
    }
    const Change change = bs_change_of_flip(mesh, edge);
    if (change.after.quality <= 2.0 * change.before.quality ||
        !bs_change_keeps(change, 0.0, -0.7)) {
        return false;
    }
    bs_edge_flip(mesh, edge);
    return true;
}

/* The ghost triangle that remains when a ghost of three edges collapses is a real one. */
void bs_close_pinholes(HalfEdgeMesh *mesh)
{
    for (size_t v = 0; v < mesh->vertex_count; v++) {
        const MeshVertex *ghost = &mesh->vertices[v];
        if (ghost->kind != BS_VERTEX_GHOST || ghost->valence != 3) {
            continue;
        }
        const size_t first = ghost->edge, kept = bs_edge_next(bs_edge_turn(mesh, first));
        Triangle lid = bs_edge_triangle(mesh, kept);
        lid.c = bs_edge_head(mesh, first)->position;
        const Triangle beside = bs_edge_triangle(mesh, mesh->edges[kept].twin);
        const double least = fmin(bs_distance(lid.a, lid.b),
                                  fmin(bs_distance(lid.b, lid.c), bs_distance(lid.c, lid.a)));
        if (least < shortest_at(mesh, kept) &&
            bs_dot(bs_triangle_area(lid), bs_triangle_area(beside)) > 0.0 &&
            bs_edge_can_collapse(mesh, first)) {
            bs_edge_collapse(mesh, first);
            for (size_t e = kept - kept % 3, end = e + 3; e < end; e++) {
                bs_edge_set_sharp(mesh, e, false);
                bs_edge_tail(mesh, e)->kind = BS_VERTEX_SMOOTH;
            }
        }
    }
}

/* Returns whether another pass in the same stage is worth its time. */
static bool run_pass(Decimation *decimation)
{
    HalfEdgeMesh *mesh = decimation->mesh;
    size_t seen = 0, changed = 0;
    decimation->pass++;
    for (size_t e = 0; e < mesh->edge_count; e++) {
        if (bs_edge_has_face(mesh, e)) {
            seen++;
            changed += (bs_edge_is_first(mesh, e) && collapse_if_short(decimation, e)) ||
                       flip_if_cap(mesh, e);
        }
    }
    bs_close_pinholes(mesh);
    return changed > seen / 20000;
}

bool bs_decimate(HalfEdgeMesh *mesh, Error *error)
{
    Arena scratch = {0};
    Decimation decimation = {mesh, BS_NEW(&scratch, Quadric, mesh->vertex_count),
                             .last_pass = BS_NEW(&scratch, size_t, mesh->vertex_count)};
    const bool ok = bs_arena_ok(&scratch, error);
    if (ok) {
        add_planes(&decimation);
    }
    for (size_t stage = 0; ok && stage < BS_COUNT_OF(stages); stage++) {
        decimation.stage = &stages[stage];
        for (size_t pass = 0; pass < MOST_PASSES && run_pass(&decimation); pass++) {
        }
    }
    bs_arena_free(&scratch);
    return ok;
}
