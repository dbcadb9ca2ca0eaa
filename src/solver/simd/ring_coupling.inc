/* The nonlinear force of a turned wall; see rings.h. */
#ifndef BS_SOLVER_SIMD_RING_COUPLING_INC
#define BS_SOLVER_SIMD_RING_COUPLING_INC

#include "solver/simd/packed.inc"
#include "solver/simd/ring_fft.inc"

/* The vectors in a row, and those of a matrix that are projected on together. */
enum { PARTS = BS_BLOCK / LANES_F32, PROJECTED = 4 };

INLINE size_t harmonic_stride(const RingCoupling *coupling, const RingFields *fields)
{
    return 2 * coupling->block_count * fields->field_count;
}

INLINE void add_shape(Complex amplitude, VecF32 shape, Complex *sum)
{
    sum->re = mad_f32(amplitude.re, shape, sum->re);
    sum->im = mad_f32(amplitude.im, shape, sum->im);
}

/* Adds one vector's columns, or those of both that share their words. */
INLINE void add_vectors(size_t count, bool both, PackedWords *columns, size_t lane,
                        const float *real, const float *imaginary, Complex *sums)
{
    UNROLLED
    for (size_t c = 0; c < count; c++) {
        const VecU32 words = load_words(columns[c] + lane);
        add_shape((Complex){spread_f32(real[0]), spread_f32(imaginary[0])},
                  unpack_floating(words, false), &sums[c]);
        if (both) {
            add_shape((Complex){spread_f32(real[1]), spread_f32(imaginary[1])},
                      unpack_floating(words, true), &sums[c]);
        }
    }
}

/* Sums `count` columns of a matrix's vectors, times their amplitudes. */
INLINE void combine_columns(size_t count, PackedWords *columns, size_t stride, size_t vectors,
                            const float *real, const float *imaginary, RowF32 *spectrum)
{
    for (size_t lane = 0; lane < BS_BLOCK; lane += LANES_F32) {
        Complex sums[6];
        UNROLLED
        for (size_t c = 0; c < count; c++) {
            sums[c] = (Complex){{0}, {0}};
        }
        size_t v = 0;
        for (; v + 1 < vectors; v += 2) {
            add_vectors(count, true, columns + v / 2 * stride, lane, real + v, imaginary + v, sums);
        }
        if (v < vectors) {
            add_vectors(count, false, columns + v / 2 * stride, lane, real + v, imaginary + v,
                        sums);
        }
        UNROLLED
        for (size_t c = 0; c < count; c++) {
            store_f32(spectrum[2 * c] + lane, sums[c].re);
            store_f32(spectrum[2 * c + 1] + lane, sums[c].im);
        }
    }
}

/* From one harmonic's values to its spectrum. Columns come in twos or threes. */
static void expand_harmonic(const RingFields *fields, const HarmonicMatrix *matrix,
                            RowF32 *spectrum)
{
    const size_t width = matrix->blocks * fields->field_count;
    const float *real = fields->values[0] + matrix->first;
    const float *imaginary = fields->values[1] + matrix->first;
    for (size_t c = 0; c < width; c += 6) {
        PackedWords *columns = matrix->columns + c;
        if (width - c >= 6) {
            combine_columns(6, columns, width, matrix->vectors, real, imaginary, spectrum + 2 * c);
        } else if (width - c == 4) {
            combine_columns(4, columns, width, matrix->vectors, real, imaginary, spectrum + 2 * c);
        } else if (width - c == 3) {
            combine_columns(3, columns, width, matrix->vectors, real, imaginary, spectrum + 2 * c);
        } else {
            combine_columns(2, columns, width, matrix->vectors, real, imaginary, spectrum + 2 * c);
        }
    }
}

/* Sums each four floats of four vectors, in the same order at any width. */
INLINE VecF32 sum_fours(const VecF32 *vectors)
{
    const VecF32 low = PAIR_SUMS(vectors[0], vectors[1]);
    const VecF32 high = PAIR_SUMS(vectors[2], vectors[3]);
    return PAIR_SUMS(low, high);
}

