#include "acoustics/bem/response.h"

#include "acoustics/bem/resonances.h"
#include "acoustics/bem/sweep.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

/* Solutions are interpolated from this many samples on either side. */
enum { SIDE = 3, STENCIL = 2 * SIDE };

/* In steps: a sample this close to a pole has lost the part of its solution along the pole's vector
 * to rounding, and one that is closer still has lost all of it. */
static const double close_sample = 0.008, lost_sample = 3e-4;

typedef struct {
    size_t length;
    Pole *poles; /* those of the resonances, ascending, and then the rest */
    size_t pole_count, resonance_count;
    float complex *vectors; /* each pole's, and then its conjugate */
    const Resonance *resonances;
} ResponseBlock;

struct Response {
    Arena arena;
    const Boundary *boundary;
    ResponseBlock *blocks;
    SweptShape *shapes;         /* whose solutions are without the terms of any pole */
    double complex **strengths; /* for each shape, its source times each pole's vector */
};

static int sample_below(const Boundary *boundary, double wavenumber)
{
    return (int)floor(wavenumber / boundary->step - 0.5);
}

/* The wavenumber under which a block's resonances are wanted; negative if it has no shapes. */
static double block_reach(const ResponseShape *shapes, size_t count, size_t block, double reach)
{
    double highest = -1.0;
    for (size_t i = 0; i < count; i++) {
        if (shapes[i].block == block) {
            highest = fmax(highest, fmax(shapes[i].high, reach));
        }
    }
    return highest;
}

static void lay_out_shapes(Response *response, const ResponseShape *shapes, size_t count)
{
    const Boundary *boundary = response->boundary;
    for (size_t i = 0; i < count; i++) {
        const int lowest = sample_below(boundary, shapes[i].low) - SIDE + 1;
        const int first = lowest > 0 ? lowest : 0;
        const int last = sample_below(boundary, fmax(shapes[i].high, shapes[i].low)) + SIDE;
        const size_t length = bs_block_length(&boundary->blocks[shapes[i].block]);
        response->shapes[i] = (SweptShape){
            .block = shapes[i].block,
            .source = shapes[i].source,
            .first = first,
            .last = last,
            .solutions =
                BS_NEW(&response->arena, float complex, (size_t)(last - first + 1) * length),
        };
    }
}

static int by_wavenumber(const void *a, const void *b)
{
    const double first = creal(((const Pole *)a)->wavenumber);
    const double second = creal(((const Pole *)b)->wavenumber);
    return (first > second) - (first < second);
}

static bool is_resonance(const Boundary *boundary, const Pole *pole)
{
    return bs_pole_rings(pole) && !(boundary->methods->lies_in_solid &&
                                    boundary->methods->lies_in_solid(boundary, pole->vector));
}

/* Puts the air's poles that ring, up to the limit, before the others. */
static bool order_poles(const Boundary *boundary, ResponseBlock *block, const PoleSearch *search,
                        double limit, Arena *arena, Error *error)
{
    block->pole_count = search->count;
    block->poles = BS_NEW(arena, Pole, search->count);
    block->vectors = BS_NEW(arena, float complex, 2 * search->count * block->length);
    if (!bs_arena_ok(arena, error)) {
        return false;
    }
    size_t rest = search->count;
    for (const Pole *pole = search->poles; pole; pole = pole->next) {
        const bool listed = is_resonance(boundary, pole) && creal(pole->wavenumber) < limit;
        block->poles[listed ? block->resonance_count++ : --rest] = *pole;
    }
    qsort(block->poles, block->resonance_count, sizeof *block->poles, by_wavenumber);
    for (size_t p = 0; p < block->pole_count; p++) {
        for (size_t i = 0; i < block->length; i++) {
            block->vectors[2 * p * block->length + i] = block->poles[p].vector[i];
            block->vectors[(2 * p + 1) * block->length + i] = conjf(block->poles[p].vector[i]);
        }
    }
    return true;
}

/* The factors of a pole's vector and of its conjugate in the terms of the pole and of its mirror
 * image, which together are conjugate at -k. */
