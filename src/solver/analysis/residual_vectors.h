/* Residual vectors: the static flexibility of the modes that a truncated basis leaves out
 * (Vibrationdata, "Modal truncation and residual vectors in structural dynamics FEA").
 *
 * Without it a body is too stiff under a mallet. For the load f of each port, the deflection
 * K^-1 f is made orthogonal to the modes, and Rayleigh-Ritz on those vectors gives a few more
 * oscillators, all above the modes. With them every port deflects under a slow force as it does on
 * the beads. */
#ifndef BS_SOLVER_ANALYSIS_RESIDUAL_VECTORS_H
#define BS_SOLVER_ANALYSIS_RESIDUAL_VECTORS_H

#include "solver/analysis/modes.h"
#include "solver/sparse/factor.h"

/* Finds them for some ports. `factor` is shifted a little below
 * zero. Whatever the result, the arena of `residual` must be freed. */
bool bs_residual_find(const Body *body, const Port *ports, size_t port_count, const Modes *modes,
                      Factor *factor, Modes *residual, Error *error);

#endif
