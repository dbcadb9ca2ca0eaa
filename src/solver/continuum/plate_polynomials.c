#include "solver/continuum/plate_polynomials.h"

#include "base/quadrature.h"

enum { MOST_FACTORS = BS_HIGHEST_DEGREE / 2 + 1 };

/* The functions s^power (1 - s^2)^(alpha / 2) P_k(2 s^2 - 1) of s = at / half, where P_k is
 * Jacobi's polynomial for alpha and beta. Alpha is 2 if they vanish at the rim, and otherwise 0. */
typedef struct {
    double power, alpha, beta, half;
} Family;

static Family side_family(const PlatePolynomials *set, size_t axis)
{
    const double odd = (double)(set->symmetry >> axis & 1);
    return (Family){odd, 2.0 * set->held, odd - 0.5,
                    0.5 * (axis == 0 ? set->plate->length : set->plate->width)};
}

/* The number of nodal diameters. A cosine is even in y, and a sine is odd. */
static size_t harmonic(size_t symmetry, size_t inner)
{
    static const size_t lowest[BS_SYMMETRIES] = {0, 1, 1, 2};
    return lowest[symmetry] + 2 * inner;
}

static Family outer_family(const PlatePolynomials *set, size_t inner)
{
    const double m = (double)harmonic(set->symmetry, inner);
    return set->plate->round ? (Family){m, 2.0 * set->held, m, 0.5 * set->plate->length}
                             : side_family(set, 1);
}

static void family_at(Family family, size_t count, double at, double *values, double *slopes)
{
    const double a = family.alpha;
    const double b = family.beta;
    const double s = at / family.half;
    const double t = 2.0 * s * s - 1.0;
    const double rim = a > 0.0 ? 1.0 - s * s : 1.0;
    const double power = pow(s, family.power);
    const double power_slope = family.power > 0.0 ? family.power * pow(s, family.power - 1.0) : 0.0;
    double p[2] = {power * rim, 0.0};
    double q[2] = {power_slope * rim - a * s * power, 0.0};
    for (size_t k = 0; k < count; k++) {
        values[k] = p[0];
        if (slopes) {
            slopes[k] = q[0] / family.half;
        }
        const double n = (double)k + 1.0;
        const double c = 2.0 * n + a + b;
        const double under = k == 0 ? 2.0 : 2.0 * n * (n + a + b) * (c - 2.0);
        const double gain = (k == 0 ? c : (c - 1.0) * c * (c - 2.0)) / under;
        const double offset = (k == 0 ? a - b : (c - 1.0) * (a * a - b * b)) / under;
        const double back = 2.0 * (n + a - 1.0) * (n + b - 1.0) * c / under;
        const double value = (gain * t + offset) * p[0] - back * p[1];
        const double slope = (gain * t + offset) * q[0] + 4.0 * s * gain * p[0] - back * q[1];
        p[1] = p[0];
        p[0] = value;
        q[1] = q[0];
        q[0] = slope;
    }
}

/* The integral of a member's square times s^(2 beta + 1 - 2 power), from 0 to 1. */
static double family_square(Family family, size_t k)
{
    const double n = (double)k;
    const double b = family.beta;
    const double rim =
        family.alpha > 0.0 ? (n + 1.0) * (n + 2.0) / ((n + b + 1.0) * (n + b + 2.0)) : 1.0;
    return 0.5 * rim / (2.0 * n + family.alpha + b + 1.0);
}

/* How many outer factors go with an inner one. The factor that vanishes at the rim is of degree 2.
 */
static size_t outer_count(PolynomialSpace space, const PlatePolynomials *set, size_t inner)
{
    const double rim = 2.0 * set->held;
    double spare = (double)space.degrees[0] - rim - (double)harmonic(set->symmetry, inner);
    if (!space.plate->round) {
        const double share = (side_family(set, 0).power + 2.0 * (double)inner) /
                             ((double)space.degrees[0] + 1.0 - rim);
        spare = share < 1.0 ? ((double)space.degrees[1] + 0.99 - rim) * sqrt(1.0 - share * share) -
                                  side_family(set, 1).power
                            : -1.0;
    }
    return spare < 0.0 ? 0 : 1 + (size_t)(spare / 2.0);
}

