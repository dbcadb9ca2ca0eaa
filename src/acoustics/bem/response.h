/* The air's response to some shapes, at any wavenumber, from solves at a boundary's samples.
 *
 * Solutions are interpolated between the samples. That needs the poles of N^-1 that lie near the
 * real axis, which are the air's own resonances, so those are found and taken out first:
 *
 *     solution(k) = smooth(k) + sum of jump (jump . source) / ((wavenumber + i width)^2 - k^2)
 *
 * This holds at every k, to the error of the interpolation, and the products are not conjugated.
 * See boundary.h for the terms. */
#ifndef BS_ACOUSTICS_BEM_RESPONSE_H
#define BS_ACOUSTICS_BEM_RESPONSE_H

#include "acoustics/bem/resonances.h"

typedef struct {
    size_t block;
    const float *source;
    double low, high; /* the wavenumbers between which it will be asked for */
} ResponseShape;

typedef struct Response Response;

/* The resonances of a block that has shapes are all those up to half a step past the greater of
 * `reach` and its shapes' highest `high`. The boundary and the sources must outlive it. NULL on
 * failure. */
Response *bs_response_create(Boundary *boundary, const ResponseShape *shapes, size_t count,
                             double reach, Error *error);
void bs_response_destroy(Response *response);

/* A block's resonances that ring, with a Q of 4 or more, ascending. Broader ones count as smooth.
 */
const Resonance *bs_response_resonances(const Response *response, size_t block, size_t *count);

/* Adds `weight` times a shape's solution at a wavenumber, without the terms of those resonances, to
 * `solution`. It is smooth through each of them. An oscillator that is driven by vector . source
 * lacks the imaginary part of jump . source, which is the drive by their shared radiation. */
void bs_response_add_smooth(const Response *response, size_t shape, double wavenumber,
                            double weight, float complex *solution);

#endif
