/* Ports on the spectral engine's oscillators in single precision; see mode_bank.h. */
#ifndef BS_SOLVER_SIMD_SINGLE_PORTS_INC
#define BS_SOLVER_SIMD_SINGLE_PORTS_INC

#include "solver/simd/mode_bank.inc"
#include "solver/simd/packed.inc"

/* A sum is kept in this many chains of blocks, since one would wait on its own results. */
enum { SINGLE_CHAINS = BS_PACKED_RUN / BS_BLOCK, SINGLE_VECTORS = BS_BLOCK / LANES_F32 };

/* One vector of a block in the run of modes that starts `first` after the first block. */
INLINE VecF32 unpack(PackedWords *words, size_t first, size_t block, size_t part)
{
    return unpack_fixed(load_words(words[first / BS_BLOCK / 2 + block / 2] + part * LANES_F32),
                        block % 2);
}

INLINE double sum_products(const PackedRow *row, const float *values, const float *more,
                           size_t count)
{
    PackedWords *words = row->words;
    VecF32 sums[SINGLE_VECTORS][SINGLE_CHAINS] = {{{0}}};
    for (size_t first = 0; first + BS_BLOCK < count; first += BS_PACKED_RUN) {
        UNROLLED
        for (size_t k = 0; k < (size_t)SINGLE_CHAINS * SINGLE_VECTORS; k++) {
            const size_t i = BS_BLOCK + first + k * LANES_F32;
            const VecF32 value =
                more ? load_f32(values + i) + load_f32(more + i) : load_f32(values + i);
            VecF32 *sum = &sums[k % SINGLE_VECTORS][k / SINGLE_VECTORS];
            *sum =
                mad_f32(unpack(words, first, k / SINGLE_VECTORS, k % SINGLE_VECTORS), value, *sum);
        }
    }
    VecF64 wide[ROW_VECTORS];
    UNROLLED
    for (size_t part = 0; part < SINGLE_VECTORS; part++) {
        const VecF32 sum = (sums[part][0] + sums[part][1]) + (sums[part][2] + sums[part][3]);
        wide[2 * part] = widen(sum, 0);
        wide[2 * part + 1] = widen(sum, 1);
    }
    return row->unit * sum_row(wide);
}

static double read_single(const PackedRow *row, const ModeBank *bank)
{
    return read_modes(row->head, bank->single.heads[0], BS_BLOCK) +
           sum_products(row, bank->single.position, NULL, bank->count);
}

static double increment_single(const PackedRow *row, const ModeBank *bank)
{
    return increment_of(row->head, bank, BS_BLOCK) +
           bank->dt * (read_modes(row->head, bank->single.heads[1], BS_BLOCK) +
                       sum_products(row, bank->single.velocity, bank->single.impulse, bank->count));
}

static void push_single(const PackedRow *row, double impulse, ModeBank *bank)
{
    push_first(row->head, impulse, bank, BS_BLOCK);
    PackedWords *words = row->words;
    float *impulses = bank->single.impulse + BS_BLOCK;
    const VecF32 factor = spread_f32((float)(row->unit * impulse));
    for (size_t first = 0, count = bank->count; first + BS_BLOCK < count; first += BS_PACKED_RUN) {
        UNROLLED
        for (size_t k = 0; k < (size_t)SINGLE_CHAINS * SINGLE_VECTORS; k++) {
            float *own = impulses + first + k * LANES_F32;
            store_f32(own,
                      mad_f32(factor, unpack(words, first, k / SINGLE_VECTORS, k % SINGLE_VECTORS),
                              load_f32(own)));
        }
    }
}

INLINE VecF64 less_ripple(VecF64 motion, const Ripple *ripple, size_t i)
{
    if (i < ripple->count) {
        motion = mad(spread(-ripple->weights[0]), load(ripple->kicks[0] + i), motion);
        motion = mad(spread(-ripple->weights[1]), load(ripple->kicks[1] + i), motion);
    }
    return motion;
}

static void round_positions(ModeBank *bank, const Ripple *ripple)
{
    const ModeBank own = *bank;
    const Ripple less = *ripple;
    for (size_t i = 0; i < BS_BLOCK; i += LANES) {
        store(bank->single.heads[0] + i, less_ripple(load(own.position + i), &less, i));
    }
    for (size_t i = BS_BLOCK; i < own.count; i += LANES_F32) {
        store_f32(own.single.position + i,
                  NARROW(less_ripple(load(own.position + i), &less, i),
                         less_ripple(load(own.position + i + LANES), &less, i + LANES)));
    }
}

static void round_velocities(ModeBank *bank, const Ripple *ripple)
{
    const ModeBank own = *bank;
    const Ripple less = *ripple;
    for (size_t i = 0; i < BS_BLOCK; i += LANES) {
        store(bank->single.heads[1] + i, less_ripple((VecF64){0}, &less, i));
    }
    for (size_t i = BS_BLOCK; i < own.count; i += LANES_F32) {
        store_f32(own.single.velocity + i,
                  NARROW(less_ripple(coming_velocity(&own, i), &less, i),
                         less_ripple(coming_velocity(&own, i + LANES), &less, i + LANES)));
    }
}

static void gather_impulses(ModeBank *bank)
{
    const ModeBank own = *bank;
    for (size_t i = BS_BLOCK; i < own.count; i += LANES_F32) {
        const VecF32 pushed = load_f32(own.single.impulse + i);
        store(own.impulse + i, load(own.impulse + i) + widen(pushed, 0));
        store(own.impulse + i + LANES, load(own.impulse + i + LANES) + widen(pushed, 1));
        store_f32(own.single.impulse + i, (VecF32){0});
    }
}

#endif
