/* The derivatives of a body's pitches, against theory. */
#include "fit/cents.h"
#include "fit/pitch_model.h"
#include "tests/support/rendering.h"
#include "tests/support/suite.h"

typedef struct {
    char *text;
    WorkingPreset working;
    Unknowns unknowns;
    ModeSurvey survey;
    PitchModel model;
} Case;

/* Each path has an unknown, which is its number's logarithm. */
static void start(Case *own, const char *instrument, const char *const paths[2], size_t modes)
{
    *own = (Case){
        .text = preset_text("'instrument': {%s}, 'render': {'quality': 'draft'}", instrument)};
    Error error;
    const Source source = {.name = "case", .text = own->text};
    const TrialOptions trials = {.kernels = bs_kernels_get(bs_kernels_best())};
    ck_assert_msg(bs_working_start(&own->working, &source, trials, &error), "%s", error.message);
    for (size_t p = 0; p < 2; p++) {
        bs_unknowns_add_factors(
            &own->unknowns, bs_preset_numbers(&own->working.preset, paths[p], &own->unknowns.arena),
            &(Freedom){.spread = 1.0});
    }
    const SurveyRequest request = {.count = modes, .probing = true, .rule = {1, 0.02}};
    ck_assert_msg(
        bs_mode_survey(&own->working, &own->working.preset, request, &own->survey, &error) &&
            bs_pitch_model_create(&own->model, &own->working, &own->unknowns, &own->survey, &error),
        "%s", error.message);
}

static void finish(Case *own)
{
    bs_pitch_model_free(&own->model);
    bs_mode_survey_free(&own->survey);
    bs_arena_free(&own->unknowns.arena);
    bs_arena_free(&own->working.arena);
    free(own->text);
}

/* The power of a number that a row's frequency goes as. */
static double power_of(const Case *own, size_t row, size_t unknown)
{
    return own->model.slopes[2 * row + unknown] / bs_cents_of(M_E);
}

/* The string and the bar are beads, and take sensitivities. The disc has a basis, and takes
 * differences. */
static const struct {
    const char *instrument;
    const char *paths[2];
    double powers[2];
} laws[] = {
    {"'type': 'string', 'length': 0.6, 'diameter': 2e-4, 'tension': 40",
     {"instrument.tension", "instrument.length"},
     {0.5, -1.0}},
    {"'type': 'bar', " METAL ", 'length': 0.3, 'width': 0.02, 'thickness': 0.005",
     {"instrument.thickness", "instrument.length"},
     {1.0, -2.0}},
    {"'type': 'shell', " METAL ", 'radius': 0.05, 'rise': 0, 'thickness': 0.0006",
     {"instrument.thickness", "instrument.radius"},
     {1.0, -2.0}},
};

/* 2% allows for the string's stiffness, and the others' shear. */
START_TEST(the_lowest_mode_follows_its_law)
{
    Case own;
    start(&own, laws[_i].instrument, laws[_i].paths, 4);
    for (size_t u = 0; u < 2; u++) {
        ck_assert_double_eq_tol(power_of(&own, 0, u) / laws[_i].powers[u], 1.0, 0.02);
    }
    finish(&own);
}
END_TEST

/* Bending one way goes as the thickness, and the other way as the width. */
START_TEST(rows_keep_their_modes_as_those_cross)
{
    Case own;
    start(&own, "'type': 'bar', " METAL ", 'length': 0.3, 'width': 0.011, 'thickness': 0.01",
          (const char *const[]){"instrument.thickness", "instrument.width"}, 2);
    double cents[2];
    Error error;
    ck_assert(bs_pitch_model_evaluate(&own.model, (const double[]){log(1.25), 0.0}, cents, &error));
    ck_assert_double_eq_tol(cents[0] - own.model.cents[0], bs_cents_of(1.25), 8.0);
    ck_assert_double_eq_tol(cents[1], own.model.cents[1], 2.0);
    ck_assert_double_gt(cents[0], cents[1]);
    finish(&own);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_lowest_mode_follows_its_law, 0, BS_COUNT_OF(laws));
    tcase_add_test(tests, rows_keep_their_modes_as_those_cross);
}
