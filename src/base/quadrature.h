/* Gauss-Legendre quadrature, and Legendre's polynomials. */
#ifndef BS_BASE_QUADRATURE_H
#define BS_BASE_QUADRATURE_H

#include <stddef.h>

typedef struct {
    double at, weight;
} QuadraturePoint;

/* The rule of `count` points from -1 to 1, ascending. */
void bs_gauss_rule(size_t count, QuadraturePoint *points);

/* A point of such a rule, moved to another interval. */
static inline QuadraturePoint bs_rule_on(QuadraturePoint point, double from, double to)
{
    const double half = 0.5 * (to - from);
    return (QuadraturePoint){from + half * (1.0 + point.at), half * point.weight};
}

/* The polynomials of degree 0 to `count` - 1 at x. `slopes` may be NULL. */
void bs_legendre(size_t count, double x, double *values, double *slopes);

#endif
