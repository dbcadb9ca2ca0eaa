#include "fit/target.h"

#include "audio/analysis/partials.h"
#include "audio/sinusoids/sine_amplitudes.h"
#include "audio/sinusoids/sine_search.h"
#include "fit/cents.h"

enum { MOST_SINES = 60 };

/* Levels are taken over so many periods of the lowest strong partial, within these times, s. */
static const double span_periods = 30.0;
static const double shortest_span = 0.04, longest_span = 0.3;

static double level_span(const FitTarget *target)
{
    double lowest = HUGE_VAL;
    for (size_t k = 0; k < target->clusters.count; k++) {
        const Cluster *cluster = &target->clusters.items[k];
        lowest = cluster->db > -25.0 ? fmin(lowest, cluster->hz) : lowest;
    }
    return fmin(bs_clamp(span_periods / lowest, shortest_span, longest_span), target->seconds);
}

/* The rest would only ask for more modes to be found. */
static void keep_audible(FitTarget *target)
{
    size_t kept = 0;
    for (size_t k = 0; k < target->clusters.count; k++) {
        const Cluster *cluster = &target->clusters.items[k];
        for (size_t s = 0;
             s < cluster->count && cluster->db > BS_FIT_FLOOR && cluster->hz < BS_FIT_TOP_HZ; s++) {
            target->sines.items[kept++] = target->sines.items[cluster->first + s];
        }
    }
    target->sines.count = kept;
}

static bool check_channels(const char *path, const FitTarget *target, Warnings *warnings,
                           Error *error)
{
    const size_t fitted = target->rule.channels;
    if (target->stroke.file_channels > fitted) {
        bs_warn(warnings, "%s has %zu channels, and only the first %zu %s fitted, one to a pickup",
                path, target->stroke.file_channels, fitted, fitted == 1 ? "is" : "are");
    }
    double powers[BS_MAX_KEPT_CHANNELS];
    double most = 0.0;
    for (size_t c = 0; c < target->early.channels; c++) {
        powers[c] = bs_span_power(&target->early, c, 0.0, HUGE_VAL);
        most = fmax(most, powers[c]);
    }
    for (size_t c = 0; c < fitted && c < target->early.channels; c++) {
        if (powers[c] < most * bs_db_power(-40.0)) {
            return BS_FAIL(error, BS_BAD_INPUT,
                           "%s: channel %zu is nearly silent, and a pickup would be fitted to it; "
                           "expected the stroke in every channel, so save the others alone",
                           path, c + 1);
        }
    }
    return true;
}

bool bs_target_read(const char *path, size_t pickups, FitTarget *target, Arena *arena,
                    Warnings *warnings, Error *error)
{
    *target = (FitTarget){.window = BS_WINDOW_NUTTALL};
    if (!bs_recorded_stroke_read(path, &target->stroke, arena, warnings, error) ||
        !bs_sines_find(&target->stroke, MOST_SINES, &target->sines, arena, error)) {
        return false;
    }
    const Sound *sound = &target->stroke.sound;
    target->seconds = (double)sound->length / sound->rate;
    target->rule =
        (LevelRule){sound->channels < pickups ? sound->channels : pickups, shortest_span};
    target->clusters = bs_clusters_of(target->sines, target->rule, arena);
    target->rule.span = level_span(target);
    target->clusters = bs_clusters_of(target->sines, target->rule, arena);
    keep_audible(target);
    target->clusters = bs_clusters_of(target->sines, target->rule, arena);
    const Sound fitted = bs_fitted_channels(target, *sound);
    return bs_sines_share(sound, target->sines, &target->tonal_share, error) &&
           bs_span_spectrum(sound, target->window, 0.0, target->rule.span, &target->early, arena,
                            error) &&
           check_channels(path, target, warnings, error) &&
           bs_bands_measure(&fitted, target->bands, error);
}

bool bs_target_use_bands(FitTarget *target, Arena *arena, Error *error)
{
    target->rule.span = fmin(BS_LEVEL_SECONDS, target->seconds);
    target->window = BS_WINDOW_FADED;
    return bs_span_spectrum(&target->stroke.sound, target->window, 0.0, target->rule.span,
                            &target->early, arena, error);
}

bool bs_target_beats(const FitTarget *target)
{
    return target->clusters.count < target->sines.count;
}
