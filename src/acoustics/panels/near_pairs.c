#include "acoustics/panels/near_pairs.h"

#include "acoustics/panels/layers.h"

/* Two faces are near if their centres are within this many times the sum of their radii. */
static const double near_radii = 1.3;

enum { RULE_POINTS = 7 };

/* Points by their barycentric coordinates, with weights that sum to 1. */
typedef struct {
    size_t count;
    double at[RULE_POINTS][3], weights[RULE_POINTS];
} FaceRule;

/* Rows are the outer face's corners, and columns the inner's. */
typedef struct {
    double single_layer[3][3], double_layer[3][3];
} PairIntegrals;

static void add_point(FaceRule *rule, size_t first, double a, double b, double weight)
{
    double *at = rule->at[rule->count];
    at[first] = a;
    at[(first + 1) % 3] = b;
    at[(first + 2) % 3] = 1.0 - a - b;
    rule->weights[rule->count++] = weight;
}

/* Radon's seven points, which are exact to degree 5. */
static FaceRule radon_rule(void)
{
    FaceRule rule = {0};
    add_point(&rule, 0, 1.0 / 3.0, 1.0 / 3.0, 9.0 / 40.0);
    for (size_t i = 0; i < 6; i++) {
        const double root = i < 3 ? sqrt(15.0) : -sqrt(15.0);
        const double a = (6.0 + root) / 21.0;
        add_point(&rule, i % 3, a, a, (155.0 + root) / 1200.0);
    }
    return rule;
}

static void accumulate(PairIntegrals *pair, const double at[3], double weight,
                       const FacePotentials *potentials)
{
    for (size_t a = 0; a < 3; a++) {
        for (size_t b = 0; b < 3; b++) {
            pair->single_layer[a][b] += weight * at[a] * potentials->single_layer[b];
            pair->double_layer[a][b] += weight * at[a] * potentials->double_layer[b];
        }
    }
}

static PairIntegrals integrate_pair(const PanelElements *elements, const PanelElement *outer,
                                    const PanelElement *inner, const FaceRule *rule)
{
    static const double middles[3][3] = {{0.0, 0.5, 0.5}, {0.5, 0.0, 0.5}, {0.5, 0.5, 0.0}};
    const Face *face = &outer->face;
    PairIntegrals pair = {0};
    for (size_t i = 0; i < rule->count; i++) {
        const double *at = rule->at[i];
        const Vec3 point =
            bs_add_scaled(bs_add_scaled(bs_scale(at[0], face->corners[0]), at[1], face->corners[1]),
                          at[2], face->corners[2]);
        FacePotentials exact = bs_face_potentials(&inner->face, point);
        /* On the face itself, the double layer's limit from the front is half its density. */
        for (size_t c = 0; outer == inner && c < 3; c++) {
            exact.double_layer[c] = 0.5 * at[c];
        }
        accumulate(&pair, at, face->area * rule->weights[i], &exact);
    }
    for (size_t side = 0; side < 3; side++) {
        const FacePotentials summed =
            bs_layers_summed(elements, inner, bs_widen(elements->sites[outer->sites[side]]));
        accumulate(&pair, middles[side], -face->area / 3.0, &summed);
    }
    return pair;
}

