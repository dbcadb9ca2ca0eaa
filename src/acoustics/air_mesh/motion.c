#include "acoustics/air_mesh/motion.h"

#include "geometry/box.h"
#include "geometry/triangle_tree.h"

enum { MOST_HALVINGS = 14 };

/* A piece of a fine face is halved until it overhangs its triangle by less than this share. */
static const double most_overhang = 0.35;

/* A face that is nearer to a solid than this many spacings moves no air. */
static const double least_gap = 0.01;

/* A coarse triangle's plane. */
typedef struct {
    Vec3 corner, normal;
    Vec3 slopes[2]; /* of the second and third barycentric coordinates */
    double size;    /* the square root of its area */
} Chart;

typedef struct {
    size_t triangle, next;
    Vec3 weight;
    double area, moments[3];
} Entry;

typedef struct {
    const BranchedMesh *mesh;
    AirBodies bodies;
    double spacing;
    Box *solids; /* by body; empty for a sheet */
    TriangleTree tree;
    Chart *charts;
    Entry *entries;
    size_t entry_count, capacity;
    /* The body that is being carried, and each of its points' lists of entries, from 1. */
    size_t body, *lists;
    bool hidden; /* whether any of it lies on or in another */
    bool buried; /* whether any of its motion has been left out */
    /* Its face that is being carried, and the triangle that was found last. */
    const size_t *points;
    Vec3 normal;
    size_t last;
} Carrying;

/* A corner of a piece of a fine face, with its barycentric coordinates in that face. */
typedef struct {
    Vec3 position, shares;
} PieceCorner;

static Chart chart_of(Triangle t)
{
    const Vec3 area = bs_triangle_area(t);
    const Vec3 dual = bs_scale(0.5 / bs_dot(area, area), area);
    return (Chart){t.a,
                   bs_unit(area),
                   {bs_cross(bs_sub(t.c, t.a), dual), bs_cross(dual, bs_sub(t.b, t.a))},
                   sqrt(bs_length(area))};
}

static Vec3 coordinates(const Chart *chart, Vec3 point)
{
    const Vec3 arm = bs_sub(point, chart->corner);
    const double second = bs_dot(chart->slopes[0], arm), third = bs_dot(chart->slopes[1], arm);
    return (Vec3){1.0 - second - third, second, third};
}

static bool is_within(Vec3 shares, double margin)
{
    return shares.x >= -margin && shares.y >= -margin && shares.z >= -margin;
}

static bool is_own(const void *context, size_t triangle)
{
    const Carrying *work = context;
    return work->mesh->faces[triangle].body == work->body;
}

static bool is_own_and_alike(const void *context, size_t triangle)
{
    const Carrying *work = context;
    return is_own(work, triangle) && bs_dot(work->charts[triangle].normal, work->normal) > 0.2;
}

static bool is_parallel(const void *context, size_t triangle)
{
    const Carrying *work = context;
    return fabs(bs_dot(work->charts[triangle].normal, work->normal)) > 0.5;
}

/* The triangle that a point of the face lies on. It is BS_NONE only if the point is hidden. */
static size_t locate(const Carrying *work, Vec3 point)
{
    if (work->last != BS_NONE && is_own_and_alike(work, work->last)) {
        const Chart *chart = &work->charts[work->last];
        if (is_within(coordinates(chart, point), 0.0) &&
            fabs(bs_dot(bs_sub(point, chart->corner), chart->normal)) < 0.1 * chart->size) {
            return work->last;
        }
    }
    const TriangleFilter first = {work->hidden ? is_parallel : is_own_and_alike, work};
    const size_t found = bs_tree_nearest(&work->tree, point, 0.25 * work->spacing, first).triangle;
    return found != BS_NONE || work->hidden
               ? found
               : bs_tree_nearest(&work->tree, point, HUGE_VAL, (TriangleFilter){is_own, work})
                     .triangle;
}

typedef struct {
    const BranchedMesh *mesh;
    size_t body;
} BodyFaces;

static bool is_of_body(const void *context, size_t triangle)
{
    const BodyFaces *faces = context;
    return faces->mesh->faces[triangle].body == faces->body;
}

static bool is_in_other_solid(const Carrying *work, Vec3 point)
{
    for (size_t b = 0; b < work->bodies.count; b++) {
        const BodyFaces faces = {work->mesh, b};
        if (b != work->body && bs_box_holds(work->solids[b], point) &&
            bs_tree_encloses(&work->tree, point, (TriangleFilter){is_of_body, &faces})) {
            return true;
        }
    }
    return false;
}

/* Whether a point of the face has no air on any side that could. */
static bool is_buried(const Carrying *work, Vec3 point)
{
    const Vec3 step = bs_scale(least_gap * work->spacing, work->normal);
    return is_in_other_solid(work, bs_add(point, step)) &&
           (work->bodies.items[work->body].solid || is_in_other_solid(work, bs_sub(point, step)));
}

