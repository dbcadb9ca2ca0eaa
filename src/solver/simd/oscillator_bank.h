/* The modal engine's oscillators, as the vector kernels read and write them. */
#ifndef BS_SOLVER_SIMD_OSCILLATOR_BANK_H
#define BS_SOLVER_SIMD_OSCILLATOR_BANK_H

#include "solver/simd/block.h"

/* A block of oscillators' constants; see solver/modal/oscillator.h. */
typedef struct {
    double next[4][BS_BLOCK], heat[3][BS_BLOCK];
    double stiffness[BS_BLOCK], drag[BS_BLOCK], keep[BS_BLOCK], gain[BS_BLOCK];
} BankBlock;

typedef struct {
    double heat[BS_BLOCK], radiated[BS_BLOCK];
    size_t count; /* in whole blocks */
    double dt;
    BankBlock *blocks;
    double *state; /* `count` positions, then as many velocities */
    double *force;
    float *radiating; /* the share of each one's heat that leaves as sound; NULL in a vacuum */
} Bank;

#endif
