#include "fit/fit.h"

#include "base/lapack.h"
#include "fit/account.h"
#include "fit/cents.h"
#include "fit/decay_fit.h"
#include "fit/keyboard.h"
#include "fit/partial_fit.h"
#include "fit/strength_fit.h"
#include "fit/stroke_fit.h"
#include "fit/suggestion.h"
#include "fit/trim_fit.h"
#include "preset/write.h"
#include "solver/leapfrog/leapfrog.h"
#include "solver/run/engine_registry.h"

/* Partials are paired if those that the listed modes can reach have this share of the power. */
static const double least_tonal_share = 0.7;
/* A start whose listed modes reach beyond `dense_hz` has too few to fill bands with, so for it less
 * will do. */
static const double least_sparse_share = 0.1, dense_hz = 6000.0;
/* Bands are compared over at most so many seconds. */
static const double band_seconds = 3.0;
enum { BAND_DECAY_PASSES = 2 };

/* A start is near if it pairs this share of the partials' power, and its physics leaves no more
 * than these errors. */
static const double near_share = 0.7, near_cents = 50.0, near_band_db = 7.0;
/* A body so many octaves from the start is another instrument. */
static const double near_octaves = 2.5;
/* So is one whose unknowns, but for its size, have moved by this many standard deviations. */
static const double near_spreads = 3.5;
/* With less of its power than this in partials, a recording is held against other starts by bands.
 */
static const double noisy_share = 0.4;

typedef struct {
    const FitRequest *request;
    FitResult *result;
    Arena arena;
    FitTarget target;
    WorkingPreset working;
    FitParameters parameters;
    PartialFit partials;
    Goals goals;
    Comparison comparison;
    List numbers;   /* of the start */
    double retuned; /* the cents by which the start was moved to the recording */
    bool sparse;    /* whether the start has too few modes for a dense recording */
} Fit;

static bool announce(const Fit *fit, const char *stage, double done)
{
    if (fit->request->announce) {
        fit->request->announce(fit->request->trials.observer.context, stage, done);
    }
    return true;
}

static bool compare(Fit *fit, Error *error)
{
    return bs_compare_render(&fit->working, &fit->goals, &fit->comparison, error);
}

static bool account(Fit *fit, FitStage stage, Error *error)
{
    bs_account_stage(fit->result, stage, &fit->working, &fit->goals, &fit->comparison);
    return bs_arena_ok(&fit->result->arena, error);
}

/* The share of the recording's power in partials that lie under a frequency. */
static double share_under(const FitTarget *target, double hz)
{
    double sums[2] = {0.0, 1e-30};
    for (size_t p = 0; p < target->clusters.count; p++) {
        const Cluster *partial = &target->clusters.items[p];
        sums[0] += partial->hz < hz ? bs_db_power(partial->db) : 0.0;
        sums[1] += bs_db_power(partial->db);
    }
    return target->tonal_share * sums[0] / sums[1];
}

/* The start is retuned, so that the shape is not bent for the sake of the pitch, and so that its
 * `by_note` gives it the body for that register. A note that it cannot reach is left to the fit, as
 * is a drum with two heads. */
static bool retune(Fit *fit, double lowest_hz, Error *error)
{
    const Preset *written = &fit->working.written;
    if (bs_tune_lead(&written->instrument) == BS_NONE ||
        !(fit->working.pitched || bs_member_part_count(&written->instrument) == 1)) {
        return true;
    }
    Source source = fit->request->source;
    const double own = isnan(bs_preset_note(written)) ? lowest_hz : bs_preset_note(written);
    source.note = bs_round_digits(
        bs_clamp(own * bs_ratio_of(fit->retuned), BS_LOWEST_NOTE, BS_HIGHEST_NOTE), 6);
    WorkingPreset moved;
    if (!bs_working_start(&moved, &source, fit->request->trials, error)) {
        bs_arena_free(&moved.arena);
        return error->status != BS_INTERRUPTED;
    }
    bs_arena_free(&fit->working.arena);
    moved.pitched = fit->working.pitched;
    fit->working = moved;
    fit->result->start_note = source.note;
    return true;
}

