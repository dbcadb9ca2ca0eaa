/* Tells mains hum, and other steady tones in a recording, from the partials of its stroke. */
#ifndef BS_AUDIO_SINUSOIDS_HUM_H
#define BS_AUDIO_SINUSOIDS_HUM_H

#include "audio/sinusoids/damped_sine.h"
#include "audio/sinusoids/recorded_stroke.h"

/* Whether the sine was already there before the stroke, or is a harmonic of 50 or 60 Hz that does
 * not decay. */
bool bs_is_hum(const RecordedStroke *stroke, const DampedSine *sine);

#endif
