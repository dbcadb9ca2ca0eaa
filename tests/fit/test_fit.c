/* Whole fits, on small bodies. Results are judged by other commands than the one that made them. */
#include "fit/fit.h"
#include "tests/support/json.h"
#include "tests/support/rendering.h"
#include "tests/support/suite.h"
#include "tests/support/synthetic.h"

#define STRING                                                                                     \
    "'type': 'string', 'length': 0.6, 'diameter': %g, 'damping': {'t60': [[200, %g], [5000, "      \
    "%g]]}, "
#define PLUCKED                                                                                    \
    "'play': [{'type': 'pluck', 'at': %g, 'amplitude': 2e-4, 'width': 0.01}], "                    \
    "'render': {'quality': 'draft', 'engine': 'modal', 'duration': 1}"

/* A small bowl, heard by a contact pickup. */
#define BOWL                                                                                       \
    "'type': 'shell', 'profile': [[0, 0, 0.002], [0.03, 0.008, 0.002], [0.045, 0.035, 0.002]], "   \
    "'smooth': true, 'spacing': 0.01, 'damping': {'t60': [[500, 6], [5000, 2]]}"
#define TAPPED                                                                                     \
    "'play': [{'type': 'strike', 'at': [0.95, 10], 'speed': 0.1, 'mallet': {'name': 'plastic', "   \
    "'mass': 0.005}}], "                                                                           \
    "'pickups': [{'at': [0.9, 35], 'quantity': 'velocity'}], "                                     \
    "'render': {'quality': 'draft', 'duration': 1.5, 'nonlinear_bandwidth': 0}"

static double cents_between(double from, double to)
{
    return 1200.0 * log2(to / from);
}

static void must_run(Outcome outcome)
{
    ck_assert_msg(outcome.status == 0, "%.2000s", outcome.err);
}

static double number_at(const cJSON *json, const char *list, size_t index, const char *key)
{
    char path[80];
    snprintf(path, sizeof(path), "%s.%zu.%s", list, index, key);
    return json_number(json, path);
}

static cJSON *preset_of(Scratch *scratch, const char *name)
{
    return json_of(RUN(scratch, "show", name, "--resolved"));
}

START_TEST(a_hidden_string_is_found_by_physics_alone)
{
    Scratch scratch = scratch_create();
    preset_write(&scratch, "start.json", "'instrument': {" STRING "'tune': 'A3'}, " PLUCKED, 5e-4,
                 4.0, 1.0, 0.2);
    preset_write(&scratch, "hidden.json", "'instrument': {" STRING "'tension': 290}, " PLUCKED,
                 7e-4, 2.0, 0.4, 0.137);
    must_run(RUN(&scratch, "render", "hidden.json", "hidden.wav"));
    cJSON *fit = json_of(
        RUN(&scratch, "fit", "start.json", "hidden.wav", "out.json", "--no-trim", "--json"));
    ck_assert(cJSON_IsTrue(json_at(fit, "near")));
    ck_assert_double_gt(json_number(fit, "errors.before.worst_cents"), 3.0);
    ck_assert_ptr_null(strstr(scratch_read(&scratch, "out.json").data, "trim"));

    cJSON *wanted = json_of(RUN(&scratch, "modes", "hidden.json", "--count", "24", "--json"));
    cJSON *found = json_of(RUN(&scratch, "modes", "out.json", "--count", "24", "--json"));
    for (size_t m = 0; m < 24; m++) {
        ck_assert_double_eq_tol(
            cents_between(number_at(wanted, "modes", m, "hz"), number_at(found, "modes", m, "hz")),
            0.0, 0.5);
        ck_assert_double_eq_tol(
            number_at(found, "modes", m, "t60") / number_at(wanted, "modes", m, "t60"), 1.0, 0.1);
    }
    cJSON *preset = preset_of(&scratch, "out.json");
    ck_assert_double_eq_tol(json_number(preset, "play.0.at"), 0.137, 0.003);

    must_run(RUN(&scratch, "fit", "start.json", "hidden.wav", "again.json", "--no-trim"));
    ck_assert(same_bytes(scratch_read(&scratch, "out.json"), scratch_read(&scratch, "again.json")));
    cJSON_Delete(fit);
    cJSON_Delete(wanted);
    cJSON_Delete(found);
    cJSON_Delete(preset);
    scratch_destroy(&scratch);
}
END_TEST

