/* Ports on the spectral engine's oscillators in single precision; see mode_bank.h. */
#ifndef BS_SOLVER_SIMD_SINGLE_PORTS_INC
#define BS_SOLVER_SIMD_SINGLE_PORTS_INC

#include "solver/simd/mode_bank.inc"

/* A sum is kept in this many chains of blocks, since one would wait on its own results. */
enum { SINGLE_CHAINS = 4, SINGLE_VECTORS = BS_BLOCK / LANES_F32 };

INLINE void add_products(const float *row, const float *values, const float *more, size_t first,
                         VecF32 sums[SINGLE_VECTORS])
{
    UNROLLED
    for (size_t part = 0; part < SINGLE_VECTORS; part++) {
        const size_t i = first + part * LANES_F32;
        const VecF32 value =
            more ? load_f32(values + i) + load_f32(more + i) : load_f32(values + i);
        sums[part] = mad_f32(load_f32(row + i), value, sums[part]);
    }
}

INLINE double sum_products(const float *row, const float *values, const float *more, size_t count)
{
    VecF32 sums[SINGLE_CHAINS][SINGLE_VECTORS] = {{{0}}};
    size_t first = BS_BLOCK;
    for (; first + (size_t)SINGLE_CHAINS * BS_BLOCK <= count;
         first += (size_t)SINGLE_CHAINS * BS_BLOCK) {
        UNROLLED
        for (size_t chain = 0; chain < SINGLE_CHAINS; chain++) {
            add_products(row, values, more, first + chain * BS_BLOCK, sums[chain]);
        }
    }
    for (; first < count; first += BS_BLOCK) {
        add_products(row, values, more, first, sums[0]);
    }
    VecF64 wide[ROW_VECTORS];
    UNROLLED
    for (size_t part = 0; part < SINGLE_VECTORS; part++) {
        const VecF32 sum = (sums[0][part] + sums[1][part]) + (sums[2][part] + sums[3][part]);
        wide[2 * part] = widen(sum, 0);
        wide[2 * part + 1] = widen(sum, 1);
    }
    return sum_row(wide);
}

static double read_single(const float *row, const ModeBank *bank)
{
    return read_modes(row, bank->position, BS_BLOCK) +
           sum_products(row, bank->single.position, NULL, bank->count);
}

static double increment_single(const float *row, const ModeBank *bank)
{
    return increment_of(row, bank, BS_BLOCK) +
           bank->dt * sum_products(row, bank->single.velocity, bank->single.impulse, bank->count);
}

static void push_single(const float *row, double impulse, ModeBank *bank)
{
    push_first(row, impulse, bank, BS_BLOCK);
    float *impulses = bank->single.impulse;
    const VecF32 factor = spread_f32((float)impulse);
    for (size_t i = BS_BLOCK, count = bank->count; i < count; i += LANES_F32) {
        store_f32(impulses + i, mad_f32(factor, load_f32(row + i), load_f32(impulses + i)));
    }
}

static void round_positions(ModeBank *bank)
{
    const ModeBank own = *bank;
    for (size_t i = BS_BLOCK; i < own.count; i += LANES_F32) {
        store_f32(own.single.position + i,
                  NARROW(load(own.position + i), load(own.position + i + LANES)));
    }
}

static void round_velocities(ModeBank *bank)
{
    const ModeBank own = *bank;
    for (size_t i = BS_BLOCK; i < own.count; i += LANES_F32) {
        store_f32(own.single.velocity + i,
                  NARROW(coming_velocity(&own, i), coming_velocity(&own, i + LANES)));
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
