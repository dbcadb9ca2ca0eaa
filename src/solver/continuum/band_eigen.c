#include "solver/continuum/band_eigen.h"

#include "base/lapack.h"
#include "base/random.h"

#include <string.h>

/* A Ritz pair has converged when its residual is this share of its value. The error in the
 * eigenvalue is about the square of that. */
static const double tolerance = 1e-4;
/* Vectors count as orthogonal up to this cosine, which is under the root of the rounding error. */
static const double orthogonal = 1e-9;

typedef struct {
    const BandPencil *pencil;
    Arena arena;
    size_t known, count, capacity; /* vectors: the known ones, those and Lanczos's, and room */
    double *vectors;
    double *weighed; /* M times the last */
    double *diagonal, *beside, *shares;
    double *ritz_values, *ritz_vectors; /* ascending, of the inverted problem */
} Lanczos;

static bool make_room(Lanczos *lanczos, size_t capacity, Error *error)
{
    Arena *arena = &lanczos->arena;
    const size_t size = lanczos->pencil->size;
    const size_t old = lanczos->capacity;
    lanczos->vectors =
        bs_arena_copy(arena, lanczos->vectors, old, capacity - old, size * sizeof(double));
    lanczos->diagonal =
        bs_arena_copy(arena, lanczos->diagonal, old, capacity - old, sizeof(double));
    lanczos->beside = bs_arena_copy(arena, lanczos->beside, old, capacity - old, sizeof(double));
    lanczos->shares = BS_NEW(arena, double, capacity);
    lanczos->capacity = capacity;
    return bs_arena_ok(arena, error);
}

/* Makes the vector after the last orthonormal to all of them, and takes it in. Returns the length
 * that it was left with. */
static double append(Lanczos *lanczos)
{
    const int size = (int)lanczos->pencil->size;
    const int count = (int)lanczos->count;
    double *next = lanczos->vectors + lanczos->count++ * lanczos->pencil->size;
    bs_pencil_weigh(lanczos->pencil, next, lanczos->weighed);
    double square = cblas_ddot(size, next, 1, lanczos->weighed, 1);
    for (int pass = 0; pass < 3 && count > 0; pass++) {
        cblas_dgemv(CblasColMajor, CblasTrans, size, count, 1.0, lanczos->vectors, size,
                    lanczos->weighed, 1, 0.0, lanczos->shares, 1);
        if (cblas_dnrm2(count, lanczos->shares, 1) < orthogonal * sqrt(square)) {
            break;
        }
        cblas_dgemv(CblasColMajor, CblasNoTrans, size, count, -1.0, lanczos->vectors, size,
                    lanczos->shares, 1, 1.0, next, 1);
        bs_pencil_weigh(lanczos->pencil, next, lanczos->weighed);
        const double before = square;
        square = cblas_ddot(size, next, 1, lanczos->weighed, 1);
        if (square > 0.25 * before) { /* Little was cancelled, so one pass was enough. */
            break;
        }
    }
    const double length = sqrt(square);
    cblas_dscal(size, 1.0 / length, next, 1);
    cblas_dscal(size, 1.0 / length, lanczos->weighed, 1);
    return length;
}

static void step(Lanczos *lanczos)
{
    const size_t size = lanczos->pencil->size;
    const size_t j = lanczos->count - lanczos->known - 1;
    double *next = lanczos->vectors + lanczos->count * size;
    memcpy(next, lanczos->weighed, size * sizeof(double));
    bs_pencil_solve(lanczos->pencil, next);
    lanczos->diagonal[j] = cblas_ddot((int)size, next, 1, lanczos->weighed, 1);
    cblas_daxpy((int)size, -lanczos->diagonal[j], next - size, 1, next, 1);
    if (j > 0) {
        cblas_daxpy((int)size, -lanczos->beside[j - 1], next - 2 * size, 1, next, 1);
    }
    lanczos->beside[j] = append(lanczos);
}

/* The start is a random field, smoothed by a solve so that it keeps to the constraints. */
static void start(Lanczos *lanczos)
{
    const BandPencil *pencil = lanczos->pencil;
    double *first = lanczos->vectors + lanczos->count * pencil->size;
    uint64_t seed = 1;
    for (size_t i = 0; i < pencil->size; i++) {
        lanczos->weighed[i] = bs_random_signed(&seed);
    }
    bs_pencil_weigh(pencil, lanczos->weighed, first);
    bs_pencil_solve(pencil, first);
    append(lanczos);
}

