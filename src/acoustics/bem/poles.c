#include "acoustics/bem/poles.h"

#include "acoustics/bem/ritz.h"
#include "base/random.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    SPARE_VECTORS = 4,
    MAX_FIRST_BASIS = BS_MAX_RITZ / 2,
    POWER_ITERATIONS = 2,
    MAX_EXPANSIONS = 4,
    WORK_SIZE = 4 * BS_MAX_RITZ,
};

/* In steps: the distance within which a root counts as near a sample, that beyond which it is not
 * near the next either, the broadest pole that is kept, and the lowest that is not sealed air. */
static const double near_root = 1.3, remote_root = 3.5, broadest = 1.3, lowest = 0.02;

/* A pair whose correction is still larger than this, against its vector, is no pole. */
static const double largest_error = 0.15;

struct PoleFinder {
    const Window *window;
    const SampleFactors *sample;
    double wavenumber;
    size_t size, count, projected; /* of unknowns, of vectors, and of those in `products` */
    float complex *slope;          /* dN/d(k^2) */
    float complex *basis, *images; /* orthonormal vectors, and what is made from them */
    float complex *products;       /* for each vector, every term times it */
    float complex *small;
    RitzSolver *ritz;
};

/* The Ritz pairs that this sample might keep, and the size of their corrections. */
typedef struct {
    size_t count;
    const RitzPair *pairs[BS_MAX_RITZ];
    double errors[BS_MAX_RITZ];
} Candidates;

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

PoleFinder *bs_pole_finder_create(size_t size, Arena *arena)
{
    const size_t most = smaller(size, BS_MAX_RITZ);
    const PoleFinder finder = {
        .slope = BS_NEW(arena, float complex, size *size),
        .basis = BS_NEW(arena, float complex, size *most),
        .images = BS_NEW(arena, float complex, size *most),
        .products = BS_NEW(arena, float complex, BS_WINDOW_TERMS *size *most),
        .small = BS_NEW(arena, float complex, BS_WINDOW_TERMS *most *most),
        .ritz = bs_ritz_create(most, arena),
    };
    return bs_arena_copy(arena, &finder, 1, 0, sizeof finder);
}

/* `product`, of `rows` by `columns`, is `left` or its transpose times `right`. */
static void multiply(enum CBLAS_TRANSPOSE transpose, size_t rows, size_t columns, size_t depth,
                     const float complex *left, const float complex *right, float complex *product)
{
    const float complex one = 1.0F;
    const float complex zero = 0.0F;
    cblas_cgemm(CblasColMajor, transpose, CblasNoTrans, (int)rows, (int)columns, (int)depth, &one,
                left, (int)(transpose == CblasNoTrans ? rows : depth), right, (int)depth, &zero,
                product, (int)rows);
}

static void solve_images(const PoleFinder *finder, size_t count)
{
    const int size = (int)finder->size;
    LAPACKE_cgetrs_work(LAPACK_COL_MAJOR, 'N', size, (int)count, finder->sample->factors, size,
                        finder->sample->pivots, finder->images, size);
}

/* Classical Gram-Schmidt against the first `count` vectors. Returns the length that is left. */
static float orthogonalise(const PoleFinder *finder, size_t count, float complex *vector)
{
    const float complex one = 1.0F;
    const float complex minus_one = -1.0F;
    const float complex zero = 0.0F;
    const int size = (int)finder->size;
    float complex shares[BS_MAX_RITZ];
    cblas_cgemv(CblasColMajor, CblasConjTrans, size, (int)count, &one, finder->basis, size, vector,
                1, &zero, shares, 1);
    cblas_cgemv(CblasColMajor, CblasNoTrans, size, (int)count, &minus_one, finder->basis, size,
                shares, 1, &one, vector, 1);
    return cblas_scnrm2(size, vector, 1);
}

/* Adds what is new in a vector to the basis. A second pass makes it orthogonal in spite of
 * rounding.
 */