static double dot3(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* Each pair is met twice, once with either face outside, and the two are averaged. */
static void add_symmetric(float *matrix, size_t size, size_t row, size_t column, double value)
{
    matrix[row + size * column] += (float)(0.5 * value);
    matrix[column + size * row] += (float)(0.5 * value);
}

static void add_hypersingular(const NearPairs *near, size_t size, const PanelElement *outer,
                              const PanelElement *inner, const PairIntegrals *pair)
{
    static const double ones[3] = {1.0, 1.0, 1.0};
    const double(*single)[3] = pair->single_layer;
    const double whole = dot3(single[0], ones) + dot3(single[1], ones) + dot3(single[2], ones);
    const double cosine = bs_dot(outer->face.normal, inner->face.normal);
    for (const JumpTerm *b = inner->terms; b < inner->terms + inner->term_count; b++) {
        const Vec3 curl = bs_cross(inner->face.normal, bs_term_gradient(&inner->face, b));
        const Vec3 turned = bs_scale(whole, bs_cross(curl, outer->face.normal));
        const double column[3] = {dot3(single[0], b->values), dot3(single[1], b->values),
                                  dot3(single[2], b->values)};
        for (const JumpTerm *a = outer->terms; a < outer->terms + outer->term_count; a++) {
            add_symmetric(near->curls, size, a->unknown, b->unknown,
                          bs_dot(bs_term_gradient(&outer->face, a), turned));
            add_symmetric(near->normals, size, a->unknown, b->unknown,
                          cosine * dot3(a->values, column));
        }
    }
}

static void add_solid(const NearPairs *near, const PanelElements *elements,
                      const PanelElement *outer, const PanelElement *inner,
                      const PairIntegrals *pair)
{
    for (size_t a = 0; a < 3; a++) {
        for (const JumpTerm *b = inner->terms; b < inner->terms + inner->term_count; b++) {
            near->coupling[b->unknown + elements->jump_count * outer->fluxes[a]] +=
                (float)dot3(pair->double_layer[a], b->values);
        }
        for (size_t b = 0; bs_element_is_solid(inner) && b < 3; b++) {
            add_symmetric(near->single_layer, elements->flux_count, outer->fluxes[a],
                          inner->fluxes[b], pair->single_layer[a][b]);
        }
    }
}

typedef struct {
    Vec3 centre;
    double reach;
} Ball;

static size_t find_neighbours(const Ball *balls, size_t count, Ball ball, size_t *neighbours)
{
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        const Vec3 offset = bs_sub(balls[i].centre, ball.centre);
        const double reach = balls[i].reach + ball.reach;
        if (bs_dot(offset, offset) < reach * reach) {
            neighbours[found++] = i;
        }
    }
    return found;
}

static void add_pairs(const NearPairs *near, const PanelElements *elements, Ball *balls,
                      size_t *neighbours)
{
    const FaceRule rule = radon_rule();
    for (size_t i = 0; i < elements->count; i++) {
        const Face *face = &elements->items[i].face;
        balls[i] = (Ball){face->centre, near_radii * face->radius + 0.5 * elements->core};
    }
    for (size_t i = 0; i < elements->count; i++) {
        const PanelElement *outer = &elements->items[i];
        const size_t count = find_neighbours(balls, elements->count, balls[i], neighbours);
        for (size_t j = 0; j < count; j++) {
            const PanelElement *inner = &elements->items[neighbours[j]];
            const PairIntegrals pair = integrate_pair(elements, outer, inner, &rule);
            add_hypersingular(near, elements->jump_count, outer, inner, &pair);
            if (bs_element_is_solid(outer)) {
                add_solid(near, elements, outer, inner, &pair);
            }
        }
    }
}

bool bs_near_pairs_create(NearPairs *near, const PanelElements *elements, Arena *arena,
                          Error *error)
{
    const size_t jumps = elements->jump_count, fluxes = elements->flux_count;
    *near = (NearPairs){
        .curls = BS_NEW(arena, float, jumps *jumps),
        .normals = BS_NEW(arena, float, jumps *jumps),
        .coupling = BS_NEW(arena, float, jumps *fluxes),
        .single_layer = BS_NEW(arena, float, fluxes *fluxes),
    };
    Arena scratch = {0};
    Ball *balls = BS_NEW(&scratch, Ball, elements->count);
    size_t *neighbours = BS_NEW(&scratch, size_t, elements->count);
    const bool ok = bs_arena_ok(arena, error) && bs_arena_ok(&scratch, error);
    if (ok) {
        add_pairs(near, elements, balls, neighbours);
    }
    bs_arena_free(&scratch);
    return ok;
}
