/* Arithmetic on the kernels' vectors, in both precisions and between them. */
#ifndef BS_SOLVER_KERNELS_LANES_H
#define BS_SOLVER_KERNELS_LANES_H

#include "solver/kernels/data.h"
#include "solver/kernels/instructions.h"

#define REAL double
#define VEC Slow
#define TRIPLE Slow3
#define LEFT SLOW_LEFT
#define MAD SLOW_MAD
#define NAME(name) name
#include "solver/kernels/triple.inc"

#define REAL float
#define VEC Fast
#define TRIPLE Fast3
#define LEFT FAST_LEFT
#define MAD FAST_MAD
#define NAME(name) fast_##name
#include "solver/kernels/triple.inc"

/* A vector of floats covers two of doubles. */
INLINE Fast3 narrow3(Slow3 low, Slow3 high)
{
    return (Fast3){NARROW(low.x, high.x), NARROW(low.y, high.y), NARROW(low.z, high.z)};
}

INLINE Slow widen(Fast a, size_t half)
{
    return half ? HIGH(a) : LOW(a);
}

INLINE Slow3 widen3(Fast3 a, size_t half)
{
    return (Slow3){widen(a.x, half), widen(a.y, half), widen(a.z, half)};
}

INLINE Slow root(Slow square)
{
    UNROLLED
    for (size_t lane = 0; lane < LANES; lane++) {
        square[lane] = sqrt(square[lane]);
    }
    return square;
}

#endif
