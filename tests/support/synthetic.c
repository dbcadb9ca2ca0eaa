#include "tests/support/synthetic.h"

#include "base/random.h"

#include <check.h>
#include <math.h>
#include <sndfile.h>

static Signal with_defaults(Signal signal)
{
    signal.rate = signal.rate ? signal.rate : 48000;
    signal.channels = signal.channels ? signal.channels : 1;
    signal.format = signal.format ? signal.format : SF_FORMAT_WAV | SF_FORMAT_FLOAT;
    return signal;
}

const char *signal_write_samples(Scratch *scratch, const char *name, Signal layout,
                                 const double *samples, size_t frames)
{
    layout = with_defaults(layout);
    SF_INFO info = {
        .samplerate = layout.rate, .channels = layout.channels, .format = layout.format};
    const char *path = scratch_path(scratch, name);
    SNDFILE *file = sf_open(path, SFM_WRITE, &info);
    ck_assert_msg(file != NULL, "%s: %s", name, sf_strerror(NULL));
    ck_assert_int_eq(sf_writef_double(file, samples, (sf_count_t)frames), (sf_count_t)frames);
    ck_assert_int_eq(sf_close(file), 0);
    return path;
}

static double sum_sines(const Signal *signal, double time)
{
    double sum = 0.0;
    for (size_t i = 0; time >= 0.0 && i < MOST_SINES && signal->sines[i].hz > 0.0; i++) {
        const Sine *sine = &signal->sines[i];
        const double decay = sine->t60 > 0.0 ? exp(-3.0 * M_LN10 * time / sine->t60) : 1.0;
        sum += sine->amplitude * decay * sin(2.0 * M_PI * sine->hz * time);
    }
    return sum;
}

const char *signal_write(Scratch *scratch, const char *name, Signal signal)
{
    signal = with_defaults(signal);
    const size_t channels = (size_t)signal.channels;
    const size_t frames = (size_t)round(signal.seconds * signal.rate);
    double *samples = BS_NEW(&scratch->arena, double, frames *channels);
    ck_assert_ptr_nonnull(samples);
    uint64_t seed = 1;
    for (size_t i = 0; i < frames; i++) {
        const double time = (double)i / signal.rate;
        const double gain = signal.fade > 0.0 ? fmin((signal.seconds - time) / signal.fade, 1) : 1;
        const double sines = sum_sines(&signal, time - signal.delay);
        for (size_t c = 0; c < channels; c++) {
            const double noise = signal.noise * bs_random_signed(&seed);
            samples[i * channels + c] = signal.dc + gain * ((c % 2 ? -sines : sines) + noise);
        }
    }
    return signal_write_samples(scratch, name, signal, samples, frames);
}
