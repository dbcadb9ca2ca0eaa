#include "base/least_squares.h"
#include "tests/support/suite.h"

#include <math.h>

/* Rosenbrock's valley, whose floor is at (1, 1). The context is the least feasible x[1]. */
static Evaluation valley(void *context, const double *x, double *residuals, Error *error)
{
    if (x[1] < *(const double *)context) {
        bs_error_set(error, BS_BAD_INPUT, "too low");
        return BS_INFEASIBLE;
    }
    residuals[0] = 10.0 * (x[1] - x[0] * x[0]);
    residuals[1] = 1.0 - x[0];
    return BS_EVALUATED;
}

static bool valley_slopes(void *context, const double *x, const double *residuals, double *columns,
                          Error *error)
{
    (void)context;
    (void)residuals;
    (void)error;
    columns[0] = -20.0 * x[0];
    columns[1] = -1.0;
    columns[2] = 10.0;
    columns[3] = 0.0;
    return true;
}

static LeastSquares valley_above(double *least)
{
    return (LeastSquares){.unknown_count = 2,
                          .residual_count = 2,
                          .residuals = valley,
                          .difference = 1e-7,
                          .context = least,
                          .first_step = 10.0,
                          .tolerance = 1e-12,
                          .most_iterations = 100};
}

/* The first full step lands at x[1] = -3.84, so the floor of -0.2 is met. */
START_TEST(it_finds_the_floor_past_infeasible_points)
{
    double least = -0.2;
    LeastSquares problem = valley_above(&least);
    problem.jacobian = _i ? valley_slopes : NULL;
    double x[2] = {-1.2, 1.0};
    Error error;
    ck_assert(bs_least_squares_solve(&problem, x, &error));
    ck_assert_double_eq_tol(x[0], 1.0, 1e-6);
    ck_assert_double_eq_tol(x[1], 1.0, 1e-6);
}
END_TEST

START_TEST(a_search_that_is_cut_short_keeps_its_best)
{
    double least = -100.0;
    LeastSquares problem = valley_above(&least);
    problem.most_iterations = 2;
    double x[2] = {-1.2, 1.0};
    double residuals[2] = {0};
    Error error;
    ck_assert(bs_least_squares_solve(&problem, x, &error));
    ck_assert_int_eq(valley(&least, x, residuals, &error), BS_EVALUATED);
    const double sum = pow(hypot(residuals[0], residuals[1]), 2);
    ck_assert(sum > 0.1 && sum < 24.2);
}
END_TEST

START_TEST(an_infeasible_start_is_an_error)
{
    double least = 2.0;
    const LeastSquares problem = valley_above(&least);
    double x[2] = {-1.2, 1.0};
    Error error;
    ck_assert(!bs_least_squares_solve(&problem, x, &error));
    ck_assert_str_eq(error.message, "too low");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, it_finds_the_floor_past_infeasible_points, 0, 2);
    tcase_add_test(tests, a_search_that_is_cut_short_keeps_its_best);
    tcase_add_test(tests, an_infeasible_start_is_an_error);
}
