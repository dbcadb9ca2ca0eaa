#include "acoustics/bem/null_jumps.h"

#include "base/lapack.h"

#include <math.h>

/* Against the mean eigenvalue, a negative one that is larger than this is no error of quadrature.
 */
static const float largest_error = 3e-3F;

static void fill(const float complex *at_zero, const float complex *at_first, size_t size,
                 float *matrix)
{
    for (size_t i = 0; i < size * size; i++) {
        matrix[i] = 2.0F * crealf(at_zero[i]) - crealf(at_first[i]);
    }
}

/* `matrix` is overwritten. */
static const float *stiffen(float *matrix, size_t size, Arena *scratch, Arena *arena)
{
    const int order = (int)size;
    const float mean = cblas_sasum(order, matrix, order + 1) / (float)order;
    float *values = BS_NEW(scratch, float, size);
    float *work = BS_NEW(scratch, float, 64 * size);
    if (scratch->failed || !isfinite(mean) ||
        LAPACKE_ssyev_work(LAPACK_COL_MAJOR, 'V', 'U', order, matrix, order, values, work,
                           64 * order) != 0 ||
        -values[0] > largest_error * mean) {
        return NULL;
    }
    int count = 0;
    while (count < order && values[count] <= 10.0F * fabsf(values[0])) {
        count++;
    }
    float *stiffness = BS_NEW(arena, float, size *size);
    if (stiffness) {
        cblas_sgemm(CblasColMajor, CblasNoTrans, CblasTrans, order, order, count, mean, matrix,
                    order, matrix, order, 0.0F, stiffness, order);
    }
    return stiffness;
}

const float *bs_null_jump_stiffness(const float complex *at_zero, const float complex *at_first,
                                    size_t size, Arena *arena)
{
    Arena scratch = {0};
    float *matrix = BS_NEW(&scratch, float, size *size);
    const float *stiffness = NULL;
    if (matrix && size > 0) {
        fill(at_zero, at_first, size, matrix);
        if (LAPACKE_spotrf_work(LAPACK_COL_MAJOR, 'U', (int)size, matrix, (int)size) != 0) {
            fill(at_zero, at_first, size, matrix);
            stiffness = stiffen(matrix, size, &scratch, arena);
        }
    }
    arena->failed = arena->failed || scratch.failed;
    bs_arena_free(&scratch);
    return stiffness;
}
