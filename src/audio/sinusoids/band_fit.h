/* Fits a group of damped sines to a baseband by variable projection: the amplitudes of every
 * channel are solved for exactly, and the Levenberg-Marquardt method moves the poles and the glide,
 * which the channels share, to minimise
 *
 *     sum over the channels of |(I - P(poles, glide)) samples|^2
 *
 * where P projects onto the group's waveforms. */
#ifndef BS_AUDIO_SINUSOIDS_BAND_FIT_H
#define BS_AUDIO_SINUSOIDS_BAND_FIT_H

#include "audio/sinusoids/baseband.h"

/* What moves. Each includes those before it. */
typedef enum {
    BS_FIT_NOTHING,
    BS_FIT_COMMON_RATE, /* a pair's two frequencies, and their rates together */
    BS_FIT_POLES,
    BS_FIT_GLIDE,
    BS_FIT_GLIDE_RATE,
} Freedom;

typedef struct {
    SineGroup group;
    Freedom freedom;
    double residual; /* the energy that is left */
    /* The energy that a sine like the first would take from the residual: on average at frequencies
     * close to the group's, and the median over the band. */
    double near_density, noise_density;
    /* Where it would take the most, rad/s, and how much. */
    double peak_omega, peak_energy;
} BandFit;

/* Starts from `fit->group`, and fills in all but the poles' errors. With BS_FIT_GLIDE_RATE, `fit`
 * must be the result of an earlier call. It fails only for want of memory. */
bool bs_band_fit(Baseband *band, Freedom freedom, BandFit *fit, Error *error);

/* Fills in the errors of the fitted poles. */
void bs_band_fit_errors(const Baseband *band, BandFit *fit);

/* Shifts the group to where a matched filter finds the most energy, which is returned. The shift is
 * from `lowest` to `highest` rad/s, and one of `likely` rad/s counts half. */
double bs_band_align(Baseband *band, SineGroup *group, double lowest, double highest,
                     double likely);

#endif
