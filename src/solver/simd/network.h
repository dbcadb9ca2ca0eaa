/* The air's networks, as the vector kernels step them; see solver/loading/network.h. */
#ifndef BS_SOLVER_SIMD_NETWORK_H
#define BS_SOLVER_SIMD_NETWORK_H

#include "solver/simd/block_rows.h"

/* The lag w - q and the strain e are summed from increments, so that a body far from where it began
 * loses no precision in the matrices' floats. An increment is the change in the last interval. */
typedef struct {
    double *u, *increment, *earlier;           /* by slot; `earlier` is the increment before */
    double *lag, *w_increment;                 /* by mode */
    double *weighted_lag, *weighted_increment; /* the mass times the lag, and its increment */
    double *strain, *strain_increment;         /* by oscillator */
} NetworkMotion;

typedef struct {
    size_t modes, oscillators; /* each in whole blocks */
    double interval;
    BlockRows mass, couplings, transposed, damping;
    double *stiffnesses, *drags; /* corner^2, and drag over the interval; 0 without mass */
    double *omegas;              /* pre-warped */
    NetworkMotion motion;
    double *displacements, *forces, *drag_forces; /* by mode */
    float *damping_forces, *vector, *product;     /* by slot; the last two are room */
} NetworkArrays;

/* Each returns the heat that it has found. */
typedef struct {
    /* Sets the forces. */
    double (*kick)(const NetworkArrays *arrays);
    /* Moves to the displacements, and leaves the mean of the last two increments in `vector`. */
    double (*move)(const NetworkArrays *arrays);
} NetworkKernels;

#endif
