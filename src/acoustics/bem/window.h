/* A block's matrices at the last few samples, and their interpolation to a complex wavenumber:
 *
 *     N(k) = N(0) + k^2 D(k)
 *
 * where D is Lagrange's interpolant of the samples. That is exact at every sample and at 0. */
#ifndef BS_ACOUSTICS_BEM_WINDOW_H
#define BS_ACOUSTICS_BEM_WINDOW_H

#include "acoustics/bem/boundary.h"

/* A sample and those on either side of it, and then k = 0. */
enum { BS_WINDOW_REACH = 3, BS_WINDOW_SAMPLES = 2 * BS_WINDOW_REACH + 1, BS_WINDOW_TERMS };

typedef struct {
    size_t size, solid_size;
    double step, diameter;
    int newest;                              /* the last sample that it holds */
    float complex *hypersingular, *coupling; /* one matrix of each for every term */
} Window;

typedef struct {
    double complex of[BS_WINDOW_TERMS];
} TermWeights;

static inline double bs_sample_wavenumber(double step, int sample)
{
    return (sample + 0.5) * step;
}

/* Lagrange's weights at `at` for `count` points at 0, 1, 2 and so on. They suit a sum of delays
 * that turn the phase by between 0 and twice `turn` from one point to the next. */
void bs_delay_weights(double complex at, int count, double turn, double complex *weights);

/* The caller checks the arena. */
Window bs_window_create(const Boundary *boundary, size_t block, Arena *arena);

/* Where the matrices at k = 0 and at a sample lie. They have no single layer. */
BlockMatrices bs_window_at_zero(const Window *window);
BlockMatrices bs_window_at(const Window *window, int sample);

/* Takes in the next sample, once its matrices are filled. It interpolates from sample
 * BS_WINDOW_REACH on. */
void bs_window_advance(Window *window);

/* The weights of the terms at k^2 = `square`, and their divided differences between two squares,
 * which may be equal. */
TermWeights bs_window_weights(const Window *window, double complex square);
TermWeights bs_window_slopes(const Window *window, double complex square, double complex other);

#endif