static void append(PoleFinder *finder, float complex *vector)
{
    if (finder->count == smaller(finder->size, BS_MAX_RITZ)) {
        return;
    }
    const float first = orthogonalise(finder, finder->count, vector);
    const float length = orthogonalise(finder, finder->count, vector);
    if (isnormal(length) && length > 0.1F * first) {
        cblas_csscal((int)finder->size, 1.0F / length, vector, 1);
        memcpy(finder->basis + finder->count++ * finder->size, vector,
               finder->size * sizeof *vector);
    }
}

static void difference_slope(const PoleFinder *finder)
{
    const Window *window = finder->window;
    const int below = finder->sample->sample - 1;
    const int above = below + 2 > window->newest ? window->newest : below + 2;
    const float complex *low =
        (below < 0 ? bs_window_at_zero(window) : bs_window_at(window, below)).hypersingular;
    const float complex *high = bs_window_at(window, above).hypersingular;
    const double from = fmax(bs_sample_wavenumber(window->step, below), 0.0);
    const double to = bs_sample_wavenumber(window->step, above);
    const float scale = (float)(1.0 / (to * to - from * from));
    for (size_t i = 0; i < finder->size * finder->size; i++) {
        finder->slope[i] = scale * (high[i] - low[i]);
    }
}

static void map_basis(const PoleFinder *finder)
{
    multiply(CblasNoTrans, finder->size, finder->count, finder->size, finder->slope, finder->basis,
             finder->images);
    solve_images(finder, finder->count);
}

static void adopt_images(PoleFinder *finder)
{
    const size_t count = finder->count;
    finder->count = 0;
    for (size_t i = 0; i < count; i++) {
        append(finder, finder->images + i * finder->size);
    }
}

/* Counts the Ritz values of the subspace iteration that are near, and finds the nearest. */
static size_t count_nearby(const PoleFinder *finder, double *nearest)
{
    const int count = (int)finder->count;
    *nearest = near_root;
    if (count == 0) {
        return 0;
    }
    float complex values[BS_MAX_RITZ];
    float complex work[WORK_SIZE];
    float real_work[2 * BS_MAX_RITZ];
    multiply(CblasConjTrans, finder->count, finder->count, finder->size, finder->basis,
             finder->images, finder->small);
    if (!isfinite(cblas_scasum(count * count, finder->small, 1)) ||
        LAPACKE_cgeev_work(LAPACK_COL_MAJOR, 'N', 'N', count, finder->small, count, values, NULL, 1,
                           NULL, 1, work, WORK_SIZE, real_work) != 0) {
        return 0;
    }
    size_t nearby = 0;
    *nearest = INFINITY;
    for (int i = 0; i < count; i++) {
        const double distance =
            bs_root_distance(values[i], finder->wavenumber, finder->window->step);
        nearby += distance < near_root;
        *nearest = fmin(*nearest, distance);
    }
    return nearby;
}

/* Subspace iteration from `width` random vectors. Returns how many roots are near. */
static size_t iterate_subspace(PoleFinder *finder, size_t width, double *nearest)
{
    uint64_t seed = (uint64_t)finder->sample->sample;
    finder->count = width;
    for (size_t i = 0; i < width * finder->size; i++) {
        finder->basis[i] = (float)bs_random_signed(&seed);
    }
    map_basis(finder);
    size_t nearby = 0;
    *nearest = 0.0;
    for (int i = 0; i < POWER_ITERATIONS && *nearest < remote_root; i++) {
        adopt_images(finder);
        map_basis(finder);
        nearby = count_nearby(finder, nearest);
    }
    return nearby;
}

/* False if no root is near. */
static bool find_first_basis(PoleFinder *finder, PoleSearch *search)
{
    const size_t most = smaller(finder->size, MAX_FIRST_BASIS);
    size_t width = smaller(search->nearby + SPARE_VECTORS, most);
    double nearest = 0.0;
    difference_slope(finder);
    search->nearby = iterate_subspace(finder, width, &nearest);
    while (search->nearby + SPARE_VECTORS / 2 > width && width < most) {
        width = smaller(2 * width, most);
        search->nearby = iterate_subspace(finder, width, &nearest);
    }
    search->next_sample = finder->sample->sample + (nearest < remote_root ? 1 : 2);
    if (search->nearby == 0) {
        return false;
    }
    adopt_images(finder);
    finder->projected = 0;
    return finder->count > 0;
}

