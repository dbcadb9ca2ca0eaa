/* Which notes tuning reaches, and which modes it counts. */
#include "tests/support/near.h"
#include "tests/support/rendering.h"
#include "tests/support/suite.h"
#include "tests/support/text.h"

#include "base/note.h"

#include <stdlib.h>

/* The default damping follows the tension in small jumps, and the pitch with it. */
START_TEST(a_head_reaches_every_semitone)
{
    for (int key = 40; key <= 76; key++) {
        Scene *scene = scene_of("'instrument': {'type': 'membrane', 'radius': '6 in', 'thickness':"
                                "'0.25 mm', 'spacing': 0.05, 'tune': %.17g}",
                                bs_note_hz(key));
        Modes modes;
        Error error = {0};
        ck_assert(bs_modes_find(&scene->body, 1, HUGE_VAL, &modes, &error));
        ASSERT_CENTS(bs_modes_numbered(&modes, 1)->hz, bs_note_hz(key), 0.06);
        bs_arena_free(&modes.arena);
        bs_scene_destroy(scene);
    }
}
END_TEST

#define LONG_WIRE "'type': 'string', 'length': 0.6, 'spacing': 0.05, " METAL

static const char *const hard_starts[] = {
    /* A thicker wire is at first lower, for its mass, and then higher, for its stiffness. */
    LONG_WIRE ", 'tension': 80, 'diameter': 0.02, 'tune': {'note': 440, 'by': 'diameter'}",
    LONG_WIRE ", 'tension': 80, 'diameter': 0.004, 'tune': {'note': 440, 'by': 'diameter'}",
    /* Nothing rings at the tension that is given, or it is far past the limit of stretch. */
    LONG_WIRE ", 'diameter': 1e-4, 'tension': 0.001, 'damping': {'sigma0': 2000}, 'tune': 440",
    LONG_WIRE ", 'diameter': 1e-4, 'tension': 1e6, 'tune': 440",
};

START_TEST(a_poor_start_loses_no_note)
{
    Scene *scene = scene_of("'instrument': {%s}", hard_starts[_i]);
    ASSERT_CENTS(scene->tuning.hz, 440.0, 0.06);
    bs_scene_destroy(scene);
}
END_TEST

#define BY_DIAMETER                                                                                \
    "'instrument': {" LONG_WIRE ", 'tension': 80, 'damping': 'none',"                              \
    "'tune': {'by': 'diameter', 'note': %.17g}}"

/* omega^2 = 4 T k^2 / (rho pi d^2) + E d^2 k^4 / (16 rho) is least where its terms are equal. The
 * mesh sees k as 2 sin(k h / 2) / h. */
START_TEST(a_range_ends_where_the_pitch_turns_back)
{
    const double k = 2.0 * sin(M_PI / 24.0) / 0.05;
    const double lowest =
        sqrt(pow(k, 3) * sqrt(80.0 * METAL_YOUNG / M_PI) / METAL_DENSITY) / (2.0 * M_PI);
    const Error error = scene_refusal(BY_DIAMETER, 0.99 * lowest);
    ASSERT_CONTAINS(error.message, "range is ");
    const double low = strtod(strstr(error.message, "range is ") + strlen("range is "), NULL);
    ASSERT_RELATIVE(low, lowest, 1e-3);
    bs_scene_destroy(scene_of(BY_DIAMETER, low));
}
END_TEST

static void assert_tuned_mode(Scene *scene, size_t number, double hz)
{
    Modes modes;
    Error error = {0};
    ck_assert(bs_modes_find(&scene->body, number, HUGE_VAL, &modes, &error));
    ASSERT_CENTS(bs_modes_numbered(&modes, number)->hz, hz, 0.1);
    bs_arena_free(&modes.arena);
    bs_scene_destroy(scene);
}

/* This tube twists at a pitch between its second and third pairs of bending modes. */
START_TEST(a_tubes_twisting_is_no_pitch)
{
    Scene *scene =
        scene_of("'instrument': {'type': 'shell', 'spacing': 0.02, 'profile': [[0.02,"
                 "0.7, 0.004], [0.02, 0, 0.004]], 'tune': {'note': 500, 'mode': 3}," METAL "}");
    assert_tuned_mode(scene, 6, 500.0);
}
END_TEST

