/* Two searches on a frozen mesh. The pitch is found by the secant method on logarithms, safeguarded
 * by bisection. The overtones' ratios are fitted by the Levenberg-Marquardt method (Gavin 2011,
 * "The Levenberg-Marquardt method for nonlinear least squares curve-fitting problems"), whose step
 * for the errors e and their Jacobian J solves
 *
 *     (J' J + lambda I) step = -J' e
 *
 * Broyden's update keeps J current from step to step.
 * Each takes a setting that has been evaluated, and leaves it evaluated and as near the target as
 * it came. */
#ifndef BS_TUNE_SEARCH_H
#define BS_TUNE_SEARCH_H

#include "tune/problem.h"

typedef enum {
    BS_PITCH_FOUND,
    BS_PITCH_JUMPS,  /* the pitch jumps over the note at the setting's value */
    BS_PITCH_MISSED, /* the search stalled, or reached the end of the variable's range */
} PitchOutcome;

/* Changes the variable until the target's pitch is within 0.05 cents. */
PitchOutcome bs_search_pitch(const TuneProblem *problem, Setting *setting);

/* Changes the shape parameters until the overtones are at the target's ratios, if it can.
 * `with_pitch` has it change the variable too, until the pitch is as near. */
bool bs_search_partials(const TuneProblem *problem, bool with_pitch, Setting *setting,
                        Error *error);

/* The sum of the squares of the overtones' errors, as logarithms. */
double bs_partials_miss(const TuneProblem *problem, const Setting *setting);

/* Whether the overtones are within half a cent of the target's ratios. */
bool bs_partials_fit(const TuneProblem *problem, const Setting *setting);

#endif