static void pole_terms(double complex pole, double complex strength, double k,
                       double complex terms[2])
{
    if (pole == 0.0) {
        terms[0] = -0.5 * strength / (k * k);
        terms[1] = conj(terms[0]);
    } else {
        const double complex residue = 0.5 * strength / pole;
        terms[0] = residue / (pole - k);
        terms[1] = conj(residue) / (conj(pole) + k);
    }
}

static bool subtract_poles(Response *response, size_t index, Error *error)
{
    const SweptShape *shape = &response->shapes[index];
    const ResponseBlock *block = &response->blocks[shape->block];
    const int samples = shape->last - shape->first + 1;
    const size_t count = 2 * block->pole_count;
    Arena scratch = {0};
    float complex *factors = BS_NEW(&scratch, float complex, (size_t)samples *count);
    double complex *strengths = BS_NEW(&response->arena, double complex, block->pole_count);
    const bool ok = bs_arena_ok(&scratch, error) && bs_arena_ok(&response->arena, error);
    for (size_t p = 0; ok && p < block->pole_count; p++) {
        for (size_t i = 0; i < block->length; i++) {
            strengths[p] += (double)shape->source[i] * block->poles[p].vector[i];
        }
        for (int s = 0; s < samples; s++) {
            double complex terms[2];
            pole_terms(block->poles[p].wavenumber, strengths[p],
                       bs_sample_wavenumber(response->boundary->step, shape->first + s), terms);
            factors[(size_t)s * count + 2 * p] = (float complex)terms[0];
            factors[(size_t)s * count + 2 * p + 1] = (float complex)terms[1];
        }
    }
    if (ok && count > 0) {
        const float complex one = 1.0F;
        const float complex minus_one = -1.0F;
        cblas_cgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, (int)block->length, samples,
                    (int)count, &minus_one, block->vectors, (int)block->length, factors, (int)count,
                    &one, shape->solutions, (int)block->length);
    }
    response->strengths[index] = strengths;
    bs_arena_free(&scratch);
    return ok;
}

/* Adds a multiple of a sample's solution. Those below zero are the conjugates of those above. */
static void add_sample(const SweptShape *shape, size_t length, int sample, double complex weight,
                       float complex *sum)
{
    const int stored = sample < 0 ? -sample - 1 : sample;
    assert(shape->first <= stored && stored <= shape->last);
    const float complex *solution = shape->solutions + (size_t)(stored - shape->first) * length;
    const float complex factor = (float complex)weight;
    if (sample >= 0) {
        cblas_caxpy((int)length, &factor, solution, 1, sum, 1);
        return;
    }
    for (size_t i = 0; i < length; i++) {
        sum[i] += factor * conjf(solution[i]);
    }
}

/* How far a sample lies from the polynomial through its nearest neighbours. That is the highest
 * finite difference over them all, scaled so that its own weight is 1. */
static void find_departure(const SweptShape *shape, size_t length, int sample,
                           float complex *departure)
{
    const int least = shape->first > 0 ? shape->first : -shape->last - 1;
    const int order = shape->last - least < STENCIL ? shape->last - least : STENCIL;
    int from = sample - SIDE < least ? least : sample - SIDE;
    from = from + order > shape->last ? shape->last - order : from;
    double weights[STENCIL + 1] = {1.0};
    for (int j = 1; j <= order; j++) {
        weights[j] = -weights[j - 1] * (order - j + 1) / j;
    }
    for (size_t i = 0; i < length; i++) {
        departure[i] = 0.0F;
    }
    for (int j = 0; j <= order; j++) {
        add_sample(shape, length, from + j, weights[j] / weights[sample - from], departure);
    }
}

/* Takes what rounding has spoilt, in a sample close to the pole, from its neighbours. `direction`
 * is the pole's vector, at unit length and orthogonal to those of the sample's earlier poles. */
