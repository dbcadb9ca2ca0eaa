/* Two numbers in one 32-bit word. The spectral engine reads its matrices once or twice in every
 * step, and at full precision they would not stay in the cache. A matrix and its transpose are
 * always the same numbers, which is all that the energy balance needs. */
#ifndef BS_SOLVER_SIMD_PACKED_H
#define BS_SOLVER_SIMD_PACKED_H

#include "solver/simd/block.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

typedef uint32_t PackedWords[BS_BLOCK];

/* Fixed point, for numbers of like size: the word is 2^16 times one signed 16-bit integer, plus
 * another. The second is read by shifting it up. The first is read as the whole word, and so has
 * 2^-16 of the second in it. This is what 1 is read as, so the range is just under 2. */
#define BS_FIXED_ONE 0x1p30

static inline uint32_t bs_pack_fixed(double high, double low)
{
    return (uint32_t)(lround(high * 0x1p14) * 0x10000 + lround(low * 0x1p14));
}

/* Floating point, to one part in 256: the low half is a bfloat16, and the whole word is the float
 * nearest to the other number that ends in those bits. */
static inline uint32_t bs_pack_floating(float high, float low)
{
    uint32_t bits[2];
    memcpy(bits, (const float[2]){high, low}, sizeof(bits));
    const uint32_t half = (bits[1] + 0x8000U) >> 16U;
    const uint32_t size = (bits[0] & 0x7FFFFFFFU) + 0x8000U;
    return (bits[0] & 0x80000000U) | ((size > half ? size - half : 0) & 0xFFFF0000U) | half;
}

static inline float bs_unpack_floating(uint32_t word, bool low)
{
    const uint32_t bits = low ? word << 16U : word;
    float value;
    memcpy(&value, &bits, sizeof(value));
    return value;
}

#endif
