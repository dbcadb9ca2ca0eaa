#include "acoustics/delay_line.h"

#include "base/lapack.h"

#include <math.h>

enum { HALF_FILTER = 8, FILTER_TICKS = 2 * HALF_FILTER, HALF_STENCIL = 4 };

/* Central differences of the eighth order, from the middle outwards. */
static const double stencils[3][HALF_STENCIL + 1] = {
    {1.0},
    {0.0, 4.0 / 5.0, -1.0 / 5.0, 4.0 / 105.0, -1.0 / 280.0},
    {-205.0 / 72.0, 8.0 / 5.0, -1.0 / 5.0, 8.0 / 315.0, -1.0 / 560.0},
};

static double bessel_i0(double x)
{
    double sum = 1.0;
    double term = 1.0;
    for (int k = 1; k < 40; k++) {
        term *= x * x / (4.0 * k * k);
        sum += term;
    }
    return sum;
}

/* A sinc under a Kaiser window, at `ticks` from its middle. */
static double low_pass(double ticks)
{
    const double edge = ticks / HALF_FILTER;
    const double sinc = ticks == 0.0 ? 1.0 : sin(M_PI * ticks) / (M_PI * ticks);
    return sinc * bessel_i0(12.0 * sqrt(fmax(0.0, 1.0 - edge * edge))) / bessel_i0(12.0);
}

DelayLine bs_delay_line_create(double tick_rate, size_t feeds, size_t future, int derivative,
                               Arena *arena)
{
    size_t length = 64;
    while (length < future + 4 * (size_t)BS_PICKUP_LATENCY) {
        length *= 2;
    }
    DelayLine line = {.buffer = BS_NEW(arena, double, length),
                      .mask = length - 1,
                      .feeds = feeds,
                      .samples = BS_NEW(arena, double, feeds),
                      .filter = BS_NEW(arena, double, feeds *FILTER_TICKS)};
    for (int k = 0; k <= HALF_STENCIL; k++) {
        const double weight = stencils[derivative][k] * pow(tick_rate, derivative);
        line.stencil[HALF_STENCIL - k] = derivative == 1 ? -weight : weight;
        line.stencil[HALF_STENCIL + k] = weight;
    }
    for (size_t i = 0; line.filter && i < feeds * FILTER_TICKS; i++) {
        const size_t feed = i / FILTER_TICKS;
        const double tick = (double)(i % FILTER_TICKS) - (HALF_FILTER - 1);
        line.filter[i] = low_pass(tick - (double)feed / (double)feeds) / (double)feeds;
    }
    return line;
}

void bs_delay_line_add(DelayLine *line, ptrdiff_t offset, const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        line->buffer[(line->now + (size_t)offset + i) & line->mask] += values[i];
    }
}

void bs_delay_line_add_scaled(DelayLine *line, ptrdiff_t offset, double factor,
                              const double *values, size_t count)
{
    const size_t start = (line->now + (size_t)offset) & line->mask;
    const size_t room = line->mask + 1 - start;
    const size_t before_wrap = count < room ? count : room;
    cblas_daxpy((int)before_wrap, factor, values, 1, line->buffer + start, 1);
    cblas_daxpy((int)(count - before_wrap), factor, values + before_wrap, 1, line->buffer, 1);
}

static void decimate_samples(DelayLine *line)
{
    if (line->feeds == 1) {
        bs_delay_line_add(line, 0, line->samples, 1);
        return;
    }
    double spread[FILTER_TICKS] = {0};
    for (size_t feed = 0; feed < line->fed; feed++) {
        const double *weights = line->filter + feed * FILTER_TICKS;
#pragma GCC unroll 16
        for (size_t k = 0; k < FILTER_TICKS; k++) {
            spread[k] += line->samples[feed] * weights[k];
        }
    }
    bs_delay_line_add(line, 1 - HALF_FILTER, spread, FILTER_TICKS);
}

double bs_delay_line_next(DelayLine *line)
{
    if (line->fed > 0) {
        decimate_samples(line);
        line->fed = 0;
    }
    const size_t oldest = line->now++ - BS_PICKUP_LATENCY - HALF_STENCIL;
    double value = 0.0;
    for (size_t k = 0; k < BS_COUNT_OF(line->stencil); k++) {
        value += line->stencil[k] * line->buffer[(oldest + k) & line->mask];
    }
    line->buffer[oldest & line->mask] = 0.0;
    return value;
}
