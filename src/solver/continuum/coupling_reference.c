/* The nonlinear force of a turned wall in plain scalar code, one ring at a time. */
#include "solver/continuum/coupling.h"

/* One ring of one set of fields. */
typedef struct {
    const RingCoupling *coupling;
    const RingFields *fields;
    size_t block, lane;
} RingOf;

static bool is_odd(RingOf ring, size_t field)
{
    return ring.fields == &ring.coupling->turns ? field > 0 : field == 2;
}

static float *harmonic_of(RingOf ring, size_t n, size_t field, size_t part)
{
    const size_t column =
        (n * ring.coupling->block_count + ring.block) * ring.fields->field_count + field;
    return &ring.fields->spectrum[2 * column + part][ring.lane];
}

/* What a unit real or imaginary amplitude of harmonic n gives at a point; doubled, as the matrices
 * are halved. */
static double wave_at(RingOf ring, size_t n, size_t field, size_t part, size_t point)
{
    const RingBlock *block = &ring.coupling->blocks[ring.block];
    const float *root = block->roots + 2 * (n * point % (2 * block->half));
    return 2.0 * (double)(is_odd(ring, field) ? root[1 - part] : part ? -root[1] : root[0]);
}

static void fields_at(RingOf ring, size_t point, double values[3])
{
    for (size_t f = 0; f < 3; f++) {
        values[f] = 0.0;
        for (size_t k = 0; f < ring.fields->field_count && k < 2 * ring.fields->reached[ring.block];
             k++) {
            values[f] +=
                (double)*harmonic_of(ring, k / 2, f, k % 2) * wave_at(ring, k / 2, f, k % 2, point);
        }
    }
}

/* The transpose, from three values at each point. */
static void set_spectrum(RingOf ring, const float *values)
{
    for (size_t f = 0; f < ring.fields->field_count; f++) {
        for (size_t k = 0; k < 2 * ring.fields->reached[ring.block]; k++) {
            double sum = 0.0;
            for (size_t point = 0; point < 2 * ring.coupling->blocks[ring.block].half; point++) {
                sum += (double)values[3 * point + f] * wave_at(ring, k / 2, f, k % 2, point);
            }
            *harmonic_of(ring, k / 2, f, k % 2) = (float)sum;
        }
    }
}

/* Entry i of a matrix's vector, and the place in harmonic n's spectrum that it belongs to. */
static double entry_of(const RingFields *fields, size_t n, size_t vector, size_t i)
{
    const HarmonicMatrix *matrix = &fields->harmonics[n];
    const size_t row = vector / 2 * matrix->blocks * fields->field_count + i / BS_BLOCK;
    return (double)bs_unpack_floating(matrix->columns[row][i % BS_BLOCK], vector % 2);
}

static float *place_of(const RingCoupling *coupling, const RingFields *fields, size_t n,
                       size_t part, size_t i)
{
    const size_t column = i / BS_BLOCK;
    return harmonic_of((RingOf){coupling, fields, column / fields->field_count, i % BS_BLOCK}, n,
                       column % fields->field_count, part);
}

static void expand(const RingCoupling *coupling, const RingFields *fields)
{
    for (size_t k = 0; k < 2 * fields->harmonic_count; k++) {
        const HarmonicMatrix *matrix = &fields->harmonics[k / 2];
        for (size_t i = 0; i < matrix->blocks * fields->field_count * BS_BLOCK; i++) {
            double sum = 0.0;
            for (size_t v = 0; v < matrix->vectors; v++) {
                sum += entry_of(fields, k / 2, v, i) *
                       (double)fields->values[k % 2][matrix->first + v];
            }
            *place_of(coupling, fields, k / 2, k % 2, i) = (float)sum;
        }
    }
}

static void project(const RingCoupling *coupling, const RingFields *fields)
{
    for (size_t k = 0; k < 2 * fields->harmonic_count; k++) {
        const HarmonicMatrix *matrix = &fields->harmonics[k / 2];
        for (size_t v = 0; v < matrix->vectors + matrix->driven; v++) {
            double sum = 0.0;
            for (size_t i = 0; i < matrix->blocks * fields->field_count * BS_BLOCK; i++) {
                sum += entry_of(fields, k / 2, v, i) *
                       (double)*place_of(coupling, fields, k / 2, k % 2, i);
            }
            fields->results[k % 2][matrix->first_result + v] = (float)sum;
        }
    }
}

