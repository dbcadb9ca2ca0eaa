#include "acoustics/bem/ritz.h"

#include "base/lapack.h"

#include <math.h>
#include <string.h>

enum { MAX_ITERATIONS = 12, WORK_SIZE = 4 * BS_MAX_RITZ };

/* In steps: how far off a start may lie, how far an iteration may stray, and how close two roots
 * must be for one to be deflated from the other. Roots that are far apart may share a vector. */
static const double farthest_start = 1.4, farthest_root = 2.0, close_roots = 0.3;

struct RitzSolver {
    const Window *window;
    size_t size, count;
    double wavenumber;
    double complex *terms; /* one whole matrix after another */
    double complex *value, *slope, *starts;
    RitzPair *roots;
};

RitzSolver *bs_ritz_create(size_t size, Arena *arena)
{
    const size_t area = size * size;
    const RitzSolver solver = {
        .terms = BS_NEW(arena, double complex, BS_WINDOW_TERMS *area),
        .value = BS_NEW(arena, double complex, area),
        .slope = BS_NEW(arena, double complex, area),
        .starts = BS_NEW(arena, double complex, area),
        .roots = BS_NEW(arena, RitzPair, size),
    };
    return bs_arena_copy(arena, &solver, 1, 0, sizeof solver);
}

double bs_root_distance(double complex eigenvalue, double wavenumber, double step)
{
    if (!(cabs(eigenvalue) > 0.0)) {
        return INFINITY;
    }
    return cabs(csqrt(wavenumber * wavenumber - 1.0 / eigenvalue) - wavenumber) / step;
}

static void multiply(const double complex *matrix, size_t rows, size_t columns,
                     const double complex *vector, double complex *product)
{
    const double complex one = 1.0;
    const double complex zero = 0.0;
    cblas_zgemv(CblasColMajor, CblasNoTrans, (int)rows, (int)columns, &one, matrix, (int)rows,
                vector, 1, &zero, product, 1);
}

static void combine(const RitzSolver *solver, TermWeights weights, double complex *matrix)
{
    multiply(solver->terms, solver->size * solver->size, BS_WINDOW_TERMS, weights.of, matrix);
}

static double complex form(const RitzSolver *solver, const double complex *left,
                           const double complex *matrix, const double complex *right)
{
    double complex product[BS_MAX_RITZ];
    multiply(matrix, solver->size, solver->size, right, product);
    double complex sum = 0.0;
    cblas_zdotu_sub((int)solver->size, left, 1, product, 1, &sum);
    return sum;
}

static void evaluate(const RitzSolver *solver, double complex square)
{
    combine(solver, bs_window_weights(solver->window, square), solver->value);
    combine(solver, bs_window_slopes(solver->window, square, square), solver->slope);
}

/* Overwrites `value` with its factors, and the columns with its inverse times them. */
static bool divide(const RitzSolver *solver, double complex *columns, size_t count)
{
    const int size = (int)solver->size;
    lapack_int pivots[BS_MAX_RITZ];
    return LAPACKE_zgesv_work(LAPACK_COL_MAJOR, size, (int)count, solver->value, size, pivots,
                              columns, size) == 0;
}

/* Removes the close roots' vectors and scales the rest to unit length. False if nothing is left. */
static bool deflate(const RitzSolver *solver, RitzPair *pair)
{
    const int size = (int)solver->size;
    const double before = cblas_dznrm2(size, pair->vector, 1);
    for (size_t i = 0; i < solver->count; i++) {
        const RitzPair *root = &solver->roots[i];
        if (cabs(csqrt(root->square) - csqrt(pair->square)) < close_roots * solver->window->step) {
            combine(solver, bs_window_slopes(solver->window, pair->square, root->square),
                    solver->slope);
            const double complex share = -form(solver, root->vector, solver->slope, pair->vector) /
                                         form(solver, root->vector, solver->slope, root->vector);
            cblas_zaxpy(size, &share, root->vector, 1, pair->vector, 1);
        }
    }
    const double after = cblas_dznrm2(size, pair->vector, 1);
    cblas_zdscal(size, 1.0 / after, pair->vector, 1);
    return after > 1e-8 * before;
}

