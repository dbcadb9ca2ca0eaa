/* Nonlinear least squares by the Levenberg-Marquardt method with a trust region, as MINPACK's
 * `lmder` has it. This is the only user of cminpack. It finds the x that minimises
 *
 *     sum of residual[i](x)^2
 *
 * The trust region is a ball, so the unknowns should be scaled to be about equally uncertain. */
#ifndef BS_BASE_LEAST_SQUARES_H
#define BS_BASE_LEAST_SQUARES_H

#include "base/error.h"

typedef enum {
    BS_EVALUATED,
    BS_INFEASIBLE, /* there is no result at this x, as the error says; a shorter step is tried */
    BS_ABANDONED,  /* the search fails with the error */
} Evaluation;

typedef struct {
    size_t unknown_count, residual_count; /* at least as many of the second */
    Evaluation (*residuals)(void *context, const double *x, double *residuals, Error *error);
    /* A column for each unknown. It is asked for only at an x that has just been evaluated, whose
     * residuals are given. If it is NULL, forward differences of `difference` are taken. */
    bool (*jacobian)(void *context, const double *x, const double *residuals, double *columns,
                     Error *error);
    double difference;
    void *context;

    double first_step;      /* the radius of the first trust region */
    double tolerance;       /* it stops once a step gains less than this share of the sum */
    size_t most_iterations; /* each with one Jacobian */
} LeastSquares;

/* Moves `x` from a start, which must be feasible, to the best that it finds. */
bool bs_least_squares_solve(const LeastSquares *problem, double *x, Error *error);

#endif
