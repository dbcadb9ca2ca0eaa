#include "acoustics/bem/sweep.h"

#include "acoustics/bem/null_jumps.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* Shapes are solved for this many at a time. */
enum { BATCH_SIZE = 128 };

typedef struct {
    Boundary *boundary;
    SweptBlock *blocks;
    const SweptShape *shapes;
    size_t count;
    Window *windows;
    const float **stiffnesses; /* of each block's null jumps, or NULL */
    BlockMatrices *matrices;
    SampleFactors factors;
    float complex *columns; /* a batch's (mu, pi) */
    float complex *sigmas;
    PoleFinder *finder;
} Sweep;

/* Some of the shapes of one block that need one sample. */
typedef struct {
    size_t block;
    int sample;
    size_t next, count;
    const SweptShape *shapes[BATCH_SIZE];
} Batch;

static bool next_batch(const Sweep *sweep, Batch *batch)
{
    batch->count = 0;
    for (; batch->next < sweep->count && batch->count < BATCH_SIZE; batch->next++) {
        const SweptShape *shape = &sweep->shapes[batch->next];
        if (shape->block == batch->block && shape->first <= batch->sample &&
            batch->sample <= shape->last) {
            batch->shapes[batch->count++] = shape;
        }
    }
    return batch->count > 0;
}

static float complex *solution_of(const Batch *batch, size_t i, size_t length)
{
    const SweptShape *shape = batch->shapes[i];
    return shape->solutions + (size_t)(batch->sample - shape->first) * length;
}

/* A solution that is not finite, as surfaces that coincide may give, is left as zero. */
static void store_batch(const Sweep *sweep, const Batch *batch, size_t length)
{
    for (size_t i = 0; i < batch->count; i++) {
        const float complex *column = sweep->columns + i * length;
        if (isfinite(cblas_scasum((int)length, column, 1))) {
            memcpy(solution_of(batch, i, length), column, length * sizeof *column);
        } else {
            memset(solution_of(batch, i, length), 0, length * sizeof *column);
        }
    }
}

/* Stores (b + R sigma, V sigma) in the place of each solution, so that V need not be kept. */
static void store_right_sides(const Sweep *sweep, size_t block, int sample)
{
    const size_t size = sweep->windows[block].size;
    const size_t solid = sweep->windows[block].solid_size;
    const size_t length = size + solid;
    const BlockMatrices *matrices = &sweep->matrices[block];
    const float complex one = 1.0F;
    for (Batch batch = {.block = block, .sample = sample}; next_batch(sweep, &batch);) {
        for (size_t i = 0; i < batch.count; i++) {
            const float *source = batch.shapes[i]->source;
            for (size_t j = 0; j < length; j++) {
                sweep->columns[i * length + j] = j < size ? source[j] : 0.0F;
            }
            for (size_t j = 0; j < solid; j++) {
                sweep->sigmas[i * solid + j] = source[size + j];
            }
        }
        if (solid > 0 && size > 0) {
            cblas_cgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, (int)size, (int)batch.count,
                        (int)solid, &one, matrices->coupling, (int)size, sweep->sigmas, (int)solid,
                        &one, sweep->columns, (int)length);
        }
        if (solid > 0) {
            cblas_cgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, (int)solid, (int)batch.count,
                        (int)solid, &one, matrices->single_layer, (int)solid, sweep->sigmas,
                        (int)solid, &one, sweep->columns + size, (int)length);
        }
        store_batch(sweep, &batch, length);
    }
}

/* A pivot that is smaller than the matrix's rounding is raised to that. */
static void factorise(Sweep *sweep, const Window *window, int sample)
{
    const int size = (int)window->size;
    float complex *factors = sweep->factors.factors;
    memcpy(factors, bs_window_at(window, sample).hypersingular,
           window->size * window->size * sizeof *factors);
    const float least = 0.01F * FLT_EPSILON * cblas_scasum(size, factors, size + 1) / (float)size;
    LAPACKE_cgetrf_work(LAPACK_COL_MAJOR, size, size, factors, size, sweep->factors.pivots);
    for (size_t i = 0; i < window->size; i++) {
        float complex *pivot = &factors[i * window->size + i];
        if (fabsf(crealf(*pivot)) + fabsf(cimagf(*pivot)) < least) {
            *pivot = least;
        }
    }
    sweep->factors.sample = sample;
}

static void solve_batch(const Sweep *sweep, const Window *window, const Batch *batch)
{
    const int size = (int)window->size;
    const size_t length = window->size + window->solid_size;
    const float complex one = 1.0F;
    for (size_t i = 0; i < batch->count; i++) {
        memcpy(sweep->columns + i * length, solution_of(batch, i, length),
               length * sizeof *sweep->columns);
    }
    LAPACKE_cgetrs_work(LAPACK_COL_MAJOR, 'N', size, (int)batch->count, sweep->factors.factors,
                        size, sweep->factors.pivots, sweep->columns, (int)length);
    if (window->solid_size > 0) {
        cblas_cgemm(CblasColMajor, CblasTrans, CblasNoTrans, (int)window->solid_size,
                    (int)batch->count, size, &one, bs_window_at(window, batch->sample).coupling,
                    size, sweep->columns, (int)length, &one, sweep->columns + size, (int)length);
    }
    store_batch(sweep, batch, length);
}

