/* Objects from mesh files: their modes against theory, and how they work with the rest. */
#include "solver/wet_modes/wet_modes.h"
#include "tests/support/near.h"
#include "tests/support/program.h"
#include "tests/support/rendering.h"
#include "tests/support/soup.h"
#include "tests/support/suite.h"
#include "tests/support/text.h"

#define MESH "'instrument': {'type': 'mesh', 'file': '%s', "
/* With no Poisson effect, a strip bends as a beam does. */
#define BEAM_METAL "'material': {'young': 2e11, 'poisson': 0, 'density': 8000}"

/* In millimetres, and away from the origin. */
static const Box block = {{10, 20, 30}, {110, 60, 50}};

static const char *write_box(Scratch *scratch, Box box)
{
    Surface soup = soup_create(&scratch->arena);
    soup_add_box(&soup, box, 1);
    return soup_write(scratch, "box.obj", &soup);
}

static const char *write_rectangle(Scratch *scratch, double length, double width)
{
    Surface soup = soup_create(&scratch->arena);
    soup_add_patch(&soup, (Vec3){0}, (Vec3){length, 0, 0}, (Vec3){0, width, 0}, 1);
    return soup_write(scratch, "sheet.obj", &soup);
}

static double mode_hz(Scene *scene, size_t number)
{
    Modes modes;
    Error error = {0};
    ck_assert_msg(
        bs_played_modes_find((PlayedBody){&scene->body, NULL, &scene->air}, number, &modes, &error),
        "%s", error.message);
    const double hz = bs_modes_numbered(&modes, number)->hz;
    bs_arena_free(&modes.arena);
    return hz;
}

/* The clamp ends between two rows of beads, wherever they fall. Half a spacing is 70 cents, and
 * three cells across the strip are good to about 10. */
