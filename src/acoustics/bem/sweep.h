/* One pass up a boundary's samples, which solves for the shapes and finds the poles. It holds only
 * a window of each block's matrices at a time. */
#ifndef BS_ACOUSTICS_BEM_SWEEP_H
#define BS_ACOUSTICS_BEM_SWEEP_H

#include "acoustics/bem/poles.h"

typedef struct {
    size_t block;
    const float *source;
    int first, last;          /* its samples */
    float complex *solutions; /* a column for each, at first zero */
} SweptShape;

typedef struct {
    int last; /* its last sample, at least BS_WINDOW_REACH; or -1 if it is left out */
    PoleSearch search;
} SweptBlock;

/* The poles lie in the arena. */
bool bs_sweep(Boundary *boundary, SweptBlock *blocks, const SweptShape *shapes, size_t count,
              Arena *arena, Error *error);

#endif