/* Leaves four partial sums for each of PROJECTED vectors. */
INLINE void project_vectors(PackedWords *columns, size_t width, RowF32 *spectrum, VecF32 *real,
                            VecF32 *imaginary)
{
    VecF32 rows[2][PROJECTED * PARTS];
    UNROLLED
    for (size_t part = 0; part < PARTS; part++) {
        Complex sums[PROJECTED] = {{{0}, {0}}};
        for (size_t c = 0; c < width; c++) {
            /* The next vectors' turn comes soon. */
            __builtin_prefetch(columns + PROJECTED / 2 * (width + c) + part % 2);
            if (PARTS == 1) {
                __builtin_prefetch(columns + PROJECTED / 2 * (width + c) + 1);
            }
            const Complex field = {
                in_register_f32(load_f32(spectrum[2 * c] + part * LANES_F32)),
                in_register_f32(load_f32(spectrum[2 * c + 1] + part * LANES_F32))};
            UNROLLED
            for (size_t v = 0; v < PROJECTED; v += 2) {
                const VecU32 words = load_words(columns[v / 2 * width + c] + part * LANES_F32);
                add_shape(field, unpack_floating(words, false), &sums[v]);
                add_shape(field, unpack_floating(words, true), &sums[v + 1]);
            }
        }
        UNROLLED
        for (size_t v = 0; v < PROJECTED; v++) {
            rows[0][v * PARTS + part] = sums[v].re;
            rows[1][v * PARTS + part] = sums[v].im;
        }
    }
    UNROLLED
    for (size_t part = 0; part < PARTS; part++) {
        real[part] = QUARTER_SUMS(rows[0] + 4 * part);
        imaginary[part] = QUARTER_SUMS(rows[1] + 4 * part);
    }
}

/* From one harmonic's spectrum to its results: the transpose of expand_harmonic. `partial` is room
 * for the partial sums, and holds finite numbers. */
static void project_harmonic(const RingFields *fields, const HarmonicMatrix *matrix,
                             RowF32 *spectrum, RowF32 *partial)
{
    const size_t width = matrix->blocks * fields->field_count;
    VecF32 *real = (VecF32 *)partial;
    VecF32 *imaginary = (VecF32 *)(partial + BS_MAX_RING_VECTORS / PROJECTED);
    const size_t vectors = matrix->vectors + matrix->driven;
    for (size_t v = 0; v < vectors; v += PROJECTED) {
        project_vectors(matrix->columns + v / 2 * width, width, spectrum,
                        real + v / PROJECTED * PARTS, imaginary + v / PROJECTED * PARTS);
    }
    for (size_t v = 0; v < vectors; v += LANES_F32) {
        store_f32(fields->results[0] + matrix->first_result + v,
                  sum_fours(real + 4 * v / LANES_F32));
        store_f32(fields->results[1] + matrix->first_result + v,
                  sum_fours(imaginary + 4 * v / LANES_F32));
    }
}

/* to = start + matrix from, where the matrix is by columns and `start` may be NULL. */
INLINE void mix(const float *matrix, size_t rows, size_t columns, float *const from[2],
                size_t from_first, float *const start[2], float *const to[2], size_t first)
{
    for (size_t block = 0; block < rows; block += BS_BLOCK) {
        Complex sums[PARTS];
        UNROLLED
        for (size_t part = 0; part < PARTS; part++) {
            const size_t i = first + block + part * LANES_F32;
            sums[part] = start ? (Complex){load_f32(start[0] + i), load_f32(start[1] + i)}
                               : (Complex){{0}, {0}};
        }
        for (size_t c = 0; c < columns; c++) {
            const Complex value = {spread_f32(from[0][from_first + c]),
                                   spread_f32(from[1][from_first + c])};
            UNROLLED
            for (size_t part = 0; part < PARTS; part++) {
                add_shape(value,
                          in_register_f32(load_f32(matrix + c * rows + block + part * LANES_F32)),
                          &sums[part]);
            }
        }
        UNROLLED
        for (size_t part = 0; part < PARTS; part++) {
            store_f32(to[0] + first + block + part * LANES_F32, sums[part].re);
            store_f32(to[1] + first + block + part * LANES_F32, sums[part].im);
        }
    }
}

