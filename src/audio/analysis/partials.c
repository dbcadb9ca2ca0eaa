/* Heterodyne analysis: each peak of the spectrum is followed through time by a sliding window tuned
 * to it. */
#include "audio/analysis/partials.h"

#include "audio/analysis/decay.h"
#include "audio/analysis/peaks.h"
#include "audio/analysis/periodogram.h"

#include <stdlib.h>

enum { SPARE_CANDIDATES = 16 };
static const double longest_window = 0.5, shortest_window = 0.004; /* s */
static const double weakest_db = -70.0;

/* A window of that duration in samples, or the longest that the sound has room for. */
static size_t window_samples(const Sound *sound, double seconds)
{
    const double most = fmin((double)sound->length / 3.0, BS_MAX_PERIODOGRAM_LENGTH);
    return (size_t)ceil(fmin(fmin(seconds, longest_window) * sound->rate, most));
}

/* The shortest window that shuts out the peak's neighbours. */
static size_t least_window(const Sound *sound, const Peak *peak)
{
    return window_samples(sound, fmax(BS_MAIN_LOBE / peak->clearance, shortest_window));
}

/* The window to try first. It may be longer than the least, to reject more noise. */
static size_t usual_window(const Sound *sound, const Peak *peak)
{
    const size_t quiet = window_samples(sound, peak->seconds / 8.0);
    const size_t least = least_window(sound, peak);
    return quiet > least ? quiet : least;
}

typedef struct {
    Envelope envelope;
    double *weights; /* of the window; they sum to 1 */
    Arena arena;
} Tracking;

static double frame_power(const Sound *sound, size_t start, const double *cosines,
                          const double *sines, size_t window)
{
    double power = 0.0;
    for (size_t c = 0; c < sound->channels; c++) {
        const float *samples = sound->samples[c] + start;
        double real = 0.0;
        double imaginary = 0.0;
        for (size_t i = 0; i < window; i++) {
            real += cosines[i] * samples[i];
            imaginary += sines[i] * samples[i];
        }
        power += real * real + imaginary * imaginary;
    }
    return 4.0 * power / (double)sound->channels;
}

/* Replaces `track` with the squared amplitude at that frequency, frame by frame. */
static bool follow(Tracking *track, const Sound *sound, double hz, size_t window, Error *error)
{
    bs_arena_free(&track->arena);
    track->envelope = bs_envelope_plan(sound, window, &track->arena);
    track->weights = BS_NEW(&track->arena, double, window);
    double *cosines = BS_NEW(&track->arena, double, window);
    double *sines = BS_NEW(&track->arena, double, window);
    if (!bs_arena_ok(&track->arena, error)) {
        return false;
    }
    double sum = 0.0;
    for (size_t i = 0; i < window; i++) {
        track->weights[i] = bs_window_weight(BS_WINDOW_NUTTALL, i, window);
        sum += track->weights[i];
    }
    for (size_t i = 0; i < window; i++) {
        const double phase = 2.0 * M_PI * hz * (double)i / sound->rate;
        track->weights[i] /= sum;
        cosines[i] = track->weights[i] * cos(phase);
        sines[i] = track->weights[i] * sin(phase);
    }
    const Envelope *envelope = &track->envelope;
    for (size_t frame = 0; frame < envelope->count; frame++) {
        envelope->power[frame] = frame_power(sound, frame * envelope->hop, cosines, sines, window);
    }
    return true;
}

/* The mean power over the first `length` samples. The frames miss the very start, where a
 * fast-decaying partial is loudest, so their sum is scaled by comparison with an ideal sine that
 * has this decay. */
static double early_power(const Tracking *track, size_t length, double t60)
{
    const Envelope *envelope = &track->envelope;
    const double shortest_trusted = 2.0 * (double)envelope->window;
    /* Of the amplitude, per sample. */
    const double rate =
        isnan(t60) ? 0.0 : 3.0 * M_LN10 / fmax(t60 * envelope->rate, shortest_trusted);
    double gain = 0.0;
    for (size_t i = 0; i < envelope->window; i++) {
        gain += track->weights[i] * exp(-rate * (double)i);
    }
    double seen = 0.0;
    double expected = 0.0;
    for (size_t frame = 0; frame < envelope->count; frame++) {
        const size_t start = frame * envelope->hop;
        if (frame > 0 && start + envelope->window / 2 > length) {
            break;
        }
        seen += envelope->power[frame];
        expected += gain * gain * exp(-2.0 * rate * (double)start);
    }
    const double exponent = 2.0 * rate * (double)length;
    return seen / expected * (exponent > 0.0 ? -expm1(-exponent) / exponent : 1.0);
}