/* A point's entry for a triangle, which is made if need be. NULL if memory ran out. */
static Entry *entry_for(Carrying *work, size_t point, size_t triangle)
{
    for (size_t e = work->lists[point]; e > 0; e = work->entries[e - 1].next) {
        if (work->entries[e - 1].triangle == triangle) {
            return &work->entries[e - 1];
        }
    }
    if (work->entry_count == work->capacity) {
        Entry *grown = bs_arena_copy(work->mesh->arena, work->entries, work->capacity,
                                     work->capacity, sizeof(Entry));
        if (!grown) {
            return NULL;
        }
        work->entries = grown;
        work->capacity *= 2;
    }
    work->entries[work->entry_count] = (Entry){.triangle = triangle, .next = work->lists[point]};
    work->lists[point] = ++work->entry_count;
    return &work->entries[work->entry_count - 1];
}

/* The product of two linear functions, f and g, has the mean (sum f sum g + sum f g) / 12, where
 * the sums are over the corners. */
static void integrate(Carrying *work, const PieceCorner piece[3], const Vec3 coarse[3],
                      size_t triangle)
{
    Vec3 area =
        bs_triangle_area((Triangle){piece[0].position, piece[1].position, piece[2].position});
    const double size = bs_length(area);
    if (work->hidden && bs_dot(area, work->charts[triangle].normal) < 0.0) {
        area = bs_scale(-1.0, area);
    }
    const Vec3 coarse_sum = bs_add(coarse[0], bs_add(coarse[1], coarse[2]));
    for (size_t c = 0; c < 3; c++) {
        double sum = 0.0;
        Vec3 products = {0};
        for (size_t i = 0; i < 3; i++) {
            sum += bs_component(piece[i].shares, c);
            products = bs_add_scaled(products, bs_component(piece[i].shares, c), coarse[i]);
        }
        products = bs_add_scaled(products, sum, coarse_sum);
        Entry *entry = entry_for(work, work->points[c], triangle);
        if (entry) {
            entry->weight = bs_add_scaled(entry->weight, sum / 3.0, area);
            entry->area += size * sum / 3.0;
            for (size_t i = 0; i < 3; i++) {
                entry->moments[i] += size * bs_component(products, i) / 12.0;
            }
        }
    }
}

static size_t longest_side(const PieceCorner piece[3], double *length)
{
    size_t longest = 0;
    double square = 0.0;
    for (size_t i = 0; i < 3; i++) {
        const Vec3 side = bs_sub(piece[(i + 1) % 3].position, piece[i].position);
        longest = bs_dot(side, side) > square ? i : longest;
        square = fmax(square, bs_dot(side, side));
    }
    *length = sqrt(square);
    return longest;
}

static void carry_piece(Carrying *work, const PieceCorner piece[3], int halvings)
{
    const Triangle t = {piece[0].position, piece[1].position, piece[2].position};
    const Vec3 centre = bs_triangle_centre(t);
    const size_t triangle = work->last = locate(work, centre);
    if (triangle == BS_NONE) {
        return;
    }
    const Chart *chart = &work->charts[triangle];
    /* A piece that lies well beside the mesh, as a ledge that was removed does, acts at one point.
     */
    const bool beside = !is_within(coordinates(chart, centre), 1.0);
    const Vec3 foot =
        beside ? bs_triangle_nearest(bs_surface_triangle(&work->tree.surface, triangle), centre)
               : centre;
    Vec3 coarse[3];
    bool fits = !beside;
    for (size_t i = 0; i < 3; i++) {
        coarse[i] = coordinates(chart, beside ? foot : piece[i].position);
        fits = fits && is_within(coarse[i], most_overhang);
    }
    double length = 0.0;
    const size_t a = fits ? 0 : longest_side(piece, &length), b = (a + 1) % 3, c = (a + 2) % 3;
    if (fits || halvings == MOST_HALVINGS ||
        length < (beside ? 0.2 * work->spacing : 0.6 * chart->size)) {
        if (is_buried(work, centre)) {
            work->buried = true;
        } else {
            integrate(work, piece, coarse, triangle);
        }
        return;
    }
    const PieceCorner middle = {bs_midpoint(piece[a].position, piece[b].position),
                                bs_midpoint(piece[a].shares, piece[b].shares)};
    carry_piece(work, (PieceCorner[3]){piece[a], middle, piece[c]}, halvings + 1);
    carry_piece(work, (PieceCorner[3]){middle, piece[b], piece[c]}, halvings + 1);
}

/* Makes a solid's point's weights sum to its flux. Each triangle takes the part of the difference
 * that lies along its own weight, and what is then left is shared by area. */
