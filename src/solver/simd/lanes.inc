/* Arithmetic on the kernels' vectors, in both precisions and between them. */
#ifndef BS_SOLVER_SIMD_LANES_INC
#define BS_SOLVER_SIMD_LANES_INC

#include "solver/simd/block.h"
#include "solver/simd/instructions.inc"

#define REAL double
#define VEC VecF64
#define TRIPLE Vec3F64
#define LEFT LEFT_F64
#define MAD MAD_F64
#define NAME(name) name
#include "solver/simd/vec3.inc"

#define REAL float
#define VEC VecF32
#define TRIPLE Vec3F32
#define LEFT LEFT_F32
#define MAD MAD_F32
#define NAME(name) name##_f32
#include "solver/simd/vec3.inc"

/* A vector of floats covers two of doubles. */
INLINE Vec3F32 narrow3(Vec3F64 low, Vec3F64 high)
{
    return (Vec3F32){NARROW(low.x, high.x), NARROW(low.y, high.y), NARROW(low.z, high.z)};
}

INLINE VecF64 load_wide(const float *from)
{
    return LOAD_WIDE(from);
}

INLINE VecF64 widen(VecF32 a, size_t half)
{
    return half ? HIGH(a) : LOW(a);
}

INLINE Vec3F64 widen3(Vec3F32 a, size_t half)
{
    return (Vec3F64){widen(a.x, half), widen(a.y, half), widen(a.z, half)};
}

INLINE VecF64 root(VecF64 square)
{
    UNROLLED
    for (size_t lane = 0; lane < LANES; lane++) {
        square[lane] = sqrt(square[lane]);
    }
    return square;
}

#endif
