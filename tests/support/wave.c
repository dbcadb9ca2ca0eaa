#include "tests/support/wave.h"

#include <check.h>
#include <math.h>

static size_t index_at(Wave wave, double time)
{
    const double index = round((time - wave.start) * wave.rate);
    ck_assert_msg(index >= 0.0 && index <= (double)wave.count, "%g s is outside the wave", time);
    return (size_t)index;
}

static Wave slice(Wave wave, size_t first, size_t count)
{
    ck_assert(count > 0 && first + count <= wave.count);
    return (Wave){wave.samples + first * wave.stride, wave.stride, count, wave.rate,
                  wave_time(wave, first)};
}

double wave_at(Wave wave, double time)
{
    return wave_sample(slice(wave, index_at(wave, time), 1), 0);
}

Wave wave_between(Wave wave, double from, double to)
{
    const size_t first = index_at(wave, from);
    return slice(wave, first, index_at(wave, to) - first);
}

double wave_peak(Wave wave)
{
    double peak = 0.0;
    for (size_t i = 0; i < wave.count; i++) {
        peak = fmax(peak, fabs(wave_sample(wave, i)));
    }
    return peak;
}

double wave_integral(Wave wave)
{
    double sum = 0.0;
    for (size_t i = 0; i < wave.count; i++) {
        sum += wave_sample(wave, i);
    }
    return sum / wave.rate;
}

double wave_distance(Wave a, Wave b)
{
    ck_assert_uint_eq(a.count, b.count);
    double distance = 0.0;
    for (size_t i = 0; i < a.count; i++) {
        distance = fmax(distance, fabs(wave_sample(a, i) - wave_sample(b, i)));
    }
    return distance;
}

double wave_rms(Wave wave)
{
    double sum = 0.0;
    for (size_t i = 0; i < wave.count; i++) {
        sum += wave_sample(wave, i) * wave_sample(wave, i);
    }
    return sqrt(sum / (double)wave.count);
}

/* The four-term Blackman-Harris window, in powers of the cosine of the way through it. */
static double window(double cosine)
{
    return 0.21747 + cosine * (-0.45325 + cosine * (0.28256 - 0.04672 * cosine));
}

static double complex phasor(double cycles)
{
    return cexp(2.0 * M_PI * cycles * (double complex)I);
}

double complex wave_tone(Wave wave, double hz)
{
    const double complex window_step = phasor(1.0 / (double)wave.count);
    const double complex tone_step = phasor(-hz / wave.rate);
    double complex through = 1.0;
    double complex tone = phasor(-hz * wave.start);
    double complex sum = 0.0;
    double weight = 0.0;
    for (size_t i = 0; i < wave.count; i++) {
        sum += window(creal(through)) * wave_sample(wave, i) * tone;
        weight += window(creal(through));
        through *= window_step;
        tone *= tone_step;
    }
    return 2.0 * sum / weight;
}

double wave_pitch(Wave wave, double hz, double span)
{
    double step = fmin(wave.rate / (double)wave.count, span * hz / 2.0);
    double best = hz;
    double strongest = 0.0;
    for (int i = -(int)(span * hz / step); i * step <= span * hz; i++) {
        const double strength = cabs(wave_tone(wave, hz + i * step));
        best = strength > strongest ? hz + i * step : best;
        strongest = fmax(strongest, strength);
    }
    while (step > 1e-9 * hz) {
        const double slope =
            cabs(wave_tone(wave, best + 1e-6 * hz)) - cabs(wave_tone(wave, best - 1e-6 * hz));
        step /= 2.0;
        best += copysign(step, slope);
    }
    ck_assert_msg(strongest > 0.0 && fabs(best / hz - 1.0) < span, "no peak near %g Hz", hz);
    return best;
}

double wave_decay(Wave wave, double hz)
{
    const size_t half = wave.count / 2;
    const double ratio =
        cabs(wave_tone(slice(wave, 0, half), hz)) / cabs(wave_tone(slice(wave, half, half), hz));
    return log(ratio) * wave.rate / (double)half;
}
