#include "fit/partial_fit.h"

#include "fit/beat_fit.h"
#include "fit/cents.h"
#include "fit/shape_fit.h"

/* The rounds are more where the body can match the partials exactly. */
enum { ROUGH_ROUNDS = 2, EXACT_ROUNDS = 4, SPARE_MODES = 6 };

/* It has settled once no matched mode moves by this many cents, or by this share of the noise. */
static const double settled_cents = 3.0, settled_share = 0.5;
/* A mode may lie this far from where the linear model of the body puts it, cents: at the start, and
 * at the least. */
static const double first_noise = 25.0, least_noise = 3.0;
/* After the first solution, the body is taken to be within this share of its prior spread. */
static const double later_reach = 0.3;
/* A partial may be a resonator's if it is within so many cents of it, and over this level, dB. */
static const double resonator_cents = 600.0, resonator_db = -25.0;
/* A body is known if it matches more partials than it has unknowns within the first of these,
 * cents. Otherwise a mode that is left may be out by the second. */
static const double exact_noise = 2.5, rest_noise = 70.0;

SurveyRequest bs_pairing_request(const FitTarget *target, size_t count)
{
    return (SurveyRequest){.count = count, .probing = true, .rule = target->rule};
}

size_t bs_modes_to_reach(const FitTarget *target, const ModeSurvey *survey, double cents)
{
    const Clusters partials = target->clusters;
    const double top_hz = partials.count > 0 ? partials.items[partials.count - 1].hz : 0.0;
    size_t count = 0;
    while (count < survey->sines.count &&
           survey->modes[count].hz * bs_ratio_of(cents) < 1.25 * top_hz) {
        count++;
    }
    count += count / 4 + SPARE_MODES;
    return count < BS_MOST_PAIRED_MODES ? count : BS_MOST_PAIRED_MODES;
}

static ShapeProblem problem_of(PartialFit *fit)
{
    return (ShapeProblem){fit->target, fit->survey, &fit->model, fit->biases};
}

/* Bands count from a little over the highest match, as far as modes are listed. */
static void set_goals(const PartialFit *fit, Matches matches, Goals *goals)
{
    const double highest = matches.count > 0 ? matches.items[matches.count - 1].sine->hz : 0.0;
    goals->matches = matches;
    goals->mode_count = fit->count + SPARE_MODES;
    goals->top_hz = fmax(fmin(1.15 * highest, bs_mode_survey_top(fit->survey)), 1.02 * highest);
}

/* A body that matches some partials exactly may only have been bent to suit them, and is trusted as
 * far as it has paired all that it could reach. */
static double later_noise(const PartialFit *fit, const Goals *goals)
{
    const Clusters partials = fit->target->clusters;
    double amplitudes[2] = {0.0, 1e-30}; /* of those that are matched, and of all */
    for (size_t p = 0; p < partials.count && partials.items[p].hz < goals->top_hz; p++) {
        amplitudes[1] += bs_db_power(0.5 * partials.items[p].db);
    }
    for (size_t k = 0; k < goals->matches.count; k += 1 + goals->matches.items[k].beats) {
        amplitudes[0] += bs_db_power(0.5 * partials.items[goals->matches.items[k].cluster].db);
    }
    const double unpaired = fmax(0.0, 1.0 - amplitudes[0] / amplitudes[1]);
    return fmax(fmax(2.0 * fit->noise, least_noise), first_noise * sqrt(unpaired));
}

static bool pair(PartialFit *fit, const ModeSurvey *survey, Goals *goals, Error *error)
{
    const FitTarget *target = fit->target;
    WorkingPreset *working = fit->working;
    fit->biases = fit->biases ? fit->biases : BS_NEW(&fit->arena, double, target->clusters.count);
    fit->survey = survey;
    const ShapeProblem problem = problem_of(fit);
    const bool first = fit->rounds == 0;
    Association association;
    if (!bs_arena_ok(&fit->arena, error) ||
        !bs_pitch_model_create(&fit->model, working, &fit->parameters->body, fit->survey, error) ||
        !bs_shape_associate(&problem, first ? 1.0 : later_reach,
                            first ? first_noise : later_noise(fit, goals), &association,
                            &fit->arena, error)) {
        return false;
    }
    set_goals(fit, bs_matches_of(target, fit->survey, &association, &fit->arena), goals);
    return bs_arena_ok(&fit->arena, error);
}

bool bs_partial_fit_pair(PartialFit *fit, Goals *goals, Error *error)
{
    return bs_mode_survey(fit->working, &fit->working->preset,
                          bs_pairing_request(fit->target, fit->count), &fit->own_survey, error) &&
           pair(fit, &fit->own_survey, goals, error);
}

/* Tells the matches where their modes have gone since the rows had the pitches `before`. Modes that
 * have crossed in a vacuum have new numbers. */
static void follow_modes(const PartialFit *fit, const double *before, Matches matches)
{
    const PitchModel *model = &fit->model;
    for (Match *match = matches.items; match < matches.items + matches.count; match++) {
        for (size_t k = 0; k < match->mode_count; k++) {
            const size_t row = bs_pitch_model_row(model, fit->survey, match->indices[k]);
            const size_t moved = row == BS_NONE ? 0 : row; /* A tube follows the lowest mode. */
            match->modes[k].hz *= bs_ratio_of(model->cents[moved] - before[moved]);
            if (row != BS_NONE && !model->wet) {
                match->modes[k].own = 1 + bs_pitch_rank(model->cents, model->count, row);
            }
        }
    }
}

