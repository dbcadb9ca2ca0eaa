/* The scales on which a fit compares things. */
#ifndef BS_FIT_CENTS_H
#define BS_FIT_CENTS_H

#include <math.h>

/* Of a ratio of frequencies, or of hertz against 1 Hz. */
static inline double bs_cents_of(double ratio)
{
    return 1200.0 * log2(ratio);
}

static inline double bs_ratio_of(double cents)
{
    return exp2(cents / 1200.0);
}

static inline double bs_db_power(double db)
{
    return pow(10.0, 0.1 * db);
}

static inline double bs_clamp(double value, double low, double high)
{
    return fmax(low, fmin(value, high));
}

/* Changes an error, in standard deviations, into a residual whose square is the pseudo-Huber loss.
 * That grows only linearly beyond one or two of them, so an outlier does not decide a fit. */
static inline double bs_robust(double error)
{
    return error / sqrt(0.5 + 0.5 * sqrt(1.0 + 0.5 * error * error));
}

#endif
