/* Our own generator (SplitMix64), so that a seed gives the same numbers everywhere. */
#ifndef BS_BASE_RANDOM_H
#define BS_BASE_RANDOM_H

#include <stdint.h>

/* Uniform from -1 to 1. `state` starts as the seed. */
static inline double bs_random_signed(uint64_t *state)
{
    uint64_t bits = *state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
    return (double)((bits ^ (bits >> 31U)) >> 11U) * 0x1p-52 - 1.0;
}

#endif
