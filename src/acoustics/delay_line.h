/* A delay line with a decimating input and a differentiating output, for one pickup's signal.
 *
 * Its samples are ticks: the instants at which pickups are read. Samples from an engine's shorter
 * steps are decimated to ticks by a Kaiser-windowed sinc. Delayed contributions are added to a
 * circular buffer, ahead of the present or just behind it. The output is the buffer's derivative of
 * order 0, 1 or 2, by eighth-order central differences, BS_PICKUP_LATENCY ticks late. */
#ifndef BS_ACOUSTICS_DELAY_LINE_H
#define BS_ACOUSTICS_DELAY_LINE_H

#include "base/arena.h"

enum {
    BS_DELAY_LINE_PAST = 12, /* how many ticks behind the present can still be added to */
    BS_PICKUP_LATENCY = BS_DELAY_LINE_PAST + 4,
};

typedef struct {
    double *buffer;
    size_t mask, now;
    double stencil[9]; /* of the derivative */
    size_t feeds, fed; /* input samples per tick, and how many this tick has had */
    double *samples, *filter;
} DelayLine;

/* `feeds` evenly spaced samples a tick will come through bs_delay_line_feed, and contributions up
 * to `future` ticks ahead through bs_delay_line_add. `derivative` is 0, 1 or 2. On failure the
 * arena is marked. */
DelayLine bs_delay_line_create(double tick_rate, size_t feeds, size_t future, int derivative,
                               Arena *arena);

/* Gives the next input sample; a tick's first is at the tick itself. Content above three quarters
 * of the tick rate, which would alias into the lowest quarter, is attenuated by 110 dB. */
static inline void bs_delay_line_feed(DelayLine *line, double sample)
{
    line->samples[line->fed++] = sample;
}

/* Adds values to consecutive ticks, the first `offset` from the present. */
void bs_delay_line_add(DelayLine *line, ptrdiff_t offset, const double *values, size_t count);

/* The same for those values times a factor. */
void bs_delay_line_add_scaled(DelayLine *line, ptrdiff_t offset, double factor,
                              const double *values, size_t count);

/* Ends the tick, and returns the signal BS_PICKUP_LATENCY ticks before it. */
double bs_delay_line_next(DelayLine *line);

#endif
