#include "audio/sinusoids/baseband.h"

#include "base/complex_number.h"

#include <math.h>
#include <string.h>

/* In time constants of the partial: how long it is followed, how long the window takes to open,
 * and the widest filter in time. */
static const double span_decays = 7.0, opening_decays = 0.7, sigma_decays = 0.1;

/* In units of sigma or of its inverse: the margin that keeps the sound's ends out of the filter,
 * the longest hop, and where the filter's gain is too small to count. */
static const double margin = 4.0, longest_hop = 1.6, cutoff = 5.5;

/* The band passes a beat this fast, and a glide of this share of the frequency, rad/s and 1. */
static const double least_bandwidth = 25.0, least_relative_bandwidth = 0.003;

static const double contact_seconds = 0.003;
static const double most_sigmas = 0.75 * BS_MAX_BAND_SAMPLES; /* in a span */
static const double fewest_sigmas = 40.0;

static void plan_filter(Baseband *band, const SineGroup *group, double reach)
{
    const SoundSpectrum *spectrum = band->spectrum;
    const double rate = fmax(bs_sine_group_rate(group), 1e-3);
    const double split = fabs(bs_sine_group_omega(group) - bs_member_omega(&group->members[0]));
    band->centre = bs_sine_group_omega(group) + 0.25 * group->glide;
    band->span = fmin(spectrum->duration, span_decays / rate);
    const double wanted = fmax(fmax(least_bandwidth, least_relative_bandwidth * band->centre),
                               fmax(rate / sigma_decays, fewest_sigmas / band->span));
    const double needed = fmax(0.6 * reach, split + 0.7 * fabs(group->glide));
    const double finest = 2.0 * M_PI / spectrum->spacing / (double)spectrum->work_size;
    band->sigma = 1.0 / fmax(needed, fmin(wanted, most_sigmas / band->span));
    band->sigma = fmax(band->sigma, finest / longest_hop);
    band->span = fmin(fmin(band->span, most_sigmas * band->sigma),
                      spectrum->duration - margin * band->sigma);
    band->linewidth = fmax(rate, 2.0 / fmax(band->span, band->sigma));
}

static double ramp(double along)
{
    return along < 1.0 ? sin(0.5 * M_PI * fmax(along, 0.0)) : 1.0;
}

/* Returns the index of the first sample. */
static size_t plan_samples(Baseband *band, size_t size)
{
    band->hop = 2.0 * M_PI / band->spectrum->spacing / (double)size;
    const double opens = margin * band->sigma + fmin(contact_seconds, 0.2 / band->linewidth);
    const double first = ceil(opens / band->hop);
    const double count = floor(band->span / band->hop) - first + 1.0;
    band->start = first * band->hop;
    band->count = (size_t)fmin(fmax(count, 0.0), BS_MAX_BAND_SAMPLES);
    const double closing = 0.2 * band->span;
    const double opening = fmin(opening_decays / band->linewidth, closing);
    for (size_t i = 0; i < band->count; i++) {
        const double t = band->start + (double)i * band->hop;
        band->weights[i] = ramp((t - opens) / opening) * ramp((band->span - t) / closing);
    }
    return (size_t)first;
}

/* Decimating in time folds the bins onto a shorter transform. */
static void demodulate(Baseband *band, size_t channel, size_t size, size_t first)
{
    SoundSpectrum *spectrum = band->spectrum;
    const ptrdiff_t middle = (ptrdiff_t)round(band->centre / spectrum->spacing);
    const double step = band->sigma * spectrum->spacing;
    const ptrdiff_t reach = (ptrdiff_t)(cutoff / step);
    memset(spectrum->work, 0, size * sizeof(double complex));
    const double change = exp(-step * step);
    double ratio = sqrt(change);
    double gain = 2.0;
    spectrum->work[0] = gain * bs_spectrum_at(spectrum, channel, middle);
    for (ptrdiff_t k = 1; k <= reach; k++) {
        gain *= ratio;
        ratio *= change;
        spectrum->work[(size_t)k & (size - 1)] +=
            gain * bs_spectrum_at(spectrum, channel, middle + k);
        spectrum->work[(size_t)-k & (size - 1)] +=
            gain * bs_spectrum_at(spectrum, channel, middle - k);
    }
    bs_spectrum_invert(spectrum, size);
    for (size_t i = 0; i < band->count; i++) {
        band->samples[channel][i] = band->weights[i] * spectrum->work[first + i];
    }
}

