#include "audio/analysis/periodogram.h"

#include "audio/analysis/fourier.h"
#include "base/complex_number.h"

#include <assert.h>
#include <string.h>

struct Transform {
    const Sound *sound;
    double *window, *input;
    double complex *output;
    FourierPlan *plan;
    double gain; /* from a squared magnitude to power */
    Arena arena;
};

static void fill_window(Transform *transform, WindowShape shape, size_t length, size_t size)
{
    double energy = 0.0;
    for (size_t i = 0; i < length; i++) {
        transform->window[i] = bs_window_weight(shape, i, length);
        energy += transform->window[i] * transform->window[i];
    }
    /* Parseval's theorem, doubled for the negative frequencies and again for a sine's crest. */
    transform->gain = 4.0 / (energy * (double)size * (double)transform->sound->channels);
}

Periodogram *bs_periodogram_create(const Sound *sound, WindowShape shape, size_t length,
                                   size_t padded, Error *error)
{
    assert(length > 0);
    length = length < BS_MAX_PERIODOGRAM_LENGTH ? length : BS_MAX_PERIODOGRAM_LENGTH;
    size_t size = 2;
    while (size < length || (size < padded && size <= BS_MAX_PERIODOGRAM_LENGTH)) {
        size *= 2;
    }
    const size_t bins = size / 2 + 1;
    Arena arena = {0};
    Periodogram *periodogram = BS_NEW(&arena, Periodogram, 1);
    Transform *transform = BS_NEW(&arena, Transform, 1);
    double *power = BS_NEW(&arena, double, bins);
    const Transform buffers = {.sound = sound,
                               .window = BS_NEW(&arena, double, length),
                               .input = BS_NEW(&arena, double, size),
                               .output = BS_NEW(&arena, double complex, bins)};
    if (!bs_arena_ok(&arena, error)) {
        bs_arena_free(&arena);
        return NULL;
    }
    *transform = buffers;
    transform->arena = arena;
    /* The transform leaves its input alone, so the padding stays zero. */
    transform->plan = bs_fourier_plan_real(size, transform->input, transform->output);
    fill_window(transform, shape, length, size);
    *periodogram = (Periodogram){length, bins, sound->rate / (double)size, power, transform};
    return periodogram;
}

void bs_periodogram_destroy(Periodogram *periodogram)
{
    if (periodogram) {
        bs_fourier_destroy(periodogram->transform->plan);
        bs_arena_free(&periodogram->transform->arena);
    }
}

void bs_periodogram_take(Periodogram *periodogram, size_t start)
{
    const Transform *transform = periodogram->transform;
    const Sound *sound = transform->sound;
    assert(start + periodogram->length <= sound->length);
    memset(periodogram->power, 0, periodogram->bins * sizeof(double));
    for (size_t c = 0; c < sound->channels; c++) {
        for (size_t i = 0; i < periodogram->length; i++) {
            transform->input[i] = transform->window[i] * sound->samples[c][start + i];
        }
        bs_fourier_run(transform->plan);
        for (size_t bin = 0; bin < periodogram->bins; bin++) {
            periodogram->power[bin] += transform->gain * bs_squared_modulus(transform->output[bin]);
        }
    }
}

size_t bs_periodogram_bin(const Periodogram *periodogram, double hz)
{
    return (size_t)fmin(ceil(fmax(hz, 0.0) / periodogram->bin_hz), (double)periodogram->bins);
}

double bs_periodogram_sum(const Periodogram *periodogram, double low_hz, double high_hz)
{
    double sum = 0.0;
    const size_t end = bs_periodogram_bin(periodogram, high_hz);
    for (size_t bin = bs_periodogram_bin(periodogram, low_hz); bin < end; bin++) {
        sum += periodogram->power[bin];
    }
    return sum;
}
