#include "audio/sinusoids/sound_spectrum.h"

#include <math.h>

enum { LEAST_WORK = 1 << 12, MOST_WORK = 1 << 15 };

/* A size with small prime factors that pads the sound by less than a quarter. */
static size_t padded_size(size_t length)
{
    size_t step = 2;
    while (8 * step < length) {
        step *= 2;
    }
    return length > 0 ? (length + step - 1) / step * step : step;
}

static void transform(SoundSpectrum *spectrum, const Sound *sound, double *input, size_t size)
{
    for (size_t c = 0; c < sound->channels; c++) {
        FourierPlan *plan = bs_fourier_plan_real(size, input, spectrum->values[c]);
        const double gain = 1.0 / (double)size;
        for (size_t i = 0; i < sound->length; i++) {
            input[i] = gain * sound->samples[c][i];
        }
        bs_fourier_run(plan);
        bs_fourier_destroy(plan);
    }
}

SoundSpectrum *bs_spectrum_create(const Sound *sound, Error *error)
{
    const size_t size = padded_size(sound->length);
    SoundSpectrum made = {.channels = sound->channels,
                          .duration = (double)sound->length / sound->rate,
                          .spacing = 2.0 * M_PI * sound->rate / (double)size,
                          .bins = size / 2 + 1,
                          .work_size = LEAST_WORK};
    while (made.work_size < size / 8 && made.work_size < MOST_WORK) {
        made.work_size *= 2;
    }
    SoundSpectrum *spectrum = BS_NEW(&made.arena, SoundSpectrum, 1);
    double *input = BS_NEW(&made.arena, double, size);
    made.work = BS_NEW(&made.arena, double complex, made.work_size);
    for (size_t c = 0; c < sound->channels; c++) {
        made.values[c] = BS_NEW(&made.arena, double complex, made.bins);
    }
    if (!bs_arena_ok(&made.arena, error)) {
        bs_arena_free(&made.arena);
        return NULL;
    }
    *spectrum = made;
    transform(spectrum, sound, input, size);
    return spectrum;
}

void bs_spectrum_destroy(SoundSpectrum *spectrum)
{
    if (spectrum) {
        for (size_t i = 0; i < BS_TRANSFORM_SIZES; i++) {
            bs_fourier_destroy(spectrum->inverses[i]);
        }
        Arena arena = spectrum->arena;
        bs_arena_free(&arena);
    }
}

size_t bs_spectrum_transform_size(const SoundSpectrum *spectrum, double least)
{
    size_t size = 2;
    while ((double)size < least && size < spectrum->work_size) {
        size *= 2;
    }
    return size;
}

void bs_spectrum_invert(SoundSpectrum *spectrum, size_t size)
{
    FourierPlan **plan = &spectrum->inverses[__builtin_ctzll(size)];
    if (!*plan) {
        *plan = bs_fourier_plan_inverse(size, spectrum->work);
    }
    bs_fourier_run(*plan);
}
