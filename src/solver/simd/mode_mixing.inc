/* Mixes the groups of modes that overlap a range, in place; see mode_mixing.h. */
#ifndef BS_SOLVER_SIMD_MODE_MIXING_INC
#define BS_SOLVER_SIMD_MODE_MIXING_INC

#include "solver/simd/lanes.inc"
#include "solver/simd/mode_mixing.h"

enum { MIXED_VECTORS = BS_MOST_MIXED / LANES_F32 };

INLINE void add_column(const float *column, float value, VecF32 sums[MIXED_VECTORS])
{
    UNROLLED
    for (size_t part = 0; part < MIXED_VECTORS; part++) {
        sums[part] = mad_f32(load_f32(column + part * LANES_F32), spread_f32(value), sums[part]);
    }
}

static void mix_modes(const Mixing *mixing, MixingSense sense, size_t first, size_t end,
                      float *values)
{
    for (size_t g = 0; g < mixing->count && mixing->groups[g].first < end; g++) {
        const MixedGroup group = mixing->groups[g];
        if (group.first + group.count <= first) {
            continue;
        }
        float *own = values + group.first;
        VecF32 even[MIXED_VECTORS] = {{0}};
        VecF32 odd[MIXED_VECTORS] = {{0}};
        for (size_t k = 0; k < group.count; k += 2) {
            add_column(group.columns[sense] + k * BS_MOST_MIXED, own[k], even);
            add_column(group.columns[sense] + (k + 1) * BS_MOST_MIXED,
                       k + 1 < group.count ? own[k + 1] : 0.0F, odd);
        }
        float sums[BS_MOST_MIXED];
        UNROLLED
        for (size_t part = 0; part < MIXED_VECTORS; part++) {
            store_f32(sums + part * LANES_F32, even[part] + odd[part]);
        }
        memcpy(own, sums, group.count * sizeof(float));
    }
}

#endif