/* Solves the tridiagonal problem. `under` receives how many of its values stand for eigenvalues
 * under the ceiling, and `done` whether they have converged and the next is known to lie above. */
static bool find_ritz(Lanczos *lanczos, double least, size_t *under, bool *done, Error *error)
{
    const size_t steps = lanczos->count - lanczos->known - 1;
    const size_t work_size = 1 + 4 * steps + steps * steps;
    Arena *arena = &lanczos->arena;
    double *values = bs_arena_copy(arena, lanczos->diagonal, steps, 0, sizeof(double));
    double *beside = bs_arena_copy(arena, lanczos->beside, steps, 0, sizeof(double));
    double *vectors = BS_NEW(arena, double, steps *steps);
    double *work = BS_NEW(arena, double, work_size);
    lapack_int *indices = BS_NEW(arena, lapack_int, 3 + 5 * steps);
    const lapack_int n = (lapack_int)steps;
    if (!bs_arena_ok(arena, error)) {
        return false;
    }
    if (LAPACKE_dstevd_work(LAPACK_COL_MAJOR, 'V', n, values, beside, vectors, n, work,
                            (lapack_int)work_size, indices, 3 + 5 * n) != 0) {
        return BS_FAIL(error, BS_SIMULATION_FAILED, "the search for a sheet's modes broke down");
    }
    lanczos->ritz_values = values;
    lanczos->ritz_vectors = vectors;
    *under = 0;
    *done = false;
    for (size_t k = steps; k-- > 0;) {
        const double residual = fabs(lanczos->beside[steps - 1] * vectors[k * steps + steps - 1]);
        if (values[k] < least) {
            *done = residual < fmax(tolerance * values[k], 0.1 * (least - values[k]));
            break;
        }
        if (residual > tolerance * values[k]) {
            break;
        }
        ++*under;
    }
    return true;
}

static bool collect(const Lanczos *lanczos, size_t under, BandModes *modes, Arena *arena,
                    Error *error)
{
    const size_t size = lanczos->pencil->size;
    const size_t known = lanczos->known;
    const size_t steps = lanczos->count - known - 1;
    *modes = (BandModes){
        .count = known + under,
        .values = BS_NEW(arena, double, known + under),
        .vectors = bs_arena_copy(arena, lanczos->vectors, known, under, size * sizeof(double))};
    if (!bs_arena_ok(arena, error)) {
        return false;
    }
    double *ritz = lanczos->ritz_vectors;
    for (size_t m = 0; m < under; m++) {
        modes->values[known + m] =
            1.0 / lanczos->ritz_values[steps - 1 - m] - lanczos->pencil->shift;
        if (m < steps - 1 - m) {
            cblas_dswap((int)steps, ritz + m * steps, 1, ritz + (steps - 1 - m) * steps, 1);
        }
        /* The sign that LAPACK gives depends on rounding. The start's share settles it. */
        cblas_dscal((int)steps, copysign(1.0, ritz[m * steps]), ritz + m * steps, 1);
    }
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, (int)size, (int)under, (int)steps, 1.0,
                lanczos->vectors + known * size, (int)size, ritz, (int)steps, 0.0,
                modes->vectors + known * size, (int)size);
    return true;
}

bool bs_pencil_modes(const BandPencil *pencil, BandModes known, double ceiling, size_t expected,
                     BandModes *modes, Arena *arena, Error *error)
{
    Lanczos lanczos = {.pencil = pencil, .known = known.count};
    lanczos.weighed = BS_NEW(&lanczos.arena, double, pencil->size);
    const size_t most = pencil->size / 2;
    size_t target = known.count + 3 * expected / 2 + 8;
    bool ok = make_room(&lanczos, 2 * target, error);
    for (size_t m = 0; ok && m < known.count; m++) {
        memcpy(lanczos.vectors + m * pencil->size, known.vectors + m * pencil->size,
               pencil->size * sizeof(double));
        append(&lanczos);
    }
    if (ok) {
        start(&lanczos);
    }
    size_t under = 0;
    for (bool done = false; ok && !done; target += 4 + target / 8) {
        target = target < most ? target : most;
        ok = target <= lanczos.capacity || make_room(&lanczos, 2 * target, error);
        while (ok && lanczos.count < target) {
            step(&lanczos);
        }
        ok = ok && find_ritz(&lanczos, 1.0 / (ceiling + pencil->shift), &under, &done, error);
        done = done || target == most;
    }
    ok = ok && collect(&lanczos, under, modes, arena, error);
    bs_arena_free(&lanczos.arena);
    return ok;
}
