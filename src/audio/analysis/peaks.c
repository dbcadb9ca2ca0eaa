/* A long window resolves close partials but misses those that die early, so several lengths are
 * tried, the longest first. */
#include "audio/analysis/peaks.h"

#include "audio/analysis/decay.h"
#include "audio/analysis/periodogram.h"
#include "audio/analysis/quantile.h"

#include <stdlib.h>

enum { SHORTEST_WINDOW = 16, SURROUNDINGS = 32, MOST_PEAKS = 8192 };
static const double longest_seconds = 2.0, shortest_seconds = 0.02;
static const double lowest_hz = 15.0, beating_hz = 6.0;

/* In dB. */
static const double deepest_peak = 80.0; /* below the highest, to stay above the window's leakage */
static const double clearly_better = 6.0;

/* The median power on one side of a bin, beyond its main lobe; 0 if the spectrum ends there.
 * `step` is the window's resolution in bins, signed. */
static double side_median(const Periodogram *spectrum, size_t bin, double step)
{
    double powers[SURROUNDINGS];
    size_t count = 0;
    for (int i = BS_MAIN_LOBE; i < SURROUNDINGS; i++) {
        const double other = round((double)bin + i * step);
        if (other >= 0.0 && other < (double)spectrum->bins) {
            powers[count++] = spectrum->power[(size_t)other];
        }
    }
    return count > 0 ? bs_quantile(powers, count, 0.5) : 0.0;
}

/* A decaying sine's spectrum is symmetric about its frequency under any window, and under this one
 * nearly Gaussian, so a parabola through three levels finds the top. */
static Peak measure_peak(const Periodogram *spectrum, size_t bin, double seconds)
{
    const double before = bs_power_db(spectrum->power[bin - 1]);
    const double top = bs_power_db(spectrum->power[bin]);
    const double after = bs_power_db(spectrum->power[bin + 1]);
    const double curvature = 2.0 * top - before - after;
    const double offset = curvature > 0.0 ? 0.5 * (after - before) / curvature : 0.0;
    const double step = 1.0 / (seconds * spectrum->bin_hz);
    const double around = fmax(side_median(spectrum, bin, step), side_median(spectrum, bin, -step));
    return (Peak){.hz = ((double)bin + offset) * spectrum->bin_hz,
                  .height = top + bs_power_db(step),
                  .prominence = top - bs_power_db(around),
                  .seconds = seconds};
}

/* The first `known` peaks come from longer windows. A peak whose main lobe covers any of them is
 * not added. If it covers exactly one and is clearly more prominent, it replaces that one. */
static void add_peak(Peaks *peaks, size_t known, Peak peak)
{
    size_t near_count = 0;
    Peak *near = NULL;
    for (size_t i = 0; i < known; i++) {
        if (fabs(peaks->items[i].hz - peak.hz) * peak.seconds < BS_MAIN_LOBE) {
            near = &peaks->items[i];
            near_count++;
        }
    }
    if (near_count == 1 && peak.prominence > near->prominence + clearly_better) {
        *near = peak;
    } else if (near_count == 0 && peaks->count < MOST_PEAKS) {
        peaks->items[peaks->count++] = peak;
    }
}

static void add_peaks(Peaks *peaks, const Periodogram *spectrum, double seconds,
                      double least_prominence)
{
    const double *power = spectrum->power;
    const size_t first = bs_periodogram_bin(spectrum, fmax(lowest_hz, BS_MAIN_LOBE / seconds));
    double highest = 0.0;
    for (size_t bin = 0; bin < spectrum->bins; bin++) {
        highest = fmax(highest, power[bin]);
    }
    const double least = highest * pow(10.0, -deepest_peak / 10.0);
    const size_t known = peaks->count;
    for (size_t bin = first; bin + 1 < spectrum->bins; bin++) {
        if (power[bin] > least && power[bin] > power[bin - 1] && power[bin] >= power[bin + 1]) {
            const Peak peak = measure_peak(spectrum, bin, seconds);
            if (peak.prominence >= least_prominence) {
                add_peak(peaks, known, peak);
            }
        }
    }
}

static int by_frequency(const void *a, const void *b)
{
    const double difference = ((const Peak *)a)->hz - ((const Peak *)b)->hz;
    return (difference > 0.0) - (difference < 0.0);
}

static void merge_beating(Peaks *peaks)
{
    size_t kept = 0;
    for (size_t i = 0; i < peaks->count; i++) {
        const Peak peak = peaks->items[i];
        if (kept == 0 || peak.hz - peaks->items[kept - 1].hz >= beating_hz) {
            peaks->items[kept++] = peak;
        } else if (peak.height > peaks->items[kept - 1].height) {
            peaks->items[kept - 1] = peak;
        }
    }
    peaks->count = kept;
}

static void measure_clearances(Peaks *peaks, double rate)
{
    for (size_t i = 0; i < peaks->count; i++) {
        Peak *peak = &peaks->items[i];
        const double below = i > 0 ? peak[-1].hz : 0.0;
        const double above = i + 1 < peaks->count ? peak[1].hz : rate - peak->hz;
        peak->clearance = fmin(peak->hz - below, above - peak->hz);
    }
}

bool bs_peaks_find(const Sound *sound, PeakSearch search, Peaks *peaks, Arena *arena, Error *error)
{
    *peaks = (Peaks){BS_NEW(arena, Peak, MOST_PEAKS), 0};
    if (!bs_arena_ok(arena, error)) {
        return false;
    }
    for (size_t length = bs_sound_samples(sound, longest_seconds); length >= SHORTEST_WINDOW;) {
        Periodogram *spectrum =
            bs_periodogram_create(sound, BS_WINDOW_NUTTALL, length, 2 * length, error);
        if (!spectrum) {
            return false;
        }
        const double seconds = (double)spectrum->length / sound->rate;
        bs_periodogram_take(spectrum, 0);
        add_peaks(peaks, spectrum, seconds, search.least_prominence);
        length = seconds > 2.0 * shortest_seconds ? spectrum->length / search.shortening : 0;
        bs_periodogram_destroy(spectrum);
    }
    qsort(peaks->items, peaks->count, sizeof(Peak), by_frequency);
    merge_beating(peaks);
    measure_clearances(peaks, sound->rate);
    return true;
}
