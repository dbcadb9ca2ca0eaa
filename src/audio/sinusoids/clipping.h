/* Finds clipping at any level, as flat tops that the waveform meets at an angle. */
#ifndef BS_AUDIO_SINUSOIDS_CLIPPING_H
#define BS_AUDIO_SINUSOIDS_CLIPPING_H

#include "audio/analysis/recording.h"

/* The index just after the last clipped sample of any channel, or 0 if there is none. */
size_t bs_clipping_end(const Sound *sound);

#endif
