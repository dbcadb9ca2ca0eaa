#include "fit/pitch_model.h"

#include "fit/cents.h"
#include "fit/sensitivity.h"

/* Under this shift, in cents, the air is left out. */
static const double slight_shift = 60.0;
/* Of an unknown, for a forward difference. The air's solution is less smooth than the modes'. */
static const double dry_difference = 0.01, wet_difference = 0.03;
/* The bases reach this far over the highest mode that is wanted. */
static const double headroom = 1.6;

/* The bases need not reach the top of the band, and are far quicker to find if they do not. */
static Scene *scene_at(const PitchModel *model, const double *x, double top_hz, Error *error)
{
    bs_unknowns_apply(model->unknowns, x);
    Preset preset = model->working->preset;
    preset.air = model->wet ? preset.air : BS_NO;
    preset.render.bandwidth =
        fmin(preset.render.bandwidth, bs_clamp(round(headroom * top_hz), 1000.0, 24000.0));
    return bs_working_scene(model->working, &preset, error);
}

/* In rising order. Any that lie beyond the band are NAN. */
static bool list_pitches(Scene *scene, size_t count, double *cents, Error *error)
{
    Arena scratch = {0};
    ListedMode *modes = NULL;
    size_t found = 0;
    const bool ok = scene && bs_mode_list(scene, count, &modes, &found, &scratch, error);
    for (size_t m = 0; ok && m < count; m++) {
        cents[m] = m < found ? bs_cents_of(fmax(modes[m].hz, 1e-3)) : NAN;
    }
    bs_arena_free(&scratch);
    return ok;
}

static bool find_pitches(const PitchModel *model, const double *x, double top_hz, double *cents,
                         Error *error)
{
    Scene *scene = scene_at(model, x, top_hz, error);
    const bool ok = list_pitches(scene, model->count, cents, error);
    bs_scene_destroy(scene);
    return ok;
}

size_t bs_pitch_model_row(const PitchModel *model, const ModeSurvey *survey, size_t mode)
{
    const size_t own = survey->modes[mode].own;
    const size_t row = model->wet ? mode : own == BS_NONE ? BS_NONE : own - 1;
    return row < model->count && !isnan(model->cents[row]) ? row : BS_NONE;
}

static bool air_matters(const PitchModel *model, const ModeSurvey *survey)
{
    bool matters = false;
    for (size_t m = 0; m < survey->sines.count; m++) {
        const size_t row = bs_pitch_model_row(model, survey, m);
        matters = matters || (row != BS_NONE && fabs(bs_cents_of(survey->modes[m].hz) -
                                                     model->cents[row]) > slight_shift);
    }
    return matters;
}

/* An unknown that cannot be stepped is given no effect. */
static bool take_differences(PitchModel *model, double top_hz, Error *error)
{
    const size_t unknowns = model->unknowns->count;
    const double step = model->wet ? wet_difference : dry_difference;
    for (size_t u = 0; u < unknowns; u++) {
        double x[BS_MOST_UNKNOWNS];
        memcpy(x, model->x, sizeof(x));
        x[u] += step;
        const bool found = find_pitches(model, x, top_hz, model->sorted, error);
        if (!found && error->status != BS_BAD_INPUT) {
            return false;
        }
        for (size_t r = 0; found && r < model->count; r++) {
            const double slope = (model->sorted[r] - model->cents[r]) / step;
            model->slopes[r * unknowns + u] = isnan(slope) ? 0.0 : slope;
        }
    }
    return true;
}

bool bs_pitch_model_create(PitchModel *model, const WorkingPreset *working,
                           const Unknowns *unknowns, const ModeSurvey *survey, Error *error)
{
    bs_pitch_model_free(model);
    const size_t count = survey->sines.count;
    *model = (PitchModel){.working = working,
                          .unknowns = unknowns,
                          .wet = bs_member_part_count(&working->preset.instrument) > 1,
                          .count = count};
    memcpy(model->x, unknowns->x, sizeof(model->x));
    model->cents = BS_NEW(&model->arena, double, count);
    model->sorted = BS_NEW(&model->arena, double, count);
    model->slopes = BS_NEW(&model->arena, double, count * unknowns->count);
    const double top_hz = bs_mode_survey_top(survey);
    Scene *scene =
        bs_arena_ok(&model->arena, error) ? scene_at(model, model->x, top_hz, error) : NULL;
    if (!scene) {
        return false;
    }
    bool ok = list_pitches(scene, count, model->cents, error);
    if (ok && !model->wet && air_matters(model, survey)) {
        model->wet = true;
        ok = find_pitches(model, model->x, top_hz, model->cents, error);
    }
    ok = ok && (!model->wet && bs_has_sensitivities(scene)
                    ? bs_pitch_sensitivities(working, unknowns, scene, count, model->slopes, error)
                    : take_differences(model, top_hz, error));
    bs_scene_destroy(scene);
    bs_unknowns_apply(unknowns, unknowns->x);
    return ok;
}

void bs_pitch_model_predict(const PitchModel *model, const double *x, double *cents)
{
    const size_t unknowns = model->unknowns->count;
    for (size_t r = 0; r < model->count; r++) {
        cents[r] = model->cents[r];
        for (size_t u = 0; u < unknowns; u++) {
            cents[r] += model->slopes[r * unknowns + u] * (x[u] - model->x[u]);
        }
    }
}

size_t bs_pitch_rank(const double *cents, size_t count, size_t row)
{
    size_t rank = 0;
    for (size_t other = 0; other < count; other++) {
        rank += cents[other] < cents[row] || (cents[other] == cents[row] && other < row);
    }
    return rank;
}

/* A mode that has left the band keeps its prediction. */
bool bs_pitch_model_evaluate(PitchModel *model, const double *x, double *cents, Error *error)
{
    Arena scratch = {0};
    double *predicted = BS_NEW(&scratch, double, model->count);
    double top = 0.0;
    if (predicted) {
        bs_pitch_model_predict(model, x, predicted);
        for (size_t r = 0; r < model->count; r++) {
            top = fmax(top, predicted[r]);
        }
    }
    const bool ok = bs_arena_ok(&scratch, error) &&
                    find_pitches(model, x, bs_ratio_of(top), model->sorted, error);
    for (size_t r = 0; ok && r < model->count; r++) {
        const size_t rank = bs_pitch_rank(predicted, model->count, r);
        cents[r] = isnan(predicted[r] + model->sorted[rank]) ? predicted[r] : model->sorted[rank];
    }
    bs_arena_free(&scratch);
    return ok;
}

void bs_pitch_model_move(PitchModel *model, const double *x, const double *cents)
{
    const size_t unknowns = model->unknowns->count;
    double square = 0.0;
    for (size_t u = 0; u < unknowns; u++) {
        square += pow(x[u] - model->x[u], 2);
    }
    bs_pitch_model_predict(model, x, model->sorted);
    for (size_t r = 0; r < model->count; r++) {
        const double miss = cents[r] - model->sorted[r];
        for (size_t u = 0; u < unknowns && square > pow(dry_difference, 2) && !isnan(miss); u++) {
            model->slopes[r * unknowns + u] += miss * (x[u] - model->x[u]) / square;
        }
        model->cents[r] = cents[r];
    }
    memcpy(model->x, x, unknowns * sizeof(double));
}
