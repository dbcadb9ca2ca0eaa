/* The poles of N^-1 near the real axis, found one sample at a time from that sample's LU factors.
 *
 * Subspace iteration on N^-1 dN/d(k^2) gives a first basis. The nonlinear Arnoldi method then adds
 * to it the correction N^-1 N(pole) x of each Ritz pair, until they are small. A pair that does not
 * converge is dropped. */
#ifndef BS_ACOUSTICS_BEM_POLES_H
#define BS_ACOUSTICS_BEM_POLES_H

#include "acoustics/bem/window.h"
#include "base/lapack.h"

/* Near it, a shape's solution is vector (vector . source) / (wavenumber^2 - k^2). */
typedef struct Pole {
    double complex wavenumber; /* exactly 0 for sealed air */
    float complex *vector;     /* mu and pi */
    struct Pole *next;
} Pole;

/* One block's search. It starts as {0}. */
typedef struct {
    Pole *poles;
    size_t count;
    double searched; /* the wavenumber under which all are found */
    int next_sample; /* none lies near those before it */
    size_t nearby;   /* how many lay near the last one */
} PoleSearch;

/* N at a sample, as cgetrf leaves it. */
typedef struct {
    int sample;
    float complex *factors;
    lapack_int *pivots;
} SampleFactors;

typedef struct PoleFinder PoleFinder;

/* Room to search blocks of at most `size` unknowns. It lies in the arena, which the caller checks.
 */
PoleFinder *bs_pole_finder_create(size_t size, Arena *arena);

/* Adds the poles within about half a step of the sample, or a step beyond it if it is the window's
 * newest. Samples come in rising order. The poles lie in the arena, which the caller checks. */
void bs_poles_find(PoleFinder *finder, const Window *window, const SampleFactors *sample,
                   PoleSearch *search, Arena *arena);

#endif