static void mend_sample(const SweptShape *shape, size_t length, int sample,
                        const float complex *direction, float complex *departure)
{
    find_departure(shape, length, sample, departure);
    float complex share = 1.0F;
    if (direction) {
        cblas_cdotc_sub((int)length, direction, 1, departure, 1, &share);
    }
    share = -share;
    cblas_caxpy((int)length, &share, direction ? direction : departure, 1,
                shape->solutions + (size_t)(sample - shape->first) * length, 1);
}

/* Writes an orthonormal basis of the vectors of the poles that are close to a sample. Returns their
 * number, and the distance of the closest in steps. */
static size_t find_close_poles(const ResponseBlock *block, double step, int sample,
                               float complex *directions, double *closest)
{
    const int length = (int)block->length;
    size_t count = 0;
    *closest = INFINITY;
    for (size_t p = 0; p < block->pole_count; p++) {
        const double distance =
            cabs(block->poles[p].wavenumber - bs_sample_wavenumber(step, sample)) / step;
        if (distance < close_sample) {
            float complex *direction = directions + count * block->length;
            cblas_ccopy(length, block->poles[p].vector, 1, direction, 1);
            for (size_t i = 0; i < count; i++) {
                float complex share = 0.0F;
                cblas_cdotc_sub(length, directions + i * block->length, 1, direction, 1, &share);
                share = -share;
                cblas_caxpy(length, &share, directions + i * block->length, 1, direction, 1);
            }
            const float norm = cblas_scnrm2(length, direction, 1);
            cblas_csscal(length, 1.0F / norm, direction, 1);
            count += isnormal(norm) != 0;
            *closest = fmin(*closest, distance);
        }
    }
    return count;
}

static bool mend_close_samples(const Response *response, size_t index, int last, size_t count,
                               Error *error)
{
    const ResponseBlock *block = &response->blocks[index];
    Arena scratch = {0};
    float complex *directions = BS_NEW(&scratch, float complex, block->pole_count * block->length);
    float complex *departure = BS_NEW(&scratch, float complex, block->length);
    const bool ok = bs_arena_ok(&scratch, error);
    for (int sample = 0; ok && sample <= last; sample++) {
        double closest = 0.0;
        const size_t close =
            find_close_poles(block, response->boundary->step, sample, directions, &closest);
        for (size_t i = 0; close > 0 && i < count; i++) {
            const SweptShape *shape = &response->shapes[i];
            if (shape->block != index || sample < shape->first || sample > shape->last) {
                continue;
            }
            for (size_t j = 0; j < close; j++) {
                mend_sample(shape, block->length, sample,
                            closest < lost_sample ? NULL : directions + j * block->length,
                            departure);
            }
        }
    }
    bs_arena_free(&scratch);
    return ok;
}

static bool finish_block(Response *response, size_t index, const SweptBlock *swept, double reach,
                         size_t count, Error *error)
{
    const Boundary *boundary = response->boundary;
    ResponseBlock *block = &response->blocks[index];
    block->length = bs_block_length(&boundary->blocks[index]);
    bool ok = order_poles(boundary, block, &swept->search, reach + 0.5 * boundary->step,
                          &response->arena, error);
    for (size_t i = 0; ok && i < count; i++) {
        ok = response->shapes[i].block != index || subtract_poles(response, i, error);
    }
    if (!ok || !mend_close_samples(response, index, swept->last, count, error)) {
        return false;
    }
    block->resonances = bs_resonances_create(boundary, index, block->poles, block->resonance_count,
                                             &response->arena, error);
    return block->resonances != NULL;
}

