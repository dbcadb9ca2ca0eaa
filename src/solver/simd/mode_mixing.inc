/* Mixes the groups of modes that overlap a range, in place; see mode_mixing.h. */
#ifndef BS_SOLVER_SIMD_MODE_MIXING_INC
#define BS_SOLVER_SIMD_MODE_MIXING_INC

#include "solver/simd/mode_mixing.h"
#include "solver/simd/packed.inc"

enum { MIXED_VECTORS = BS_BLOCK / LANES_F32, MIXED_CHAINS = 2 };

/* The first values are taken last, since the group before may only just have stored them. The
 * `next` matrix is brought into the cache meanwhile. */
INLINE void mix_group(PackedWords *columns, PackedWords *next, float *values)
{
    VecF32 sums[MIXED_CHAINS][2][MIXED_VECTORS] = {{{{0}}}};
    for (size_t end = BS_MOST_MIXED; end > 0; end -= MIXED_CHAINS) {
        UNROLLED
        for (size_t i = 0; i < (size_t)MIXED_CHAINS * MIXED_VECTORS; i++) {
            const size_t chain = i / MIXED_VECTORS;
            const size_t part = i % MIXED_VECTORS;
            if (part == 0) {
                __builtin_prefetch(next[end - 1 - chain]);
            }
            const VecU32 words = load_words(columns[end - 1 - chain] + part * LANES_F32);
            const VecF32 value = spread_f32(values[end - 1 - chain]);
            sums[chain][0][part] = mad_f32(unpack_fixed(words, false), value, sums[chain][0][part]);
            sums[chain][1][part] = mad_f32(unpack_fixed(words, true), value, sums[chain][1][part]);
        }
    }
    /* The low halves are taken out of the high ones, or the transpose would not be exact. */
    const float unit = (float)(1.0 / BS_FIXED_ONE);
    UNROLLED
    for (size_t part = 0; part < MIXED_VECTORS; part++) {
        const VecF32 low = sums[0][1][part] + sums[1][1][part];
        const VecF32 both = sums[0][0][part] + sums[1][0][part];
        store_f32(values + part * LANES_F32, unit * mad_f32(spread_f32(-0x1p-16F), low, both));
        store_f32(values + BS_BLOCK + part * LANES_F32, unit * low);
    }
}

static void mix_modes(const Mixing *mixing, MixingSense sense, size_t first, size_t end,
                      float *values)
{
    for (const MixedGroup *group = mixing->groups;
         group < mixing->groups + mixing->count && group->first < end; group++) {
        if (group->first + group->count > first) {
            const MixedGroup *next = group + (group + 1 < mixing->groups + mixing->count);
            mix_group(group->columns[sense], next->columns[sense], values + group->first);
        }
    }
}

#endif
