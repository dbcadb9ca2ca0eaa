/* Vectors of packed numbers; see packed.h. */
#ifndef BS_SOLVER_SIMD_PACKED_INC
#define BS_SOLVER_SIMD_PACKED_INC

#include "solver/simd/lanes.inc"
#include "solver/simd/packed.h"

typedef uint32_t VecU32 __attribute__((vector_size(BS_VECTOR_BYTES), aligned(4)));
typedef int32_t VecI32 __attribute__((vector_size(BS_VECTOR_BYTES)));

/* Not by memcpy, which GCC takes through the stack in halves on AVX2, at a quarter of the speed. */
INLINE VecU32 load_words(const uint32_t *from)
{
    return (VecU32)in_register_f32((VecF32) * (const VecU32 *)from);
}

/* Times BS_FIXED_ONE. */
INLINE VecF32 unpack_fixed(VecU32 words, bool low)
{
    return __builtin_convertvector((VecI32)(low ? words << 16U : words), VecF32);
}

INLINE VecF32 unpack_floating(VecU32 words, bool low)
{
    return (VecF32)(low ? words << 16U : words);
}

#endif