START_TEST(a_strip_in_a_clamp_is_a_cantilever)
{
    Scratch scratch = scratch_create();
    const bool solid = _i % 2;
    const double clamped = 0.0113 + 0.0007 * _i;
    const char *path = solid ? write_box(&scratch, (Box){{0, 0, 0}, {110, 12, 3}})
                             : write_rectangle(&scratch, 110, 12);
    Scene *scene = scene_of(MESH BEAM_METAL ", 'unit': 'mm', 'spacing': 0.004, %s"
                                            "'fixed': [[[%g, 1, 1], [-1, -1, -1]]]}",
                            path, solid ? "" : "'thickness': 0.003, ", clamped);
    const double stiffness = 0.003 * sqrt(METAL_YOUNG / METAL_DENSITY / 12.0);
    ASSERT_CENTS(mode_hz(scene, 1), pow(1.8751 / (0.11 - clamped), 2) * stiffness / (2.0 * M_PI),
                 15.0);
    bs_scene_destroy(scene);
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(two_triangles_become_a_simply_supported_plate)
{
    Scratch scratch = scratch_create();
    Scene *scene = scene_of(MESH METAL ", 'size': 0.3, 'thickness': 0.001, 'edge': 'pinned',"
                                       "'damping': 'none'}, 'render': {'quality': 'draft'}",
                            write_rectangle(&scratch, 3, 2));
    const double stiffness =
        0.001 * sqrt(METAL_YOUNG / METAL_DENSITY / 12.0 / (1.0 - METAL_POISSON * METAL_POISSON));
    ASSERT_CENTS(mode_hz(scene, 1), M_PI / 2.0 * stiffness * (1.0 / 0.09 + 1.0 / 0.04), 10.0);
    bs_scene_destroy(scene);
    scratch_destroy(&scratch);
}
END_TEST

static Vec3 struck_point(const Scene *scene)
{
    const Tagged *instrument = &scene->preset.instrument;
    const EventSpec *event = ((const Tagged *)scene->preset.play.items)->spec;
    Arena arena = {0};
    Patch patch;
    Error error = {0};
    ck_assert(
        bs_instrument_of(instrument)
            ->locate(instrument->spec, &scene->system, &event->at, 0.0, &patch, &arena, &error));
    ASSERT_WITHIN(patch.up.y, -1.0, 1e-6);
    const Vec3 point = bs_patch_place(&scene->system, &patch);
    bs_arena_free(&arena);
    return point;
}

START_TEST(tuning_scales_the_object_and_the_places_on_it)
{
    Scratch scratch = scratch_create();
    const char *path = write_box(&scratch, block);
#define BLOCK MESH "'spacing': 0.02, %s}, 'play': [{'at': ['40 mm', 0, 0.041]}]"
    Scene *plain = scene_of(BLOCK, path, "'unit': 'mm'");
    Scene *tuned = scene_of(BLOCK, path,
                            _i ? "'size': 0.1, 'tune': 2000"
                               : "'unit': 'mm', 'tune': {'note': 2000, 'by': 'size'}");
    const double factor = mode_hz(plain, 1) / 2000.0;
    ASSERT_CENTS(mode_hz(tuned, 1), 2000.0, 0.5);
    ASSERT_RELATIVE(tuned->tuning.value, factor, 1e-3);
    const Vec3 expected = {0.04, 0.02, 0.041};
    ASSERT_WITHIN(bs_length(bs_sub(struck_point(plain), expected)), 0.0, 1e-6);
    ASSERT_WITHIN(bs_length(bs_sub(struck_point(tuned), bs_scale(factor, expected))), 0.0, 3e-4);
    bs_scene_destroy(plain);
    bs_scene_destroy(tuned);
    scratch_destroy(&scratch);
}
END_TEST

static const char *const refusals[][2] = {
    {"'unit': 'mm', 'size': 1}", "both given"},
    {"'unit': 'kg'}", "expected a unit of length"},
    {"'material': 'steel'}", "100 of its units across"},
    {"'unit': 'km'}", "1e+05 m across"},
    {"'unit': 'mm', 'spacing': 1e-4}", "use a larger spacing"},
    {"'unit': 'mm', 'edge': 'pinned'}", "is for a sheet"},
    {"'unit': 'mm', 'spacing': 0.03, 'edge': 'pinned', 'thickness': 0.001}", "is closed"},
    {"'unit': 'mm', 'spacing': 0.03, 'fixed': [[[10, 20, 30], [20, 60, 50]]]}",
     "spans [0.01, 0.02, 0.03] to [0.11, 0.06, 0.05] m"},
    {"'unit': 'mm', 'spacing': 0.03, 'fixed': [[[0, 0, 0], [1, 1, 1]]]}", "every bead is held"},
    {"'unit': 'mm', 'spacing': 0.03}, 'play': [{'at': [0.5, 0]}]", "expected [x, y, z]"},
};

START_TEST(mistakes_are_explained)
{
    Scratch scratch = scratch_create();
    const Error error = scene_refusal(MESH "%s", write_box(&scratch, block), refusals[_i][0]);
    ck_assert_int_eq(error.status, BS_BAD_INPUT);
    ASSERT_CONTAINS(error.message, refusals[_i][1]);
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(loose_pieces_draw_a_warning_and_play)
{
    Scratch scratch = scratch_create();
    Surface soup = soup_create(&scratch.arena);
    soup_add_box(&soup, block, 1);
    soup_add_box(&soup, (Box){{200, 0, 0}, {220, 20, 20}}, 1);
    Rendering rendering = rendering_on("modal",
                                       MESH "'unit': 'mm', 'spacing': 0.02},"
                                            "'render': {'duration': 0.01}",
                                       soup_write(&scratch, "two.obj", &soup));
    ASSERT_CONTAINS(scene_warning(rendering.scene, "2 loose pieces"), "[200, ");
    ck_assert_double_lt(rendering_imbalance(&rendering), 1e-3);
    rendering_free(&rendering);
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(the_file_is_an_input_of_renders_and_batches)
{
    Scratch scratch = scratch_create();
    write_box(&scratch, block);
    preset_write(&scratch, "block.json",
                 "'instrument': {'type': 'assembly', 'parts': [{'name': 'a'," MESH
                 "'unit': 'mm', 'spacing': 0.03}}]}, 'render': {'duration': 0.01}",
                 "box.obj");
    const Outcome outcome = shell_run(
        &scratch, "mkdir work; cd work\n"
                  "batch() { \"$BEADSYNTH\" batch ../block.json --out o; }\n"
                  "batch; ls -i o/block.wav >first; cp o/block.wav old.wav\n"
                  "batch; ls -i o/block.wav | cmp - first\n"
                  "sed 's/^v 110/v 120/' ../box.obj >longer; cp longer ../box.obj\n"
                  "batch; cmp -s o/block.wav old.wav && exit 9\n"
                  "\"$BEADSYNTH\" render ../block.json a.wav --page ../box.obj && exit 8\n"
                  "cmp longer ../box.obj\n");
    ck_assert_msg(outcome.status == 0, "%d: %s", outcome.status, outcome.err);
    ASSERT_CONTAINS(outcome.err, "both an input");
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(the_handpan_sounds_an_octave_and_a_twelfth)
{
    Error error = {0};
    Scene *scene = bs_scene_create(&(Source){.name = "presets/handpan.json"}, &error);
    ck_assert_msg(scene, "%s", error.message);
    for (size_t n = 1; n <= 3; n++) {
        ASSERT_CENTS(mode_hz(scene, n), 261.626 * (double)n, 10.0);
    }
    bs_scene_destroy(scene);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_strip_in_a_clamp_is_a_cantilever, 0, 6);
    tcase_add_test(tests, two_triangles_become_a_simply_supported_plate);
    tcase_add_loop_test(tests, tuning_scales_the_object_and_the_places_on_it, 0, 2);
    tcase_add_loop_test(tests, mistakes_are_explained, 0, BS_COUNT_OF(refusals));
    tcase_add_test(tests, loose_pieces_draw_a_warning_and_play);
    tcase_add_test(tests, the_file_is_an_input_of_renders_and_batches);
    tcase_add_test(tests, the_handpan_sounds_an_octave_and_a_twelfth);
}
