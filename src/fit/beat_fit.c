#include "fit/beat_fit.h"

#include "fit/cents.h"

/* Of the logarithm of a pair's splitting: an uneven wall splits each pair in its own way. */
static const double split_noise = 0.3;

typedef struct {
    const FitTarget *target;
    const ModeSurvey *survey;
    Matches matches;
    double start, growth; /* the unknown's present value, and its weight in the logarithm */
} BeatProblem;

/* The shallower a beat is, the faster it can be and not be seen. */
static double unseen_hz(const BeatProblem *problem, const Match *match)
{
    const DampedSine *sines = problem->survey->sines.items;
    const double lower = bs_sines_mean_power(sines + match->indices[0], 1, problem->target->rule);
    const double upper = bs_sines_mean_power(sines + match->indices[1], 1, problem->target->rule);
    const double depth = 2.0 * sqrt(lower * upper) / (lower + upper);
    return bs_unseen_split(match->sine->rate, problem->target->seconds) / depth;
}

static double error_of(const BeatProblem *problem, const Match *match, double factor)
{
    if (match->beats) {
        const double split = match[1].sine->hz - match->sine->hz;
        const double noise = hypot(match->sine->hz_error, match[1].sine->hz_error) / split;
        return log(factor * (match[1].modes->hz - match->modes->hz) / split) /
               hypot(split_noise, noise);
    }
    const bool single = problem->target->clusters.items[match->cluster].count == 1;
    return single && match->mode_count == 2 && !bs_match_has_air(match)
               ? log1p(factor * (match->modes[1].hz - match->modes[0].hz) /
                       unseen_hz(problem, match))
               : 0.0;
}

static Evaluation evaluate(void *context, const double *x, double *residuals, Error *error)
{
    (void)error;
    const BeatProblem *problem = context;
    const double factor = exp(problem->growth * (*x - problem->start));
    for (size_t k = 0; k < problem->matches.count; k++) {
        residuals[k] = bs_robust(error_of(problem, &problem->matches.items[k], factor));
    }
    residuals[problem->matches.count] = *x;
    return BS_EVALUATED;
}

bool bs_beat_fit(const FitTarget *target, const ModeSurvey *survey, Matches matches,
                 Unknowns *asymmetry, double *factor, Error *error)
{
    *factor = 1.0;
    if (asymmetry->count == 0) {
        return true;
    }
    BeatProblem problem = {target, survey, matches, asymmetry->x[0],
                           asymmetry->numbers->growths[0]};
    const LeastSquares squares = {.unknown_count = 1,
                                  .residual_count = matches.count + 1,
                                  .residuals = evaluate,
                                  .difference = 1e-6,
                                  .context = &problem,
                                  .first_step = 1.0,
                                  .tolerance = 1e-5,
                                  .most_iterations = 50};
    if (!bs_least_squares_solve(&squares, asymmetry->x, error)) {
        return false;
    }
    bs_unknowns_write(asymmetry, asymmetry->x, 3);
    *factor = exp(problem.growth * (asymmetry->x[0] - problem.start));
    return true;
}
