#include "solver/sparse/eigenpairs.h"

#include "base/lapack.h"

#include <stdlib.h>

void bs_eigen_free(Eigenpairs *pairs)
{
    free(pairs->values);
    free(pairs->vectors);
    *pairs = (Eigenpairs){0};
}

bool bs_eigen_reserve(Eigenpairs *pairs, size_t count, size_t size, Error *error)
{
    if (count > pairs->capacity) {
        const size_t capacity = count + pairs->capacity / 2;
        double *values = realloc(pairs->values, capacity * sizeof(double));
        pairs->values = values ? values : pairs->values;
        double *vectors = values ? realloc(pairs->vectors, capacity * size * sizeof(double)) : NULL;
        if (!vectors) {
            return BS_FAIL_MEMORY(error);
        }
        pairs->vectors = vectors;
        pairs->capacity = capacity;
    }
    return true;
}

bool bs_eigen_dense(size_t size, double *matrix, double *values, Error *error)
{
    const lapack_int order = (lapack_int)size;
    const lapack_int work_size = 1 + 6 * order + 2 * order * order;
    const lapack_int index_size = 3 + 5 * order;
    Arena scratch = {0};
    double *work = BS_NEW(&scratch, double, (size_t)work_size);
    lapack_int *indices = BS_NEW(&scratch, lapack_int, (size_t)index_size);
    const bool ok = bs_arena_ok(&scratch, error);
    lapack_int info = 0;
    if (ok && size > 0) {
        info = LAPACKE_dsyevd_work(LAPACK_COL_MAJOR, 'V', 'U', order, matrix, order, values, work,
                                   work_size, indices, index_size);
    }
    bs_arena_free(&scratch);
    return ok && (info == 0 || BS_FAIL(error, BS_SIMULATION_FAILED,
                                       "the search for the modes did not converge"));
}
