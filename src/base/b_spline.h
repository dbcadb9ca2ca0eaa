/* B-splines of any degree, by the Cox-de Boor recurrence. */
#ifndef BS_BASE_B_SPLINE_H
#define BS_BASE_B_SPLINE_H

#include <stddef.h>

/* The values and slopes at x of the `degree` + 1 functions that are not zero between knots `span`
 * and `span` + 1. */
static inline void bs_b_splines(const double *knots, size_t span, size_t degree, double x,
                                double *values, double *slopes)
{
    values[0] = 1.0;
    for (size_t raised = 1; raised <= degree; raised++) {
        double carried = 0.0;
        double last = 0.0;
        for (size_t k = 0; k < raised; k++) {
            const double left = knots[span + 1 + k - raised];
            const double right = knots[span + 1 + k];
            const double share = values[k] / (right - left);
            values[k] = carried + (right - x) * share;
            slopes[k] = (double)raised * (last - share);
            carried = (x - left) * share;
            last = share;
        }
        values[raised] = carried;
        slopes[raised] = (double)raised * last;
    }
}

#endif
