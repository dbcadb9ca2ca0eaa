#include "tune/search.h"

#include "base/lapack.h"

enum { MAX_TRIALS = 40, MAX_STALLS = 4 };

static const double per_cent = M_LN2 / 1200.0;
static const double pitch_cents = 0.05;
static const double partial_cents = 0.5;
/* The longest step in the logarithm of a dimension, so that the frozen mesh still roughly suits the
 * body. */
static const double max_step = 1.5;
/* Values of six digits that are this close, as logarithms, may have none between them. */
static const double adjacent = 2.1e-5;

static double secant_step(const TuneVariable *variable, double value, double shortfall,
                          double slope)
{
    const double limit = variable->is_size || variable->is_tension ? 8.0 : max_step;
    const double probe = value * 1.02 < variable->high ? 0.02 : -0.02;
    return isnan(slope) ? probe : fmax(-limit, fmin(limit, shortfall / slope));
}

/* Pitch is nearly a power of any dimension, so it is nearly linear in logarithms. Once the note is
 * bracketed, bisection replaces any step that would leave the bracket, or that follows one which
 * did not halve the error. */
PitchOutcome bs_search_pitch(const TuneProblem *problem, Setting *setting)
{
    const TuneVariable *variable = &problem->variable;
    double slope = variable->is_size ? -1.0 : variable->is_tension ? 0.5 : (double)NAN;
    slope = isnan(slope) && setting->pitch_slope != 0.0 ? setting->pitch_slope : slope;
    Setting beyond = {.value = NAN}; /* the last on the other side of the note */
    bool poor = false;
    for (int trial = 0, stalls = 0; trial < 2 * MAX_TRIALS && stalls < MAX_STALLS; trial++) {
        const double shortfall = bs_tune_problem_shortfall(problem, setting);
        if (fabs(shortfall) <= pitch_cents * per_cent) {
            return BS_PITCH_FOUND;
        }
        const double span = log(beyond.value / setting->value);
        if (fabs(span) < adjacent) {
            *setting = fabs(bs_tune_problem_shortfall(problem, &beyond)) < fabs(shortfall)
                           ? beyond
                           : *setting;
            return BS_PITCH_JUMPS;
        }
        double step = secant_step(variable, setting->value, shortfall, slope);
        if (!isnan(span) && (poor || !(step / span > 0.0 && step / span < 1.0))) {
            step = 0.5 * span;
        }
        const Setting from = *setting;
        if (!bs_tune_problem_move(problem, copysign(fmax(fabs(step), 0.5 * adjacent), step),
                                  setting)) {
            break;
        }
        const double moved = log(setting->value / from.value);
        const double new_shortfall = bs_tune_problem_shortfall(problem, setting);
        slope = fabs(moved) > 1e-4 ? (shortfall - new_shortfall) / moved : slope;
        setting->pitch_slope = isnan(slope) ? 0.0 : slope;
        beyond = (new_shortfall > 0.0) != (shortfall > 0.0) ? from : beyond;
        poor = fabs(new_shortfall) > 0.5 * fabs(shortfall);
        stalls += isnan(beyond.value) && fabs(new_shortfall) >= fabs(shortfall);
    }
    return BS_PITCH_MISSED;
}

/* The ratios' errors as logarithms; returns the sum of their squares. */
static double ratio_errors(const Setting *setting, const double *ratios, size_t count,
                           double *errors)
{
    double sum = 0.0;
    for (size_t p = 0; p < count; p++) {
        errors[p] = log(setting->hz[p + 1] / setting->hz[0] / ratios[p]);
        sum += errors[p] * errors[p];
    }
    return sum;
}

typedef struct {
    const TuneProblem *problem;
    const double *ratios;
    size_t count;
    double errors[BS_MAX_SHAPE_PARAMS];
} Shaping;

static bool measure_slopes(const Shaping *shaping, Setting *setting, Error *error)
{
    const double nudge = -0.01;
    for (size_t k = 0; k < BS_MAX_SHAPE_PARAMS; k++) {
        Setting nudged = *setting;
        nudged.shape_params[k] += nudge;
        if (!bs_tune_problem_evaluate(shaping->problem, &nudged, error)) {
            return false;
        }
        double errors[BS_MAX_SHAPE_PARAMS];
        ratio_errors(&nudged, shaping->ratios, shaping->count, errors);
        for (size_t p = 0; p < shaping->count; p++) {
            setting->slopes[p][k] = (errors[p] - shaping->errors[p]) / nudge;
        }
    }
    return true;
}