static bool solve(Response *response, Boundary *boundary, const ResponseShape *shapes, size_t count,
                  double reach, Error *error)
{
    Arena *arena = &response->arena;
    SweptBlock *swept = BS_NEW(arena, SweptBlock, boundary->block_count);
    response->blocks = BS_NEW(arena, ResponseBlock, boundary->block_count);
    response->shapes = BS_NEW(arena, SweptShape, count);
    response->strengths = BS_NEW(arena, double complex *, count);
    if (!bs_arena_ok(arena, error)) {
        return false;
    }
    lay_out_shapes(response, shapes, count);
    for (size_t b = 0; b < boundary->block_count; b++) {
        const double highest = block_reach(shapes, count, b, reach);
        const int below = sample_below(boundary, highest);
        swept[b].last = highest < 0.0 ? -1 : (below > 0 ? below : 0) + SIDE;
    }
    bool ok = bs_arena_ok(arena, error) &&
              bs_sweep(boundary, swept, response->shapes, count, arena, error);
    for (size_t b = 0; ok && b < boundary->block_count; b++) {
        ok = finish_block(response, b, &swept[b], block_reach(shapes, count, b, reach), count,
                          error);
    }
    return ok;
}

Response *bs_response_create(Boundary *boundary, const ResponseShape *shapes, size_t count,
                             double reach, Error *error)
{
    Arena arena = {0};
    Response *response = BS_NEW(&arena, Response, 1);
    if (!bs_arena_ok(&arena, error)) {
        return NULL;
    }
    *response = (Response){.arena = arena, .boundary = boundary};
    if (!solve(response, boundary, shapes, count, fmin(reach, boundary->top), error)) {
        bs_response_destroy(response);
        return NULL;
    }
    return response;
}

void bs_response_destroy(Response *response)
{
    if (response) {
        Arena arena = response->arena;
        bs_arena_free(&arena);
    }
}

const Resonance *bs_response_resonances(const Response *response, size_t block, size_t *count)
{
    *count = response->blocks[block].resonance_count;
    return response->blocks[block].resonances;
}

/* A resonance leaves the difference between its mirror image and the second pole of
 * 1 / (pole^2 - k^2), which is nothing for sealed air. */
static void add_poles(const Response *response, size_t shape, double k, double weight,
                      float complex *solution)
{
    const ResponseBlock *block = &response->blocks[response->shapes[shape].block];
    for (size_t p = 0; p < block->pole_count; p++) {
        const double complex pole = block->poles[p].wavenumber;
        if (pole == 0.0) {
            continue;
        }
        double complex terms[2];
        pole_terms(pole, weight * response->strengths[shape][p], k, terms);
        if (p < block->resonance_count) {
            terms[0] = -conj(terms[1]);
        }
        for (size_t j = 0; j < 2; j++) {
            const float complex factor = (float complex)terms[j];
            cblas_caxpy((int)block->length, &factor, block->vectors + (2 * p + j) * block->length,
                        1, solution, 1);
        }
    }
}

/* Weights for a polynomial over (k - broad)^5, where `broad` lies well off the real axis. What is
 * left of a solution is causal, so its poles all lie on that side, and this has a third of the
 * error of a polynomial. It is exact for a constant. */
static void rational_weights(double at, double complex weights[STENCIL])
{
    const double complex broad = bs_complex(0.5 * (STENCIL - 1), 4.0);
    const double complex scale = 1.0 / (at - broad);
    bs_delay_weights(at, STENCIL, 0.0, weights);
    for (int j = 0; j < STENCIL; j++) {
        for (int power = 1; power < STENCIL; power++) {
            weights[j] *= (j - broad) * scale;
        }
    }
}

void bs_response_add_smooth(const Response *response, size_t shape, double wavenumber,
                            double weight, float complex *solution)
{
    const Boundary *boundary = response->boundary;
    const SweptShape *swept = &response->shapes[shape];
    /* Just outside the shape's range, its nearest samples serve. */
    int from = sample_below(boundary, wavenumber) - SIDE + 1;
    from = swept->first > 0 && from < swept->first ? swept->first : from;
    from = from + STENCIL - 1 > swept->last ? swept->last - STENCIL + 1 : from;
    double complex weights[STENCIL];
    rational_weights(wavenumber / boundary->step - 0.5 - from, weights);
    for (int j = 0; j < STENCIL; j++) {
        add_sample(swept, response->blocks[swept->block].length, from + j, weight * weights[j],
                   solution);
    }
    add_poles(response, shape, wavenumber, weight, solution);
}
