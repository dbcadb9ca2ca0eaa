#include "audio/sinusoids/hum.h"

#include "base/complex_number.h"

#include <math.h>

static const double mains_hz[] = {50.0, 60.0};
static const double mains_tolerance = 0.004; /* as a share of the frequency */
static const double steady_rate = 0.02;      /* 1/s; a T60 of almost six minutes */
static const double longest_lead_in = 1.0;   /* s */

static bool is_mains_harmonic(double hz)
{
    for (size_t i = 0; i < BS_COUNT_OF(mains_hz); i++) {
        if (fabs(remainder(hz, mains_hz[i])) < mains_tolerance * hz) {
            return true;
        }
    }
    return false;
}

/* The sum over the channels of the squared amplitude at `hz`, under a Hann window. */
static double lead_in_power(const Sound *before, double hz)
{
    const size_t length = bs_sound_samples(before, longest_lead_in);
    const double complex step = cexp(bs_complex(0.0, -2.0 * M_PI * hz / before->rate));
    const double complex window_step = cexp(bs_complex(0.0, 2.0 * M_PI / (double)length));
    double power = 0.0;
    for (size_t c = 0; c < before->channels; c++) {
        double complex sum = 0.0;
        double complex phasor = 1.0;
        double complex window = 1.0;
        for (size_t i = before->length - length; i < before->length; i++) {
            sum += (1.0 - creal(window)) * before->samples[c][i] * phasor;
            phasor *= step;
            window *= window_step;
        }
        power += bs_squared_modulus(2.0 * sum / (double)length);
    }
    return power;
}

bool bs_is_hum(const RecordedStroke *stroke, const DampedSine *sine)
{
    if (is_mains_harmonic(sine->hz) && sine->rate < steady_rate + 3.0 * sine->rate_error &&
        sine->rate * (double)stroke->sound.length < stroke->sound.rate) {
        return true;
    }
    /* A short lead-in cannot tell a tone from its neighbours. */
    if (stroke->before.length == 0 || (double)stroke->before.length < 0.1 * stroke->before.rate) {
        return false;
    }
    double power = 0.0;
    for (size_t c = 0; c < stroke->sound.channels; c++) {
        power += bs_squared_modulus(sine->amplitudes[c]);
    }
    return lead_in_power(&stroke->before, sine->hz) > 0.4 * power;
}
