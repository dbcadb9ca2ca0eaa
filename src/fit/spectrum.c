#include "fit/spectrum.h"

#include "audio/analysis/periodogram.h"
#include "fit/cents.h"

enum { PADDING = 2 };

bool bs_span_spectrum(const Sound *sound, WindowShape shape, double from, double to,
                      SpanSpectrum *spectrum, Arena *arena, Error *error)
{
    const size_t end = bs_sound_samples(sound, to);
    const size_t start = bs_sound_samples(sound, from) < end ? bs_sound_samples(sound, from) : 0;
    *spectrum = (SpanSpectrum){.lobe_hz = 2.5 * sound->rate / (double)(end - start),
                               .channels = sound->channels};
    for (size_t c = 0; c < sound->channels; c++) {
        const Sound one = {sound->rate, 1, sound->length, {sound->samples[c]}, sound->scale};
        Periodogram *own =
            bs_periodogram_create(&one, shape, end - start, PADDING * (end - start), error);
        if (!own) {
            return false;
        }
        bs_periodogram_take(own, start);
        spectrum->bin_hz = own->bin_hz;
        spectrum->bins = own->bins;
        spectrum->power[c] = bs_arena_copy(arena, own->power, own->bins, 0, sizeof(double));
        bs_periodogram_destroy(own);
    }
    return bs_arena_ok(arena, error);
}

/* A bin that lies partly in the range counts by that part, so the power varies smoothly with it. */
double bs_span_power(const SpanSpectrum *spectrum, size_t channel, double low_hz, double high_hz)
{
    const double low = fmax(low_hz / spectrum->bin_hz + 0.5, 0.0);
    const double high = fmin(high_hz / spectrum->bin_hz + 0.5, (double)spectrum->bins);
    double sum = 0.0;
    for (size_t k = (size_t)low; low < high && (double)k < high; k++) {
        sum += spectrum->power[channel][k] * (fmin((double)k + 1.0, high) - fmax((double)k, low));
    }
    return sum;
}

double bs_span_power_at(const SpanSpectrum *spectrum, size_t channel, double hz)
{
    const double reach = 0.6 * spectrum->lobe_hz;
    return bs_span_power(spectrum, channel, hz - reach, 1.005 * hz + reach);
}

static double summed(const SpanSpectrum *spectrum, size_t channels, size_t bin)
{
    double sum = 0.0;
    for (size_t c = 0; c < channels && bin < spectrum->bins; c++) {
        sum += spectrum->power[c][bin];
    }
    return sum + 1e-30;
}

/* The top of the window's main lobe is very nearly a parabola in decibels. */
double bs_span_peak_cents(const SpanSpectrum *spectrum, size_t channels, double hz)
{
    size_t best = (size_t)fmax(1.0, round(hz * bs_ratio_of(-30.0) / spectrum->bin_hz));
    for (size_t k = best; (double)k * spectrum->bin_hz < hz * bs_ratio_of(200.0); k++) {
        best = summed(spectrum, channels, k) > summed(spectrum, channels, best) ? k : best;
    }
    const double below = log(summed(spectrum, channels, best - 1));
    const double above = log(summed(spectrum, channels, best + 1));
    const double bend = below + above - 2.0 * log(summed(spectrum, channels, best));
    const double offset = bend < 0.0 ? fmax(-0.9, fmin(0.5 * (below - above) / bend, 0.9)) : 0.0;
    return bs_cents_of(((double)best + offset) * spectrum->bin_hz / hz);
}
