#include "audio/sinusoids/hum.h"

#include "audio/analysis/peaks.h"
#include "audio/sinusoids/group_estimate.h"
#include "base/complex_number.h"
#include "base/lapack.h"

#include <math.h>

enum { MOST_LINES = 24 };

static const double highest_hum = 2000.0; /* Hz */
static const double mains_drift = 1e-3;   /* within a recording, as a share of the frequency */
static const double mains_hz[] = {50.0, 60.0};
static const double mains_tolerance = 0.004; /* as a share of the frequency */
static const double steady_rate = 0.02;      /* 1/s; a T60 of almost six minutes */
static const double shortest_stretch = 0.4, longest_stretch = 2.0; /* to measure hum in, s */

static bool is_mains_harmonic(double hz)
{
    for (size_t i = 0; i < BS_COUNT_OF(mains_hz); i++) {
        if (hz < highest_hum && fabs(remainder(hz, mains_hz[i])) < mains_tolerance * hz) {
            return true;
        }
    }
    return false;
}

/* The sum over the channels of the squared amplitude at `hz`, under a Hann window. */
static double lead_in_power(const Sound *before, double hz)
{
    const size_t length = bs_sound_samples(before, longest_stretch);
    const double complex step = cexp(bs_complex(0.0, -2.0 * M_PI * hz / before->rate));
    const double complex window_step = cexp(bs_complex(0.0, 2.0 * M_PI / (double)length));
    double power = 0.0;
    for (size_t c = 0; c < before->channels; c++) {
        double complex sum = 0.0;
        double complex phasor = 1.0;
        double complex window = 1.0;
        for (size_t i = before->length - length; i < before->length; i++) {
            sum += (1.0 - creal(window)) * before->samples[c][i] * phasor;
            phasor *= step;
            window *= window_step;
        }
        power += bs_squared_modulus(2.0 * sum / (double)length);
    }
    return power;
}

/* Whether the sine is what subtracting a line of hum has left, because the line drifts. */
static bool is_remnant(const Sound *sound, DampedSines hum, const DampedSine *sine)
{
    const double resolution = sound->rate / (double)sound->length;
    for (size_t i = 0; i < hum.count; i++) {
        const DampedSine *line = &hum.items[i];
        if (fabs(sine->hz - line->hz) < resolution + mains_drift * line->hz &&
            bs_total_power(sine->amplitudes) < 4.0 * bs_total_power(line->amplitudes)) {
            return true;
        }
    }
    return false;
}

bool bs_is_hum(const Sound *sound, const Sound *before, DampedSines hum, const DampedSine *sine)
{
    if (is_remnant(sound, hum, sine)) {
        return true;
    }
    if (is_mains_harmonic(sine->hz) && sine->rate < steady_rate + 3.0 * sine->rate_error &&
        sine->rate * (double)sound->length < sound->rate) {
        return true;
    }
    /* A short lead-in cannot tell a tone from its neighbours. */
    if ((double)before->length < 0.1 * sound->rate) {
        return false;
    }

    return lead_in_power(before, sine->hz) > 0.4 * bs_total_power(sine->amplitudes);
}

/* The line at its mean level in a stretch of that duration, which begins `start` after the onset.
 */
static DampedSine steady_sine(const GroupMember *line, double start, double duration)
{
    const double omega = bs_member_omega(line);
    const double complex factor =
        cexp(bs_complex(-0.5 * duration * bs_member_rate(line), -omega * start));
    DampedSine sine = {.hz = omega / (2.0 * M_PI)};
    for (size_t c = 0; c < BS_MAX_KEPT_CHANNELS; c++) {
        sine.amplitudes[c] = factor * line->amplitudes[c];
    }
    return sine;
}

/* Measures the lowest peaks that lie on harmonics of the mains, each with any partial beside it. */
static bool measure_lines(const Sound *stretch, SineGroups *lines, Arena *arena, Error *error)
{
    Peaks peaks;
    Baseband *band = BS_NEW(arena, Baseband, 1);
    if (!bs_peaks_find(stretch, BS_CERTAIN_PEAKS, &peaks, arena, error) ||
        !bs_lapack_prepare(error)) {
        return false;
    }
    for (size_t i = 0; i < peaks.count && lines->count < MOST_LINES; i++) {
        if (is_mains_harmonic(peaks.items[i].hz)) {
            const double complex pole = bs_complex(0.0, 2.0 * M_PI * peaks.items[i].hz);
            lines->items[lines->count++] = (SineGroup){.members = {{.pole = pole}}, .count = 1};
        }
    }
    band->spectrum = bs_spectrum_create(stretch, error);
    bool ok = band->spectrum != NULL;
    for (size_t g = 0; ok && g < lines->count; g++) {
        ok = bs_sine_group_resolve(band, *lines, g, 0.0, error);
    }
    bs_spectrum_destroy(band->spectrum);
    return ok;
}

/* In the stroke itself, a line must be known well enough to rule out a bowl's slow decay. */
static bool is_steady(const GroupMember *line, bool in_lead_in)
{
    const double doubt = 3.0 * creal(line->error);
    return line->clarity > 25.0 && is_mains_harmonic(bs_member_omega(line) / (2.0 * M_PI)) &&
           fabs(bs_member_rate(line)) < steady_rate + doubt &&
           (in_lead_in || doubt < 3.0 * steady_rate);
}

bool bs_hum_subtract(Sound *sound, const Sound *before, DampedSines *hum, Arena *arena,
                     Error *error)
{
    *hum = (DampedSines){0};
    const bool in_lead_in = (double)before->length >= shortest_stretch * sound->rate;
    const Sound *source = in_lead_in ? before : sound;
    const size_t length =
        in_lead_in ? bs_sound_samples(before, longest_stretch) : sound->length / 2;
    const double duration = (double)length / sound->rate;
    if (duration < shortest_stretch) {
        return true;
    }
    const Sound stretch = bs_sound_excerpt(source, source->length - length, length);
    const double start = in_lead_in ? -duration : (double)(sound->length - length) / sound->rate;
    *hum = (DampedSines){BS_NEW(arena, DampedSine, 2 * (size_t)MOST_LINES), 0};
    Arena scratch = {0};
    SineGroup groups[MOST_LINES];
    SineGroups lines = {groups, 0};
    const bool ok = bs_arena_ok(arena, error) && measure_lines(&stretch, &lines, &scratch, error);
    for (size_t g = 0; ok && g < lines.count; g++) {
        for (size_t m = 0; m < groups[g].count && groups[g].glide == 0.0; m++) {
            if (is_steady(&groups[g].members[m], in_lead_in)) {
                hum->items[hum->count++] = steady_sine(&groups[g].members[m], start, duration);
            }
        }
    }
    for (size_t i = 0; i < hum->count; i++) {
        bs_sine_add(sound, &hum->items[i], -1.0);
    }
    bs_arena_free(&scratch);
    return ok;
}
