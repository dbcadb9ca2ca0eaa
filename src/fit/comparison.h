/* A render of a preset, measured as the recording was. */
#ifndef BS_FIT_COMPARISON_H
#define BS_FIT_COMPARISON_H

#include "fit/matches.h"

/* What the render has for one match. If its modes are gone, `hz` is NAN. */
typedef struct {
    double hz, rate;
    double powers[BS_MAX_KEPT_CHANNELS];
    size_t modes[2]; /* in the survey */
    /* How it differs from those modes as they are listed, through a glide or the time step: the
     * cents that it is higher, and the ratio by which it decays faster. */
    double bias, haste;
} Reading;

/* Starts as {0}. */
typedef struct {
    ModeSurvey survey; /* whose arena holds the rest */
    Reading *readings; /* by match */
    SpanSpectrum early;
    Band bands[BS_BAND_COUNT];
    /* How much louder it is than the recording on the whole, dB, in each fitted channel. */
    double offsets[BS_MAX_KEPT_CHANNELS];
} Comparison;

/* What is compared: the matches among so many modes, and the octave bands above those. */
typedef struct {
    const FitTarget *target;
    Matches matches;
    size_t mode_count; /* 0 for the bands alone */
    double seconds;    /* of a render */
    double top_hz;     /* from which bands count */
} Goals;

/* The working preset as it is rendered for comparison. A recording's partials are measured where
 * they have settled, so they are held against a sheet that has no nonlinear force, and does not
 * glide. That is also far quicker. */
static inline Preset bs_goal_preset(const Goals *goals, const WorkingPreset *working)
{
    Preset preset = working->preset;
    preset.render.nonlinear_bandwidth =
        goals->mode_count > 0 ? 0.0 : preset.render.nonlinear_bandwidth;
    return preset;
}

/* It replaces what the comparison held. */
bool bs_compare_render(const WorkingPreset *working, const Goals *goals, Comparison *comparison,
                       Error *error);

/* The part of a range of frequencies that counts for bands, Hz. False if there is none. */
bool bs_goal_range(const Goals *goals, double low_hz, double high_hz, double edges[2]);

/* The same for an octave band. */
static inline bool bs_goal_band(const Goals *goals, size_t band, double edges[2])
{
    const double hz = goals->target->bands[band].hz;
    return bs_goal_range(goals, hz * M_SQRT1_2, hz * M_SQRT2, edges);
}

/* Above a sound's partials, an octave band that does not decay is noise. It need not be reached. */
static inline bool bs_goal_is_noise(const Goals *goals, size_t band)
{
    return goals->mode_count > 0 && isnan(goals->target->bands[band].t60);
}

/* The power, in the recording, under which a partial or a band is not heard. */
double bs_goal_floor(const Goals *goals);

/* The most power that a mode may have in a channel, if it has no partial. */
double bs_goal_ceiling(const Goals *goals, size_t channel, double hz);

#endif
