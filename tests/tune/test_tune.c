/* Tuning, judged by the audio that is then rendered. */
#include "tests/support/near.h"
#include "tests/support/rendering.h"
#include "tests/support/suite.h"
#include "tests/support/text.h"

#include <stdlib.h>

#define WIRE "'type': 'string', 'length': 0.33, 'diameter': 5e-4, " METAL
#define BAR "'type': 'bar', 'width': 0.04, 'thickness': 0.015, 'material': 'rosewood'"

/* The pitch near `hz` that a faint tap leaves ringing. */
static double heard(const char *engine, const char *instrument, const char *at, const char *render,
                    double hz)
{
    Rendering rendering = rendering_on(
        engine,
        "'instrument': {%s}, 'play': [{'type': 'force', 'at': %s, 'peak': 1e-3, 'duration': %g}],"
        "'pickups': [{'at': %s, 'quantity': 'velocity'}], 'render': {'duration': %g, %s}",
        instrument, at, 1.0 / hz, at, 22.0 / hz, render);
    const Wave wave = wave_between(rendering_wave(&rendering, 0), 1.5 / hz, 21.0 / hz);
    const double pitch = wave_pitch(wave, hz, 0.1);
    rendering_free(&rendering);
    return pitch;
}

static const struct {
    const char *instrument, *at;
    double hz;
} bodies[] = {
    {WIRE ", 'tune': 'A4'", "0.4", 440.0},
    {WIRE ", 'tune': {'note': 'E7', 'by': 'length'}, 'tension': 100", "0.4", 2637.02},
    {WIRE ", 'tune': {'note': 'A3', 'mode': 3, 'ratio': 3}", "0.17", 660.0},
    {"'type': 'membrane', 'radius': 0.1, 'thickness': 2e-4, 'material': 'mylar', 'spacing': 0.02,"
     "'tune': 'F#4'",
     "[0, 0]", 369.994},
    {"'type': 'membrane', 'radius': 0.1, 'thickness': 2e-4, 'material': 'mylar', 'spacing': 0.02,"
     "'tune': {'note': 'Bb4', 'mode': 2}",
     "[0.5, 0]", 466.164},
    {BAR ", 'spacing': 0.03, 'tune': 'C7'", "[0.5, 0.5]", 2093.00},
    {"'type': 'plate', 'radius': 0.1, 'thickness': 0.003, 'edge': 'clamped', 'spacing': 0.02,"
     "'tune': 3000",
     "[0, 0]", 3000.0},
    {"'type': 'plate', 'radius': 0.1, 'spacing': 0.02, 'tune': {'note': 700, 'by': 'thickness',"
     "'mode': 2}, 'thickness': 0.001",
     "[0, 0]", 700.0},
    {"'type': 'shell', 'profile': [[0, 0.06, 0.004], [0.04, 0.05, 0.004], [0.06, 0, 0.003]],"
     "'spacing': 0.015, 'tune': 'D5'",
     "[1, 0]", 587.330},
};

START_TEST(every_builder_is_within_a_cent_on_each_engine)
{
    const double hz = bodies[_i / ENGINES].hz;
    ASSERT_CENTS(
        heard(engine_name(_i), bodies[_i / ENGINES].instrument, bodies[_i / ENGINES].at, "", hz),
        hz, 1.0);
}
END_TEST

static const char *const settings[] = {
    "'quality': 'draft', 'sample_rate': 8000",   "'quality': 'draft', 'sample_rate': 96000",
    "'quality': 'normal', 'sample_rate': 22050", "'quality': 'normal', 'sample_rate': 48000",
    "'quality': 'high', 'sample_rate': 44100",
};

static const char *const engine_choices[] = {"leapfrog", "modal", "auto"};

