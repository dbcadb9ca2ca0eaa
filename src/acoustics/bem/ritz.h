/* The nonlinear eigenproblem P(k^2) y = 0 of a window's N, projected on a few vectors.
 *
 * The problem is linearised at a sample, and each eigenpair of that starts a Rayleigh functional
 * iteration. Eigenvectors are orthogonal under the divided difference of P between their
 * eigenvalues, which deflates close and repeated roots. */
#ifndef BS_ACOUSTICS_BEM_RITZ_H
#define BS_ACOUSTICS_BEM_RITZ_H

#include "acoustics/bem/window.h"

enum { BS_MAX_RITZ = 96 };

/* Its vector is scaled so that y . dP/d(k^2) y = -1. */
typedef struct {
    double complex square;
    double complex vector[BS_MAX_RITZ];
} RitzPair;

typedef struct RitzSolver RitzSolver;

/* For at most `size` vectors. It lies in the arena, which the caller checks. */
RitzSolver *bs_ritz_create(size_t size, Arena *arena);

/* Finds at most `size` roots near the wavenumber, and returns them until the next call. Column c of
 * term j is column c BS_WINDOW_TERMS + j of `terms`, which has `size` rows. */
const RitzPair *bs_ritz_solve(RitzSolver *solver, const Window *window, const float complex *terms,
                              size_t size, double wavenumber, size_t *count);

/* How many steps from a wavenumber a root lies, to first order, for an eigenvalue of
 * N^-1 dN/d(k^2) there. */
double bs_root_distance(double complex eigenvalue, double wavenumber, double step);

#endif