/* Decides between partials and bands, and finds the recording's pitch. */
static bool approach(Fit *fit, Error *error)
{
    const FitTarget *target = &fit->target;
    ModeSurvey survey = {0};
    Association rough = {0};
    const bool ok =
        bs_mode_survey(&fit->working, &fit->working.preset,
                       bs_pairing_request(target, BS_MOST_PAIRED_MODES), &survey, error) &&
        bs_associate_roughly(target, &survey, &rough, &survey.arena, error);
    if (!ok) {
        bs_mode_survey_free(&survey);
        return false;
    }
    const double top_hz = bs_mode_survey_top(&survey);
    fit->sparse = survey.sines.count < BS_MOST_PAIRED_MODES || top_hz > dense_hz;
    const bool by_bands = fit->sparse ? share_under(target, HUGE_VAL) < least_sparse_share
                                      : share_under(target, top_hz) < least_tonal_share;
    size_t lowest = 0;
    while (survey.modes[lowest].acoustic && lowest + 1 < survey.sines.count) {
        lowest++;
    }
    const double lowest_hz = survey.modes[lowest].hz;
    fit->retuned = by_bands ? 0.0 : rough.cents;
    fit->partials.count = bs_modes_to_reach(target, &survey, rough.cents);
    bs_mode_survey_free(&survey);
    bs_account_target(fit->result, target, by_bands);
    fit->goals =
        (Goals){.target = target,
                .seconds = by_bands ? fmin(target->seconds, band_seconds) : target->seconds};
    return by_bands ? bs_target_use_bands(&fit->target, &fit->arena, error)
                    : retune(fit, lowest_hz, error);
}

static bool choose(Fit *fit, bool beats, Error *error)
{
    bs_parameters_free(&fit->parameters);
    return bs_parameters_choose(&fit->parameters, &fit->working, fit->request->varied,
                                fit->request->varied_count, beats, error);
}

static bool start(Fit *fit, Error *error)
{
    const FitRequest *request = fit->request;
    if (!bs_lapack_prepare(error) ||
        !bs_working_start(&fit->working, &request->source, request->trials, error) ||
        !choose(fit, false, error)) {
        return false; /* A mistyped path is refused before the long work. */
    }
    if (request->trims &&
        bs_engine_type_at(fit->working.preset.render.engine) == &bs_leapfrog_engine) {
        return BS_FAIL(error, BS_BAD_INPUT,
                       "%s: render.engine is leapfrog, which has no modes to trim; use --engine "
                       "auto, or --no-trim",
                       fit->result->start);
    }
    if (!bs_target_read(request->recording, fit->working.preset.pickups.count, &fit->target,
                        &fit->arena, &fit->result->warnings, error) ||
        !approach(fit, error) || !choose(fit, false, error)) {
        return false;
    }
    /* Any asymmetry that it gains is a change. */
    fit->numbers = bs_account_numbers(fit->result, &fit->working.preset);
    return bs_arena_ok(&fit->result->arena, error) &&
           choose(fit, !fit->result->by_bands && bs_target_beats(&fit->target), error);
}

/* The first pickup keeps its gain, and the others are set against it as the channels are. */
static void balance_pickups(Fit *fit)
{
    double *offsets = fit->comparison.offsets;
    for (size_t c = 1; c < fit->target.rule.channels; c++) {
        PickupSpec *pickup = ((Tagged *)fit->working.preset.pickups.items)[c].spec;
        const double change = round(10.0 * (offsets[0] - offsets[c])) / 10.0;
        pickup->gain = bs_round_digits(pickup->gain + change, 6);
    }
}

static bool fit_damping_and_stroke(Fit *fit, Error *error)
{
    return announce(fit, "Fitting the damping", 0.4) &&
           bs_decay_fit(&fit->working, &fit->goals, &fit->comparison, error) &&
           announce(fit, "Fitting the stroke", 0.45) &&
           bs_stroke_fit(&fit->working, &fit->parameters, &fit->goals, &fit->comparison, error);
}

/* Another mallet or place gives another glide. */
static bool fit_playing(Fit *fit, Error *error)
{
    bool glides = false;
    return bs_strength_fit(&fit->working, &fit->parameters, &fit->goals, &fit->comparison, &glides,
                           error) &&
           fit_damping_and_stroke(fit, error) &&
           (!glides || bs_strength_fit(&fit->working, &fit->parameters, &fit->goals,
                                       &fit->comparison, &glides, error));
}

