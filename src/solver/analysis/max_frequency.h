/* The highest natural frequency, which sets leapfrog's stability limit omega dt < 2. It is the
 * largest eigenvalue of K x = omega^2 M x, by the Lanczos method (Bai and others 2000, Templates
 * for the Solution of Algebraic Eigenvalue Problems). */
#ifndef BS_SOLVER_ANALYSIS_MAX_FREQUENCY_H
#define BS_SOLVER_ANALYSIS_MAX_FREQUENCY_H

#include "solver/fem/body.h"

typedef struct {
    double omega_max; /* the highest mode, rad/s */
    /* The highest with every bead moving along its normal, rad/s. Solids and rods move alike in all
     * directions, so for a body of those it is the same. */
    double omega_across;
} SpectrumTop;

bool bs_spectrum_top(const Body *body, SpectrumTop *top, Error *error);

#endif
