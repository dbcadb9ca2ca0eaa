#include "base/quadrature.h"

#include <math.h>

/* Bonnet's recurrence: the polynomial of this degree, from the two below it. */
static double next_legendre(size_t degree, double x, double last, double before)
{
    const double n = (double)degree;
    return ((2.0 * n - 1.0) * x * last - (n - 1.0) * before) / n;
}

/* The points are the polynomial's roots, which Newton's method finds from their asymptotic places.
 */
void bs_gauss_rule(size_t count, QuadraturePoint *points)
{
    for (size_t i = 0; i < count; i++) {
        double x = -cos(M_PI * ((double)i + 0.75) / ((double)count + 0.5));
        double slope = 1.0;
        for (int pass = 0; pass < 5; pass++) {
            double value = 1.0;
            double last = 0.0;
            for (size_t degree = 1; degree <= count; degree++) {
                const double before = last;
                last = value;
                value = next_legendre(degree, x, last, before);
            }
            slope = (double)count * (last - x * value) / (1.0 - x * x);
            x -= value / slope;
        }
        points[i] = (QuadraturePoint){x, 2.0 / ((1.0 - x * x) * slope * slope)};
    }
}

void bs_legendre(size_t count, double x, double *values, double *slopes)
{
    for (size_t n = 0; n < count; n++) {
        values[n] = n == 0 ? 1.0 : next_legendre(n, x, values[n - 1], n > 1 ? values[n - 2] : 0.0);
        if (slopes) {
            slopes[n] = n == 0 ? 0.0 : x * slopes[n - 1] + (double)n * values[n - 1];
        }
    }
}
