/* The power spectrum of one span of a sound, channel by channel. */
#ifndef BS_FIT_SPECTRUM_H
#define BS_FIT_SPECTRUM_H

#include "audio/analysis/recording.h"
#include "audio/analysis/window.h"

typedef struct {
    double bin_hz;
    double lobe_hz; /* under the Nuttall window, a steady sine's power lies within this of it */
    size_t bins;
    /* The bins of a steady sine sum to the square of its amplitude. */
    const double *power[BS_MAX_KEPT_CHANNELS];
    size_t channels;
} SpanSpectrum;

/* From and to so many seconds after the onset, as far as the sound goes. It lives in `arena`. */
bool bs_span_spectrum(const Sound *sound, WindowShape shape, double from, double to,
                      SpanSpectrum *spectrum, Arena *arena, Error *error);

/* In one channel, between two frequencies. */
double bs_span_power(const SpanSpectrum *spectrum, size_t channel, double low_hz, double high_hz);

/* The same for a partial, which may have glided a little. */
double bs_span_power_at(const SpanSpectrum *spectrum, size_t channel, double hz);

/* The strongest peak from 30 cents under `hz` to 200 over it, in cents from it. */
double bs_span_peak_cents(const SpanSpectrum *spectrum, size_t channels, double hz);

#endif
