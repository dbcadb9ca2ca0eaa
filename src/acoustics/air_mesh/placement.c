#include "acoustics/air_mesh/placement.h"

/* Each step of the solution is held to the last by this weight, against 1 for all the planes. After
 * a few steps from the middle of the neighbours, a vertex on a crease has come back to it, and one
 * on a gentle curve has not. */
static const double damping = 0.03;
enum { STEPS = 4 };

/* The cosine of the most that a face may turn. */
static const double least_alignment = 0.5;

/* The sum of squares x' rows x - 2 linear' x + constant. */
typedef struct {
    Vec3 rows[3], linear;
    double constant, weight;
} Quadric;

/* The plane normal' x = offset. */
typedef struct {
    Vec3 normal;
    double offset;
} Constraint;

/* What surrounds a move, measured from its kept vertex. */
typedef struct {
    Quadric planes, lines;
    Constraint volume; /* by three times the volume */
    Vec3 middle;
    double area, sides, quality, longest;
} Star;

static double least(double a, double b)
{
    return a < b ? a : b;
}

static double most(double a, double b)
{
    return a > b ? a : b;
}

static Vec3 times(const Vec3 rows[3], Vec3 x)
{
    return (Vec3){bs_dot(rows[0], x), bs_dot(rows[1], x), bs_dot(rows[2], x)};
}

static void add_plane(Quadric *quadric, Vec3 normal, Vec3 point, double weight)
{
    const double offset = bs_dot(normal, point);
    quadric->rows[0] = bs_add_scaled(quadric->rows[0], weight * normal.x, normal);
    quadric->rows[1] = bs_add_scaled(quadric->rows[1], weight * normal.y, normal);
    quadric->rows[2] = bs_add_scaled(quadric->rows[2], weight * normal.z, normal);
    quadric->linear = bs_add_scaled(quadric->linear, weight * offset, normal);
    quadric->constant += weight * offset * offset;
}

static void add_line(Quadric *quadric, Vec3 from, Vec3 to)
{
    const double length = bs_distance(from, to);
    const Vec3 along = bs_unit(bs_sub(to, from)), across = bs_normal_to(along);
    add_plane(quadric, across, from, length);
    add_plane(quadric, bs_cross(along, across), from, length);
    quadric->weight += length;
}

static double mean_square(const Quadric *quadric, Vec3 x)
{
    const double sum =
        bs_dot(x, times(quadric->rows, x)) - 2.0 * bs_dot(quadric->linear, x) + quadric->constant;
    return quadric->weight > 0.0 ? most(sum / quadric->weight, 0.0) : 0.0;
}

/* A narrow face, such as the side of a thin bar, weighs more than its area. */
static void add_face(Star *star, Vec3 apex, Vec3 b, Vec3 c)
{
    const Vec3 u = bs_sub(b, apex), v = bs_sub(c, apex), w = bs_sub(c, b);
    const Vec3 area = bs_scale(0.5, bs_cross(u, v));
    const double size = bs_length(area), spoke = most(bs_dot(u, u), bs_dot(v, v));
    if (size > 0.0) {
        const double side = sqrt(most(spoke, bs_dot(w, w))), weight = side * sqrt(size);
        add_plane(&star->planes, bs_scale(1.0 / size, area), apex, weight);
        star->planes.weight += weight;
        star->sides += side;
    }
    star->volume.normal = bs_add(star->volume.normal, area);
    star->volume.offset += bs_dot(area, apex);
    star->middle = bs_add_scaled(star->middle, size / 3.0, bs_add(apex, bs_add(b, c)));
    star->area += size;
    star->quality = least(
        star->quality,
        size > 0.0 ? 4.0 * sqrt(3.0) * size / (bs_dot(u, u) + bs_dot(v, v) + bs_dot(w, w)) : 0.0);
    star->longest = most(star->longest, spoke);
}

static Star gather(const BranchedMesh *mesh, const Move *move)
{
    Star star = {.quality = 1.0};
    const size_t ends[2] = {move->gone, move->kept};
    for (size_t i = 0; i < (move->gone == move->kept ? 1U : 2U); i++) {
        const Vec3 apex = bs_branched_span(mesh, move->kept, ends[i]);
        BS_EACH_CORNER (corner, mesh, ends[i]) {
            if (i == 0 || !bs_corner_touches(mesh, corner, move->gone)) {
                add_face(&star, apex,
                         bs_branched_span(mesh, move->kept, bs_corner_vertex(mesh, corner, 1)),
                         bs_branched_span(mesh, move->kept, bs_corner_vertex(mesh, corner, 2)));
            }
        }
        if (move->freedom == BS_PLACE_AT_KEPT) {
            break;
        }
    }
    star.middle = bs_scale(star.area > 0.0 ? 1.0 / star.area : 0.0, star.middle);
    return star;
}