/* The terms are symmetric, so side by side they multiply a vector in one product. */
static void project(PoleFinder *finder)
{
    const size_t size = finder->size;
    const size_t done = finder->projected;
    multiply(CblasTrans, BS_WINDOW_TERMS * size, finder->count - done, size,
             finder->window->hypersingular, finder->basis + done * size,
             finder->products + done * BS_WINDOW_TERMS * size);
    finder->projected = finder->count;
    multiply(CblasTrans, finder->count, BS_WINDOW_TERMS * finder->count, size, finder->basis,
             finder->products, finder->small);
}

/* The wavenumber beyond which roots are left to the next sample, at the most. */
static double search_limit(const PoleFinder *finder)
{
    const bool last = finder->sample->sample == finder->window->newest;
    return finder->wavenumber + (last ? 1.2 : 0.7) * finder->window->step;
}

static void find_candidates(PoleFinder *finder, double searched, Candidates *candidates)
{
    const double step = finder->window->step;
    size_t count = 0;
    project(finder);
    const RitzPair *pairs = bs_ritz_solve(finder->ritz, finder->window, finder->small,
                                          finder->count, finder->wavenumber, &count);
    candidates->count = 0;
    for (size_t i = 0; i < count; i++) {
        const double complex pole = csqrt(pairs[i].square);
        if (creal(pole) >= searched && creal(pole) < search_limit(finder) &&
            fabs(cimag(pole)) < broadest * step) {
            candidates->pairs[candidates->count++] = &pairs[i];
        }
    }
}

/* Leaves N^-1 N(pole) x for each candidate in `images`. */
static void find_corrections(const PoleFinder *finder, const Candidates *candidates)
{
    float complex *coefficient = finder->small;
    for (size_t i = 0; i < candidates->count; i++) {
        const RitzPair *pair = candidates->pairs[i];
        const TermWeights weights = bs_window_weights(finder->window, pair->square);
        const double scale = 1.0 / cblas_dznrm2((int)finder->count, pair->vector, 1);
        for (size_t c = 0; c < finder->count; c++) {
            for (size_t j = 0; j < BS_WINDOW_TERMS; j++) {
                *coefficient++ = (float complex)(scale * pair->vector[c] * weights.of[j]);
            }
        }
    }
    multiply(CblasNoTrans, finder->size, candidates->count, BS_WINDOW_TERMS * finder->count,
             finder->products, finder->small, finder->images);
    solve_images(finder, candidates->count);
}

/* The error of a vector is magnified in a sample that lies close to its pole, and in the first
 * samples if the pole is low. A broad pole needs little accuracy, and nor do those of the last
 * two samples, which lie beyond all that is asked for. */
static double tolerance(const PoleFinder *finder, double complex square)
{
    const double step = finder->window->step;
    const double complex pole = csqrt(square) / step;
    const double distance = cabs(pole - finder->wavenumber / step);
    const double share = finder->sample->sample + 1 < finder->window->newest ? 2e-3 : 2e-2;
    return 2e-5 + share * distance * fmin(cabs(pole), 1.0) + 0.02 * cimag(pole) * cimag(pole);
}

/* Measures the candidates' errors, and adds the large ones to the basis if it may. The projection
 * has false roots too, whose corrections are about their own vectors, and so lie in the basis. */
static void expand(PoleFinder *finder, Candidates *candidates, bool may_grow)
{
    find_corrections(finder, candidates);
    for (size_t i = 0; i < candidates->count; i++) {
        const double complex square = candidates->pairs[i]->square;
        const double distance = cabs(csqrt(square) - finder->wavenumber) / finder->window->step;
        float complex *correction = finder->images + i * finder->size;
        /* Rounding leaves a correction along the vector of a pole that is very near the sample. */
        candidates->errors[i] = cblas_scnrm2((int)finder->size, correction, 1) - 1e-4 / distance;
        if (may_grow &&
            orthogonalise(finder, finder->projected, correction) > tolerance(finder, square)) {
            append(finder, correction);
        }
    }
}

