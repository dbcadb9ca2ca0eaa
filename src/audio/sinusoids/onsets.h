/* Onset detection by spectral flux against a running maximum. With |X| the magnitudes of a short
 * frame, and M the greatest of each bin and its neighbours over the 150 ms before, the flux is
 *
 *     sum of max(|X| - 1.5 M, 0) / sum of |X|
 *
 * Beats, a swell and a buzz do not rise so far above their own recent past. */
#ifndef BS_AUDIO_SINUSOIDS_ONSETS_H
#define BS_AUDIO_SINUSOIDS_ONSETS_H

#include "audio/analysis/recording.h"

typedef struct {
    size_t sample;
    double power; /* the greatest mean square of a frame from there to the next onset */
    double rise;  /* that over the mean square just before it; infinite at the sound's start */
} Onset;

typedef struct {
    Onset *items; /* in order */
    size_t count;
} Onsets;

/* The sound is taken to follow silence, so its start is an onset unless it is silent. The result
 * lives in `arena`. */
bool bs_onsets_find(const Sound *sound, Onsets *onsets, Arena *arena, Error *error);

/* The first sample of an attack that begins within 25 ms of `near`. */
size_t bs_onset_place(const Sound *sound, size_t near);

/* The mean square over the channels of `length` samples from `start`. Beyond the end is silence. */
double bs_sound_power(const Sound *sound, size_t start, size_t length);

#endif