/* A tube that is out of tune with its bar is heard as a partial of its own. This is the interval
 * from the air's lowest resonance to such a partial, or NAN if there is none. */
static double resonator_error(const PartialFit *fit, Matches matches)
{
    const ModeSurvey *survey = fit->survey;
    const Clusters partials = fit->target->clusters;
    size_t air = 0;
    while (air < survey->sines.count && !survey->modes[air].acoustic) {
        air++;
    }
    double interval = NAN;
    double loudest = resonator_db;
    for (size_t p = 0; p < partials.count && air < survey->sines.count; p++) {
        const double cents = bs_cents_of(partials.items[p].hz / survey->modes[air].hz);
        if (fabs(cents) < resonator_cents && partials.items[p].db > loudest &&
            !bs_matches_have(matches, p)) {
            loudest = partials.items[p].db;
            interval = cents;
        }
    }
    return interval;
}

/* Tuned walls follow the lowest mode, unless they are heard apart from it. */
static bool solve_once(PartialFit *fit, Matches matches, double *moved, Error *error)
{
    const ShapeProblem problem = problem_of(fit);
    const double *before =
        bs_arena_copy(&fit->arena, fit->model.cents, fit->model.count, 0, sizeof(double));
    double factor = 1.0;
    if (!bs_arena_ok(&fit->arena, error) ||
        !bs_shape_solve(&problem, matches, fit->parameters->body.x, &fit->noise, moved, error) ||
        !bs_beat_fit(fit->target, fit->survey, matches, &fit->parameters->asymmetry, &factor,
                     error)) {
        return false;
    }
    for (const Match *match = matches.items; match < matches.items + matches.count; match++) {
        const double upper = match[match->beats].modes[match->mode_count - 1].hz;
        *moved = fmax(*moved, 0.5 * fabs(factor - 1.0) * bs_cents_of(upper / match->modes->hz));
    }
    bs_unknowns_apply(&fit->parameters->body, fit->parameters->body.x);
    fit->cents += fit->model.cents[0] - before[0];
    const double resonator = resonator_error(fit, matches);
    double tuned = fit->working->wall_cents;
    bs_default(&tuned, 0.0);
    follow_modes(fit, before, matches);
    fit->rounds++;
    return bs_working_tune_walls(fit->working, isnan(resonator) ? fit->cents : tuned + resonator,
                                 error);
}

bool bs_partial_fit_solve(PartialFit *fit, const Comparison *comparison, Goals *goals, Error *error)
{
    for (size_t k = 0; comparison && k < goals->matches.count; k++) {
        const Match *match = &goals->matches.items[k];
        const bool fainter = k > 0 && match[-1].beats && match[-1].db > match->db;
        if (!isnan(comparison->readings[k].hz) && !fainter) {
            fit->biases[match->cluster] = comparison->readings[k].bias;
        }
    }
    bool ok = !comparison || pair(fit, &comparison->survey, goals, error);
    for (int round = 1; ok; round++) {
        double moved = 0.0;
        ok = solve_once(fit, goals->matches, &moved, error);
        if (round >= (fit->noise < exact_noise ? EXACT_ROUNDS : ROUGH_ROUNDS) ||
            moved < fmax(settled_cents, settled_share * fit->noise)) {
            break;
        }
        ok = ok && bs_partial_fit_pair(fit, goals, error);
    }
    return ok;
}

bool bs_partial_fit_complete(PartialFit *fit, const Comparison *comparison, bool trims,
                             Goals *goals, bool *more, Error *error)
{
    const FitTarget *target = fit->target;
    const ModeSurvey *survey = &comparison->survey;
    const Matches old = goals->matches;
    Association association = {.modes = BS_NEW(&fit->arena, size_t, target->clusters.count)};
    *more = false;
    if (!bs_arena_ok(&fit->arena, error)) {
        return false;
    }
    size_t paired = 0;
    for (size_t p = 0; p < target->clusters.count; p++) {
        association.modes[p] = BS_NONE;
    }
    for (size_t k = 0; k < old.count; k += 1 + old.items[k].beats, paired++) {
        association.modes[old.items[k].cluster] =
            bs_cluster_with(survey->clusters, comparison->readings[k].modes[0]);
    }
    const bool known = fit->noise < exact_noise && paired > fit->parameters->body.count;
    if (!bs_associate_rest(target, survey, trims && !known ? rest_noise : least_noise, &association,
                           error)) {
        return false;
    }
    for (size_t k = 0; k < old.count; k++) {
        association.modes[old.items[k].cluster] = BS_NONE;
    }
    const Matches added = bs_matches_of(target, survey, &association, &fit->arena);
    *more = added.count > 0;
    if (*more) {
        fit->survey = survey;
        set_goals(fit, bs_matches_join(old, added, &fit->arena), goals);
    }
    return bs_arena_ok(&fit->arena, error);
}

void bs_partial_fit_free(PartialFit *fit)
{
    bs_pitch_model_free(&fit->model);
    bs_mode_survey_free(&fit->own_survey);
    bs_arena_free(&fit->arena);
}