PlatePolynomials bs_plate_polynomials(PolynomialSpace space, size_t symmetry, bool held,
                                      Arena *arena)
{
    PlatePolynomials set = {.plate = space.plate,
                            .symmetry = symmetry,
                            .held = held,
                            .starts = BS_NEW(arena, size_t, MOST_FACTORS + 1)};
    while (set.starts && outer_count(space, &set, set.inner_count) > 0) {
        set.count += outer_count(space, &set, set.inner_count);
        set.starts[++set.inner_count] = set.count;
    }
    set.scales = BS_NEW(arena, double, set.count);
    for (size_t i = 0; set.scales && i < set.inner_count; i++) {
        const double inner = !space.plate->round          ? family_square(side_family(&set, 0), i)
                             : harmonic(symmetry, i) == 0 ? 2.0
                                                          : 1.0;
        for (size_t f = set.starts[i]; f < set.starts[i + 1]; f++) {
            set.scales[f] =
                1.0 / sqrt(inner * family_square(outer_family(&set, i), f - set.starts[i]));
        }
    }
    return set;
}

/* A disc takes Gauss's rule in the square of the radius, and the midpoint rule in the angle. */
PlatePoint *bs_plate_rule(PolynomialSpace space, size_t *count, Arena *arena)
{
    const Continuum *plate = space.plate;
    const size_t inner = space.degrees[0] / 2 + 1;
    const size_t outer = space.degrees[plate->round ? 0 : 1] / 2 + 1;
    QuadraturePoint rules[2][2 * MOST_FACTORS];
    bs_gauss_rule(2 * inner, rules[0]);
    bs_gauss_rule(plate->round ? outer : 2 * outer, rules[1]);
    *count = inner * outer;
    PlatePoint *points = BS_NEW(arena, PlatePoint, *count);
    for (size_t p = 0; points && p < *count; p++) {
        if (plate->round) {
            const QuadraturePoint ring = bs_rule_on(rules[1][p / inner], 0.0, 1.0);
            const double radius = 0.5 * plate->length * sqrt(ring.at);
            const double angle = 0.5 * M_PI * ((double)(p % inner) + 0.5) / (double)inner;
            points[p] =
                (PlatePoint){radius * cos(angle), radius * sin(angle), ring.weight / (double)inner};
        } else {
            const QuadraturePoint x = rules[0][inner + p % inner];
            const QuadraturePoint y = rules[1][outer + p / inner];
            points[p] = (PlatePoint){0.5 * plate->length * x.at, 0.5 * plate->width * y.at,
                                     x.weight * y.weight};
        }
    }
    return points;
}

void bs_plate_inner_factors(const PlatePolynomials *set, double at, double *values, double *slopes)
{
    if (!set->plate->round) {
        family_at(side_family(set, 0), set->inner_count, at, values, slopes);
        return;
    }
    const double first = (double)harmonic(set->symmetry, 0) * at;
    const bool sine = set->symmetry & BS_ODD_IN_Y;
    const double step[2] = {cos(2.0 * at), sin(2.0 * at)};
    double value = sine ? sin(first) : cos(first);
    double slope = sine ? cos(first) : -sin(first);
    for (size_t i = 0; i < set->inner_count; i++) {
        values[i] = value;
        if (slopes) {
            slopes[i] = (double)harmonic(set->symmetry, i) * slope;
        }
        value = step[0] * value + step[1] * slope;
        slope = step[0] * slope - step[1] * values[i];
    }
}

void bs_plate_outer_factors(const PlatePolynomials *set, double at, double *values, double *slopes)
{
    for (size_t i = 0; i < set->inner_count; i++) {
        const size_t first = set->starts[i];
        family_at(outer_family(set, i), set->starts[i + 1] - first, at, values + first,
                  slopes ? slopes + first : NULL);
    }
    for (size_t f = 0; f < set->count; f++) {
        values[f] *= set->scales[f];
        if (slopes) {
            slopes[f] *= set->scales[f];
        }
    }
}

void bs_plate_polynomials_at(const PlatePolynomials *set, double x, double y, double *values,
                             double *along_x, double *along_y)
{
    const bool round = set->plate->round;
    const double outer = round ? hypot(x, y) : y;
    double inner[MOST_FACTORS];
    double inner_slopes[MOST_FACTORS];
    bs_plate_inner_factors(set, round ? atan2(y, x) : x, inner, inner_slopes);
    bs_plate_outer_factors(set, outer, values, along_y);
    for (size_t i = 0; i < set->inner_count; i++) {
        for (size_t f = set->starts[i]; f < set->starts[i + 1]; f++) {
            if (along_x && along_y) {
                const double by_inner = inner_slopes[i] * values[f];
                const double by_outer = inner[i] * along_y[f];
                along_x[f] = round ? (x * by_outer - y * by_inner / outer) / outer : by_inner;
                along_y[f] = round ? (y * by_outer + x * by_inner / outer) / outer : by_outer;
            }
            values[f] *= inner[i];
        }
    }
}
