/* The recording that a fit aims at, as it is measured. */
#ifndef BS_FIT_TARGET_H
#define BS_FIT_TARGET_H

#include "audio/analysis/bands.h"
#include "audio/sinusoids/recorded_stroke.h"
#include "fit/clusters.h"
#include "fit/spectrum.h"

/* What is this far under the strongest partial or band, dB, need not be matched. */
#define BS_FIT_FLOOR (-50.0)
/* Nor need what is above this. */
#define BS_FIT_TOP_HZ 20000.0

typedef struct {
    RecordedStroke stroke;
    double seconds; /* of the stroke */
    LevelRule rule; /* whose channels are those that have a pickup */
    DampedSines sines;
    Clusters clusters;
    double tonal_share; /* of its early power that lies in the sines */
    WindowShape window;
    SpanSpectrum early; /* over the rule's span */
    Band bands[BS_BAND_COUNT];
} FitTarget;

/* The result lives in `arena`. */
bool bs_target_read(const char *path, size_t pickups, FitTarget *target, Arena *arena,
                    Warnings *warnings, Error *error);

/* Takes its early spectrum as octave bands are measured, which counts the attack whole. */
bool bs_target_use_bands(FitTarget *target, Arena *arena, Error *error);

/* Whether any of its partials is a close pair. */
bool bs_target_beats(const FitTarget *target);

/* A sound without the channels that are not fitted. */
static inline Sound bs_fitted_channels(const FitTarget *target, Sound sound)
{
    sound.channels = target->rule.channels;
    return sound;
}

#endif