/* An iteration may wander within a tight cluster of roots, where any of its vectors would serve. So
 * the tolerance widens as it goes on. */
static double tolerance(int iteration)
{
    return ldexp(2e-6, iteration);
}

static bool converge(const RitzSolver *solver, RitzPair *pair)
{
    const double step = solver->window->step;
    const size_t size = solver->size;
    for (int i = 0; i < MAX_ITERATIONS && deflate(solver, pair); i++) {
        evaluate(solver, pair->square);
        const double complex slope = form(solver, pair->vector, solver->slope, pair->vector);
        const double complex change =
            form(solver, pair->vector, solver->value, pair->vector) / slope;
        pair->square -= change;
        if (!(cabs(csqrt(pair->square) - solver->wavenumber) < farthest_root * step)) {
            return false;
        }
        if (i > 0 && cabs(change) < tolerance(i) * step * solver->wavenumber) {
            const double complex scale = 1.0 / csqrt(-slope);
            cblas_zscal((int)size, &scale, pair->vector, 1);
            return true;
        }
        double complex next[BS_MAX_RITZ];
        multiply(solver->slope, size, size, pair->vector, next);
        if (divide(solver, next, 1)) {
            memcpy(pair->vector, next, size * sizeof *next);
        }
    }
    return false;
}

/* The eigenvalues of P^-1 dP/d(k^2) at the sample, with their vectors in `starts`. */
static bool linearise(const RitzSolver *solver, double complex *eigenvalues)
{
    const int size = (int)solver->size;
    double complex work[WORK_SIZE];
    double real_work[2 * BS_MAX_RITZ];
    evaluate(solver, solver->wavenumber * solver->wavenumber);
    return divide(solver, solver->slope, solver->size) &&
           isfinite(cblas_dzasum(size * size, solver->slope, 1)) &&
           LAPACKE_zgeev_work(LAPACK_COL_MAJOR, 'N', 'V', size, solver->slope, size, eigenvalues,
                              NULL, 1, solver->starts, size, work, WORK_SIZE, real_work) == 0;
}

static void load_terms(const RitzSolver *solver, const float complex *terms)
{
    const size_t size = solver->size;
    for (size_t j = 0; j < BS_WINDOW_TERMS; j++) {
        for (size_t c = 0; c < size; c++) {
            for (size_t r = 0; r < size; r++) {
                const double complex own = terms[(c * BS_WINDOW_TERMS + j) * size + r];
                const double complex across = terms[(r * BS_WINDOW_TERMS + j) * size + c];
                solver->terms[(j * size + c) * size + r] = 0.5 * (own + across);
            }
        }
    }
}

const RitzPair *bs_ritz_solve(RitzSolver *solver, const Window *window, const float complex *terms,
                              size_t size, double wavenumber, size_t *count)
{
    solver->window = window;
    solver->size = size;
    solver->count = 0;
    solver->wavenumber = wavenumber;
    load_terms(solver, terms);
    double complex eigenvalues[BS_MAX_RITZ];
    const bool linearised = linearise(solver, eigenvalues);
    for (size_t i = 0; linearised && i < size; i++) {
        const size_t nearest = cblas_izamax((int)size, eigenvalues, 1);
        if (bs_root_distance(eigenvalues[nearest], wavenumber, window->step) < farthest_start) {
            RitzPair *pair = &solver->roots[solver->count];
            pair->square = wavenumber * wavenumber - 1.0 / eigenvalues[nearest];
            memcpy(pair->vector, solver->starts + nearest * size, size * sizeof *pair->vector);
            solver->count += converge(solver, pair);
        }
        eigenvalues[nearest] = 0.0;
    }
    *count = solver->count;
    return solver->roots;
}
