#include "solver/sparse/block_lanczos.h"

#include "base/lapack.h"
#include "base/random.h"

#include <string.h>

/* The relative error of the eigenvectors. That of the eigenvalues is its square. */
static const double tolerance = 1e-4;
/* Eigenvalues that differ by less than this share may be copies of one. */
static const double same_value = 1e-6;
/* The basis stops growing at this many bytes, or vectors. */
static const double most_bytes = 6e8;
enum { MOST_VECTORS = 2000, FIRST_WIDTH = 8, WORK_PER_COLUMN = 64 };

typedef struct {
    Factor *factor;
    BlockQuery query;
    Arena arena;
    int size, width, most;
    int count;         /* of the basis's vectors whose product with the inverse is known */
    double *basis;     /* orthonormal, with one more block than that */
    double *projected; /* basis' inverse basis, by its upper triangle; `most` rows */
    double *overlaps;  /* of a new block with the basis */
    double *remainder; /* the last product's part in the newest block: upper triangular */
    double *triangle, *reflections, *work;
    double *ritz, *ritz_values; /* the projection's eigenpairs, ascending */
} Krylov;

static double *vector_at(const Krylov *krylov, int index)
{
    return krylov->basis + (size_t)index * (size_t)krylov->size;
}

/* A QR factorisation, which leaves Q in the block and multiplies `remainder` by R. Cholesky's form
 * is quicker than Householder's, but needs a block that is far from singular. */
static void orthonormalise(const Krylov *krylov, double *block)
{
    const int width = krylov->width;
    double *triangle = krylov->triangle;
    cblas_dgemm(CblasColMajor, CblasTrans, CblasNoTrans, width, width, krylov->size, 1.0, block,
                krylov->size, block, krylov->size, 0.0, triangle, width);
    double largest = 0.0;
    for (int i = 0; i < width; i++) {
        largest = fmax(largest, triangle[i * width + i]);
    }
    bool regular = LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'U', width, triangle, width) == 0;
    for (int i = 0; regular && i < width; i++) {
        regular = pow(triangle[i * width + i], 2) > 1e-10 * largest;
    }
    if (regular) {
        cblas_dtrsm(CblasColMajor, CblasRight, CblasUpper, CblasNoTrans, CblasNonUnit, krylov->size,
                    width, 1.0, triangle, width, block, krylov->size);
    } else {
        LAPACKE_dgeqrf_work(LAPACK_COL_MAJOR, krylov->size, width, block, krylov->size,
                            krylov->reflections, krylov->work, WORK_PER_COLUMN * width);
        LAPACKE_dlacpy_work(LAPACK_COL_MAJOR, 'U', width, width, block, krylov->size, triangle,
                            width);
        LAPACKE_dorgqr_work(LAPACK_COL_MAJOR, krylov->size, width, width, block, krylov->size,
                            krylov->reflections, krylov->work, WORK_PER_COLUMN * width);
    }
    cblas_dtrmm(CblasColMajor, CblasLeft, CblasUpper, CblasNoTrans, CblasNonUnit, width, width, 1.0,
                triangle, width, krylov->remainder, width);
}

/* Takes the basis's vectors from `first` on out of the block, and adds what they stood for to the
 * projection's last columns. */
static void orthogonalise(const Krylov *krylov, int first, double *block)
{
    const int rows = krylov->count - first;
    const int width = krylov->width;
    double *columns = krylov->projected + (size_t)(krylov->count - width) * (size_t)krylov->most;
    cblas_dgemm(CblasColMajor, CblasTrans, CblasNoTrans, rows, width, krylov->size, 1.0,
                vector_at(krylov, first), krylov->size, block, krylov->size, 0.0, krylov->overlaps,
                rows);
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, krylov->size, width, rows, -1.0,
                vector_at(krylov, first), krylov->size, krylov->overlaps, rows, 1.0, block,
                krylov->size);
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, rows, width, width, 1.0,
                krylov->overlaps, rows, krylov->remainder, width, 1.0, columns + first,
                krylov->most);
    orthonormalise(krylov, block);
}

/* In exact arithmetic a product overlaps only the last two blocks. A second pass, over all of them,
 * takes out what rounding has left. */
static bool extend(Krylov *krylov, Error *error)
{
    const int width = krylov->width;
    double *block = vector_at(krylov, krylov->count + width);
    memcpy(block, vector_at(krylov, krylov->count),
           (size_t)width * (size_t)krylov->size * sizeof(double));
    if (!bs_factor_solve_block(krylov->factor, block, (size_t)width, error)) {
        return false;
    }
    krylov->count += width;
    LAPACKE_dlaset_work(LAPACK_COL_MAJOR, 'A', width, width, 0.0, 1.0, krylov->remainder, width);
    orthogonalise(krylov, krylov->count > width ? krylov->count - 2 * width : 0, block);
    orthogonalise(krylov, 0, block);
    return true;
}

/* The k-th lowest eigenvalue's estimate, and its Ritz vector in the basis. */
static double value_of(const Krylov *krylov, int k)
{
    return krylov->query.shift + 1.0 / krylov->ritz_values[krylov->count - 1 - k];
}

static const double *ritz_vector(const Krylov *krylov, int k)
{
    return krylov->ritz + (size_t)(krylov->count - 1 - k) * (size_t)krylov->count;
}

