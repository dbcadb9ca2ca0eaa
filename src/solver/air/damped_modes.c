#include "solver/air/damped_modes.h"

#include "base/lapack.h"

/* The state is (omega x, x'), whose squares sum to twice the energy. */
static void write_state_matrix(size_t size, const double *omegas, const double *damping,
                               double *matrix)
{
    const size_t order = 2 * size;
    for (size_t j = 0; j < size; j++) {
        matrix[j * order + size + j] = -omegas[j];
        matrix[(size + j) * order + j] = omegas[j];
        cblas_daxpy((int)size, -1.0, damping + j * size, 1, matrix + (size + j) * order + size, 1);
    }
}

bool bs_damped_modes_find(size_t size, const double *omegas, const double *damping,
                          DampedModes *modes, Arena *arena, Error *error)
{
    const size_t order = 2 * size;
    *modes = (DampedModes){.roots = BS_NEW(arena, double complex, size),
                           .shapes = BS_NEW(arena, double complex, size *size)};
    Arena scratch = {0};
    double *matrix = BS_NEW(&scratch, double, order *order);
    double *vectors = BS_NEW(&scratch, double, order *order);
    double *roots = BS_NEW(&scratch, double, 2 * order);
    double *work = BS_NEW(&scratch, double, 130 * order);
    bool ok = bs_arena_ok(arena, error) && bs_arena_ok(&scratch, error);
    if (ok) {
        write_state_matrix(size, omegas, damping, matrix);
        ok = LAPACKE_dgeev_work(LAPACK_COL_MAJOR, 'N', 'V', (int)order, matrix, (int)order, roots,
                                roots + order, NULL, 1, vectors, (int)order, work,
                                130 * (int)order) == 0 ||
             BS_FAIL(error, BS_SIMULATION_FAILED, "the search for the modes did not converge");
    }
    for (size_t k = 0; ok && k < order; k++) {
        if (roots[order + k] > 0.0) {
            double complex *shape = modes->shapes + modes->count * size;
            const double *real = vectors + k * order + size;
            for (size_t j = 0; j < size; j++) {
                shape[j] = bs_complex(real[j], real[order + j]);
            }
            cblas_zdscal((int)size, 1.0 / cblas_dznrm2((int)size, shape, 1), shape, 1);
            modes->roots[modes->count++] = bs_complex(roots[k], roots[order + k]);
        }
    }
    bs_arena_free(&scratch);
    return ok;
}
