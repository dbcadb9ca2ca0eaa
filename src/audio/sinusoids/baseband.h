/* The band around one partial, by complex demodulation and decimation. The filter is a Gaussian of
 * width sigma in time, which keeps the pole of a damped sine: with p = pole - i centre,
 *
 *     Re(a exp(pole t))  becomes  a exp(p t + sigma^2 p^2 / 2)
 *
 * The samples are weighted by a window that is smooth at both ends, so that other modes leak little
 * into a fit, and the known partials nearby are projected out. */
#ifndef BS_AUDIO_SINUSOIDS_BASEBAND_H
#define BS_AUDIO_SINUSOIDS_BASEBAND_H

#include "audio/sinusoids/sine_group.h"
#include "audio/sinusoids/sound_spectrum.h"

enum { BS_MAX_BAND_SAMPLES = 512, BS_MAX_NEIGHBOUR_COLUMNS = 16 };

typedef double complex BandSignal[BS_MAX_BAND_SAMPLES];

typedef struct {
    SoundSpectrum *spectrum;
    double centre;     /* rad/s */
    double sigma;      /* s */
    double start, hop; /* the time of the first sample, and between samples, s */
    double span;       /* from the onset to the last sample, s */
    double linewidth;  /* the least difference of poles that shows plainly, 1/s */
    size_t count;
    double weights[BS_MAX_BAND_SAMPLES];
    BandSignal samples[BS_MAX_KEPT_CHANNELS];
    BandSignal neighbours[BS_MAX_NEIGHBOUR_COLUMNS]; /* an orthonormal basis */
    size_t neighbour_count;
} Baseband;

/* Takes the band that suits `group`. It passes at least `reach` rad/s to each side, if need be over
 * a shorter time. `band->spectrum` must be set. */
void bs_baseband_take(Baseband *band, const SineGroup *group, double reach);

/* Projects out those of `groups` that reach into the band, but for number `own`. */
void bs_baseband_exclude(Baseband *band, SineGroups groups, size_t own);

/* Subtracts the group with the amplitudes that it has. It must come before any projection. */
void bs_baseband_subtract(Baseband *band, const SineGroup *group);

/* What each of the group's sines becomes in the band at an amplitude of 1, before any projection.
 */
void bs_baseband_waveforms(const Baseband *band, const SineGroup *group, BandSignal *waveforms);

/* Removes from `signal` its part along `unit`, and returns that part's coefficient. */
double complex bs_baseband_remove(const Baseband *band, const BandSignal unit, BandSignal signal);

double bs_baseband_energy(const Baseband *band, const BandSignal signal);

/* Scales `signal` to an energy of 1, and returns its norm before. */
double bs_baseband_normalise(const Baseband *band, BandSignal signal);

#endif