static bool has_converged(const Krylov *krylov, int k)
{
    const int width = krylov->width;
    memcpy(krylov->work, ritz_vector(krylov, k) + krylov->count - width,
           (size_t)width * sizeof(double));
    cblas_dtrmv(CblasColMajor, CblasUpper, CblasNoTrans, CblasNonUnit, width, krylov->remainder,
                width, krylov->work, 1);
    return cblas_dnrm2(width, krylov->work, 1) <=
           tolerance * krylov->ritz_values[krylov->count - 1 - k];
}

typedef struct {
    int found;     /* the lowest eigenpairs, without a gap or a part of a repeated one */
    bool complete; /* they are all that is wanted */
    bool crowded;  /* one has as many copies as a block has vectors, so it may have more */
} Progress;

/* An eigenvalue counts once the next different one has converged too. */
static Progress progress_of(const Krylov *krylov)
{
    const BlockQuery query = krylov->query;
    Progress progress = {0};
    size_t zeros = 0;
    for (int k = 0; k < krylov->count && !progress.complete && has_converged(krylov, k); k++) {
        const double value = value_of(krylov, k);
        if (k == 0 || value > fmax(query.zero, (1.0 + same_value) * value_of(krylov, k - 1))) {
            progress.found = k;
            progress.complete = value >= query.ceiling || (size_t)k - zeros >= query.wanted;
        }
        zeros += value < query.zero;
        progress.crowded = progress.crowded || k + 1 - progress.found >= krylov->width;
    }
    return progress;
}

static bool start(Krylov *krylov, int width, Error *error)
{
    Arena *arena = &krylov->arena;
    bs_arena_free(arena);
    const size_t size = (size_t)krylov->size;
    const size_t most = (size_t)krylov->most;
    const size_t columns = (size_t)width;
    krylov->width = width;
    krylov->count = 0;
    /* Most of it is never touched, and so takes no memory. */
    krylov->basis = BS_NEW(arena, double, (most + 2 * columns) * size);
    krylov->projected = BS_NEW(arena, double, most *most);
    krylov->ritz = BS_NEW(arena, double, most *most);
    krylov->ritz_values = BS_NEW(arena, double, most);
    krylov->overlaps = BS_NEW(arena, double, most *columns);
    krylov->remainder = BS_NEW(arena, double, columns *columns);
    krylov->triangle = BS_NEW(arena, double, columns *columns);
    krylov->reflections = BS_NEW(arena, double, columns);
    krylov->work = BS_NEW(arena, double, columns *WORK_PER_COLUMN);
    if (arena->failed) {
        return BS_FAIL_MEMORY(error);
    }
    uint64_t seed = 1;
    for (size_t i = 0; i < columns * size; i++) {
        krylov->basis[i] = bs_random_signed(&seed);
    }
    orthonormalise(krylov, krylov->basis);
    return true;
}

/* An eigenpair takes two or three vectors, so there is no need to look at every step. */
static bool iterate(Krylov *krylov, Progress *progress, Error *error)
{
    *progress = (Progress){0};
    const size_t wanted = krylov->query.wanted;
    int next_look = 6 * krylov->width + (wanted < MOST_VECTORS ? 2 * (int)wanted : 0);
    while (!progress->complete && !progress->crowded &&
           krylov->count + krylov->width <= krylov->most) {
        if (!extend(krylov, error)) {
            return false;
        }
        const int count = krylov->count;
        if (count >= next_look || count + krylov->width > krylov->most) {
            LAPACKE_dlacpy_work(LAPACK_COL_MAJOR, 'U', count, count, krylov->projected,
                                krylov->most, krylov->ritz, count);
            if (!bs_eigen_dense((size_t)count, krylov->ritz, krylov->ritz_values, error)) {
                return false;
            }
            *progress = progress_of(krylov);
            next_look = count + count / 10;
        }
    }
    return true;
}

static bool extract(const Krylov *krylov, int found, Eigenpairs *pairs, Error *error)
{
    if (!bs_eigen_reserve(pairs, (size_t)found, (size_t)krylov->size, error)) {
        return false;
    }
    for (int k = 0; k < found; k++) {
        pairs->values[pairs->count++] = value_of(krylov, k);
        memcpy(krylov->projected + (size_t)k * (size_t)krylov->count, ritz_vector(krylov, k),
               (size_t)krylov->count * sizeof(double));
    }
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, krylov->size, found, krylov->count, 1.0,
                krylov->basis, krylov->size, krylov->projected, krylov->count, 0.0, pairs->vectors,
                krylov->size);
    return true;
}

bool bs_block_lanczos(Factor *factor, BlockQuery query, Eigenpairs *pairs, double *floor,
                      Error *error)
{
    const double size = (double)bs_factor_size(factor);
    const double most = fmin(fmin(0.5 * size, most_bytes / (size * sizeof(double))),
                             fmin(MOST_VECTORS, 200.0 + 6.0 * (double)query.wanted));
    Krylov krylov = {.factor = factor, .query = query, .size = (int)size, .most = (int)most};
    Progress progress = {.crowded = true};
    bool ok = true;
    for (int width = FIRST_WIDTH; ok && progress.crowded && 4 * width < krylov.most; width *= 2) {
        ok = start(&krylov, width, error) && iterate(&krylov, &progress, error);
    }
    *floor = query.shift;
    if (ok && !progress.crowded && (progress.found > 0 || progress.complete)) {
        const double next = value_of(&krylov, progress.found);
        *floor = next >= query.ceiling ? (1.0 - 0.5 * same_value) * next
                                       : 0.5 * (next + value_of(&krylov, progress.found - 1));
        ok = extract(&krylov, progress.found, pairs, error);
    }
    bs_arena_free(&krylov.arena);
    return ok;
}