/* Finds e + A' x, and A e. */
static void mix(const RingCoupling *coupling)
{
    const RingFields *stresses = &coupling->stresses;
    const float *mixing = coupling->mixing;
    for (size_t k = 0; k < 2 * stresses->harmonic_count; k++) {
        const HarmonicMatrix *modes = &coupling->turns.harmonics[k / 2];
        const HarmonicMatrix *own = &stresses->harmonics[k / 2];
        const float *strains = stresses->results[k % 2] + own->first;
        const float *x = coupling->unmixed[k % 2] + modes->first;
        for (size_t s = 0; s < own->vectors; s++) {
            double sum = (double)strains[s];
            for (size_t m = 0; m < modes->vectors; m++) {
                sum += (double)mixing[s * modes->vectors + m] * (double)x[m];
            }
            stresses->values[k % 2][own->first + s] = (float)sum;
        }
        for (size_t m = 0; m < modes->vectors; m++) {
            double sum = 0.0;
            for (size_t s = 0; s < own->vectors; s++) {
                sum += (double)mixing[s * modes->vectors + m] * (double)strains[s];
            }
            coupling->mixed[k % 2][modes->first + m] = (float)sum;
        }
        mixing += k % 2 * 2 * modes->vectors * own->vectors;
    }
}

static void find_strains(RingOf turns, RingOf stresses)
{
    float *strains = turns.coupling->points;
    for (size_t point = 0; point < 2 * turns.coupling->blocks[turns.block].half; point++) {
        double b[3];
        fields_at(turns, point, b);
        strains[3 * point] = (float)(0.5 * (b[0] * b[0] + b[2] * b[2]));
        strains[3 * point + 1] = (float)(0.5 * (b[1] * b[1] + b[2] * b[2]));
        strains[3 * point + 2] = (float)(b[0] * b[1]);
    }
    set_spectrum(stresses, strains);
}

static void find_moments(RingOf turns, RingOf stresses)
{
    RingBlock *block = &turns.coupling->blocks[turns.block];
    float *moments = turns.coupling->points;
    double readings[3] = {0};
    for (size_t point = 0; point < 2 * block->half; point++) {
        double b[3];
        double n[3];
        fields_at(turns, point, b);
        fields_at(stresses, point, n);
        moments[3 * point] = (float)(n[0] * b[0] + n[2] * b[1]);
        moments[3 * point + 1] = (float)(n[1] * b[1] + n[2] * b[0]);
        moments[3 * point + 2] = (float)((n[0] + n[1]) * b[2]);
        readings[0] += b[0] * b[0] + b[1] * b[1];
        readings[1] = fmax(readings[1], pow(n[0] + n[1], 2));
        readings[2] = fmax(readings[2], pow(n[0] - n[1], 2) + 4.0 * n[2] * n[2]);
    }
    set_spectrum(turns, moments);
    block->slopes[turns.lane] = (float)readings[0];
    block->sums[turns.lane] = (float)readings[1];
    block->differences[turns.lane] = (float)readings[2];
}

static void on_each_ring(const RingCoupling *coupling, void (*visit)(RingOf turns, RingOf stresses))
{
    for (size_t ring = 0; ring < coupling->block_count * BS_BLOCK; ring++) {
        visit((RingOf){coupling, &coupling->turns, ring / BS_BLOCK, ring % BS_BLOCK},
              (RingOf){coupling, &coupling->stresses, ring / BS_BLOCK, ring % BS_BLOCK});
    }
}

void bs_couple_rings_plainly(const RingCoupling *coupling, bool reads)
{
    (void)reads;
    expand(coupling, &coupling->turns);
    on_each_ring(coupling, find_strains);
    project(coupling, &coupling->stresses);
    mix(coupling);
    expand(coupling, &coupling->stresses);
    on_each_ring(coupling, find_moments);
    project(coupling, &coupling->turns);
}
