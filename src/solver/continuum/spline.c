#include "solver/continuum/spline.h"

#include "base/b_spline.h"
#include "base/lapack.h"

/* The index of the last knot at or before x that starts a span. */
static size_t span_of(const Spline *spline, double x)
{
    size_t low = BS_SPLINE_DEGREE;
    size_t high = spline->count;
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        *(spline->knots[middle] <= x ? &low : &high) = middle;
    }
    return low;
}

SplinePoint bs_spline_at(const Spline *spline, double x)
{
    const size_t span = span_of(spline, x);
    SplinePoint point = {.first = span - BS_SPLINE_DEGREE};
    bs_b_splines(spline->knots, span, BS_SPLINE_DEGREE, x, point.values, point.slopes);
    return point;
}

double bs_spline_site(const Spline *spline, size_t index)
{
    const double *knots = spline->knots + index + 1;
    double sum = 0.0; /* Differences keep a repeated knot exact. */
    for (size_t k = 1; k < BS_SPLINE_DEGREE; k++) {
        sum += knots[k] - knots[0];
    }
    return knots[0] + sum / BS_SPLINE_DEGREE;
}

bool bs_spline_interpolate(const Spline *spline, double *columns, size_t column_count, Error *error)
{
    enum { DIAGONAL = 2 * BS_SPLINE_DEGREE, ROWS = 3 * BS_SPLINE_DEGREE + 1 };
    Arena scratch = {0};
    double *band = BS_NEW(&scratch, double, ROWS * spline->count);
    lapack_int *pivots = BS_NEW(&scratch, lapack_int, spline->count);
    const bool ok = bs_arena_ok(&scratch, error);
    for (size_t row = 0; ok && row < spline->count; row++) {
        const SplinePoint point = bs_spline_at(spline, bs_spline_site(spline, row));
        for (size_t k = 0; k < BS_SPLINE_ORDER; k++) {
            const size_t column = point.first + k;
            band[column * ROWS + DIAGONAL + row - column] = point.values[k];
        }
    }
    if (ok) { /* The matrix is never singular, by Schoenberg and Whitney's theorem. */
        const lapack_int count = (lapack_int)spline->count;
        LAPACKE_dgbsv_work(LAPACK_COL_MAJOR, count, BS_SPLINE_DEGREE, BS_SPLINE_DEGREE,
                           (lapack_int)column_count, band, ROWS, pivots, columns, count);
    }
    bs_arena_free(&scratch);
    return ok;
}