/* From the spectrum of the strain to that of the stress. Each stage takes a few harmonics in turn,
 * so that it need not wait for the last one's results, while their matrices are still in the cache.
 */
static void relax(const RingCoupling *coupling)
{
    enum { TOGETHER = 4 };
    const RingFields *stresses = &coupling->stresses;
    const size_t stride = harmonic_stride(coupling, stresses);
    const float *mixing = coupling->mixing;
    for (size_t first = 0; first < stresses->harmonic_count; first += TOGETHER) {
        const size_t end = first + TOGETHER < stresses->harmonic_count ? first + TOGETHER
                                                                       : stresses->harmonic_count;
        for (size_t n = first; n < end; n++) {
            project_harmonic(stresses, &stresses->harmonics[n], stresses->spectrum + n * stride,
                             coupling->partial);
        }
        for (size_t n = first; n < end; n++) {
            const HarmonicMatrix *own = &stresses->harmonics[n];
            const HarmonicMatrix *modes = &coupling->turns.harmonics[n];
            mix(mixing, modes->vectors, own->vectors, stresses->results, own->first, NULL,
                coupling->mixed, modes->first);
            mixing += modes->vectors * own->vectors;
            mix(mixing, own->vectors, modes->vectors, coupling->unmixed, modes->first,
                stresses->results, stresses->values, own->first);
            mixing += modes->vectors * own->vectors;
        }
        for (size_t n = first; n < end; n++) {
            expand_harmonic(stresses, &stresses->harmonics[n], stresses->spectrum + n * stride);
        }
    }
}

/* One vector of a block's rings. */
typedef struct {
    const RingCoupling *coupling;
    RingBlock *block;
    size_t index, lane, count; /* the last is of points */
    VecF32 *turns, *stresses;  /* at the points, field after field */
} Rings;

INLINE Rings rings_of(const RingCoupling *coupling, size_t vector)
{
    RingBlock *block = &coupling->blocks[vector / PARTS];
    const size_t count = 2 * block->half;
    return (Rings){.coupling = coupling,
                   .block = block,
                   .index = vector / PARTS,
                   .lane = vector % PARTS * LANES_F32,
                   .count = count,
                   .turns = (VecF32 *)block->turns + vector % PARTS * 3 * count,
                   .stresses = (VecF32 *)coupling->points};
}

INLINE Spectrum spectrum_of(const Rings *rings, const RingFields *fields, size_t field)
{
    return (Spectrum){
        fields->spectrum[2 * (rings->index * fields->field_count + field)] + rings->lane,
        BS_BLOCK * harmonic_stride(rings->coupling, fields), fields->reached[rings->index]};
}

INLINE void to_points(const Rings *rings, const RingFields *fields, size_t field, bool odd,
                      VecF32 *points)
{
    const Spectrum spectrum = spectrum_of(rings, fields, field);
    synthesise(rings->block, &spectrum, odd, points);
}

INLINE void to_spectrum(const Rings *rings, const RingFields *fields, size_t field, bool odd,
                        VecF32 *points)
{
    const Spectrum spectrum = spectrum_of(rings, fields, field);
    analyse(rings->block, points, odd, &spectrum);
}