/* Broyden's update: the least change to the Jacobian that accounts for the last step. */
static void update_slopes(const Shaping *shaping, const Setting *from, const double *errors,
                          Setting *to)
{
    double step[BS_MAX_SHAPE_PARAMS];
    double square = 0.0;
    for (size_t k = 0; k < BS_MAX_SHAPE_PARAMS; k++) {
        step[k] = to->shape_params[k] - from->shape_params[k];
        square += step[k] * step[k];
    }
    for (size_t p = 0; p < shaping->count && square > 0.0; p++) {
        double surprise = errors[p] - shaping->errors[p];
        for (size_t k = 0; k < BS_MAX_SHAPE_PARAMS; k++) {
            surprise -= from->slopes[p][k] * step[k];
        }
        for (size_t k = 0; k < BS_MAX_SHAPE_PARAMS; k++) {
            to->slopes[p][k] += surprise * step[k] / square;
        }
    }
}

/* The Levenberg-Marquardt step. With more parameters than ratios, it tends to the shortest step
 * that fits. */
static void step_shape_params(const Shaping *shaping, double lambda, Setting *setting)
{
    double matrix[BS_MAX_SHAPE_PARAMS][BS_MAX_SHAPE_PARAMS] = {{0}};
    double step[BS_MAX_SHAPE_PARAMS] = {0};
    for (size_t a = 0; a < BS_MAX_SHAPE_PARAMS; a++) {
        matrix[a][a] = lambda;
        for (size_t p = 0; p < shaping->count; p++) {
            step[a] -= setting->slopes[p][a] * shaping->errors[p];
            for (size_t b = 0; b < BS_MAX_SHAPE_PARAMS; b++) {
                matrix[a][b] += setting->slopes[p][a] * setting->slopes[p][b];
            }
        }
    }
    LAPACKE_dposv_work(LAPACK_COL_MAJOR, 'U', BS_MAX_SHAPE_PARAMS, 1, &matrix[0][0],
                       BS_MAX_SHAPE_PARAMS, step, BS_MAX_SHAPE_PARAMS);
    const ShapeModel *shape_model = shaping->problem->instrument->tuner.shape_model;
    for (size_t k = 0; k < BS_MAX_SHAPE_PARAMS; k++) {
        setting->shape_params[k] = fmax(
            shape_model->low[k], fmin(shape_model->high[k], setting->shape_params[k] + step[k]));
    }
}

bool bs_partials_fit(const TuneProblem *problem, const Setting *setting)
{
    double errors[BS_MAX_SHAPE_PARAMS];
    return sqrt(ratio_errors(setting, problem->target.ratios, problem->target.ratio_count,
                             errors)) <= partial_cents * per_cent;
}

bool bs_search_partials(const TuneProblem *problem, Setting *setting, Error *error)
{
    const double *ratios = problem->target.ratios;
    const size_t count = problem->target.ratio_count;
    Shaping shaping = {.problem = problem, .ratios = ratios, .count = count};
    double lambda = 1e-4;
    bool fresh = false; /* whether the slopes were measured at this setting */
    bool known = setting->has_slopes;
    for (int trial = 0; trial < MAX_TRIALS && lambda < 1.0 && !bs_partials_fit(problem, setting);
         trial++) {
        const double miss = ratio_errors(setting, ratios, count, shaping.errors);
        if (!known && !measure_slopes(&shaping, setting, error)) {
            return false;
        }
        fresh = fresh || !known;
        setting->has_slopes = true;
        Setting stepped = *setting;
        step_shape_params(&shaping, lambda, &stepped);
        if (!bs_tune_problem_evaluate(problem, &stepped, error)) {
            return false;
        }
        double errors[BS_MAX_SHAPE_PARAMS];
        const double new_miss = ratio_errors(&stepped, ratios, count, errors);
        /* Slopes are kept for as long as they give quick progress. */
        known = new_miss < miss ? new_miss < 0.4 * miss : fresh;
        lambda *= new_miss < miss ? 0.3 : fresh ? 10.0 : 1.0;
        if (new_miss < miss) {
            update_slopes(&shaping, setting, errors, &stepped);
            *setting = stepped;
            fresh = false;
        }
    }
    return true;
}
