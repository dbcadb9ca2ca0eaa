#include "model/mesh/shell.h"

#include "model/elements/edge.h"
#include "model/mesh/facet.h"

/* Five angles fit a uniform moment with two to spare. On a flat sheet Morley's element is too soft
 * in proportion to (k h)^2, and any other split stiffens it in the same proportion. This weight on
 * the difference between the two triangles' outer angles, which measures the gradient of the
 * curvature, cancels most of the error. It was chosen by trial on plates and a box. */
static const double gradient_weight = 0.08;
/* A curved wall is not too soft, and gets no such weight. Its hinges' angles at rest lie between
 * these, rad; a larger one is a fold. */
static const double least_curve = 0.002;
static const double most_curve = 0.5;
/* Tikhonov regularisation of that fit, whose normal matrix is of order 1. It bounds the weights
 * where the five angles hardly determine the curvature, and elsewhere moves no pitch by a cent. */
static const double regularisation = 1e-3;

typedef struct {
    Vec3 rows[3];
} Matrix;

/* A side of a triangle. The state of bending at a side is the curvature along it, the twist times
 * sqrt 2, and the moment across it. All three carry on into the next triangle, whatever its
 * direction, thickness and material. */
typedef struct {
    Matrix state;      /* from the triangle's three turns */
    Matrix turns;      /* the inverse */
    double rigidity;   /* across it, N m */
    double compliance; /* the triangle's height over that */
    size_t edge;
    size_t twin; /* the same edge in the other triangle, or BS_NONE */
} Side;

/* The row vector times the matrix. */
static Vec3 combine(Vec3 row, const Matrix *matrix)
{
    return bs_add_scaled(bs_add_scaled(bs_scale(row.x, matrix->rows[0]), row.y, matrix->rows[1]),
                         row.z, matrix->rows[2]);
}

static Matrix inverse_of(const Matrix *matrix)
{
    const Vec3 *rows = matrix->rows;
    const Vec3 columns[3] = {bs_cross(rows[1], rows[2]), bs_cross(rows[2], rows[0]),
                             bs_cross(rows[0], rows[1])};
    const double factor = 1.0 / bs_dot(rows[0], columns[0]);
    Matrix inverse;
    for (size_t i = 0; i < 3; i++) {
        inverse.rows[i] =
            bs_scale(factor, (Vec3){bs_component(columns[0], i), bs_component(columns[1], i),
                                    bs_component(columns[2], i)});
    }
    return inverse;
}

/* Call this before the rim is released. */
static Side side_of(const Triangle *triangle, const FacetShape *shape, size_t i)
{
    const Vec3 across = bs_unit(shape->slopes[i]);
    const Vec3 along = bs_cross(shape->normal, across);
    const double length = shape->lengths[i];
    Side side = {.rigidity = triangle->bend[i][i] * shape->area / (length * length),
                 .edge = triangle->edges[i],
                 .twin = BS_NONE};
    for (size_t j = 0; j < 3; j++) {
        const Vec3 normal = bs_unit(shape->slopes[j]);
        const double size = shape->lengths[j] / shape->area * bs_dot(normal, along);
        const double column[3] = {size * bs_dot(normal, along),
                                  M_SQRT2 * size * bs_dot(normal, across),
                                  triangle->bend[i][j] / length};
        for (size_t row = 0; row < 3; row++) {
            side.state.rows[row] = bs_add_scaled(side.state.rows[row], column[row], bs_axis(j));
        }
    }
    side.turns = inverse_of(&side.state);
    side.compliance = 2.0 * shape->area / length / side.rigidity;
    return side;
}

static double hinge_compliance(const Side *sides, size_t s)
{
    return sides[s].compliance + (sides[s].twin == BS_NONE ? 0.0 : sides[sides[s].twin].compliance);
}

/* The hinge's angle as a function of the state at that side. A rim with no hinge has no moment, so
 * a multiple of the moment stands in for its angle, and is known to be zero. */
static Vec3 hinge_angle(const BeadSystem *system, const Side *sides, size_t s)
{
    const Side *side = &sides[s];
    if (system->edges[side->edge].hinge == BS_NO_HINGE) {
        return (Vec3){0.0, 0.0, 0.25 * side->compliance};
    }
    const Vec3 own = side->turns.rows[s % 3];
    return side->twin == BS_NONE ? own : bs_add(own, sides[side->twin].turns.rows[side->twin % 3]);
}

/* Changes the weights as little as will make their sum of the angles equal `wanted` in every state.
 * Each angle is measured against its hinge's compliance, and the moment against `rigidity`. */
