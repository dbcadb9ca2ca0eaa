/* Whether a motion of a body's modes is linear, by the first term of its backbone curve.
 *
 * Let u be the sum of the modes at their peaks, E its linear energy, and c the static response to
 * the quadratic force at u. With V4 the mean of V(c + u) and V(c - u), less the quadratic energy,
 * the relative shift in pitch is, as in Duffing's equation with a term for the inertia of c,
 *
 *     3 V4 / (4 E) - c' M c / u' M u
 *
 * With c left out it reads high, but needs no factorisation, so that is tried first. The part of V
 * that is odd in u, over E, is the strength of the coupling between a curved sheet's modes. */
#ifndef BS_SOLVER_ANALYSIS_LINEAR_RANGE_H
#define BS_SOLVER_ANALYSIS_LINEAR_RANGE_H

#include "solver/analysis/modes.h"
#include "solver/sparse/factor.h"

/* Starts as {body}, or with a factor as well. */
typedef struct {
    const Body *body;
    Factor *factor; /* shifted a little below zero; it is made when first needed */
    bool owns_factor;
} LinearRange;

/* Modes over some consecutive nodes of the body, and what is known of their motion. */
typedef struct {
    const Modes *modes;
    size_t first_node, node_count;
    bool joined; /* by springs that the modes do not include */
    bool coupling_counts;
    double trusted_energy; /* J up to which it needs no new measurement; starts as 0 */
} ModalMotion;

/* `linear` receives whether the shift is under 3 cents, and any coupling that counts 30 dB down.
 * The body's contacts are left out, and so are its rigid motions and its swing on its mounts. */
bool bs_linear_range_check(LinearRange *range, ModalMotion *motion, const double *amplitudes,
                           const double *speeds, bool *linear, Error *error);

void bs_linear_range_free(LinearRange *range);

#endif
