#include "acoustics/bem/window.h"

#include <math.h>

void bs_delay_weights(double complex at, int count, double turn, double complex *weights)
{
    const double complex advance = bs_complex(cos(turn), sin(turn));
    double complex before = cexp(bs_complex(0.0, -turn) * at);
    for (int j = 0; j < count; j++) {
        weights[j] = before;
        before *= advance * (at - j) / (j + 1.0);
    }
    double complex after = 1.0;
    for (int j = count - 1; j >= 0; j--) {
        weights[j] *= after;
        after *= (j - at) / (double)(count - j);
    }
}

Window bs_window_create(const Boundary *boundary, size_t block, Arena *arena)
{
    const size_t size = boundary->blocks[block].size;
    const size_t solid_size = boundary->blocks[block].solid_size;
    return (Window){
        .size = size,
        .solid_size = solid_size,
        .step = boundary->step,
        .diameter = boundary->diameter,
        .newest = -1,
        .hypersingular = BS_NEW(arena, float complex, size *size *BS_WINDOW_TERMS),
        .coupling = BS_NEW(arena, float complex, size *solid_size *BS_WINDOW_TERMS),
    };
}

static size_t term_of(int sample)
{
    return (size_t)(sample + BS_WINDOW_SAMPLES) % BS_WINDOW_SAMPLES;
}

static BlockMatrices matrices_of(const Window *window, size_t term)
{
    return (BlockMatrices){
        .hypersingular = window->hypersingular + term * window->size * window->size,
        .coupling = window->coupling + term * window->size * window->solid_size,
    };
}

BlockMatrices bs_window_at_zero(const Window *window)
{
    return matrices_of(window, BS_WINDOW_SAMPLES);
}

BlockMatrices bs_window_at(const Window *window, int sample)
{
    return matrices_of(window, term_of(sample));
}

static void conjugate(const float complex *from, size_t count, float complex *to)
{
    for (size_t i = 0; i < count; i++) {
        to[i] = conjf(from[i]);
    }
}

void bs_window_advance(Window *window)
{
    const int sample = ++window->newest;
    if (sample < BS_WINDOW_REACH) {
        const BlockMatrices own = bs_window_at(window, sample);
        const BlockMatrices mirror = bs_window_at(window, -sample - 1);
        conjugate(own.hypersingular, window->size * window->size, mirror.hypersingular);
        conjugate(own.coupling, window->size * window->solid_size, mirror.coupling);
    }
}

/* The kernel's delays lie between none and the diameter's. */
TermWeights bs_window_weights(const Window *window, double complex square)
{
    const int oldest = window->newest - BS_WINDOW_SAMPLES + 1;
    double complex lagrange[BS_WINDOW_SAMPLES];
    bs_delay_weights(csqrt(square) / window->step - 0.5 - oldest, BS_WINDOW_SAMPLES,
                     0.5 * window->step * window->diameter, lagrange);
    TermWeights weights = {.of[BS_WINDOW_SAMPLES] = 1.0};
    for (int j = 0; j < BS_WINDOW_SAMPLES; j++) {
        const double wavenumber = bs_sample_wavenumber(window->step, oldest + j);
        const double complex weight = lagrange[j] * square / (wavenumber * wavenumber);
        weights.of[term_of(oldest + j)] = weight;
        weights.of[BS_WINDOW_SAMPLES] -= weight;
    }
    return weights;
}

TermWeights bs_window_slopes(const Window *window, double complex square, double complex other)
{
    /* The least interval keeps clear of rounding, and of the branch point at 0. */
    const double least = 1e-5 * (cabs(square) + 1e-4 * window->step * window->step);
    if (cabs(square - other) < least) {
        other = 0.5 * (square + other - least);
        square = other + least;
    }
    TermWeights slopes = bs_window_weights(window, square);
    const TermWeights others = bs_window_weights(window, other);
    const double complex scale = 1.0 / (square - other);
    for (size_t j = 0; j < BS_WINDOW_TERMS; j++) {
        slopes.of[j] = (slopes.of[j] - others.of[j]) * scale;
    }
    return slopes;
}
