/* Solves for the body whose modes lie at the matched partials: the maximum of the posterior, by the
 * Levenberg-Marquardt method. With e each error in cents and x the unknowns, it minimises
 *
 *     sum of loss(e / noise) + sum of x^2
 *
 * The second sum keeps the body near its start where the sound does not decide. The noise stands
 * for what no such body can match, and is the one under which the errors are likeliest (empirical
 * Bayes). So a render of such a body is matched closely, and a recording of something else does not
 * bend the body out of shape. */
#ifndef BS_FIT_SHAPE_FIT_H
#define BS_FIT_SHAPE_FIT_H

#include "fit/matches.h"
#include "fit/pitch_model.h"

typedef struct {
    const FitTarget *target;
    const ModeSurvey *survey; /* for which the model was made */
    PitchModel *model;
    /* By the target's cluster: how far a render's partial lies above its listed mode, cents. */
    const double *biases;
} ShapeProblem;

/* Pairs the partials with the modes as the unknowns could move them: by `reach` times their prior
 * spread, and each mode by `noise` cents besides. The result lives in `arena`. */
bool bs_shape_associate(const ShapeProblem *problem, double reach, double noise,
                        Association *association, Arena *arena, Error *error);

/* Moves `x`, which is where the model is, and the model with it. It gives the noise that it took,
 * and the most that a matched mode has moved, in cents. */
bool bs_shape_solve(const ShapeProblem *problem, Matches matches, double *x, double *noise,
                    double *moved, Error *error);

#endif
