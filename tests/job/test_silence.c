/* Rounding error is never made into sound, and a faint sound is never taken for it. */
#include "tests/support/json.h"
#include "tests/support/near.h"
#include "tests/support/rendering.h"
#include "tests/support/sound.h"
#include "tests/support/suite.h"
#include "tests/support/text.h"

/* A push at the middle moves only the odd modes, which the two places read alike. */
#define BEADS                                                                                      \
    "'instrument': {'type': 'network', 'beads': [{'position': [-0.1, 0, 0], 'mass': 0.01},"        \
    "{'position': [0, 0, 0], 'mass': 0.01}, {'position': [0.1, 0, 0], 'mass': 0.01}],"             \
    "'anchors': [{'position': [-0.2, 0, 0]}, {'position': [0.2, 0, 0]}], 'springs': ["             \
    "{'ends': [3, 0], 'stiffness': 1e5, 'rest_length': 0.09},"                                     \
    "{'ends': [0, 1], 'stiffness': 1e5, 'rest_length': 0.09},"                                     \
    "{'ends': [1, 2], 'stiffness': 1e5, 'rest_length': 0.09},"                                     \
    "{'ends': [2, 4], 'stiffness': 1e5, 'rest_length': 0.09}]}, 'render': {'duration': 0.05},"     \
    "'play': [{'type': 'force', 'at': 1, 'peak': %g, 'duration': 0.001}], 'pickups': [%s]"
#define DIFFERENCE "{'at': [[0, 1], [2, -1]]}"

START_TEST(a_pickup_that_symmetry_silences_is_not_amplified)
{
    Scratch scratch = scratch_create();
    preset_write(&scratch, "beads.json", BEADS, 0.1, DIFFERENCE);
    const Outcome outcome = RUN(&scratch, "render", "beads.json", "out.wav", "--json", "--engine",
                                engine_name(_i), "--bits", "float");
    cJSON *json = json_of(outcome);
    ASSERT_CONTAINS(json_text(json, "warnings.0"), "silent");
    ck_assert_double_eq(json_number(json, "gain_db"), 0.0);
    ck_assert_double_eq(wave_peak(sound_read(&scratch, "out.wav").left), 0.0);
    cJSON_Delete(json);
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(a_silent_channel_is_named_while_others_sound)
{
    Rendering rendering = rendering_on(engine_name(_i), BEADS, 0.1, "{'at': 0}," DIFFERENCE);
    ck_assert_double_gt(wave_peak(rendering_wave(&rendering, 0)), 0.0);
    ck_assert_double_eq(wave_peak(rendering_wave(&rendering, 1)), 0.0);
    ck_assert_ptr_nonnull(scene_warning(rendering.scene, "pickups.1 is silent"));
    rendering_free(&rendering);
}
END_TEST

/* The second pickup is 80 dB under the first, and the second push 160 dB under the first. */
START_TEST(a_faint_stroke_or_a_faint_pickup_is_kept)
{
    static const char pickups[] = "{'at': 0}, {'at': [[0, 1], [2, -0.9999]]}";
    Rendering loud = rendering_on(engine_name(_i), BEADS, 0.1, pickups);
    Rendering faint = rendering_on(engine_name(_i), BEADS, 1e-9, pickups);
    const double peak = wave_peak(rendering_wave(&loud, 0));
    ASSERT_RELATIVE(wave_peak(rendering_wave(&loud, 1)), 1e-4 * peak, 1e-3);
    ASSERT_RELATIVE(wave_peak(rendering_wave(&faint, 0)), 1e-8 * peak, 1e-3);
    ck_assert_ptr_null(scene_warning(faint.scene, "silent"));
    rendering_free(&loud);
    rendering_free(&faint);
}
END_TEST

START_TEST(a_bead_placed_above_a_plate_rests_in_silence)
{
    Rendering rendering = rendering_on(
        "auto",
        "'instrument': {'type': 'assembly', 'parts': [{'name': 'plate', 'instrument': {'type':"
        "'plate', 'radius': 0.1, 'thickness': 0.001, 'edge': 'clamped', 'spacing': 0.025}},"
        "{'name': 'bead', 'position': [0.02, 0, %g], 'instrument': {'type': 'network', 'beads':"
        "[{'position': [0, 0, 0], 'mass': 0.003}]}}], 'joints': [{'type': 'contact', 'from':"
        "'bead', 'to': 'plate', 'stiffness': 1e8}]}, 'play': [], 'render': {'duration': 0.05}",
        _i ? 0.03 : 0.0);
    ck_assert_ptr_null(scene_warning(rendering.scene, "balance"));
    ck_assert_double_eq(wave_peak(rendering_wave(&rendering, 0)), 0.0);
    rendering_free(&rendering);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_pickup_that_symmetry_silences_is_not_amplified, 0, ENGINES);
    tcase_add_loop_test(tests, a_silent_channel_is_named_while_others_sound, 0, ENGINES);
    tcase_add_loop_test(tests, a_faint_stroke_or_a_faint_pickup_is_kept, 0, ENGINES);
    tcase_add_loop_test(tests, a_bead_placed_above_a_plate_rests_in_silence, 0, 2);
}
