/* A note on a body that cannot be tuned, and the remedies that a scene's messages name. */
#include "tests/support/near.h"
#include "tests/support/rendering.h"
#include "tests/support/suite.h"
#include "tests/support/text.h"

#include <stdlib.h>

#define WIRE "{'type': 'string', 'length': 0.5, 'diameter': 5e-4, 'tension': 50, 'spacing': 0.1}"
#define TWO_WIRES                                                                                  \
    "'instrument': {'type': 'assembly', 'parts': [{'name': 'b', 'instrument': " WIRE "},"          \
    "{'name': 'a', 'instrument': " WIRE "}]}"

static Scene *scene_at(double note, char *text, Error *error)
{
    Scene *scene = bs_scene_create(&(Source){.name = "test", .text = text, .note = note}, error);
    free(text);
    return scene;
}

START_TEST(by_note_voices_an_assembly_that_has_no_tune)
{
    char *text = preset_text(TWO_WIRES ", 'by_note': {'render.duration': [[110, 4], [440, 1]]}");
    Arena arena = {0};
    Preset preset;
    Error error = {0};
    ck_assert(bs_source_read(&(Source){.name = "test", .text = text}, &preset, &arena, &error));
    ck_assert(bs_preset_is_pitched(&preset));
    Scene *scene = scene_at(220.0, text, &error);
    ck_assert_msg(scene, "%s", error.message);
    ASSERT_RELATIVE(scene->preset.render.duration, 2.0, 1e-6);
    ck_assert_ptr_nonnull(scene_warning(scene, "no part has a note in `tune`"));
    bs_scene_destroy(scene);
    bs_arena_free(&arena);
}
END_TEST

START_TEST(a_note_that_would_change_nothing_is_refused)
{
    Error error = {0};
    ck_assert_ptr_null(scene_at(220.0, preset_text(TWO_WIRES), &error));
    ASSERT_CONTAINS(error.message, "cannot be retuned; give one of its parts a note");
}
END_TEST

#define SHARP "'type': 'force', 'peak': 1, 'duration': 1e-6"

static const char *const remedies[][2] = {
    {"'instrument': " WIRE ", 'play': [{" SHARP "}]", "use a smaller instrument.spacing"},
    {TWO_WIRES ", 'play': [{'part': 'a', " SHARP "}]",
     "use a smaller instrument.parts.1.instrument.spacing"},
    {"'instrument': {'type': 'network', 'beads': [{'position': [0, 0, 0]}, {'position': [0.1, 0,"
     "0]}, {'position': [0, 0.1, 0]}, {'position': [0.1, 0.1, 0]}], 'sheets': [{'triangles':"
     "[[0, 1, 2], [1, 3, 2]], 'thickness': 0.001, 'material': 'steel'}]}, 'play': [{" SHARP "}]",
     "use more beads"},
};

START_TEST(a_sharp_stroke_names_a_remedy_that_the_body_has)
{
    Scene *scene = scene_of("%s", remedies[_i][0]);
    ck_assert_ptr_nonnull(scene_warning(scene, remedies[_i][1]));
    bs_scene_destroy(scene);
}
END_TEST

START_TEST(too_stiff_a_network_is_not_told_to_set_a_spacing)
{
    const Error error = scene_refusal("'instrument': {" OSCILLATOR "}", 1e-9, 1e11, 0.0);
    ASSERT_CONTAINS(error.message, "use heavier beads, softer springs");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, by_note_voices_an_assembly_that_has_no_tune);
    tcase_add_test(tests, a_note_that_would_change_nothing_is_refused);
    tcase_add_loop_test(tests, a_sharp_stroke_names_a_remedy_that_the_body_has, 0,
                        BS_COUNT_OF(remedies));
    tcase_add_test(tests, too_stiff_a_network_is_not_told_to_set_a_spacing);
}