/* Tries shorter windows while the decay is too quick for the one in hand. Sets `dbfs` on the
 * sound's own scale. */
static bool measure(const Sound *sound, const Peak *peak, Partial *partial, Error *error)
{
    *partial = (Partial){.hz = peak->hz, .dbfs = NAN, .t60 = NAN};
    const size_t least = least_window(sound, peak);
    size_t window = usual_window(sound, peak);
    Tracking track = {0};
    bool ok = true;
    while ((ok = follow(&track, sound, peak->hz, window, error))) {
        const double t60 = bs_envelope_t60(&track.envelope);
        if (isnan(partial->dbfs) || !isnan(t60)) {
            const size_t length = bs_sound_samples(sound, BS_LEVEL_SECONDS);
            partial->dbfs = bs_power_db(early_power(&track, length, t60));
            partial->t60 = t60;
        }
        if (window == least || t60 * sound->rate >= 3.0 * (double)window) {
            break;
        }
        window = window / 4 > least ? window / 4 : least;
    }
    bs_arena_free(&track.arena);
    return ok;
}

/* A cheap level, from the start of the sound alone, to choose which peaks to measure. */
static bool estimate(const Sound *sound, Peak *peak, Error *error)
{
    const size_t window = usual_window(sound, peak);
    const size_t length = bs_sound_samples(sound, BS_LEVEL_SECONDS);
    Sound start = *sound;
    start.length = length + window / 2 < sound->length ? length + window / 2 : sound->length;
    Tracking track = {0};
    const bool ok = follow(&track, &start, peak->hz, window, error);
    if (ok) {
        peak->height = bs_power_db(early_power(&track, length, NAN));
    }
    bs_arena_free(&track.arena);
    return ok;
}

static int compare(double a, double b)
{
    return (a > b) - (a < b);
}

static int highest_first(const void *a, const void *b)
{
    return compare(((const Peak *)b)->height, ((const Peak *)a)->height);
}

static int strongest_first(const void *a, const void *b)
{
    return compare(((const Partial *)b)->dbfs, ((const Partial *)a)->dbfs);
}

static int ascending(const void *a, const void *b)
{
    return compare(((const Partial *)a)->hz, ((const Partial *)b)->hz);
}

static void keep_strongest(Partials *partials, size_t count, double scale)
{
    qsort(partials->items, partials->count, sizeof(Partial), strongest_first);
    const double strongest = partials->count > 0 ? partials->items[0].dbfs : 0.0;
    size_t kept = 0;
    for (; kept < count && kept < partials->count; kept++) {
        Partial *partial = &partials->items[kept];
        partial->db = partial->dbfs - strongest;
        partial->dbfs += 20.0 * log10(scale);
        if (partial->db < weakest_db) {
            break;
        }
    }
    partials->count = kept;
    qsort(partials->items, partials->count, sizeof(Partial), ascending);
}

bool bs_partials_find(const Sound *sound, size_t count, Partials *partials, Arena *arena,
                      Error *error)
{
    Peaks peaks;
    bool ok = bs_peaks_find(sound, BS_CERTAIN_PEAKS, &peaks, arena, error);
    for (size_t i = 0; ok && i < peaks.count; i++) {
        ok = estimate(sound, &peaks.items[i], error);
    }
    const size_t wanted = count + SPARE_CANDIDATES;
    *partials = (Partials){BS_NEW(arena, Partial, wanted), 0};
    if (!ok || !bs_arena_ok(arena, error)) {
        return false;
    }
    qsort(peaks.items, peaks.count, sizeof(Peak), highest_first);
    for (; partials->count < wanted && partials->count < peaks.count; partials->count++) {
        if (!measure(sound, &peaks.items[partials->count], &partials->items[partials->count],
                     error)) {
            return false;
        }
    }
    keep_strongest(partials, count, sound->scale);
    return true;
}
