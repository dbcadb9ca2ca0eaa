/* Spherical waves, for holding boundary elements against theory. */
#ifndef BS_TESTS_SUPPORT_HANKEL_H
#define BS_TESTS_SUPPORT_HANKEL_H

#include "base/complex_number.h"

#include <math.h>

/* The outgoing spherical Hankel function, whose real part is Bessel's. That part is from Miller's
 * recurrence, scaled by the Wronskian. */
static inline double complex hankel(int degree, double x)
{
    double y[2] = {sin(x) / x, -cos(x) / x};
    for (int l = 0; l <= degree; l++) {
        const double next = (2.0 * (double)l + 1.0) / x * y[1] - y[0];
        y[0] = y[1];
        y[1] = next;
    }
    double ratio = 0.0;
    for (int l = degree + 40 + 2 * (int)x; l > degree; l--) {
        ratio = 1.0 / ((2.0 * (double)l + 1.0) / x - ratio);
    }
    return bs_complex(1.0 / (x * x * (ratio * y[0] - y[1])), -y[0]);
}

static inline double complex hankel_slope(int degree, double x)
{
    return (double)degree / x * hankel(degree, x) - hankel(degree + 1, x);
}

#endif
