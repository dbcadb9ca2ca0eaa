/* B-splines in one variable, by the Cox-de Boor recurrence. */
#ifndef BS_SOLVER_CONTINUUM_SPLINE_H
#define BS_SOLVER_CONTINUUM_SPLINE_H

#include "base/arena.h"

enum { BS_SPLINE_DEGREE = 5, BS_SPLINE_ORDER = BS_SPLINE_DEGREE + 1 };

/* The first and last knots are each repeated BS_SPLINE_ORDER times. A knot between them that is
 * repeated BS_SPLINE_DEGREE times allows a corner. */
typedef struct {
    const double *knots; /* `count` + BS_SPLINE_ORDER of them */
    size_t count;        /* of functions */
} Spline;

/* The functions that are not zero at a point. */
typedef struct {
    size_t first;
    double values[BS_SPLINE_ORDER], slopes[BS_SPLINE_ORDER];
} SplinePoint;

SplinePoint bs_spline_at(const Spline *spline, double x);

/* The sum of `weights`, which are a point's values or slopes, times the coefficients from its first
 * on, which are `stride` apart. */
static inline double bs_spline_sum(const double weights[BS_SPLINE_ORDER],
                                   const double *coefficients, size_t stride)
{
    double sum = 0.0;
    for (size_t k = 0; k < BS_SPLINE_ORDER; k++) {
        sum += weights[k] * coefficients[k * stride];
    }
    return sum;
}

/* The Greville abscissa of a function: the mean of its inner knots. */
double bs_spline_site(const Spline *spline, size_t index);

/* Replaces columns of values at those sites with the coefficients that interpolate them. */
bool bs_spline_interpolate(const Spline *spline, double *columns, size_t column_count,
                           Error *error);

#endif
