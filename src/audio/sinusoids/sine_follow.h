/* Measures sines that are roughly known, by the estimator of sine_search.h, so that its biases
 * cancel when a render is compared with a recording. */
#ifndef BS_AUDIO_SINUSOIDS_SINE_FOLLOW_H
#define BS_AUDIO_SINUSOIDS_SINE_FOLLOW_H

#include "audio/sinusoids/damped_sine.h"

/* Each expected sine must be within about 30 cents and a factor of
 * 2 in rate. `found->items[i]` answers `expected.items[i]`: where the sound has nothing, with the
 * expected pole, the amplitudes there, and large errors. The result lives in `arena`. */
bool bs_sines_follow(const Sound *sound, DampedSines expected, DampedSines *found, Arena *arena,
                     Error *error);

#endif
