#include "audio/sinusoids/damped_sine.h"

#include "base/complex_number.h"

#include <math.h>

double complex bs_sine_pole(const DampedSine *sine)
{
    return bs_complex(-sine->rate, 2.0 * M_PI * sine->hz);
}

double bs_total_power(const double complex amplitudes[BS_MAX_KEPT_CHANNELS])
{
    double power = 0.0;
    for (size_t c = 0; c < BS_MAX_KEPT_CHANNELS; c++) {
        power += bs_squared_modulus(amplitudes[c]);
    }
    return power;
}

double bs_total_energy(const double complex amplitudes[BS_MAX_KEPT_CHANNELS], double rate,
                       double seconds)
{
    const double fall = fmax(2.0 * rate * seconds, 1e-9);
    return bs_total_power(amplitudes) * seconds * -expm1(-fall) / fall;
}

void bs_sine_add(Sound *sound, const DampedSine *sine, double complex factor)
{
    const double inaudible = 20.0; /* nepers */
    const double complex step = cexp(bs_sine_pole(sine) / sound->rate);
    const size_t length = bs_sound_samples(sound, inaudible / fmax(sine->rate, 1e-9));
    for (size_t c = 0; c < sound->channels; c++) {
        double complex value = factor * sine->amplitudes[c];
        for (size_t i = 0; i < length; i++, value *= step) {
            sound->samples[c][i] += (float)creal(value);
        }
    }
}