START_TEST(quality_and_sample_rate_move_no_pitch)
{
    const char *engine = engine_choices[(size_t)_i % BS_COUNT_OF(engine_choices)];
    if (strcmp(engine, "leapfrog") != 0) { /* A solid is slow on that. */
        ASSERT_CENTS(heard(engine, BAR ", 'tune': 'A6'", "[0.5, 0.5]",
                           settings[(size_t)_i / BS_COUNT_OF(engine_choices)], 1760.0),
                     1760.0, 1.0);
    }
    ASSERT_CENTS(heard(engine, WIRE ", 'tune': 'A5'", "0.4",
                       settings[(size_t)_i / BS_COUNT_OF(engine_choices)], 880.0),
                 880.0, 1.0);
}
END_TEST

static const struct {
    const char *text;
    double ratios[3];
} undercuts[] = {{"[1, 4, 10]", {1, 4, 10}}, {"[1, 3]", {1, 3}}};

START_TEST(an_undercut_brings_a_bars_overtones_to_their_ratios)
{
    Rendering rendering = rendering_on(
        "modal",
        "'instrument': {" BAR ", 'spacing': 0.012, 'tune': {'note': 'A4', 'partials': %s}},"
        "'play': [{'type': 'force', 'at': [0.02, 0.5], 'peak': 0.01, 'duration': 2e-4}],"
        "'pickups': [{'at': [0.02, 0.5]}], 'render': {'duration': 0.03}",
        undercuts[_i].text);
    const Wave wave = wave_between(rendering_wave(&rendering, 0), 0.002, 0.03);
    for (size_t p = 0; p < 3 && undercuts[_i].ratios[p] > 0.0; p++) {
        const double hz = 440.0 * undercuts[_i].ratios[p];
        ASSERT_CENTS(wave_pitch(wave, hz, 0.05), hz, 1.0);
    }
    rendering_free(&rendering);
}
END_TEST

/* (2 length hz)^2 times the mass per length, less the pi^2 E I / length^2 that stiffness brings. */
START_TEST(the_value_found_is_the_one_of_theory)
{
    Scene *scene = scene_of("'instrument': {" WIRE ", 'spacing': 0.003, 'damping': 'none',"
                            "'tune': 'A4'}");
    const double section = M_PI * 25e-8 / 4.0;
    const double stiffness = pow(M_PI / 0.33, 2) * METAL_YOUNG * section * 25e-8 / 16.0;
    ck_assert_str_eq(scene->tuning.by, "tension");
    ASSERT_RELATIVE(scene->tuning.value,
                    pow(2.0 * 0.33 * 440.0, 2) * METAL_DENSITY * section - stiffness, 2e-4);
    ck_assert_ptr_null(scene_warning(scene, "by hand"));
    bs_scene_destroy(scene);
}
END_TEST

START_TEST(an_octave_up_is_half_the_size)
{
    double sizes[2];
    for (size_t s = 0; s < 2; s++) {
        Scene *scene = scene_of("'instrument': {'type': 'shell', 'radius': 0.1, 'rise': 0.02,"
                                "'thickness': 0.002, 'spacing': 0.02, 'damping': 'none',"
                                "'tune': 'C%zu'}",
                                4 + s);
        ck_assert_str_eq(scene->tuning.by, "size");
        sizes[s] = scene->tuning.value;
        bs_scene_destroy(scene);
    }
    ASSERT_RELATIVE(sizes[1], sizes[0] / 2.0, 1e-4);
}
END_TEST

START_TEST(a_hard_pluck_still_starts_sharp)
{
    Rendering rendering = rendering_on(
        "auto",
        "'instrument': {" WIRE ", 'spacing': 0.015, 'damping': {'sigma0': 12},"
        "'tune': 'A4'}, 'play': [{'type': 'pluck', 'at': 0.5, 'amplitude': 0.004}],"
        "'pickups': [{'at': 0.5, 'quantity': 'displacement'}], 'render': {'duration': 0.6}");
    const Wave wave = rendering_wave(&rendering, 0);
    ck_assert_double_gt(wave_pitch(wave_between(wave, 0.0, 0.03), 440.0, 0.1), 440.0 * 1.005);
    ASSERT_CENTS(wave_pitch(wave_between(wave, 0.5, 0.6), 440.0, 0.1), 440.0, 1.0);
    rendering_free(&rendering);
}
END_TEST