/* Once the stroke is right, the modes' levels tell more of which partial is which. So the shape is
 * solved again. */
static bool fit_partials(Fit *fit, Error *error)
{
    PartialFit *partials = &fit->partials;
    Goals *goals = &fit->goals;
    partials->target = &fit->target;
    partials->working = &fit->working;
    partials->parameters = &fit->parameters;
    bool more = false;
    const bool ok = announce(fit, "Pairing partials with modes", 0.1) &&
                    bs_partial_fit_pair(partials, goals, error) && compare(fit, error) &&
                    account(fit, BS_BEFORE, error) && announce(fit, "Fitting the shape", 0.2) &&
                    bs_partial_fit_solve(partials, NULL, goals, error) && compare(fit, error) &&
                    fit_playing(fit, error) && compare(fit, error) &&
                    announce(fit, "Refining the shape", 0.6) &&
                    bs_partial_fit_solve(partials, &fit->comparison, goals, error) &&
                    compare(fit, error) &&
                    bs_partial_fit_complete(partials, &fit->comparison, fit->request->trims, goals,
                                            &more, error) &&
                    (!more || compare(fit, error));
    fit->result->paired_share = ok ? bs_matches_share(&fit->target, goals->matches) : NAN;
    return ok;
}

static bool fit_bands(Fit *fit, Error *error)
{
    bool ok = compare(fit, error) && account(fit, BS_BEFORE, error) &&
              fit_damping_and_stroke(fit, error) && compare(fit, error);
    for (int pass = 0; ok && pass < BAND_DECAY_PASSES; pass++) {
        ok = announce(fit, "Refining the damping", 0.6 + 0.05 * pass) &&
             bs_decay_fit(&fit->working, &fit->goals, &fit->comparison, error) &&
             compare(fit, error);
    }
    return ok;
}

/* The render of a lone stroke lasts as long, against the slowest strong decay, as the start's did.
 */
static void suit_duration(Fit *fit)
{
    const FitResult *result = fit->result;
    double slowest[2] = {0.0, 0.0};
    for (size_t k = 0; k < result->partial_count + BS_BAND_COUNT; k++) {
        const bool band = k >= result->partial_count;
        const Measurement *stages =
            band ? result->bands[k - result->partial_count] : result->partials[k].stages;
        if (band == result->by_bands && stages[BS_RECORDED].db > -20.0 &&
            !isnan(stages[BS_BEFORE].t60 + stages[BS_RECORDED].t60)) {
            slowest[0] = fmax(slowest[0], stages[BS_BEFORE].t60);
            slowest[1] = fmax(slowest[1], stages[BS_RECORDED].t60);
        }
    }
    double *duration = &fit->working.preset.render.duration;
    const bool alone = fit->working.preset.play.count == 1 &&
                       bs_working_stroke(&fit->working)->repeat.count == BS_NONE;
    if (alone && slowest[0] > 0.0 && !isnan(*duration)) {
        const double time = bs_working_stroke(&fit->working)->time;
        const double tail = bs_clamp((*duration - time) * slowest[1] / slowest[0], 0.2, 60.0);
        *duration = bs_round_digits(time + bs_round_digits(tail, 2), 6);
    }
}

/* Renders the result as a user will, with its nonlinearity, for its sound and its warnings. Those
 * come from the stroke, so without a page a short render does. */
static bool play_result(Fit *fit, Error *error)
{
    FitResult *result = fit->result;
    const double seconds = fit->request->keeps_sound ? fit->target.seconds : fit->target.rule.span;
    Scene *scene = bs_working_scene(&fit->working, &fit->working.preset, error);
    const bool ok = scene && bs_working_render(&fit->working, scene, seconds, &result->fitted,
                                               &result->arena, error);
    if (ok) {
        result->fitted = bs_fitted_channels(&fit->target, result->fitted);
        bs_warn_of_new(&result->warnings, &scene->warnings, "in the result, ");
    }
    bs_scene_destroy(scene);
    return ok;
}