static void find_strains(const Rings *rings)
{
    const RingFields *turns = &rings->coupling->turns;
    const size_t count = rings->count;
    for (size_t f = 0; f < turns->field_count; f++) {
        to_points(rings, turns, f, f > 0, rings->turns + f * count);
    }
    const VecF32 *along = rings->turns;
    const VecF32 *around = along + count;
    VecF32 *strain = rings->stresses;
    for (size_t f = 0; f < 2; f++) {
        const VecF32 *slope = along + f * count;
        for (size_t i = 0; i < count && turns->field_count == 2; i++) {
            strain[i] = 0.5F * (slope[i] * slope[i]);
        }
        for (size_t i = 0; i < count && turns->field_count == 3; i++) {
            strain[i] = 0.5F * mad_f32(slope[i], slope[i], around[count + i] * around[count + i]);
        }
        to_spectrum(rings, &rings->coupling->stresses, f, false, strain);
    }
    for (size_t i = 0; i < count; i++) {
        strain[i] = along[i] * around[i];
    }
    to_spectrum(rings, &rings->coupling->stresses, 2, true, strain);
}

INLINE VecF32 larger(VecF32 a, VecF32 b)
{
    const VecI32 first = a > b;
    return (VecF32)(((VecI32)a & first) | ((VecI32)b & ~first));
}

static void read_rings(const Rings *rings)
{
    const size_t count = rings->count;
    VecF32 slopes = {0};
    VecF32 sums = {0};
    VecF32 differences = {0};
    for (size_t i = 0; i < count; i++) {
        const VecF32 *turn = rings->turns + i;
        const VecF32 *stress = rings->stresses + i;
        const VecF32 sum = stress[0] + stress[count];
        const VecF32 difference = stress[0] - stress[count];
        slopes += turn[0] * turn[0] + turn[count] * turn[count];
        sums = larger(sum * sum, sums);
        differences = larger(difference * difference + 4.0F * stress[2 * count] * stress[2 * count],
                             differences);
    }
    store_f32(rings->block->slopes + rings->lane, slopes);
    store_f32(rings->block->sums + rings->lane, sums);
    store_f32(rings->block->differences + rings->lane, differences);
}

static void find_moments(const Rings *rings, bool reads)
{
    const RingFields *turns = &rings->coupling->turns;
    const size_t count = rings->count;
    for (size_t f = 0; f < 3; f++) {
        to_points(rings, &rings->coupling->stresses, f, f == 2, rings->stresses + f * count);
    }
    if (reads) {
        read_rings(rings);
    }
    VecF32 *turn = rings->turns;
    const VecF32 *stress = rings->stresses;
    for (size_t i = 0; i < count; i++) {
        const VecF32 along = turn[i];
        const VecF32 around = turn[count + i];
        turn[i] = mad_f32(stress[i], along, stress[2 * count + i] * around);
        turn[count + i] = mad_f32(stress[count + i], around, stress[2 * count + i] * along);
    }
    for (size_t i = 0; i < count && turns->field_count == 3; i++) {
        turn[2 * count + i] *= stress[i] + stress[count + i];
    }
    for (size_t f = 0; f < turns->field_count; f++) {
        to_spectrum(rings, turns, f, f > 0, turn + f * count);
    }
}

static void couple_rings(const RingCoupling *coupling, bool reads)
{
    const RingFields *turns = &coupling->turns;
    const size_t stride = harmonic_stride(coupling, turns);
    for (size_t n = 0; n < turns->harmonic_count; n++) {
        expand_harmonic(turns, &turns->harmonics[n], turns->spectrum + n * stride);
    }
    for (size_t vector = 0; vector < PARTS * coupling->block_count; vector++) {
        const Rings rings = rings_of(coupling, vector);
        find_strains(&rings);
    }
    relax(coupling);
    for (size_t vector = 0; vector < PARTS * coupling->block_count; vector++) {
        const Rings rings = rings_of(coupling, vector);
        find_moments(&rings, reads);
    }
    for (size_t n = 0; n < turns->harmonic_count; n++) {
        project_harmonic(turns, &turns->harmonics[n], turns->spectrum + n * stride,
                         coupling->partial);
    }
}

#endif