static void match_flux(const Carrying *work, size_t point, Vec3 flux)
{
    enum { SWEEPS = 4 };
    for (int sweep = 0; sweep <= SWEEPS; sweep++) {
        Vec3 lacking = flux;
        double area = 0.0;
        for (size_t e = work->lists[point]; e > 0; e = work->entries[e - 1].next) {
            lacking = bs_sub(lacking, work->entries[e - 1].weight);
            area += work->entries[e - 1].area;
        }
        for (size_t e = work->lists[point]; e > 0; e = work->entries[e - 1].next) {
            Entry *entry = &work->entries[e - 1];
            const Vec3 normal = work->charts[entry->triangle].normal;
            const Vec3 taken = sweep < SWEEPS ? bs_scale(bs_dot(lacking, normal), normal) : lacking;
            entry->weight = bs_add_scaled(entry->weight, entry->area / area, taken);
        }
    }
}

/* A point inside a solid has a little flux where its cells are curved. */
static void add_inner_point(Carrying *work, size_t point, Vec3 position)
{
    const TreeHit hit =
        bs_tree_nearest(&work->tree, position, HUGE_VAL, (TriangleFilter){is_own, work});
    Entry *entry = hit.triangle != BS_NONE ? entry_for(work, point, hit.triangle) : NULL;
    for (size_t i = 0; entry && i < 3; i++) {
        entry->area = 1.0;
        entry->moments[i] = bs_component(coordinates(&work->charts[hit.triangle], hit.point), i);
    }
}

static void carry_body(Carrying *work, const AirBody *body)
{
    const Surface *fine = &body->surface;
    for (size_t f = 0; f < fine->triangle_count; f++) {
        const Triangle t = bs_surface_triangle(fine, f);
        work->points = fine->triangles[f];
        work->normal = bs_triangle_normal(t);
        if (bs_dot(work->normal, work->normal) > 0.0) {
            carry_piece(
                work, (PieceCorner[3]){{t.a, bs_axis(0)}, {t.b, bs_axis(1)}, {t.c, bs_axis(2)}}, 0);
        }
    }
    for (size_t p = 0; body->flux && !work->hidden && !work->buried && p < fine->point_count; p++) {
        if (work->lists[p] == 0 &&
            bs_length(body->flux[p]) > 1e-11 * work->spacing * work->spacing) {
            add_inner_point(work, p, fine->points[p]);
        }
        match_flux(work, p, body->flux[p]);
    }
}

static void append_terms(AirMesh *result, const Carrying *work, const AirBody *body, Arena *arena)
{
    result->motions = bs_arena_copy(arena, result->motions, result->motion_count,
                                    body->layers * work->entry_count, sizeof(MotionTerm));
    for (size_t n = 0; result->motions && n < body->layers * body->surface.point_count; n++) {
        for (size_t e = work->lists[n / body->layers]; e > 0; e = work->entries[e - 1].next) {
            const Entry *entry = &work->entries[e - 1];
            MotionTerm *term = &result->motions[result->motion_count++];
            *term = (MotionTerm){.node = body->first_node + n,
                                 .triangle = entry->triangle,
                                 .weight = bs_scale(1.0 / (double)body->layers, entry->weight)};
            for (size_t c = 0; c < 3; c++) {
                term->shares[c] = entry->moments[c] / entry->area;
            }
        }
    }
}

static void survey(const Carrying *work)
{
    for (size_t b = 0; b < work->bodies.count; b++) {
        work->solids[b] = BS_EMPTY_BOX;
    }
    for (size_t f = 0; f < work->mesh->face_count; f++) {
        const Triangle t = bs_surface_triangle(&work->tree.surface, f);
        const size_t body = work->mesh->faces[f].body;
        work->charts[f] = chart_of(t);
        if (work->bodies.items[body].solid) {
            work->solids[body] =
                bs_box_with(bs_box_with(bs_box_with(work->solids[body], t.a), t.b), t.c);
        }
    }
}

void bs_motion_carry(AirMesh *result, const BranchedMesh *mesh, AirBodies bodies,
                     const bool *hidden, Arena *arena)
{
    Arena *scratch = mesh->arena;
    const Surface surface = bs_branched_surface(mesh, scratch);
    Carrying work = {.mesh = mesh,
                     .bodies = bodies,
                     .spacing = result->spacing,
                     .solids = BS_NEW(scratch, Box, bodies.count),
                     .charts = BS_NEW(scratch, Chart, mesh->face_count),
                     .capacity = 8 * mesh->face_count + 1,
                     .last = BS_NONE};
    work.entries = BS_NEW(scratch, Entry, work.capacity);
    if (!bs_tree_build(&work.tree, &surface, scratch)) {
        return;
    }
    survey(&work);
    for (size_t b = 0; b < bodies.count && !bodies.items[b].wall; b++) {
        work.body = b;
        work.hidden = hidden[b];
        work.buried = false;
        work.entry_count = 0;
        work.lists = BS_NEW(scratch, size_t, bodies.items[b].surface.point_count);
        if (scratch->failed || arena->failed) {
            return;
        }
        carry_body(&work, &bodies.items[b]);
        append_terms(result, &work, &bodies.items[b], arena);
    }
}
