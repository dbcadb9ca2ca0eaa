/* The nonlinear force of a turned wall, as the vector kernels read and write it. The method is in
 * solver/continuum/coupling.h.
 *
 * Rings lie in the lanes, in blocks. A field is even if harmonic n is Re(c exp(i n theta)) for its
 * complex amplitude c, and odd if it is Im(c exp(i n theta)). Amplitudes are kept as two arrays, of
 * real and of imaginary parts. Every array of floats may be read and written up to a block past its
 * end, and every matrix read up to four vectors past its. */
#ifndef BS_SOLVER_SIMD_RINGS_H
#define BS_SOLVER_SIMD_RINGS_H

#include "solver/simd/packed.h"

enum { BS_MAX_FFT_PASSES = 3, BS_MAX_RING_VECTORS = 512 };

/* Shapes on the rings, for each harmonic in turn. Each of a harmonic's vectors has a column for
 * each field in each block that the harmonic reaches, which are the first ones. Values are halved,
 * and packed in floating point, with each odd vector in the low halves of the one before. Their
 * rounding is far less than what the rings alias. */
typedef struct {
    size_t vectors, blocks;
    size_t driven; /* further vectors, which have results but whose values do not count */
    size_t first, first_result; /* of its values, and of its results */
    PackedWords *columns;
} HarmonicMatrix;

typedef struct {
    HarmonicMatrix *harmonics;
    size_t harmonic_count;
    size_t field_count;
    size_t *reached;   /* for each block, how many harmonics reach it */
    RowF32 *spectrum;  /* by harmonic, block and field: a real and an imaginary row */
    float *values[2];  /* the amplitudes that go in */
    float *results[2]; /* and those that come out */
} RingFields;

typedef struct {
    size_t half; /* of the points round each ring */
    size_t radices[BS_MAX_FFT_PASSES], pass_count;
    const float *roots; /* the cosine and sine of each point's angle */
    float *turns;       /* room for three fields at the points */

    /* Over each ring's points, if they are asked for: the sum of the squared slope, and the largest
     * square of the sum of the principal stresses and of their difference. */
    RowF32 slopes, sums, differences;
} RingBlock;

typedef struct {
    RingBlock *blocks;
    size_t block_count;
    /* The slope along the meridian, which is even; that round the axis and, if there is a third,
     * the turn about the normal, which are odd. The values are x, and the results the gradient by
     * way of the turns. */
    RingFields turns;
    /* N11, N22 and the odd N12, times each point's area. The results are e, and the values
     * e + A' x. */
    RingFields stresses;
    /* For each harmonic in turn, A by columns and then by rows. */
    const float *mixing;
    float *unmixed[2]; /* x, as A takes it */
    float *mixed[2];   /* A e, for the harmonics that have stresses */
    float *points;     /* room for three fields of the largest block */
    RowF32 *partial;   /* room for half of BS_MAX_RING_VECTORS rows */
} RingCoupling;

#endif
