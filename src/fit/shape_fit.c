#include "fit/shape_fit.h"

#include "audio/analysis/quantile.h"
#include "base/least_squares.h"
#include "fit/cents.h"
#include "fit/gaussian.h"

/* The noise is sought from this many cents upwards. */
static const double least_noise = 0.25;
enum { NOISE_OCTAVES = 8, MOST_ITERATIONS = 6 };

/* A partial this much fainter, dB, has ten times the noise. */
static const double faint_db = 80.0;

/* The weighted mean of two rows' pitches, and what it should be. */
typedef struct {
    size_t rows[2];
    double weights[2];
    double wanted;
    double noise;  /* its own, cents */
    double shared; /* what multiplies the noise that is sought */
} Condition;

typedef struct {
    PitchModel *model;
    Condition *conditions;
    size_t count;
    double noise;
    double usual; /* the error, in units of its noise, beyond which one may be an outlier */
    double last[BS_MOST_UNKNOWNS]; /* the last point that was evaluated */
    double *cents, *shifted;       /* by row: at that point, and room for another */
    double *residuals;             /* room */
} Fit;

static size_t row_of_cluster(const ShapeProblem *problem, const Cluster *cluster)
{
    const size_t row = bs_pitch_model_row(problem->model, problem->survey, cluster->louder);
    const size_t other = 2 * cluster->first + cluster->count - 1 - cluster->louder;
    return row != BS_NONE ? row : bs_pitch_model_row(problem->model, problem->survey, other);
}

static double covariance_of(const PitchModel *model, size_t first, size_t second)
{
    const size_t unknowns = model->unknowns->count;
    double sum = 0.0;
    for (size_t u = 0; u < unknowns && first != BS_NONE && second != BS_NONE; u++) {
        sum += model->slopes[first * unknowns + u] * model->slopes[second * unknowns + u];
    }
    return sum;
}

bool bs_shape_associate(const ShapeProblem *problem, double reach, double noise,
                        Association *association, Arena *arena, Error *error)
{
    const Clusters modes = problem->survey->clusters;
    double *covariance = BS_NEW(arena, double, modes.count *modes.count);
    bool *excluded = BS_NEW(arena, bool, modes.count);
    for (size_t i = 0; !arena->failed && i < modes.count; i++) {
        const size_t row = row_of_cluster(problem, &modes.items[i]);
        excluded[i] = row == BS_NONE;
        for (size_t j = 0; j < modes.count; j++) {
            covariance[i * modes.count + j] =
                reach * reach *
                covariance_of(problem->model, row, row_of_cluster(problem, &modes.items[j]));
        }
    }
    return bs_arena_ok(arena, error) &&
           bs_associate(problem->target, problem->survey, (PitchPrior){covariance, noise, excluded},
                        association, arena, error);
}

/* One of a match's modes: its row, its power, and how far it sounds above that row's pitch. */
typedef struct {
    size_t row;
    double power, offset;
} Term;

static Term term_of(const ShapeProblem *problem, const Match *match, size_t k)
{
    const size_t mode = match->indices[k];
    const size_t row = bs_pitch_model_row(problem->model, problem->survey, mode);
    const DampedSine *sine = &problem->survey->sines.items[mode];
    return (Term){row, bs_sines_mean_power(sine, 1, problem->target->rule),
                  row == BS_NONE ? 0.0
                                 : bs_cents_of(sine->hz) - problem->model->cents[row] +
                                       problem->biases[match->cluster]};
}

static Condition mean_of(const Term terms[2], double share, double cents, const Match *match)
{
    return (Condition){{terms[0].row, terms[1].row},
                       {1.0 - share, share},
                       cents - (1.0 - share) * terms[0].offset - share * terms[1].offset,
                       bs_error_cents(match->sine),
                       pow(10.0, -match->db / faint_db)};
}

