/* Mains hum, and other steady tones that lie under a stroke. */
#ifndef BS_AUDIO_SINUSOIDS_HUM_H
#define BS_AUDIO_SINUSOIDS_HUM_H

#include "audio/sinusoids/recorded_stroke.h"

/* Subtracts the steady harmonics of 50 or 60 Hz from the stroke's samples, and lists them in its
 * `hum`, which lives in `arena`. They are measured in the lead-in, or in the stroke's second half
 * if the lead-in is short. */
bool bs_hum_subtract(RecordedStroke *stroke, Arena *arena, Error *error);

/* Whether a sine was already there in the lead-in, or is what remains of mains hum. */
bool bs_is_hum(const RecordedStroke *stroke, const DampedSine *sine);

#endif