/* No string has these: the third is flat, and rings longer than the second. */
static const Signal odd_string = {.seconds = 1.6,
                                  .delay = 0.2,
                                  .noise = 1e-4,
                                  .sines = {{300.0, 0.2, 3.0},
                                            {601.0, 0.05, 0.8},
                                            {889.0, 0.3, 2.5},
                                            {1210.0, 0.02, 1.0},
                                            {1505.0, 0.1, 0.5}}};

START_TEST(trims_take_what_physics_cannot_and_follow_the_note)
{
    Scratch scratch = scratch_create();
    preset_write(&scratch, "start.json", "'instrument': {" STRING "'tune': 'A3'}, " PLUCKED, 5e-4,
                 4.0, 1.0, 0.13);
    signal_write(&scratch, "odd.wav", odd_string);
    cJSON *fit = json_of(
        RUN(&scratch, "fit", "start.json", "odd.wav", "out.json", "--json", "--page", "out.html"));
    ck_assert_double_eq_tol(json_number(fit, "onset"), 0.2, 0.002);
    ck_assert_double_gt(json_number(fit, "errors.physics.worst_cents"), 10.0);
    ck_assert_double_lt(json_number(fit, "errors.after.worst_cents"), 0.5);
    ck_assert_ptr_nonnull(strstr(scratch_read(&scratch, "out.html").data, "odd.wav"));

    cJSON *render =
        json_of(RUN(&scratch, "render", "out.json", "out.wav", "--duration", "1.4", "--json"));
    ck_assert_double_lt(json_number(render, "balance_error"), 1e-3);
    ck_assert_int_eq(cJSON_GetArraySize(json_at(render, "warnings")), 0);
    must_run(RUN(&scratch, "render", "out.json", "high.wav", "--note", "450"));
    cJSON *both = json_of(RUN(&scratch, "analyze", "odd.wav", "out.wav", "--count", "5", "--json"));
    cJSON *high = json_of(RUN(&scratch, "analyze", "high.wav", "--count", "5", "--json"));
    for (size_t p = 0; p < 5; p++) {
        const Sine sine = odd_string.sines[p];
        ck_assert_double_eq_tol(cents_between(sine.hz, number_at(both, "b.partials", p, "hz")), 0.0,
                                0.5);
        ck_assert_double_eq_tol(number_at(both, "b.partials", p, "t60") / sine.t60, 1.0, 0.06);
        ck_assert_double_eq_tol(number_at(both, "b.partials", p, "db"),
                                number_at(both, "a.partials", p, "db"), 1.0);
        /* A tighter string is less stiff, by a few cents at its fifth partial. */
        ck_assert_double_eq_tol(cents_between(1.5 * sine.hz, number_at(high, "partials", p, "hz")),
                                0.0, p == 0 ? 0.5 : 7.0);
    }
    cJSON_Delete(fit);
    cJSON_Delete(render);
    cJSON_Delete(both);
    cJSON_Delete(high);
    scratch_destroy(&scratch);
}
END_TEST

/* The start has no asymmetry, and another size. */
START_TEST(a_bowls_beats_are_kept)
{
    Scratch scratch = scratch_create();
    preset_write(&scratch, "start.json", "'instrument': {" BOWL "}, " TAPPED);
    preset_write(&scratch, "hidden.json",
                 "'instrument': {" BOWL ", 'asymmetry': 0.008, 'tune': 900}, " TAPPED);
    must_run(RUN(&scratch, "render", "hidden.json", "hidden.flac"));
    must_run(RUN(&scratch, "fit", "start.json", "hidden.flac", "out.json", "--no-trim"));
    cJSON *wanted = json_of(RUN(&scratch, "modes", "hidden.json", "--count", "4", "--json"));
    cJSON *found = json_of(RUN(&scratch, "modes", "out.json", "--count", "4", "--json"));
    for (size_t m = 0; m < 4; m += 2) {
        const double hz[] = {
            number_at(wanted, "modes", m, "hz"), number_at(wanted, "modes", m + 1, "hz"),
            number_at(found, "modes", m, "hz"), number_at(found, "modes", m + 1, "hz")};
        ck_assert_double_gt(hz[1] - hz[0], 1.0);
        ck_assert_double_eq_tol(cents_between(hz[0], hz[2]), 0.0, 1.0);
        ck_assert_double_eq_tol((hz[3] - hz[2]) / (hz[1] - hz[0]), 1.0, 0.1);
    }
    cJSON_Delete(wanted);
    cJSON_Delete(found);
    scratch_destroy(&scratch);
}
END_TEST