/* A cluster's condition, from its first match. */
static Condition condition_of(const ShapeProblem *problem, const Match *match)
{
    Term terms[2] = {term_of(problem, match, 0),
                     match->beats ? term_of(problem, match + 1, 0)
                                  : term_of(problem, match, match->mode_count - 1)};
    terms[0] = terms[0].row == BS_NONE ? terms[1] : terms[0];
    terms[1] = terms[1].row == BS_NONE ? terms[0] : terms[1];
    if (!match->beats) {
        return mean_of(terms, terms[1].power / (terms[0].power + terms[1].power),
                       bs_cents_of(match->sine->hz), match);
    }
    const double share = 1.0 / (1.0 + bs_db_power(match->db - match[1].db));
    const double cents =
        bs_cents_of(match->sine->hz) + share * bs_cents_of(match[1].sine->hz / match->sine->hz);
    return mean_of(terms, share, cents, match + (share > 0.5));
}

static double value_of(const Condition *condition, const double *cents)
{
    return condition->weights[0] * cents[condition->rows[0]] +
           condition->weights[1] * cents[condition->rows[1]];
}

static double noise_of(const Condition *condition, double noise)
{
    return hypot(condition->noise, condition->shared * noise);
}

/* The conditions' prior distribution, with the body taken as linear in the unknowns. */
static const Gaussian *prior_of(const Fit *fit, Arena *arena)
{
    double *means = BS_NEW(arena, double, fit->count);
    double *covariance = BS_NEW(arena, double, fit->count * fit->count);
    if (arena->failed) {
        return NULL;
    }
    bs_pitch_model_predict(fit->model, (const double[BS_MOST_UNKNOWNS]){0}, fit->shifted);
    for (size_t i = 0; i < fit->count; i++) {
        const Condition *own = &fit->conditions[i];
        means[i] = value_of(own, fit->shifted);
        for (size_t k = 0; k < 4 * fit->count; k++) {
            const Condition *other = &fit->conditions[k / 4];
            covariance[i * fit->count + k / 4] +=
                own->weights[k % 2] * other->weights[k / 2 % 2] *
                covariance_of(fit->model, own->rows[k % 2], other->rows[k / 2 % 2]);
        }
    }
    return bs_gaussian_create(fit->count, means, covariance, arena);
}

/* An outlier is set aside at a fixed price. Of two that are about as likely, the lesser is taken.
 */
static double likeliest_noise(const Fit *fit, Arena *arena)
{
    const double outlier_surprise = 9.0;
    const Gaussian *prior = prior_of(fit, arena);
    double best = least_noise;
    double least = HUGE_VAL;
    for (int step = 0; prior && step <= 2 * NOISE_OCTAVES; step++) {
        const double noise = least_noise * exp2(0.5 * step);
        const Gaussian *known = prior;
        double surprise = 0.3 * step;
        for (size_t i = 0; known && i < fit->count; i++) {
            const Condition *own = &fit->conditions[i];
            const double deviation = noise_of(own, noise);
            const double more = bs_gaussian_surprise(known, i, own->wanted, deviation);
            surprise += fmin(more, outlier_surprise);
            known = more < outlier_surprise
                        ? bs_gaussian_observe(known, i, own->wanted, deviation, arena)
                        : known;
        }
        best = surprise < least ? noise : best;
        least = fmin(least, surprise);
    }
    return best;
}

/* Far from the solution every error is large, and none should be taken for an outlier yet. */
static double usual_error(const Fit *fit)
{
    for (size_t i = 0; i < fit->count; i++) {
        const Condition *own = &fit->conditions[i];
        fit->residuals[i] =
            fabs(value_of(own, fit->model->cents) - own->wanted) / noise_of(own, fit->noise);
    }
    return fit->count > 0 ? fmax(1.0, 0.5 * bs_quantile(fit->residuals, fit->count, 0.7)) : 1.0;
}

/* Its square is the Cauchy loss, under which a partial that has the wrong mode hardly pulls at all.
 */
static double cauchy(double error)
{
    const double scale = 2.0;
    return copysign(scale * sqrt(log1p(pow(error / scale, 2))), error);
}

