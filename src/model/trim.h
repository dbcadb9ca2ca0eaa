/* Corrections to a part's own modes, one by one: to the pitch, the decay, and the level at which
 * each pickup hears them. A part's own modes are its elastic ones when it is alone in a vacuum, and
 * they are numbered from 1 in order of untrimmed frequency. */
#ifndef BS_MODEL_TRIM_H
#define BS_MODEL_TRIM_H

#include "model/damping.h"

#include <math.h>

/* Whether two modes are degenerate, so that their shapes are any mixture. */
static inline bool bs_same_frequency(double a, double b)
{
    return fabs(b - a) <= 1e-5 * a;
}

/* Wherever a function takes one, NULL stands for a mode that is not trimmed. */
typedef struct {
    size_t first, last;  /* the numbers of its modes */
    double pitch;        /* the factor on their frequency, by a change of stiffness */
    double rate;         /* of their whole decay, 1/s; 0 leaves it to the damping and the air */
    const double *gains; /* factors on their sound, by channel */
    size_t gain_count;
    double other_gain; /* in the channels after those */
} Trim;

typedef struct {
    const Trim *items; /* ascending, and with no mode in two of them */
    size_t count;
} Trims;

/* The trim of the own mode with this number. */
const Trim *bs_trims_find(Trims trims, size_t number);

/* The highest number that any of them names; 0 if there are none. */
static inline size_t bs_trims_last(Trims trims)
{
    return trims.count > 0 ? trims.items[trims.count - 1].last : 0;
}

/* The trim that is played on a mode at `omega`. One that would take the mode over `top_omega` is
 * replaced by one that leaves it where it is, unheard. */
const Trim *bs_trim_in_band(const Trim *trim, double omega, double top_omega);

static inline double bs_trim_pitch(const Trim *trim)
{
    return trim ? trim->pitch : 1.0;
}

static inline double bs_trim_gain(const Trim *trim, size_t channel)
{
    return !trim ? 1.0 : channel < trim->gain_count ? trim->gains[channel] : trim->other_gain;
}

static inline bool bs_trim_has_rate(const Trim *trim)
{
    return trim && trim->rate > 0.0;
}

/* The rate of a trim that has one, limited so that a mode at `omega` still swings. */
double bs_trim_rate(const Trim *trim, double omega);

/* The `extra` with which bs_damping_root gives a mode at `omega` that rate. It may be negative, and
 * is 0 if the trim has no rate. */
double bs_trim_extra_rate(const Trim *trim, const Damping *damping, double omega);

#endif
