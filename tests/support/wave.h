/* Measurements on one channel of audio. Times are in seconds from the start of the render. */
#ifndef BS_TESTS_SUPPORT_WAVE_H
#define BS_TESTS_SUPPORT_WAVE_H

#include <complex.h>
#include <stddef.h>

typedef struct {
    const float *samples; /* borrowed */
    size_t stride, count;
    double rate;  /* Hz */
    double start; /* the time of samples[0] */
} Wave;

static inline double wave_sample(Wave wave, size_t index)
{
    return wave.samples[index * wave.stride];
}

static inline double wave_time(Wave wave, size_t index)
{
    return wave.start + (double)index / wave.rate;
}

/* The sample nearest to a time. */
double wave_at(Wave wave, double time);

Wave wave_between(Wave wave, double from, double to);

/* The largest magnitude, and the integral over time. */
double wave_peak(Wave wave);
double wave_integral(Wave wave);

/* The largest difference between two waves of one length, and the root of the mean square. */
double wave_distance(Wave a, Wave b);
double wave_rms(Wave wave);

/* The A for which the part of the wave at `hz` is Re(A exp(2 pi i hz t)). The window lets in less
 * than 3e-5 of any tone that is four or more cycles apart over the wave's length. */
double complex wave_tone(Wave wave, double hz);

/* The strongest frequency within a fraction `span` of `hz`. Fails the test if no peak is there. */
double wave_pitch(Wave wave, double hz, double span);

/* The rate, 1/s, at which the tone at `hz` dies away from the first half to the second. */
double wave_decay(Wave wave, double hz);

#endif
