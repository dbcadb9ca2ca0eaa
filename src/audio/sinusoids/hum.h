/* Mains hum, and other steady tones that lie under a stroke. */
#ifndef BS_AUDIO_SINUSOIDS_HUM_H
#define BS_AUDIO_SINUSOIDS_HUM_H

#include "audio/sinusoids/damped_sine.h"

/* Subtracts the steady harmonics of 50 or 60 Hz from the samples of `sound`, and lists them in
 * `hum`, which lives in `arena`. They are measured in `before`, its lead-in, or in its own second
 * half if the lead-in is short. */
bool bs_hum_subtract(Sound *sound, const Sound *before, DampedSines *hum, Arena *arena,
                     Error *error);

/* Whether a sine of `sound` was already there in the lead-in, or is what remains of mains hum. */
bool bs_is_hum(const Sound *sound, const Sound *before, DampedSines hum, const DampedSine *sine);

#endif
