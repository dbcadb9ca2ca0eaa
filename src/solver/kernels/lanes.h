/* The kernels' vector types at this instruction set's width, and their arithmetic. */
#ifndef BS_SOLVER_KERNELS_LANES_H
#define BS_SOLVER_KERNELS_LANES_H

#include "solver/kernels/data.h"

#include <math.h>

#define INLINE static inline __attribute__((always_inline))

/* A block is one vector of floats at most. */
enum {
    LANES = BS_VECTOR_BYTES / sizeof(double),
    FAST_LANES = 2 * LANES < BS_BLOCK ? 2 * LANES : BS_BLOCK,
};

/* All may sit at any element's address. */
typedef double Slow __attribute__((vector_size(LANES * sizeof(double)), aligned(8)));
typedef float Fast __attribute__((vector_size(FAST_LANES * sizeof(float)), aligned(4)));
typedef float Narrow __attribute__((vector_size(LANES * sizeof(float)), aligned(4)));

#define REAL double
#define VEC Slow
#define TRIPLE Slow3
#define NAME(name) name
#include "solver/kernels/triple.inc"

#define REAL float
#define VEC Fast
#define TRIPLE Fast3
#define NAME(name) fast_##name
#include "solver/kernels/triple.inc"

INLINE void store_narrow(float *to, Slow value)
{
    *(Narrow *)to = __builtin_convertvector(value, Narrow);
}

INLINE void store3_narrow(float *to, size_t pitch, Slow3 value)
{
    store_narrow(to, value.x);
    store_narrow(to + pitch, value.y);
    store_narrow(to + 2 * pitch, value.z);
}

/* Written lane by lane because GCC splits the whole-vector conversion in two. */
INLINE Slow load_wide(const float *from)
{
    Slow wide = {0};
#pragma GCC unroll 8
    for (size_t lane = 0; lane < LANES; lane++) {
        wide[lane] = (double)from[lane];
    }
    return wide;
}

INLINE Slow root(Slow square)
{
#pragma GCC unroll 8
    for (size_t lane = 0; lane < LANES; lane++) {
        square[lane] = sqrt(square[lane]);
    }
    return square;
}

#endif