/* At a stretch of 1 / 2.5^2, the first lengthwise mode lies between the second and third pairs. */
START_TEST(a_strings_lengthwise_mode_is_no_pitch)
{
    const double hz = 3.0 * sqrt(0.16 * METAL_YOUNG / METAL_DENSITY) / 1.2;
    assert_tuned_mode(scene_of("'instrument': {" LONG_WIRE ", 'diameter': 1e-4, 'damping': 'none',"
                               "'tune': {'note': %.17g, 'mode': 3}}",
                               hz),
                      6, hz);
}
END_TEST

#define MOUNT(along, across, k) "{'at': [" #along ", " #across "], 'stiffness': " #k "}"

/* A beam on two pins, with an overhang four times their span. Rayleigh's quotient on its shape
 * under a load at the tip gives omega^2 = 3 E I / (L^2 (L + a) m), m being the mass that moves. */
START_TEST(a_cantilever_is_tuned_by_its_fundamental)
{
    Scene *scene = scene_of(
        "'instrument': {'type': 'bar', 'width': 0.004, 'thickness': 0.0005,"
        "'spacing': 0.001, 'tune': 200, 'damping': 'none', 'support': [%s]," METAL "}",
        MOUNT(0, 0, 1e9) "," MOUNT(0, 1, 1e9) "," MOUNT(0.2, 0, 1e9) "," MOUNT(0.2, 1, 1e9));
    const double overhang = 0.8 * scene->tuning.value;
    const double moving =
        (0.2 * 0.2 / 3.0 + 2.0 * 0.2 * 0.8 * 11.0 / 40.0 + 0.8 * 0.8 * 33.0 / 140.0);
    const double omega =
        sqrt(3.0 * METAL_YOUNG * 25e-8 / 12.0 / (METAL_DENSITY * pow(overhang, 4) * 1.25 * moving));
    ASSERT_RELATIVE(omega / (2.0 * M_PI), 200.0, 0.04);
    assert_tuned_mode(scene, 1, 200.0);
}
END_TEST

/* On such supports the bar hardly bends. It turns on two springs of 2 k, a tenth of its length to
 * each side of their middle, with a little of its bounce mixed in. */
START_TEST(a_cantilever_on_yielding_supports_keeps_its_fundamental)
{
    Scene *scene = scene_of(
        "'instrument': {'type': 'bar', 'width': 0.004, 'thickness': 0.002,"
        "'spacing': 0.002, 'tune': 200, 'damping': 'none', 'support': [%s]," METAL "}",
        MOUNT(0, 0, 1e4) "," MOUNT(0, 1, 1e4) "," MOUNT(0.2, 0, 1e4) "," MOUNT(0.2, 1, 1e4));
    const double mass = METAL_DENSITY * 8e-6 * scene->tuning.value;
    ASSERT_RELATIVE(sqrt(4e4 * 0.01 / (mass * (1.0 / 12.0 + 0.16))) / (2.0 * M_PI), 200.0, 0.04);
    assert_tuned_mode(scene, 1, 200.0);
}
END_TEST

/* Gripped in the middle, a bar rocks as two cantilevers, and that is close to a rigid turn. */
START_TEST(a_bar_that_bends_as_it_rocks_is_not_swinging)
{
    Scene *scene =
        scene_of("'instrument': {'type': 'bar', 'width': 0.004, 'thickness': 0.0005,"
                 "'spacing': 0.002, 'tune': 200, 'damping': 'none', 'support': [%s]," METAL "}",
                 MOUNT(0.45, 0, 1e9) "," MOUNT(0.45, 1, 1e9) "," MOUNT(0.55, 0, 1e9) "," MOUNT(
                     0.55, 1, 1e9));
    Modes modes;
    Error error = {0};
    ck_assert(bs_modes_find(&scene->body, 2, HUGE_VAL, &modes, &error));
    ck_assert(modes.modes[0].listed && modes.modes[1].listed);
    ck_assert_double_lt(modes.modes[1].hz, 1.2 * 200.0);
    bs_arena_free(&modes.arena);
    bs_scene_destroy(scene);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_head_reaches_every_semitone);
    tcase_add_loop_test(tests, a_poor_start_loses_no_note, 0, BS_COUNT_OF(hard_starts));
    tcase_add_test(tests, a_range_ends_where_the_pitch_turns_back);
    tcase_add_test(tests, a_tubes_twisting_is_no_pitch);
    tcase_add_test(tests, a_strings_lengthwise_mode_is_no_pitch);
    tcase_add_test(tests, a_cantilever_is_tuned_by_its_fundamental);
    tcase_add_test(tests, a_cantilever_on_yielding_supports_keeps_its_fundamental);
    tcase_add_test(tests, a_bar_that_bends_as_it_rocks_is_not_swinging);
}