void bs_baseband_take(Baseband *band, const SineGroup *group, double reach)
{
    const SoundSpectrum *spectrum = band->spectrum;
    plan_filter(band, group, reach);
    band->centre = spectrum->spacing * round(band->centre / spectrum->spacing);
    const size_t size = bs_spectrum_transform_size(
        spectrum, 2.0 * M_PI / (spectrum->spacing * longest_hop * band->sigma));
    const size_t first = plan_samples(band, size);
    for (size_t c = 0; c < spectrum->channels; c++) {
        demodulate(band, c, size, first);
    }
    band->neighbour_count = 0;
}

/* The filter's gain follows the gliding frequency, which changes little within sigma. */
static void apply_glide(const Baseband *band, const SineGroup *group, double complex p,
                        BandSignal waveform)
{
    const double half = 0.5 * band->sigma * band->sigma;
    const double step = exp(-group->glide_rate * band->hop);
    const double last = group->glide * exp(-group->glide_rate * group->settled);
    double left = group->glide * exp(-group->glide_rate * band->start);
    for (size_t i = 0; i < band->count; i++) {
        const double excess = left - last;
        const double phase = (group->glide - left) / group->glide_rate -
                             last * (band->start + (double)i * band->hop);
        waveform[i] *= cexp(bs_complex(-half * excess * (excess + 2.0 * cimag(p)),
                                       phase + 2.0 * half * excess * creal(p)));
        left *= step;
    }
}

void bs_baseband_waveforms(const Baseband *band, const SineGroup *group, BandSignal *waveforms)
{
    for (size_t m = 0; m < group->count; m++) {
        const double complex p = group->members[m].pole - bs_complex(0.0, band->centre);
        const double complex step = cexp(p * band->hop);
        double complex value = cexp(p * (band->start + 0.5 * band->sigma * band->sigma * p));
        for (size_t i = 0; i < band->count; i++, value *= step) {
            waveforms[m][i] = band->weights[i] * value;
        }
        if (group->glide != 0.0) {
            apply_glide(band, group, p, waveforms[m]);
        }
    }
}

static bool reaches_into(const Baseband *band, const SineGroup *group)
{
    /* The filter's gain has no simple form for a sine that dies within sigma. */
    return group->count > 0 &&
           fabs(bs_sine_group_omega(group) - band->centre) * band->sigma < 4.5 &&
           bs_sine_group_rate(group) * band->sigma < 2.0;
}

void bs_baseband_subtract(Baseband *band, const SineGroup *group)
{
    if (!reaches_into(band, group)) {
        return;
    }
    BandSignal waveforms[2];
    bs_baseband_waveforms(band, group, waveforms);
    for (size_t m = 0; m < group->count; m++) {
        for (size_t c = 0; c < band->spectrum->channels; c++) {
            for (size_t i = 0; i < band->count; i++) {
                band->samples[c][i] -= group->members[m].amplitudes[c] * waveforms[m][i];
            }
        }
    }
}

double complex bs_baseband_remove(const Baseband *band, const BandSignal unit, BandSignal signal)
{
    double real = 0.0;
    double imaginary = 0.0;
    for (size_t i = 0; i < band->count; i++) {
        real += creal(unit[i]) * creal(signal[i]) + cimag(unit[i]) * cimag(signal[i]);
        imaginary += creal(unit[i]) * cimag(signal[i]) - cimag(unit[i]) * creal(signal[i]);
    }
    for (size_t i = 0; i < band->count; i++) {
        signal[i] -= bs_complex(real * creal(unit[i]) - imaginary * cimag(unit[i]),
                                real * cimag(unit[i]) + imaginary * creal(unit[i]));
    }
    return bs_complex(real, imaginary);
}

