/* A whole sound as a Fourier series, from which any narrow band can be had cheaply. Each channel is
 *
 *     x(t) = sum over k, positive and negative, of X[k] exp(i k spacing t) */
#ifndef BS_AUDIO_SINUSOIDS_SOUND_SPECTRUM_H
#define BS_AUDIO_SINUSOIDS_SOUND_SPECTRUM_H

#include "audio/analysis/fourier.h"
#include "audio/analysis/recording.h"

enum { BS_TRANSFORM_SIZES = 32 };

typedef struct {
    size_t channels;
    double duration; /* of the sound, s */
    double spacing;  /* of the bins, rad/s */
    size_t bins;     /* from 0 to half the sample rate */
    double complex *values[BS_MAX_KEPT_CHANNELS];

    double complex *work; /* the input and output of bs_spectrum_invert */
    size_t work_size;     /* a power of two */
    FourierPlan *inverses[BS_TRANSFORM_SIZES];
    Arena arena;
} SoundSpectrum;

/* Returns NULL with `error` set if memory runs out. */
SoundSpectrum *bs_spectrum_create(const Sound *sound, Error *error);
void bs_spectrum_destroy(SoundSpectrum *spectrum);

/* X[bin], which is 0 beyond half the sample rate. */
static inline double complex bs_spectrum_at(const SoundSpectrum *spectrum, size_t channel,
                                            ptrdiff_t bin)
{
    const size_t index = (size_t)(bin < 0 ? -bin : bin);
    const double complex value = index < spectrum->bins ? spectrum->values[channel][index] : 0.0;
    return bin < 0 ? conj(value) : value;
}

/* The smallest power of two that is at least `least`, or `work_size` if that is less. */
size_t bs_spectrum_transform_size(const SoundSpectrum *spectrum, double least);

/* Takes the inverse transform of the first `size` values of `work`, for a size from above. */
void bs_spectrum_invert(SoundSpectrum *spectrum, size_t size);

#endif