/* Adds the border's lines, and returns the plane in which the area inside it is kept. */
static Constraint add_border(Star *star, const BranchedMesh *mesh, const Move *move)
{
    const Vec3 before = bs_branched_span(mesh, move->kept, move->before), kept = {0};
    const Vec3 gone = bs_branched_span(mesh, move->kept, move->gone);
    add_line(&star->lines, before, gone);
    add_line(&star->lines, gone, kept);
    if (move->after == BS_NONE) {
        return (Constraint){0};
    }
    const Vec3 after = bs_branched_span(mesh, move->kept, move->after);
    add_line(&star->lines, kept, after);
    star->middle = bs_midpoint(before, after);
    const Vec3 chord = bs_sub(after, before);
    const Vec3 area = bs_add(bs_triangle_area((Triangle){before, gone, kept}),
                             bs_triangle_area((Triangle){before, kept, after}));
    if (!(bs_length(area) > 1e-9 * bs_dot(chord, chord))) {
        return (Constraint){0};
    }
    const Vec3 normal = bs_cross(chord, bs_unit(area));
    return (Constraint){normal, bs_dot(normal, before) + 2.0 * bs_length(area)};
}

/* Iterated Tikhonov regularisation, with a Lagrange multiplier for the constraint. */
static Vec3 minimise(const Quadric *quadric, Constraint constraint, Vec3 start)
{
    const double scale = quadric->weight > 0.0 ? 1.0 / quadric->weight : 0.0;
    Vec3 rows[3], inverse[3];
    for (size_t a = 0; a < 3; a++) {
        rows[a] = bs_add_scaled(bs_scale(damping, bs_axis(a)), scale, quadric->rows[a]);
    }
    const double reciprocal = 1.0 / bs_dot(rows[0], bs_cross(rows[1], rows[2]));
    for (size_t a = 0; a < 3; a++) {
        inverse[a] = bs_scale(reciprocal, bs_cross(rows[(a + 1) % 3], rows[(a + 2) % 3]));
    }
    Vec3 push = times(inverse, constraint.normal);
    const double compliance = bs_dot(push, constraint.normal);
    push = bs_scale(compliance > 0.0 ? 1.0 / compliance : 0.0, push);
    Vec3 x = start;
    for (size_t step = 0; step < STEPS; step++) {
        x = times(inverse, bs_add_scaled(bs_scale(damping, x), scale, quadric->linear));
        x = bs_add_scaled(x, constraint.offset - bs_dot(constraint.normal, x), push);
    }
    return x;
}

/* The normal of a face with next to no area means nothing, so `usual` stands for it. */
static void judge_faces(Placement *placement, const BranchedMesh *mesh, size_t vertex, size_t other,
                        Vec3 usual)
{
    BS_EACH_CORNER (corner, mesh, vertex) {
        if (bs_corner_touches(mesh, corner, other)) {
            continue;
        }
        const Triangle t = bs_corner_triangle(mesh, corner);
        const Vec3 u = bs_sub(t.b, placement->position), v = bs_sub(t.c, placement->position);
        const Vec3 w = bs_sub(t.c, t.b), after = bs_cross(u, v), own = bs_triangle_area(t);
        const double square = bs_dot(w, w), size = bs_length(after);
        const Vec3 before = bs_dot(own, own) > 1e-12 * square * square ? own : usual;
        placement->folds = placement->folds ||
                           !(bs_dot(before, after) > least_alignment * size * bs_length(before));
        placement->quality[1] = least(
            placement->quality[1], 2.0 * sqrt(3.0) * size / (bs_dot(u, u) + bs_dot(v, v) + square));
        placement->longest[1] = most(placement->longest[1], most(bs_dot(u, u), bs_dot(v, v)));
    }
}

Placement bs_place(const BranchedMesh *mesh, const Move *move)
{
    Star star = gather(mesh, move);
    const Constraint border =
        move->before != BS_NONE ? add_border(&star, mesh, move) : (Constraint){0};
    Vec3 x = {0};
    if (move->freedom == BS_PLACE_ON_BORDER) {
        x = minimise(&star.lines, border, star.middle);
    } else if (move->freedom == BS_PLACE_ON_SURFACE) {
        const Constraint volume = {star.volume.normal, star.volume.offset + 3.0 * move->volume};
        x = minimise(&star.planes, volume, star.middle);
    }
    Placement placement = {
        .position = bs_add(mesh->vertices[move->kept].position, x),
        .error = sqrt(most(mean_square(&star.planes, x), mean_square(&star.lines, x))),
        .width = star.sides > 0.0 ? 2.0 * star.area / star.sides : 0.0,
        .volume = (bs_dot(star.volume.normal, x) - star.volume.offset) / 3.0,
        .quality = {star.quality, 1.0},
        .longest = {sqrt(star.longest), 0.0}};
    judge_faces(&placement, mesh, move->gone, move->kept, star.volume.normal);
    if (move->gone != move->kept && move->freedom != BS_PLACE_AT_KEPT) {
        judge_faces(&placement, mesh, move->kept, move->gone, star.volume.normal);
    }
    placement.longest[1] = sqrt(placement.longest[1]);
    return placement;
}