static const char *const set_by_hand[][2] = {
    {WIRE ", 'tension': 5, 'tune': 'A4'", "instrument.tension is set by hand"},
    {BAR ", 'length': 1, 'spacing': 0.02, 'tune': 'A4'", "instrument.length is set by hand"},
    {BAR ", 'spacing': 0.02, 'undercut': [[0.3, 0.01], [0.7, 0.01]],"
         "'tune': {'note': 'A4', 'partials': [1, 3]}",
     "instrument.undercut is set by hand"},
};

START_TEST(a_value_set_by_hand_as_well_draws_a_warning)
{
    Scene *scene = scene_of("'instrument': {%s}", set_by_hand[_i][0]);
    ck_assert_ptr_nonnull(scene_warning(scene, set_by_hand[_i][1]));
    ASSERT_CENTS(scene->tuning.hz, 440.0, 0.1);
    bs_scene_destroy(scene);
}
END_TEST

static bool can_tune(double hz)
{
    char *text = preset_text("'instrument': {" WIRE ", 'tune': %g}", hz);
    Error error = {0};
    Scene *scene = bs_scene_create(&(Source){.name = "test", .text = text}, &error);
    const bool made = scene != NULL;
    bs_scene_destroy(scene);
    free(text);
    return made;
}

START_TEST(an_unreachable_note_names_the_range_that_is)
{
    const Error error = scene_refusal("'instrument': {" WIRE ", 'tune': 'C9'}");
    ck_assert_int_eq(error.status, BS_BAD_INPUT);
    ASSERT_CONTAINS(error.message, "(C9), which tension cannot reach; the reachable range is ");
    char *rest = strstr(error.message, "range is ") + strlen("range is ");
    const double low = strtod(rest, &rest);
    ASSERT_CONTAINS(rest, ") to ");
    const double high = strtod(strstr(rest, ") to ") + strlen(") to "), NULL);
    ck_assert(can_tune(1.02 * low) && can_tune(0.98 * high));
    ck_assert(!can_tune(0.98 * low) && !can_tune(1.02 * high));
}
END_TEST

static const char *const refusals[][2] = {
    {WIRE ", 'tune': {'note': 'A4', 'by': 'tenson'}", "did you mean tension?"},
    {WIRE ", 'tune': {'mode': 2}", "instrument.tune.note is missing"},
    {WIRE ", 'tune': {'note': 'A4', 'partials': [1, 3]}", "partials is for bars"},
    {WIRE ", 'spacing': 0.08, 'tune': {'note': 'A4', 'mode': 50}", "needs 50 distinct modes"},
    {BAR ", 'tune': {'note': 'A4', 'partials': [1, 4, 3]}", "rising ratios"},
    {BAR ", 'spacing': 0.02, 'tune': {'note': 'A4', 'partials': [1, 60]}", "the nearest found is"},
};

START_TEST(what_cannot_be_tuned_is_refused)
{
    const Error error = scene_refusal("'instrument': {%s}", refusals[_i][0]);
    ck_assert_int_eq(error.status, BS_BAD_INPUT);
    ASSERT_CONTAINS(error.message, refusals[_i][1]);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_builder_is_within_a_cent_on_each_engine, 0,
                        ENGINES * BS_COUNT_OF(bodies));
    tcase_add_loop_test(tests, quality_and_sample_rate_move_no_pitch, 0,
                        BS_COUNT_OF(engine_choices) * BS_COUNT_OF(settings));
    tcase_add_loop_test(tests, an_undercut_brings_a_bars_overtones_to_their_ratios, 0,
                        BS_COUNT_OF(undercuts));
    tcase_add_test(tests, the_value_found_is_the_one_of_theory);
    tcase_add_test(tests, an_octave_up_is_half_the_size);
    tcase_add_test(tests, a_hard_pluck_still_starts_sharp);
    tcase_add_loop_test(tests, a_value_set_by_hand_as_well_draws_a_warning, 0,
                        BS_COUNT_OF(set_by_hand));
    tcase_add_test(tests, an_unreachable_note_names_the_range_that_is);
    tcase_add_loop_test(tests, what_cannot_be_tuned_is_refused, 0, BS_COUNT_OF(refusals));
}