static void make_exact(const Vec3 angles[BS_SPLIT_ANGLES], const double *compliances,
                       double rigidity, Vec3 wanted, double weights[BS_SPLIT_ANGLES])
{
    const Matrix units = {{bs_axis(0), bs_axis(1), {0.0, 0.0, rigidity}}};
    Matrix normal;
    for (size_t i = 0; i < 3; i++) {
        normal.rows[i] = bs_scale(regularisation, bs_axis(i));
    }
    Vec3 scaled[BS_SPLIT_ANGLES];
    for (size_t k = 0; k < BS_SPLIT_ANGLES; k++) {
        wanted = bs_add_scaled(wanted, -weights[k], angles[k]);
        scaled[k] = bs_scale(1.0 / (rigidity * compliances[k]), combine(angles[k], &units));
        for (size_t i = 0; i < 3; i++) {
            normal.rows[i] = bs_add_scaled(normal.rows[i], bs_component(scaled[k], i), scaled[k]);
        }
    }
    const Matrix inverse = inverse_of(&normal);
    const Vec3 multipliers = combine(combine(wanted, &units), &inverse);
    for (size_t k = 0; k < BS_SPLIT_ANGLES; k++) {
        weights[k] += bs_dot(multipliers, scaled[k]) / (rigidity * compliances[k]);
    }
}

static bool is_flat_or_folded(const Edge *edge)
{
    const double angle = fabs(atan2(edge->split.rest.sine, edge->split.rest.cosine));
    return edge->hinge != BS_NO_HINGE && (angle < least_curve || angle > most_curve);
}

/* `left` is the side in the edge's left triangle, and has a twin. */
static void set_split(BeadSystem *system, const Side *sides, size_t left)
{
    const size_t right = sides[left].twin;
    Edge *edge = &system->edges[sides[left].edge];
    Vec3 angles[BS_SPLIT_ANGLES] = {hinge_angle(system, sides, left)};
    double compliances[BS_SPLIT_ANGLES] = {hinge_compliance(sides, left)};
    const double share = sides[left].compliance / compliances[0];
    double weight = is_flat_or_folded(edge) ? 4.0 * share * (1.0 - share) * gradient_weight : 0.0;
    for (size_t k = 1; k < BS_SPLIT_ANGLES; k++) {
        const size_t inner = k < 3 ? left : right;
        const size_t outer = inner - inner % 3 + (inner + 1 + (k + 1) % 2) % 3;
        angles[k] = combine(combine(hinge_angle(system, sides, outer), &sides[outer].state),
                            &sides[inner].turns);
        compliances[k] = hinge_compliance(sides, outer);
        edge->split.offsets[k] = (ptrdiff_t)sides[outer].edge - (ptrdiff_t)sides[left].edge;
        weight = is_flat_or_folded(&system->edges[sides[outer].edge]) ? weight : 0.0;
    }
    double *weights = edge->split.weights;
    weights[0] = share;
    for (size_t k = 1; k < BS_SPLIT_ANGLES; k++) {
        weights[k] = (k < 3 ? weight : -weight) * compliances[0] / compliances[k];
    }
    const double rigidity = share * sides[left].rigidity + (1.0 - share) * sides[right].rigidity;
    make_exact(angles, compliances, rigidity, sides[left].turns.rows[left % 3], weights);
}

static bool is_cut(const BeadSystem *system, const Edge *edge)
{
    return edge->wings[1] != BS_NONE && bs_edge_is_clamped(system, edge);
}

/* No moment crosses a clamped edge, so each of its triangles gets a rim of its own there. */
static bool cut_clamped_edges(BeadSystem *system, size_t first_edge, size_t first_triangle,
                              Error *error)
{
    const size_t end = system->edge_count;
    size_t count = 0;
    for (size_t e = first_edge; e < end; e++) {
        count += is_cut(system, &system->edges[e]);
    }
    if (!BS_APPEND(system, edge, count)) {
        return BS_FAIL_MEMORY(error);
    }
    size_t next = end;
    for (size_t s = 3 * first_triangle; s < 3 * system->triangle_count; s++) {
        Triangle *triangle = &system->triangles[s / 3];
        Edge *edge = &system->edges[triangle->edges[s % 3]];
        if (is_cut(system, edge) && edge->wings[1] == triangle->corners[s % 3]) {
            system->edges[next] =
                (Edge){.ends = {edge->ends[1], edge->ends[0]}, .wings = {edge->wings[1], BS_NONE}};
            edge->wings[1] = BS_NONE;
            triangle->edges[s % 3] = next++;
        }
    }
    return true;
}

