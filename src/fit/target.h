/* The recording that a fit aims at, as it is measured. */
#ifndef BS_FIT_TARGET_H
#define BS_FIT_TARGET_H

#include "audio/analysis/bands.h"
#include "audio/sinusoids/recorded_stroke.h"
#include "fit/clusters.h"
#include "fit/spectrum.h"

/* What is this far under the strongest partial or band, dB, need not be matched. */
#define BS_FIT_FLOOR (-50.0)

typedef struct {
    RecordedStroke stroke;
    double seconds; /* of the stroke */
    LevelRule rule; /* whose channels are those that have a pickup */
    DampedSines sines;
    Clusters clusters;
    double tonal_share; /* of its early power that lies in the sines */
    SpanSpectrum early; /* over the rule's span */
    Band bands[BS_BAND_COUNT];
} FitTarget;

/* The result lives in `arena`. */
bool bs_target_read(const char *path, size_t pickups, FitTarget *target, Arena *arena,
                    Warnings *warnings, Error *error);

/* Takes its levels over the span that suits bands, in place of that which suits partials. */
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