/* This sample's share ends as far from any pole as it can, so that the next sample, whose values
 * differ a little, neither misses one nor finds it again. */
static double end_of_share(const PoleFinder *finder, const Candidates *candidates)
{
    const double limit = search_limit(finder);
    double best = limit;
    double widest = 0.0;
    for (int i = 1; i <= 12; i++) {
        const double end = limit - 0.025 * i * finder->window->step;
        double gap = limit - end;
        for (size_t j = 0; j < candidates->count; j++) {
            gap = fmin(gap, fabs(creal(csqrt(candidates->pairs[j]->square)) - end));
        }
        if (gap > widest) {
            widest = gap;
            best = end;
        }
    }
    return best;
}

/* Whether mu . N(0) mu, which is the square of a low pole, is no more than N's rounding. */
static bool is_sealed(const PoleFinder *finder, double complex square, const float complex *jump)
{
    if (finder->sample->sample > 0) {
        return false;
    }
    const float complex *matrix = bs_window_at_zero(finder->window).hypersingular;
    double rounding = 0.0;
    for (size_t i = 0; i < finder->size; i++) {
        rounding += 4.0 * FLT_EPSILON * cabsf(matrix[i * finder->size + i] * jump[i] * jump[i]);
    }
    return cabs(square) < fmax(rounding, pow(lowest * finder->window->step, 2.0));
}

/* pi = R' mu. */
static void add_solid_part(const Window *window, double complex square, float complex *vector)
{
    const TermWeights weights = bs_window_weights(window, square);
    const float complex one = 1.0F;
    for (size_t j = 0; window->solid_size > 0 && j < BS_WINDOW_TERMS; j++) {
        const float complex weight = (float complex)weights.of[j];
        cblas_cgemv(CblasColMajor, CblasTrans, (int)window->size, (int)window->solid_size, &weight,
                    window->coupling + j * window->size * window->solid_size, (int)window->size,
                    vector, 1, &one, vector + window->size, 1);
    }
}

static void keep(const PoleFinder *finder, const RitzPair *pair, PoleSearch *search, Arena *arena)
{
    Pole *pole = BS_NEW(arena, Pole, 1);
    float complex *vector = BS_NEW(arena, float complex, finder->size + finder->window->solid_size);
    if (!pole || !vector) {
        return;
    }
    for (size_t c = 0; c < finder->projected; c++) {
        const float complex share = (float complex)pair->vector[c];
        cblas_caxpy((int)finder->size, &share, finder->basis + c * finder->size, 1, vector, 1);
    }
    const double complex square = is_sealed(finder, pair->square, vector) ? 0.0 : pair->square;
    const double complex wavenumber = csqrt(square);
    /* A pole on the imaginary axis is its own mirror image, and is far from ringing. */
    if (creal(wavenumber) >= 0.25 * fabs(cimag(wavenumber))) {
        add_solid_part(finder->window, square, vector);
        *pole = (Pole){wavenumber, vector, search->poles};
        search->poles = pole;
        search->count++;
    }
}

void bs_poles_find(PoleFinder *finder, const Window *window, const SampleFactors *sample,
                   PoleSearch *search, Arena *arena)
{
    if (sample->sample < search->next_sample) {
        return;
    }
    finder->window = window;
    finder->sample = sample;
    finder->wavenumber = bs_sample_wavenumber(window->step, sample->sample);
    finder->size = window->size;
    Candidates candidates = {0};
    if (find_first_basis(finder, search)) {
        for (int i = 0; finder->projected < finder->count; i++) {
            find_candidates(finder, search->searched, &candidates);
            expand(finder, &candidates, i < MAX_EXPANSIONS);
        }
    }
    search->searched = end_of_share(finder, &candidates);
    for (size_t i = 0; i < candidates.count; i++) {
        if (candidates.errors[i] < largest_error &&
            creal(csqrt(candidates.pairs[i]->square)) < search->searched) {
            keep(finder, candidates.pairs[i], search, arena);
        }
    }
}
