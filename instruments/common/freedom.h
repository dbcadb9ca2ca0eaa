/* The ways in which a fit to a recording may change an instrument, beside its size. */
#ifndef BS_INSTRUMENTS_COMMON_FREEDOM_H
#define BS_INSTRUMENTS_COMMON_FREEDOM_H

#include "base/arena.h"

/* How the logarithm of a factor may vary along a list, with t from 0 to 1. */
typedef enum {
    BS_UNIFORM, /* not at all */
    BS_COSINES, /* as a sum of cos(k pi t), from k = 0 */
    BS_ARCHES,  /* as a sum of sin(k pi t) with k odd, which is symmetric and spares the ends */
} FactorSeries;

/* A factor on some numbers. A table of them ends with NULL paths. */
typedef struct {
    const char *paths; /* from the instrument, with spaces between them; see preset/spec_path.h */
    double spread;     /* the standard deviation of its logarithm among such instruments */
    FactorSeries series;
    double centre; /* it scales each number's distance from this */
} Freedom;

typedef struct {
    const Freedom *freedoms; /* NULL if it cannot be fitted */
    /* Writes out in a spec what a freedom needs and the preset may have left implied, without
     * changing the body. With `beats` it may also split the pairs of modes slightly. It may be
     * NULL. On failure the arena is marked. */
    void (*prepare)(void *spec, bool beats, Arena *arena);
} Fitter;

#endif