static bool finish(Fit *fit, Error *error)
{
    FitResult *result = fit->result;
    WorkingPreset *working = &fit->working;
    if (!account(fit, BS_PHYSICS, error)) {
        return false;
    }
    balance_pickups(fit);
    suit_duration(fit);
    result->size = bs_parameters_size(&fit->parameters);
    bs_account_changes(result, fit->numbers, working);
    working->preset.description =
        bs_arena_print(&working->arena, "%s, fitted to a recording.",
                       working->preset.name ? working->preset.name : "A preset");
    const bool ok =
        (!fit->request->trims ||
         (announce(fit, "Trimming", 0.75) &&
          bs_trim_fit(working, &fit->goals, &fit->comparison, &result->trim_count, error))) &&
        announce(fit, "Checking the result", 0.9) &&
        bs_keyboard_restore(working, fit->partials.cents, &result->note, &result->warnings,
                            error) &&
        compare(fit, error) && account(fit, BS_AFTER, error) && play_result(fit, error);
    result->preset = bs_document_text(&bs_preset_param, &working->preset, &result->arena);
    return ok && bs_arena_ok(&result->arena, error);
}

/* Why the start is not near the recording, as a clause; or NULL if it is. */
static const char *shortfall(Fit *fit)
{
    const FitResult *result = fit->result;
    const Misfit misfit = result->misfits[BS_PHYSICS];
    Arena *arena = &fit->arena;
    if (result->by_bands) {
        return fit->sparse ? "it has far fewer modes"
               : misfit.db > near_band_db
                   ? bs_arena_print(arena, "its octave bands stay %.0f dB off", misfit.db)
                   : NULL;
    }
    const double share = result->paired_share * fit->target.tonal_share;
    const double octaves =
        fabs((isnan(result->start_note) ? 0.0 : fit->retuned) + fit->partials.cents) / 1200.0;
    double squares = 0.0;
    for (size_t u = 1; u < fit->parameters.body.count; u++) {
        squares += pow(fit->parameters.body.x[u], 2);
    }
    if (share < near_share) {
        return bs_arena_print(arena, "its modes play only %.0f%% of the sound", 100.0 * share);
    }
    if (misfit.cents > near_cents) {
        return bs_arena_print(arena, "its modes stay %.0f cents off", misfit.cents);
    }
    if (octaves > near_octaves) {
        return bs_arena_print(arena, "it had to move by %.1f octaves", octaves);
    }
    return sqrt(squares) > near_spreads ? "it had to be bent far out of shape" : NULL;
}

static bool judge(Fit *fit, Error *error)
{
    FitResult *result = fit->result;
    const char *why = shortfall(fit);
    result->near = !why;
    if (!why) {
        return true;
    }
    const char *const *starts = result->by_bands || fit->target.tonal_share < noisy_share
                                    ? bs_dense_starts
                                    : bs_tonal_starts;
    if (!announce(fit, "Looking for a better start", 0.95) ||
        !bs_suggest_start(&fit->target, starts == bs_dense_starts, &fit->working,
                          fit->request->starts ? fit->request->starts : starts, &result->suggestion,
                          error)) {
        return false;
    }
    bs_warn(&result->warnings, "%s cannot get near %s, since %s; %s%s", result->start,
            result->recording, why,
            result->suggestion ? "try starting from "
                               : "no shipped preset looks better, so try --vary",
            result->suggestion ? result->suggestion : "");
    return true;
}

bool bs_fit(const FitRequest *request, FitResult *result, Error *error)
{
    *result = (FitResult){.start = bs_source_name(&request->source),
                          .recording = request->recording,
                          .paired_share = NAN,
                          .start_note = NAN};
    Fit fit = {.request = request, .result = result};
    const bool ok = announce(&fit, "Measuring the recording", 0.0) && start(&fit, error) &&
                    (result->by_bands ? fit_bands(&fit, error) : fit_partials(&fit, error)) &&
                    finish(&fit, error) && judge(&fit, error);
    bs_mode_survey_free(&fit.comparison.survey);
    bs_partial_fit_free(&fit.partials);
    bs_parameters_free(&fit.parameters);
    bs_arena_free(&fit.working.arena);
    bs_arena_free(&fit.arena);
    return ok;
}
