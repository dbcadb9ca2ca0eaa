#include "base/least_squares.h"

#include "base/arena.h"

#include <cminpack.h>

/* MINPACK's values of `iflag`, and what a callback returns to end the search. */
enum { WANTS_RESIDUALS = 1, STOP = -1 };

/* Steps that may be refused, for each iteration that is allowed. */
enum { TRIALS_PER_ITERATION = 4 };

/* What stands for every residual at an infeasible point. */
static const double refusal = 1e100;

/* MINPACK sizes its first step by the length of x, so it is given the offset from the start. */
typedef struct {
    const LeastSquares *problem;
    const double *start;
    double *x, *shifted;
    size_t iterations;
    bool started, failed;
    Error *error;
} Search;

/* A step that is infeasible is taken backwards. If that is too, the unknown has no effect. */
static bool differentiate(Search *search, const double *residuals, double *columns)
{
    const LeastSquares *problem = search->problem;
    for (size_t u = 0; u < problem->unknown_count; u++) {
        const double centre = search->x[u];
        double step = -problem->difference;
        Evaluation outcome = BS_INFEASIBLE;
        for (int side = 0; side < 2 && outcome == BS_INFEASIBLE; side++) {
            step = -step;
            search->x[u] = centre + step;
            outcome =
                problem->residuals(problem->context, search->x, search->shifted, search->error);
        }
        search->x[u] = centre;
        if (outcome == BS_ABANDONED) {
            return false;
        }
        for (size_t r = 0; r < problem->residual_count; r++) {
            columns[u * problem->residual_count + r] =
                outcome == BS_EVALUATED ? (search->shifted[r] - residuals[r]) / step : 0.0;
        }
    }
    return true;
}

static bool evaluate(Search *search, double *residuals)
{
    const LeastSquares *problem = search->problem;
    const Evaluation outcome =
        problem->residuals(problem->context, search->x, residuals, search->error);
    for (size_t r = 0; outcome == BS_INFEASIBLE && r < problem->residual_count; r++) {
        residuals[r] = refusal;
    }
    const bool ok = outcome == BS_EVALUATED || (outcome == BS_INFEASIBLE && search->started);
    search->started = true;
    return ok;
}

static int answer(void *context, int rows, int count, const double *offset, double *residuals,
                  double *columns, int stride, int wanted)
{
    (void)rows;
    (void)stride;
    Search *search = context;
    const LeastSquares *problem = search->problem;
    for (int u = 0; u < count; u++) {
        search->x[u] = search->start[u] + offset[u];
    }
    if (wanted == WANTS_RESIDUALS) {
        search->failed = !evaluate(search, residuals);
    } else if (search->iterations++ == problem->most_iterations) {
        return STOP;
    } else if (problem->jacobian) {
        search->failed =
            !problem->jacobian(problem->context, search->x, residuals, columns, search->error);
    } else {
        search->failed = !differentiate(search, residuals, columns);
    }
    return search->failed ? STOP : 0;
}

bool bs_least_squares_solve(const LeastSquares *problem, double *x, Error *error)
{
    const size_t count = problem->unknown_count;
    const size_t rows = problem->residual_count;
    Arena arena = {0};
    Search search = {.problem = problem,
                     .start = x,
                     .x = BS_NEW(&arena, double, count),
                     .shifted = BS_NEW(&arena, double, rows),
                     .error = error};
    double *offset = BS_NEW(&arena, double, count);
    double *scales = BS_NEW(&arena, double, count);
    double *residuals = BS_NEW(&arena, double, rows);
    double *columns = BS_NEW(&arena, double, rows *count);
    double *work = BS_NEW(&arena, double, 4 * count + rows);
    int *pivots = BS_NEW(&arena, int, count);
    bool ok = bs_arena_ok(&arena, error);
    if (ok) {
        for (size_t u = 0; u < count; u++) {
            scales[u] = 1.0;
        }
        enum { GIVEN_SCALES = 2 };
        int evaluations = 0;
        int jacobians = 0;
        lmder(answer, &search, (int)rows, (int)count, offset, residuals, columns, (int)rows,
              problem->tolerance, 1e-10, 0.0,
              (int)(1 + TRIALS_PER_ITERATION * problem->most_iterations), scales, GIVEN_SCALES,
              problem->first_step, 0, &evaluations, &jacobians, pivots, work, work + count,
              work + 2 * count, work + 3 * count, work + 4 * count);
        ok = !search.failed;
    }
    for (size_t u = 0; ok && u < count; u++) {
        x[u] += offset[u];
    }
    bs_arena_free(&arena);
    return ok;
}
