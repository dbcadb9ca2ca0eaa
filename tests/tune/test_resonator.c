/* Walls that are tuned to a note. */
#include "instruments/common/wall_spec.h"
#include "solver/air/air_model.h"
#include "tests/support/near.h"
#include "tests/support/rendering.h"
#include "tests/support/suite.h"
#include "tests/support/text.h"

#include <stdlib.h>

/* The string is too slender to be in the air's way. */
#define BESIDE_STRING(walls)                                                                       \
    IN_AIR "'instrument': {'type': 'assembly', 'parts': [{'name': 'string', 'instrument':"         \
           "{'type': 'string', 'length': 0.5, 'diameter': 0.001, 'spacing': 0.05, 'tune': "        \
           "200}}," walls "]}"
#define WALL(name, x, keys)                                                                        \
    "{'name': '" name "', 'position': [" #x ", 0, -0.1], 'instrument': {'type': 'wall', " keys "}" \
    "}"
#define TUBE "'radius': 0.02, 'bottom': true"

static double height_of(const Scene *scene, size_t rank)
{
    return ((const WallSpec *)bs_member_at(&scene->preset.instrument, rank).instrument.spec)
        ->height;
}

/* A quarter of a wave, less Levine and Schwinger's end correction. The boundary layer slows the
 * wave by under 1%. */
static void assert_quarter_wave(double height, double hz)
{
    ASSERT_RELATIVE(height + 0.6133 * 0.02, 0.996 * 0.25 * BS_SOUND_SPEED / hz, 0.006);
}

START_TEST(each_tube_follows_the_lead_to_a_quarter_of_its_wave)
{
    char *text = preset_text(BESIDE_STRING(WALL("a", 0, TUBE ", 'tune': 200") "," WALL(
        "b", 0.05, TUBE ", 'tune': {'note': 200, 'ratio': 2}")));
    Error error = {0};
    Scene *scene = bs_scene_create(&(Source){.name = "test", .text = text, .note = 300.0}, &error);
    ck_assert_msg(scene, "%s", error.message);
    assert_quarter_wave(height_of(scene, 1), 300.0);
    assert_quarter_wave(height_of(scene, 2), 600.0);
    bs_scene_destroy(scene);
    free(text);
}
END_TEST

static const char *const vessels[] = {
    BESIDE_STRING(WALL("bottle", 0,
                       "'profile': [[0.01, 0], [0.01, -0.03], [0.04, -0.05], [0.04, -0.15], [0, "
                       "-0.15]], 'tune': 300")),
    BESIDE_STRING(WALL("open pipe", 0, "'radius': 0.02, 'tune': 300")),
    BESIDE_STRING(WALL("tube", 0, TUBE ", 'tune': 300") "," WALL(
        "lid", 0, "'profile': [[0.005, 0], [0.02, 0]]")),
};

START_TEST(any_vessel_resonates_at_its_note)
{
    Scene *scene = scene_of("%s", vessels[_i]);
    double hz = 0.0;
    size_t count = 1;
    Error error = {0};
    ck_assert(bs_air_resonances(&scene->system, (AirOptions){.top_hz = 1000.0, .effort = 1.0}, &hz,
                                &count, &error));
    ck_assert_uint_eq(count, 1);
    ASSERT_CENTS(hz, 300.0, 3.0);
    bs_scene_destroy(scene);
}
END_TEST

/* However shallow it is, its air rocks from side to side at 1005 Hz. */
#define SEALED_CAN                                                                                 \
    BESIDE_STRING(                                                                                 \
        WALL("can", 0, "'profile': [[0, 0], [0.1, 0], [0.1, -0.1], [0, -0.1]], 'tune': 1500"))

START_TEST(a_note_that_is_out_of_reach_is_refused)
{
    const Error error = scene_refusal(SEALED_CAN);
    ck_assert_int_eq(error.status, BS_BAD_INPUT);
    ASSERT_CONTAINS(error.message,
                    "instrument.parts.1.instrument.tune asks for 1500 Hz, and the nearest is 100");
    ASSERT_CONTAINS(error.message, "a lower note");
}
END_TEST

START_TEST(a_key_that_is_too_high_for_its_tube_is_still_played)
{
    char *text = preset_text(SEALED_CAN);
    Error error = {0};
    Scene *scene = bs_scene_create(&(Source){.name = "test", .text = text, .note = 220.0}, &error);
    ck_assert_msg(scene, "%s", error.message);
    ck_assert(scene_warning(scene, "instrument.tune asks for 1650 Hz"));
    bs_scene_destroy(scene);
    free(text);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, each_tube_follows_the_lead_to_a_quarter_of_its_wave);
    tcase_add_loop_test(tests, any_vessel_resonates_at_its_note, 0, BS_COUNT_OF(vessels));
    tcase_add_test(tests, a_key_that_is_too_high_for_its_tube_is_still_played);
    tcase_add_test(tests, a_note_that_is_out_of_reach_is_refused);
}