static void write_residuals(const Fit *fit, const double *x, const double *cents, double *residuals)
{
    for (size_t i = 0; i < fit->count; i++) {
        const Condition *own = &fit->conditions[i];
        const double error = (value_of(own, cents) - own->wanted) / noise_of(own, fit->noise);
        residuals[i] = fit->usual * cauchy(error / fit->usual);
    }
    memcpy(residuals + fit->count, x, fit->model->unknowns->count * sizeof(double));
}

static Evaluation evaluate(void *context, const double *x, double *residuals, Error *error)
{
    Fit *fit = context;
    PitchModel *model = fit->model;
    if (memcmp(x, model->x, model->unknowns->count * sizeof(double)) == 0) {
        memcpy(fit->cents, model->cents, model->count * sizeof(double));
    } else if (!bs_pitch_model_evaluate(model, x, fit->cents, error)) {
        return bs_trial_failure(error);
    }
    memcpy(fit->last, x, model->unknowns->count * sizeof(double));
    write_residuals(fit, x, fit->cents, residuals);
    return BS_EVALUATED;
}

static bool differentiate(void *context, const double *x, const double *residuals, double *columns,
                          Error *error)
{
    (void)error;
    const double step = 1e-7;
    Fit *fit = context;
    const size_t unknowns = fit->model->unknowns->count;
    const size_t rows = fit->count + unknowns;
    bs_pitch_model_move(fit->model, x, fit->cents);
    for (size_t u = 0; u < unknowns; u++) {
        double near[BS_MOST_UNKNOWNS];
        memcpy(near, x, unknowns * sizeof(double));
        near[u] += step;
        bs_pitch_model_predict(fit->model, near, fit->shifted);
        write_residuals(fit, near, fit->shifted, fit->residuals);
        for (size_t r = 0; r < rows; r++) {
            columns[u * rows + r] = (fit->residuals[r] - residuals[r]) / step;
        }
    }
    return true;
}

bool bs_shape_solve(const ShapeProblem *problem, Matches matches, double *x, double *noise,
                    double *moved, Error *error)
{
    Arena arena = {0};
    PitchModel *model = problem->model;
    const size_t unknowns = model->unknowns->count;
    Fit fit = {.model = model,
               .conditions = BS_NEW(&arena, Condition, matches.count),
               .cents = BS_NEW(&arena, double, model->count),
               .shifted = BS_NEW(&arena, double, model->count),
               .residuals = BS_NEW(&arena, double, matches.count + unknowns)};
    const double *first = bs_arena_copy(&arena, model->cents, model->count, 0, sizeof(double));
    for (size_t k = 0; !arena.failed && k < matches.count; k += 1 + matches.items[k].beats) {
        fit.conditions[fit.count++] = condition_of(problem, &matches.items[k]);
    }
    *noise = fit.noise = likeliest_noise(&fit, &arena);
    fit.usual = usual_error(&fit);
    const LeastSquares squares = {.unknown_count = unknowns,
                                  .residual_count = fit.count + unknowns,
                                  .residuals = evaluate,
                                  .jacobian = differentiate,
                                  .context = &fit,
                                  .first_step = 1.5,
                                  .tolerance = 0.01,
                                  .most_iterations = MOST_ITERATIONS};
    const bool ok = bs_arena_ok(&arena, error) && bs_least_squares_solve(&squares, x, error) &&
                    (memcmp(x, fit.last, unknowns * sizeof(double)) == 0 ||
                     evaluate(&fit, x, fit.residuals, error) == BS_EVALUATED);
    *moved = 0.0;
    if (ok) {
        bs_pitch_model_move(model, x, fit.cents);
    }
    for (size_t i = 0; ok && i < fit.count; i++) {
        const Condition *own = &fit.conditions[i];
        *moved = fmax(*moved, fabs(value_of(own, fit.cents) - value_of(own, first)));
    }
    bs_arena_free(&arena);
    return ok;
}