static void solve_sample(Sweep *sweep, size_t block, int sample, Arena *arena)
{
    const Window *window = &sweep->windows[block];
    PoleSearch *search = &sweep->blocks[block].search;
    Batch batch = {.block = block, .sample = sample};
    const bool searches = !sweep->boundary->open && sample >= search->next_sample;
    if (window->size == 0 || (!next_batch(sweep, &batch) && !searches)) {
        return;
    }
    factorise(sweep, window, sample);
    for (; batch.count > 0; next_batch(sweep, &batch)) {
        solve_batch(sweep, window, &batch);
    }
    if (searches) {
        bs_poles_find(sweep->finder, window, &sweep->factors, search, arena);
    }
}

/* Sample -1 stands for k = 0. */
static bool assemble(const Sweep *sweep, int sample, Error *error)
{
    Boundary *boundary = sweep->boundary;
    for (size_t b = 0; b < boundary->block_count; b++) {
        BlockMatrices place = {0};
        if (sweep->blocks[b].last >= 0 && sample <= sweep->blocks[b].last) {
            const Window *window = &sweep->windows[b];
            place = sample < 0 ? bs_window_at_zero(window) : bs_window_at(window, sample);
        }
        sweep->matrices[b].hypersingular = place.hypersingular;
        sweep->matrices[b].coupling = place.coupling;
    }
    const double wavenumber = sample < 0 ? 0.0 : bs_sample_wavenumber(boundary->step, sample);
    return boundary->methods->assemble(boundary, wavenumber, sweep->matrices, error);
}

static void hold_null_jumps(const Sweep *sweep, size_t block, int sample, Arena *scratch)
{
    const Window *window = &sweep->windows[block];
    float complex *at_zero = bs_window_at_zero(window).hypersingular;
    float complex *own = bs_window_at(window, sample).hypersingular;
    if (sample == 0 && !sweep->boundary->open) {
        sweep->stiffnesses[block] = bs_null_jump_stiffness(at_zero, own, window->size, scratch);
    }
    const float *stiffness = sweep->stiffnesses[block];
    for (size_t i = 0; stiffness && i < window->size * window->size; i++) {
        own[i] += stiffness[i];
        at_zero[i] += sample == 0 ? stiffness[i] : 0.0F;
    }
}

/* A sample is solved once it lies in the middle of the window, or no more will come. */
static void take_sample(Sweep *sweep, size_t block, int sample, Arena *arena)
{
    bs_window_advance(&sweep->windows[block]);
    store_right_sides(sweep, block, sample);
    const int middle = sample - BS_WINDOW_REACH;
    const int end = sample == sweep->blocks[block].last ? sample : middle;
    for (int i = middle; middle >= 0 && i <= end; i++) {
        solve_sample(sweep, block, i, arena);
    }
}

/* Returns the last sample of all. */
static int allocate(Sweep *sweep, Arena *scratch)
{
    const Boundary *boundary = sweep->boundary;
    sweep->windows = BS_NEW(scratch, Window, boundary->block_count);
    sweep->stiffnesses = BS_NEW(scratch, const float *, boundary->block_count);
    sweep->matrices = BS_NEW(scratch, BlockMatrices, boundary->block_count);
    size_t size = 0;
    size_t solid_size = 0;
    int last = -1;
    for (size_t b = 0; b < boundary->block_count && !scratch->failed; b++) {
        const BoundaryBlock *block = &boundary->blocks[b];
        if (sweep->blocks[b].last >= 0) {
            sweep->windows[b] = bs_window_create(boundary, b, scratch);
            sweep->matrices[b].single_layer =
                BS_NEW(scratch, float complex, block->solid_size * block->solid_size);
            size = block->size > size ? block->size : size;
            solid_size = block->solid_size > solid_size ? block->solid_size : solid_size;
            last = sweep->blocks[b].last > last ? sweep->blocks[b].last : last;
        }
    }
    sweep->factors.factors = BS_NEW(scratch, float complex, size *size);
    sweep->factors.pivots = BS_NEW(scratch, lapack_int, size);
    sweep->columns = BS_NEW(scratch, float complex, (size + solid_size) * BATCH_SIZE);
    sweep->sigmas = BS_NEW(scratch, float complex, solid_size *BATCH_SIZE);
    sweep->finder = bs_pole_finder_create(size, scratch);
    return last;
}

bool bs_sweep(Boundary *boundary, SweptBlock *blocks, const SweptShape *shapes, size_t count,
              Arena *arena, Error *error)
{
    Arena scratch = {0};
    Sweep sweep = {.boundary = boundary, .blocks = blocks, .shapes = shapes, .count = count};
    const int last = allocate(&sweep, &scratch);
    bool ok = bs_arena_ok(&scratch, error) && bs_lapack_prepare(error) &&
              (last < 0 || assemble(&sweep, -1, error));
    for (int sample = 0; ok && sample <= last; sample++) {
        ok = assemble(&sweep, sample, error);
        for (size_t b = 0; ok && b < boundary->block_count; b++) {
            if (sample <= blocks[b].last) {
                hold_null_jumps(&sweep, b, sample, &scratch);
                take_sample(&sweep, b, sample, arena);
            }
        }
    }
    ok = ok && bs_arena_ok(&scratch, error) && bs_arena_ok(arena, error);
    bs_arena_free(&scratch);
    return ok;
}
