/* The amplitudes of damped sines whose poles are known, by windowed linear least squares. With
 * s = -rate + 2 pi i hz, the amplitudes a make the residual orthogonal to each sine under a Hann
 * window w that suits its decay:
 *
 *     integral of w[i](t) exp(conj(s[i]) t) (x(t) - sum of a[j] exp(s[j] t) / 2) dt = 0 */
#ifndef BS_AUDIO_SINUSOIDS_SINE_AMPLITUDES_H
#define BS_AUDIO_SINUSOIDS_SINE_AMPLITUDES_H

#include "audio/sinusoids/damped_sine.h"

/* Fills in `amplitudes` alone. Sines with equal poles share their amplitude evenly. Modes that are
 * not in the list, and the first milliseconds, have little effect. The sound must keep its pitch: a
 * glide of several radians makes them far too low, and needs bs_sines_follow. */
bool bs_sines_amplitudes(const Sound *sound, DampedSines sines, Error *error);

/* The share, from 0 to 1, of the power of the first half second that the sines account for. It
 * compares smoothed spectra, so a room hardly lowers it, and starts once a deep glide has settled.
 * It fails only for want of memory. */
bool bs_sines_share(const Sound *sound, DampedSines sines, double *share, Error *error);

#endif
