/* A sound as a sum of exponentially damped sinusoids. From the onset, each channel is
 *
 *     sum of |amplitude| exp(-rate t) cos(2 pi hz t + arg amplitude) */
#ifndef BS_AUDIO_SINUSOIDS_DAMPED_SINE_H
#define BS_AUDIO_SINUSOIDS_DAMPED_SINE_H

#include "audio/analysis/recording.h"

#include <complex.h>

typedef struct {
    double hz;   /* where it settles, if it glides */
    double rate; /* 1/s, above 0 */
    /* One standard deviation of each, from the noise and from what the model leaves unexplained. */
    double hz_error, rate_error;
    double complex amplitudes[BS_MAX_KEPT_CHANNELS]; /* in the Sound's units */
    bool beats; /* whether it is the lower of a close pair with the next */
} DampedSine;

typedef struct {
    DampedSine *items; /* ascending */
    size_t count;
} DampedSines;

#endif
