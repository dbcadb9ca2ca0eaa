/* Made-up recordings: damped sines, with noise from a fixed seed. */
#ifndef BS_TESTS_SUPPORT_MADE_SOUND_H
#define BS_TESTS_SUPPORT_MADE_SOUND_H

#include "audio/analysis/recording.h"
#include "base/random.h"

#include <math.h>

enum { MADE_RATE = 16000 };

typedef struct {
    double hz, rate, amplitude;
    double glide, glide_rate; /* as a share of `hz`, and 1/s */
} MadeSine;

#define SINE(f, r, a)                                                                              \
    {                                                                                              \
        .hz = (f), .rate = (r), .amplitude = (a)                                                   \
    }

static inline Sound made_silence(double seconds, Arena *arena)
{
    Sound sound = {
        .rate = MADE_RATE, .channels = 2, .length = (size_t)(seconds * MADE_RATE), .scale = 1.0};
    for (size_t c = 0; c < sound.channels; c++) {
        sound.samples[c] = BS_NEW(arena, float, sound.length);
    }
    return sound;
}

/* From `onset` on, as a sine in the second channel and at minus half of that in the first. */
static inline void made_add(Sound *sound, double onset, const MadeSine *sines, size_t count)
{
    const size_t first = (size_t)round(onset * MADE_RATE);
    for (const MadeSine *sine = sines; sine < sines + count; sine++) {
        for (size_t i = first; i < sound->length; i++) {
            const double t = (double)(i - first) / MADE_RATE;
            const double ahead =
                sine->glide != 0.0 ? -sine->glide * expm1(-sine->glide_rate * t) / sine->glide_rate
                                   : 0.0;
            const double value =
                sine->amplitude * exp(-sine->rate * t) * sin(2.0 * M_PI * sine->hz * (t + ahead));
            sound->samples[0][i] -= (float)(0.5 * value);
            sound->samples[1][i] += (float)value;
        }
    }
}

static inline void made_add_noise(Sound *sound, double rms)
{
    uint64_t state = 1;
    for (size_t c = 0; c < sound->channels; c++) {
        for (size_t i = 0; i < sound->length; i++) {
            sound->samples[c][i] += (float)(rms * sqrt(3.0) * bs_random_signed(&state));
        }
    }
}

#endif
