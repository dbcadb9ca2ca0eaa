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

/* -rate + 2 pi i hz, 1/s. */
double complex bs_sine_pole(const DampedSine *sine);

/* The sum over the channels of the squared amplitudes. */
double bs_total_power(const double complex amplitudes[BS_MAX_KEPT_CHANNELS]);

/* The same for a sine that decays at `rate`, integrated from the onset over that long. */
double bs_total_energy(const double complex amplitudes[BS_MAX_KEPT_CHANNELS], double rate,
                       double seconds);

/* Adds the sine, times `factor`, to the samples of `sound`. */
void bs_sine_add(Sound *sound, const DampedSine *sine, double complex factor);

#endif