/* Against an anchor, the triangle takes the whole angle. */
static void set_edges(BeadSystem *system, size_t first_edge)
{
    for (Edge *edge = system->edges + first_edge; edge < system->edges + system->edge_count;
         edge++) {
        edge->rest_length = bs_length(bs_span(system, edge->ends[0], edge->ends[1]));
        if (edge->wings[1] != BS_NONE) {
            edge->hinge = BS_SPLIT_HINGE;
            edge->split = (HingeSplit){.rest = bs_edge_fold(system, edge), .weights = {1.0}};
        }
    }
}

/* Lumping is the trapezoidal rule, whose leading error is in the slope of the integrand at a rim.
 * Gregory's end correction removes it, by moving a sixth of a rim triangle's mass inwards. A held
 * rim does not move, and needs none. */
static void correct_rim_mass(BeadSystem *system, const Triangle *triangle, size_t side, double mass)
{
    for (size_t c = 0; c < 3; c++) {
        system->nodes[triangle->corners[c]].mass += c == side ? mass / 6.0 : -mass / 12.0;
    }
}

static bool is_free_rim(const BeadSystem *system, const Edge *edge)
{
    return edge->hinge == BS_NO_HINGE && system->nodes[edge->ends[0]].kind == BS_FREE &&
           system->nodes[edge->ends[1]].kind == BS_FREE;
}

/* Fills in three sides for each facet, and returns the bandwidth. */
static double set_triangles(BeadSystem *system, const Mesh *mesh, Triangle *triangles, Side *sides)
{
    double area = 0.0;
    double period = 0.0;
    for (size_t t = 0; t < mesh->count; t++) {
        Triangle *triangle = &triangles[t];
        const Facet *facet = &mesh->facets[t];
        const FacetShape shape = bs_facet_shape(system, triangle);
        triangle->zone = BS_NONE;
        bs_facet_add(system, triangle, &shape, facet);
        bs_facet_bending(&shape, facet, (const double[]){1.0, 1.0, 1.0}, triangle->bend);
        for (size_t i = 0; i < 3; i++) {
            sides[3 * t + i] = side_of(triangle, &shape, i);
        }
        bs_facet_release_rim(system, triangle);
        for (size_t i = 0; i < 3; i++) {
            if (is_free_rim(system, &system->edges[triangle->edges[i]])) {
                bs_facet_soften_free_rim(triangle, &shape, facet, i);
                correct_rim_mass(system, triangle, i,
                                 facet->material->density * facet->thickness * shape.area);
            }
        }
        area += shape.area;
        period += shape.area / bs_facet_bandwidth(&shape, facet, 0.0);
    }
    return area / period;
}

/* `lefts` has room for a number for each edge. */
static void set_splits(BeadSystem *system, const Triangle *triangles, Side *sides, size_t count,
                       size_t *lefts)
{
    for (size_t s = 0; s < count; s++) {
        if (bs_triangle_is_left(system, &triangles[s / 3], s % 3)) {
            lefts[sides[s].edge] = s;
        }
    }
    for (size_t s = 0; s < count; s++) {
        const size_t left = lefts[sides[s].edge];
        if (left != s) {
            sides[s].twin = left;
            sides[left].twin = s;
        }
    }
    for (size_t s = 0; s < count; s++) {
        if (lefts[sides[s].edge] == s && sides[s].twin != BS_NONE) {
            set_split(system, sides, s);
        }
    }
}

bool bs_shell_add(BeadSystem *system, const Mesh *mesh, double *bandwidth, Error *error)
{
    const size_t first_edge = system->edge_count;
    const size_t first_triangle = system->triangle_count;
    if (!bs_mesh_connect(system, mesh, error) ||
        !cut_clamped_edges(system, first_edge, first_triangle, error) ||
        !bs_mesh_anchor_clamped_rim(system, first_edge, error)) {
        return false;
    }
    Arena scratch = {0};
    Side *sides = BS_NEW(&scratch, Side, 3 * mesh->count);
    size_t *lefts = BS_NEW(&scratch, size_t, system->edge_count);
    const bool ok = bs_arena_ok(&scratch, error);
    if (ok) {
        Triangle *triangles = system->triangles + first_triangle;
        set_edges(system, first_edge);
        *bandwidth = set_triangles(system, mesh, triangles, sides);
        set_splits(system, triangles, sides, 3 * mesh->count, lefts);
    }
    bs_arena_free(&scratch);
    return ok;
}