/* Its twisting and bending modes would change places if it were tuned by its length. */
START_TEST(a_fitted_bar_keeps_its_partials_at_another_note)
{
    Scratch scratch = scratch_create();
    preset_write(&scratch, "start.json",
                 "'instrument': {'type': 'bar', " METAL
                 ", 'width': 0.03, 'thickness': 0.009, 'spacing': 0.03, 'tune': 1000},"
                 "'play': [{'at': [0.3, 0.5], 'mallet': {'name': 'plastic', 'mass': 0.008}}], "
                 "'pickups': [{'at': [0.97, 0.5]}],"
                 "'by_note': {'play.0.mallet.mass': [[500, 0.016], [2000, 0.004]]},"
                 "'render': {'quality': 'draft', 'duration': 0.6}");
    const Signal bar = {.seconds = 0.6,
                        .sines = {{1050.0, 0.3, 4.0}, {3096.0, 0.2, 1.2}, {5836.0, 0.1, 0.5}}};
    signal_write(&scratch, "bar.wav", bar);
    must_run(RUN(&scratch, "fit", "start.json", "bar.wav", "out.json"));
    must_run(RUN(&scratch, "render", "out.json", "low.wav", "--note", "525"));
    cJSON *low = json_of(RUN(&scratch, "analyze", "low.wav", "--count", "3", "--json"));
    for (size_t p = 0; p < 3; p++) {
        ck_assert_double_eq_tol(
            cents_between(0.5 * bar.sines[p].hz, number_at(low, "partials", p, "hz")), 0.0, 1.0);
    }
    cJSON *own = preset_of(&scratch, "out.json");
    cJSON *voiced = json_of(RUN(&scratch, "show", "out.json", "--note", "525"));
    ck_assert_double_eq_tol(json_number(voiced, "play.0.mallet.mass") /
                                json_number(own, "play.0.mallet.mass"),
                            2.0, 0.01);
    cJSON_Delete(low);
    cJSON_Delete(own);
    cJSON_Delete(voiced);
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(the_starts_later_events_are_kept_but_not_fitted)
{
    Scratch scratch = scratch_create();
    preset_write(&scratch, "start.json", "'instrument': {" STRING "'tune': 'A3'}, " PLUCKED, 5e-4,
                 4.0, 1.0, 0.13);
    signal_write(&scratch, "odd.wav", odd_string);
    cJSON *fit = json_of(RUN(&scratch, "fit", "start.json", "odd.wav", "out.json", "--json",
                             "--set", "play.1={\"type\": \"mute\", \"at\": 0.2, \"time\": 0.3}"));
    ck_assert_double_eq_tol(json_number(fit, "partials.0.after.t60") / odd_string.sines[0].t60, 1.0,
                            0.05);
    cJSON *preset = preset_of(&scratch, "out.json");
    ck_assert_str_eq(json_text(preset, "play.1.type"), "mute");
    ck_assert_double_eq(json_number(preset, "render.duration"), 1.0);
    cJSON_Delete(fit);
    cJSON_Delete(preset);
    scratch_destroy(&scratch);
}
END_TEST

#define CYMBAL                                                                                     \
    "'instrument': {'type': 'shell', 'radius': 0.2, 'rise': 0.01, 'thickness': 6e-4, 'spacing': "  \
    "0.03, "                                                                                       \
    "'damping': {'t60': [[300, %g], [3000, %g]]}}, "                                               \
    "'play': [{'type': 'strike', 'at': [0.8, 0], 'speed': 0.2, 'mallet': {'name': 'stick', "       \
    "'stiffness': %g, 'mass': 0.003}}], "                                                          \
    "'pickups': [{'at': [0.7, 50], 'quantity': 'acceleration'}], "                                 \
    "'render': {'quality': 'draft', 'duration': 0.7, 'sample_rate': 16000, 'bandwidth': 5000, "    \
    "'nonlinear_bandwidth': 0}"

START_TEST(dense_modes_are_fitted_by_bands)
{
    Scratch scratch = scratch_create();
    preset_write(&scratch, "start.json", CYMBAL, 4.0, 3.0, 2e7);
    preset_write(&scratch, "hidden.json", CYMBAL, 1.5, 0.6, 1e9);
    must_run(RUN(&scratch, "render", "hidden.json", "hidden.wav"));
    cJSON *fit = json_of(RUN(&scratch, "fit", "start.json", "hidden.wav", "out.json", "--json"));
    ck_assert_str_eq(json_text(fit, "method"), "bands");
    ck_assert_double_gt(json_number(fit, "errors.before.db"), 4.0);
    must_run(RUN(&scratch, "render", "out.json", "out.wav", "--duration", "0.7"));
    cJSON *both = json_of(RUN(&scratch, "analyze", "hidden.wav", "out.wav", "--json"));
    for (size_t b = 3; b < 7; b++) {
        ck_assert_double_eq_tol(number_at(both, "b.bands", b, "db"),
                                number_at(both, "a.bands", b, "db"), 1.5);
        ck_assert_double_eq_tol(
            number_at(both, "b.bands", b, "t60") / number_at(both, "a.bands", b, "t60"), 1.0, 0.15);
    }
    cJSON_Delete(fit);
    cJSON_Delete(both);
    scratch_destroy(&scratch);
}
END_TEST

/* A bowl's partials, which are nothing like a string's. */
START_TEST(a_start_that_cannot_get_near_is_told_of_one_that_can)
{
    Scratch scratch = scratch_create();
    char *text =
        preset_text("'instrument': {" STRING "'tune': 'A3'}, " PLUCKED, 5e-4, 4.0, 1.0, 0.13);
    const Signal bowl = {
        .seconds = 1.0,
        .sines = {
            {526.5, 0.2, 50.0}, {1412.5, 0.3, 24.0}, {2627.5, 0.2, 10.0}, {4126.5, 0.1, 3.5}}};
    const FitRequest request = {.source = {.name = "string", .text = text},
                                .recording = signal_write(&scratch, "bowl.wav", bowl),
                                .starts =
                                    WORDS(repository_path(&scratch, "presets/triangle.json"),
                                          repository_path(&scratch, "presets/singing-bowl.json")),
                                .trials = {.kernels = bs_kernels_get(bs_kernels_best())}};
    FitResult result;
    Error error;
    ck_assert_msg(bs_fit(&request, &result, &error), "%s", error.message);
    ck_assert(!result.near);
    ck_assert_pstr_eq(result.suggestion, request.starts[1]);
    ck_assert_ptr_nonnull(
        strstr(result.warnings.messages[result.warnings.count - 1], "string cannot get near"));
    bs_arena_free(&result.arena);
    free(text);
    scratch_destroy(&scratch);
}
END_TEST

/* The pickup of the hidden string lies elsewhere, which no stroke can make up for. */
START_TEST(vary_frees_other_numbers)
{
    Scratch scratch = scratch_create();
    preset_write(&scratch, "start.json",
                 "'instrument': {" STRING "'tension': 200}, 'pickups': [{'at': 0.07}], " PLUCKED,
                 5e-4, 4.0, 1.0, 0.3);
    must_run(RUN(&scratch, "render", "start.json", "hidden.wav", "--set", "pickups.0.at=0.074"));
    must_run(RUN(&scratch, "fit", "start.json", "hidden.wav", "out.json", "--no-trim", "--vary",
                 "pickups.0.at"));
    cJSON *preset = preset_of(&scratch, "out.json");
    ck_assert_double_eq_tol(json_number(preset, "pickups.0.at"), 0.074, 0.001);
    cJSON_Delete(preset);
    scratch_destroy(&scratch);
}
END_TEST

/* The words after `fit`, the status, and a part of the message. */
static const struct {
    const char *words;
    int status;
    const char *message;
} refusals[] = {
    {"start.json odd.wav start.json", 2, "start.json"},
    {"start.json odd.wav ./odd.wav", 2, "odd.wav"},
    {"start.json odd.wav link.json", 2, "link.json"},
    {"start.json odd.wav out.json --page odd.wav", 2, "odd.wav"},
    {"start.json odd.wav out.json --page out.json", 2, "give each its own name"},
    {"start.json odd.wav /dev/stdout --json", 2, "--json needs standard output"},
    {"start.json odd.wav nowhere/out.json", 4, "nowhere"},
    {"- - out.json <start.json", 2, "both standard input"},
    {"start.json silence.wav out.json", 2, "silen"},
    {"start.json missing.wav out.json", 2, "missing.wav"},
    {"start.json odd.wav out.json --vary instrument.lenght", 2, "did you mean instrument.length?"},
    {"start.json odd.wav out.json --vary instrument.damping", 2, "which the fit sets"},
    {"start.json odd.wav out.json --vary render.duration", 2, "expected numbers of the instrument"},
    {"start.json odd.wav out.json --engine leapfrog", 2, "no modes to trim"},
    {"bowed-string odd.wav out.json", 2, "a strike or a pluck"},
    {"network odd.wav out.json", 2, "cannot be fitted"},
    {"drum-kit odd.wav out.json", 2, "is an ensemble"},
};

START_TEST(bad_input_is_refused_and_nothing_is_lost)
{
    Scratch scratch = scratch_create();
    preset_write(&scratch, "start.json", "'instrument': {" STRING "'tune': 'A3'}, " PLUCKED, 5e-4,
                 4.0, 1.0, 0.13);
    signal_write(&scratch, "odd.wav", odd_string);
    signal_write(&scratch, "silence.wav", (Signal){.seconds = 0.5});
    scratch_write(&scratch, "out.json", "mine");
    const Bytes inputs[] = {scratch_read(&scratch, "start.json"),
                            scratch_read(&scratch, "odd.wav")};
    const Outcome outcome =
        shell_run(&scratch, bs_arena_print(&scratch.arena,
                                           "ln -s start.json link.json; \"$BEADSYNTH\" fit %s",
                                           refusals[_i].words));
    ck_assert_int_eq(outcome.status, refusals[_i].status);
    ck_assert_msg(strstr(outcome.err, refusals[_i].message) ||
                      strstr(outcome.out, refusals[_i].message),
                  "%s", outcome.err);
    ck_assert(same_bytes(inputs[0], scratch_read(&scratch, "start.json")));
    ck_assert(same_bytes(inputs[1], scratch_read(&scratch, "odd.wav")));
    ck_assert_str_eq(scratch_read(&scratch, "out.json").data, "mine");
    ck_assert_str_eq(scratch_list(&scratch), "link.json odd.wav out.json silence.wav start.json");
    scratch_destroy(&scratch);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_hidden_string_is_found_by_physics_alone);
    tcase_add_test(tests, trims_take_what_physics_cannot_and_follow_the_note);
    tcase_add_test(tests, a_bowls_beats_are_kept);
    tcase_add_test(tests, a_fitted_bar_keeps_its_partials_at_another_note);
    tcase_add_test(tests, the_starts_later_events_are_kept_but_not_fitted);
    tcase_add_test(tests, dense_modes_are_fitted_by_bands);
    tcase_add_test(tests, a_start_that_cannot_get_near_is_told_of_one_that_can);
    tcase_add_test(tests, vary_frees_other_numbers);
    tcase_add_loop_test(tests, bad_input_is_refused_and_nothing_is_lost, 0, BS_COUNT_OF(refusals));
}
