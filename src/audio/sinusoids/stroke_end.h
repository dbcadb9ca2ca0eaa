/* Where the free decay of a stroke ends. */
#ifndef BS_AUDIO_SINUSOIDS_STROKE_END_H
#define BS_AUDIO_SINUSOIDS_STROKE_END_H

#include "audio/analysis/recording.h"

/* Shortens `sound`, which starts at an onset, to where it has sunk into the noise or is cut off by
 * a hand or a fade.  */
bool bs_stroke_trim(Sound *sound, Error *error);

/* Whether the sound, or its treble, falls from its first third to its last. */
bool bs_stroke_decays(const Sound *sound);

#endif