double bs_baseband_energy(const Baseband *band, const BandSignal signal)
{
    double energy = 0.0;
    for (size_t i = 0; i < band->count; i++) {
        energy += bs_squared_modulus(signal[i]);
    }
    return energy;
}

double bs_baseband_normalise(const Baseband *band, BandSignal signal)
{
    const double norm = sqrt(bs_baseband_energy(band, signal));
    const double scale = norm > 1e-100 ? 1.0 / norm : 0.0;
    for (size_t i = 0; i < band->count; i++) {
        signal[i] *= scale;
    }
    return norm;
}

/* One step of Gram-Schmidt. Most of the samples' degrees of freedom are left for the fit. */
static void exclude_column(Baseband *band, const BandSignal waveform)
{
    if (band->neighbour_count == BS_MAX_NEIGHBOUR_COLUMNS ||
        3 * band->neighbour_count >= band->count) {
        return;
    }
    double complex *column = band->neighbours[band->neighbour_count];
    memcpy(column, waveform, band->count * sizeof(double complex));
    bs_baseband_normalise(band, column);
    for (size_t k = 0; k < band->neighbour_count; k++) {
        bs_baseband_remove(band, band->neighbours[k], column);
    }
    if (bs_baseband_normalise(band, column) > 1e-4) {
        for (size_t c = 0; c < band->spectrum->channels; c++) {
            bs_baseband_remove(band, column, band->samples[c]);
        }
        band->neighbour_count++;
    }
}

/* The waveform's derivative by the pole goes too, so that a small error in the pole does no harm.
 */
static void exclude_group(Baseband *band, const SineGroup *group)
{
    BandSignal waveforms[2];
    bs_baseband_waveforms(band, group, waveforms);
    for (size_t m = 0; m < group->count; m++) {
        exclude_column(band, waveforms[m]);
        for (size_t i = 0; i < band->count; i++) {
            waveforms[m][i] *= (double)i;
        }
        exclude_column(band, waveforms[m]);
    }
}

/* Whether a sine of `group` has too nearly the pole of one of `own` to be told from it. */
static bool coincides(const Baseband *band, const SineGroup *group, const SineGroup *own)
{
    for (size_t m = 0; m < group->count; m++) {
        for (size_t k = 0; k < own->count; k++) {
            if (cabs(group->members[m].pole - own->members[k].pole) < 0.7 * band->linewidth) {
                return true;
            }
        }
    }
    return false;
}

/* The group that is nearest to the centre but further than `*distance`, which is updated. */
static const SineGroup *next_nearest(const Baseband *band, SineGroups groups, size_t own,
                                     double *distance)
{
    const SineGroup *nearest = NULL;
    double least = INFINITY;
    for (size_t g = 0; g < groups.count; g++) {
        const SineGroup *group = &groups.items[g];
        if (g != own && reaches_into(band, group)) {
            const double away = fabs(bs_sine_group_omega(group) - band->centre);
            if (away > *distance && away < least) {
                least = away;
                nearest = group;
            }
        }
    }
    *distance = least;
    return nearest;
}

void bs_baseband_exclude(Baseband *band, SineGroups groups, size_t own)
{
    /* A real sine has an image at the negative frequency, which a low, broad band takes in. */
    SineGroup image = groups.items[own];
    image.glide = -image.glide;
    for (size_t m = 0; m < image.count; m++) {
        image.members[m].pole = conj(image.members[m].pole);
    }
    if (reaches_into(band, &image)) {
        exclude_group(band, &image);
    }
    double distance = -1.0;
    for (const SineGroup *group = NULL; (group = next_nearest(band, groups, own, &distance));) {
        if (!coincides(band, group, &groups.items[own])) {
            exclude_group(band, group);
        }
    }
}
