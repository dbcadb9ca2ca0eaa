#include "tune/search.h"

#include "base/lapack.h"

enum { MAX_TRIALS = 40, MAX_STALLS = 4 };

static const double per_cent = M_LN2 / 1200.0;
static const double pitch_cents = 0.05;
static const double partial_cents = 0.5;
/* The longest step in the logarithm of a dimension, so that the frozen mesh still roughly suits the
 * body. */
static const double max_step = 1.5;
static const double max_shape_step = 0.7;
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

/* The search for a shape. Its unknowns are the shape parameters, and then the logarithm of the
 * variable if the pitch is tuned too. Its errors are the ratios', and then that pitch's. */
typedef struct {
    const TuneProblem *problem;
    size_t unknown_count, error_count;
} Shaping;

/* As logarithms. Returns the sum of their squares. */
static double find_errors(const Shaping *shaping, const Setting *setting, double *errors)
{
    const Target *target = &shaping->problem->target;
    double sum = 0.0;
    for (size_t p = 0; p < shaping->error_count; p++) {
        errors[p] = p < target->ratio_count
                        ? log(setting->hz[p + 1] / setting->hz[0] / target->ratios[p])
                        : -bs_tune_problem_shortfall(shaping->problem, setting);
        sum += errors[p] * errors[p];
    }
    return sum;
}

/* Moves within the ranges, and leaves the move that was made in `step`. */
static bool take_step(const Shaping *shaping, double *step, Setting *setting, Error *error)
{
    const TuneProblem *problem = shaping->problem;
    const ShapeModel *shape_model = problem->instrument->tuner.shape_model;
    for (size_t k = 0; k < BS_MAX_SHAPE_PARAMS; k++) {
        const double from = setting->shape_params[k];
        setting->shape_params[k] =
            fmax(shape_model->low[k], fmin(shape_model->high[k], from + step[k]));
        step[k] = setting->shape_params[k] - from;
    }
    if (shaping->unknown_count > BS_MAX_SHAPE_PARAMS) {
        const double from = setting->value;
        setting->value = bs_tune_problem_moved(problem, from, step[BS_MAX_SHAPE_PARAMS]);
        step[BS_MAX_SHAPE_PARAMS] = log(setting->value / from);
    }
    return bs_tune_problem_evaluate(problem, setting, error);
}

/* Broyden's update: the least change to the Jacobian that accounts for a step. */
static void update_slopes(const Shaping *shaping, const double *step, const Setting *from,
                          const Setting *to, Jacobian *slopes)
{
    double before[BS_MAX_UNKNOWNS];
    double after[BS_MAX_UNKNOWNS];
    find_errors(shaping, from, before);
    find_errors(shaping, to, after);
    const int count = (int)shaping->unknown_count;
    const double square = cblas_ddot(count, step, 1, step, 1);
    for (size_t p = 0; p < shaping->error_count && square > 0.0; p++) {
        const double surprise = after[p] - before[p] - cblas_ddot(count, slopes->at[p], 1, step, 1);
        cblas_daxpy(count, surprise / square, step, 1, slopes->at[p], 1);
    }
}

/* An update for a step along one unknown is a forward difference. */
static bool measure_slopes(const Shaping *shaping, Setting *setting, Error *error)
{
    for (size_t k = 0; k < shaping->unknown_count; k++) {
        Setting nudged = *setting;
        double step[BS_MAX_UNKNOWNS] = {0};
        step[k] = -0.01;
        if (!take_step(shaping, step, &nudged, error)) {
            return false;
        }
        update_slopes(shaping, step, setting, &nudged, &setting->slopes);
    }
    setting->slopes.known = true;
    return true;
}

/* The Levenberg-Marquardt step. With more unknowns than errors, it tends to the shortest step that
 * fits. */
static void plan_step(const Shaping *shaping, const Setting *setting, double lambda, double *step)
{
    double errors[BS_MAX_UNKNOWNS];
    find_errors(shaping, setting, errors);
    double matrix[BS_MAX_UNKNOWNS][BS_MAX_UNKNOWNS] = {{0}};
    for (size_t a = 0; a < BS_MAX_UNKNOWNS; a++) {
        matrix[a][a] = lambda;
        step[a] = 0.0;
        for (size_t p = 0; p < shaping->error_count; p++) {
            const double *row = setting->slopes.at[p];
            step[a] -= row[a] * errors[p];
            cblas_daxpy(BS_MAX_UNKNOWNS, row[a], row, 1, matrix[a], 1);
        }
    }
    LAPACKE_dposv_work(LAPACK_COL_MAJOR, 'U', BS_MAX_UNKNOWNS, 1, &matrix[0][0], BS_MAX_UNKNOWNS,
                       step, BS_MAX_UNKNOWNS);
    const double length = cblas_dnrm2(BS_MAX_UNKNOWNS, step, 1);
    cblas_dscal(BS_MAX_UNKNOWNS, max_shape_step / fmax(length, max_shape_step), step, 1);
}

static bool fits(const Shaping *shaping, const Setting *setting)
{
    double errors[BS_MAX_UNKNOWNS];
    return sqrt(find_errors(shaping, setting, errors)) <= partial_cents * per_cent;
}

double bs_partials_miss(const TuneProblem *problem, const Setting *setting)
{
    double errors[BS_MAX_UNKNOWNS];
    return find_errors(&(Shaping){problem, 0, problem->target.ratio_count}, setting, errors);
}

bool bs_partials_fit(const TuneProblem *problem, const Setting *setting)
{
    return fits(&(Shaping){problem, 0, problem->target.ratio_count}, setting);
}

bool bs_search_partials(const TuneProblem *problem, bool with_pitch, Setting *setting, Error *error)
{
    const Shaping shaping = {problem, BS_MAX_SHAPE_PARAMS + (size_t)with_pitch,
                             problem->target.ratio_count + with_pitch};
    double lambda = 1e-4;
    bool fresh = false; /* whether the slopes were measured at this setting */
    for (int trial = 0, stalls = 0;
         trial < MAX_TRIALS && lambda < 1.0 && stalls < MAX_STALLS && !fits(&shaping, setting);
         trial++) {
        fresh = fresh || !setting->slopes.known;
        if (!setting->slopes.known && !measure_slopes(&shaping, setting, error)) {
            return false;
        }
        Setting stepped = *setting;
        double step[BS_MAX_UNKNOWNS];
        plan_step(&shaping, setting, lambda, step);
        /* A shape that cannot be built, or that lacks the modes, is only a step too far. */
        const bool taken = take_step(&shaping, step, &stepped, error);
        if (!taken && error->status != BS_BAD_INPUT) {
            return false;
        }
        double errors[BS_MAX_UNKNOWNS];
        const double gain =
            taken ? find_errors(&shaping, &stepped, errors) / find_errors(&shaping, setting, errors)
                  : HUGE_VAL;
        stalls += gain > 0.9 && gain < 1.0;
        lambda *= gain < 1.0 ? 0.3 : fresh ? 10.0 : 1.0;
        if (gain < 1.0) {
            update_slopes(&shaping, step, setting, &stepped, &stepped.slopes);
            *setting = stepped;
            fresh = false;
        }
        /* Slopes are kept for as long as they give quick progress. */
        setting->slopes.known = gain < 0.5 || fresh;
    }
    return true;
}
