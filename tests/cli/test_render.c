/* render, check, show and modes, as a script would use them. */
#include "tests/support/json.h"
#include "tests/support/near.h"
#include "tests/support/rendering.h"
#include "tests/support/sound.h"
#include "tests/support/suite.h"
#include "tests/support/text.h"

#include <glob.h>
#include <signal.h>

static Scratch with_cap(void)
{
    Scratch scratch = scratch_create();
    preset_write(
        &scratch, "cap.json",
        "'instrument': {'type': 'shell', 'material': 'bronze', 'radius': 0.1, 'rise': 0.008,"
        "'thickness': '0.8 mm', 'spacing': 0.012}, 'render': {'duration': 0.05},"
        "'play': [{'at': [0.6, 10], 'speed': 3, 'mallet': 'felt'}]");
    return scratch;
}

/* Of one or two channels. */
static double peak_of(Heard heard)
{
    return fmax(wave_peak(heard.left), wave_peak(heard.right));
}

START_TEST(a_render_writes_clean_audio_and_a_trace)
{
    Scratch scratch = with_cap();
    const Outcome outcome = RUN(&scratch, "render", "cap.json", "out.wav");
    ck_assert_int_eq(outcome.status, 0);
    ASSERT_CONTAINS(outcome.out, "balanced to");
    ck_assert_ptr_null(strchr(outcome.err, '\r'));
    ck_assert_str_eq(scratch_list(&scratch), "cap.json out.energy.csv out.wav");
    const Heard heard = sound_read(&scratch, "out.wav");
    ck_assert_int_eq(heard.format & SF_FORMAT_SUBMASK, SF_FORMAT_PCM_24);
    ck_assert_uint_eq(heard.channels, 2);
    ck_assert_uint_eq(heard.left.count, 2400);
    ASSERT_WITHIN(20.0 * log10(peak_of(heard)), -1.0, 0.001);
    ASSERT_WITHIN(wave_integral(heard.left) / 0.05, 0.0, 1e-5);
    ASSERT_WITHIN(wave_sample(heard.left, heard.left.count - 1), 0.0, 1e-4);
    ASSERT_CONTAINS(scratch_read(&scratch, "out.energy.csv").data,
                    "time,energy,dissipated,work,balance,max_stretch,contact_force");
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(the_json_result_has_every_promised_key)
{
    Scratch scratch = with_cap();
    cJSON *json = json_of(RUN(&scratch, "render", "cap.json", "out.flac", "--json", "--no-trace",
                              "--engine", "leapfrog"));
    static const char *const positive[] = {"beads",
                                           "springs",
                                           "hinges",
                                           "dt",
                                           "steps_per_sample",
                                           "omega_max",
                                           "bandwidth",
                                           "cutoff",
                                           "threads",
                                           "duration",
                                           "wall_seconds",
                                           "peak_energy",
                                           "balance_error",
                                           "max_stretch",
                                           "strikes.0.contact_time",
                                           "strikes.0.peak_force"};
    for (size_t i = 0; i < BS_COUNT_OF(positive); i++) {
        ck_assert_msg(json_number(json, positive[i]) > 0.0, "%s", positive[i]);
    }
    ASSERT_RELATIVE(json_number(json, "dt") * json_number(json, "steps_per_sample"), 1.0 / 48000.0,
                    1e-12);
    ck_assert_double_lt(json_number(json, "dt") * json_number(json, "omega_max"), 2.0 * 0.9);
    ck_assert(
        isfinite(json_number(json, "gain_db") + json_number(json, "strikes.0.exit_velocity.2")));
    ck_assert_str_eq(json_text(json, "engine"), "leapfrog");
    ck_assert_str_ne(json_text(json, "kernel"), "reference");
    ck_assert(cJSON_IsArray(json_at(json, "warnings")));
    ck_assert_str_eq(scratch_list(&scratch), "cap.json out.flac");
    cJSON_Delete(json);
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(what_show_prints_renders_to_the_same_bytes)
{
    Scratch scratch = with_cap();
    const Outcome shown = RUN(&scratch, "show", "cap.json", "--set", "play.0.speed=2");
    ck_assert_int_eq(shown.status, 0);
    scratch_write(&scratch, "shown.json", shown.out);
    ck_assert_int_eq(RUN(&scratch, "render", "cap.json", "a.wav", "--set", "play.0.speed=2").status,
                     0);
    const Launch piped = {.words = WORDS("render", "-", "b.wav"), .input = "shown.json"};
    ck_assert_int_eq(program_run(&scratch, piped).status, 0);
    ck_assert(same_bytes(scratch_read(&scratch, "a.wav"), scratch_read(&scratch, "b.wav")));
    ck_assert_int_eq(RUN(&scratch, "compare", "a.energy.csv", "b.energy.csv").status, 0);
    ck_assert_int_eq(RUN(&scratch, "render", "cap.json", "b.wav").status, 0);
    ck_assert_int_eq(RUN(&scratch, "compare", "a.energy.csv", "b.energy.csv").status, 1);
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(check_foretells_the_render_and_writes_nothing)
{
    Scratch scratch = with_cap();
    cJSON *checked = json_of(RUN(&scratch, "check", "cap.json", "--json"));
    ck_assert_str_eq(scratch_list(&scratch), "cap.json");
    cJSON *rendered = json_of(RUN(&scratch, "render", "cap.json", "out.wav", "--json"));
    static const char *const keys[] = {"beads", "dt", "bandwidth", "cutoff", "duration"};
    for (size_t i = 0; i < BS_COUNT_OF(keys); i++) {
        ck_assert_double_eq(json_number(checked, keys[i]), json_number(rendered, keys[i]));
    }
    ck_assert_double_gt(json_number(checked, "estimated_seconds"), 0.0);
    cJSON_Delete(checked);
    cJSON_Delete(rendered);
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(modes_lists_a_tuned_string_in_pairs)
{
    Scratch scratch = scratch_create();
    preset_write(&scratch, "wire.json",
                 "'instrument': {'type': 'string', 'length': 0.6, 'diameter': 3e-4, 'tune': 'A3',"
                 "'damping': 'none'}");
    cJSON *json = json_of(RUN(&scratch, "modes", "wire.json", "--count", "4", "--json"));
    ck_assert_int_eq(cJSON_GetArraySize(json_at(json, "modes")), 4);
    ASSERT_CENTS(json_number(json, "modes.1.hz"), 220.0, 0.1);
    ASSERT_CENTS(json_number(json, "modes.2.hz"), 440.0, 1.0);
    ck_assert_str_eq(json_text(json, "modes.3.note"), "A4");
    ck_assert(cJSON_IsNull(json_at(json, "modes.0.t60")));
    cJSON_Delete(json);
    scratch_destroy(&scratch);
}
END_TEST

static const struct {
    const char *flag, *value;
    int status;
    const char *message;
} failures[] = {
    {"--set", "instrument.thicknes=1", 2, "did you mean thickness"},
    {"--set", "instrument.thickness=3 kg", 2, "instrument.thickness"},
    {"--set", "play.0.at=[2, 0]", 2, "play.0.at"},
    {"--duration", "1e6", 2, "3600"},
    {"--set", "instrument.spacing=1e-5", 2, "beads"},
    {"--kernel", "avx3", 2, "avx2"},
    {"--gain", "90", 2, "--gain"},
    {"--trace", "missing/trace.csv", 4, "missing/trace.csv"},
};

START_TEST(a_failure_says_why_in_one_line_and_keeps_the_old_file)
{
    Scratch scratch = with_cap();
    scratch_write(&scratch, "out.wav", "old");
    const Outcome outcome =
        RUN(&scratch, "render", "cap.json", "out.wav", failures[_i].flag, failures[_i].value);
    ck_assert_int_eq(outcome.status, failures[_i].status);
    ASSERT_CONTAINS(outcome.err, failures[_i].message);
    ck_assert_str_eq(strchr(outcome.err, '\n'), "\n");
    ck_assert_str_eq(scratch_list(&scratch), "cap.json out.wav");
    ck_assert_str_eq(scratch_read(&scratch, "out.wav").data, "old");
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(a_render_that_keeps_diverging_says_when_and_where)
{
    Scratch scratch = scratch_create();
    preset_write(&scratch, "foil.json",
                 "'instrument': {'type': 'plate', 'radius': 0.1, 'thickness': 1e-6, 'spacing': "
                 "0.02, 'edge': 'pinned'},"
                 "'play': [{'type': 'force', 'at': [0.5, 7], 'peak': 1e7, 'duration': 3e-4}]");
    const Outcome outcome = RUN(&scratch, "render", "foil.json", "out.wav", "--duration", "0.02");
    ck_assert_int_eq(outcome.status, 3);
    ASSERT_CONTAINS(outcome.err, "diverged at 0.00");
    ASSERT_CONTAINS(outcome.err, "near bead");
    ASSERT_CONTAINS(outcome.err, "render.cfl");
    ck_assert_str_eq(scratch_list(&scratch), "foil.json");
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(ctrl_c_keeps_the_old_file)
{
    Scratch scratch = with_cap();
    scratch_write(&scratch, "out.wav", "old");
    const Launch launch = {.words = WORDS("render", "cap.json", "out.wav", "--duration", "3000",
                                          "--engine", "leapfrog", "--frames", "out.npy")};
    const Process process = program_start(&scratch, launch);
    program_signal(process, 300000, SIGINT);
    ck_assert_int_eq(program_wait(&scratch, process).status, 128 + SIGINT);
    ck_assert_str_eq(scratch_list(&scratch), "cap.json out.wav");
    ck_assert_str_eq(scratch_read(&scratch, "out.wav").data, "old");
    scratch_destroy(&scratch);
}
END_TEST

static const struct {
    const char *set, *warning;
} warnings[] = {
    {"play.0.speed=90", "the material could bear"},
    {"play.0.mallet=metal", "the mesh's bandwidth"},
    {"play.0.time=1", "after the render ends"},
};

START_TEST(doubtful_renders_are_warned_of)
{
    Scratch scratch = with_cap();
    const Outcome outcome = RUN(&scratch, "render", "cap.json", "out.wav", "--set",
                                warnings[_i].set, "--engine", "leapfrog");
    ck_assert_int_eq(outcome.status, 0);
    ASSERT_CONTAINS(outcome.err, warnings[_i].warning);
    ck_assert_str_eq(RUN(&scratch, "render", "cap.json", "out.wav").err, "");
    scratch_destroy(&scratch);
}
END_TEST

/* The plan does not foresee how far this force will stiffen the cap. */
START_TEST(a_render_that_starts_to_diverge_is_redone)
{
    Scratch scratch = with_cap();
    const char *push =
        "play=[{\"type\": \"force\", \"at\": [0.5, 0], \"peak\": 1e4, \"duration\": 1e-3}]";
    cJSON *checked = json_of(RUN(&scratch, "check", "cap.json", "--set", push, "--json"));
    cJSON *json = json_of(RUN(&scratch, "render", "cap.json", "out.wav", "--set", push, "--json"));
    ck_assert_double_lt(json_number(json, "dt"), json_number(checked, "dt"));
    ck_assert_double_lt(json_number(json, "balance_error"), 1e-3);
    ASSERT_CONTAINS(json_text(json, "warnings.0"), "redone at a finer step");
    cJSON_Delete(checked);
    cJSON_Delete(json);
    scratch_destroy(&scratch);
}
END_TEST

/* The golden files hold every preset in air. Only one with walls can warn of it. */
START_TEST(every_shipped_preset_sounds_without_a_warning)
{
    Scratch scratch = scratch_create();
    glob_t found;
    ck_assert_int_eq(glob("presets/*.json", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *path = repository_path(&scratch, found.gl_pathv[i]);
        const bool walled =
            strstr(scratch_read_stream(&scratch, fopen(path, "rb")).data, "\"wall\"") != NULL;
        const Outcome outcome = RUN(&scratch, "render", path, "out.wav", "--duration", "0.02",
                                    "--set", walled ? "air=true" : "air=false");
        const char *cut_short = strstr(outcome.err, "after the render ends");
        ck_assert_msg(outcome.status == 0 &&
                          (!*outcome.err || (cut_short && cut_short < strchr(outcome.err, '\n') &&
                                             !strchr(outcome.err, '\n')[1])),
                      "%s: %s", found.gl_pathv[i], outcome.err);
        ck_assert_double_gt(peak_of(sound_read(&scratch, "out.wav")), 0.8);
    }
    globfree(&found);
    scratch_destroy(&scratch);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_render_writes_clean_audio_and_a_trace);
    tcase_add_test(tests, the_json_result_has_every_promised_key);
    tcase_add_test(tests, what_show_prints_renders_to_the_same_bytes);
    tcase_add_test(tests, check_foretells_the_render_and_writes_nothing);
    tcase_add_test(tests, modes_lists_a_tuned_string_in_pairs);
    tcase_add_loop_test(tests, a_failure_says_why_in_one_line_and_keeps_the_old_file, 0,
                        BS_COUNT_OF(failures));
    tcase_add_test(tests, a_render_that_keeps_diverging_says_when_and_where);
    tcase_add_test(tests, ctrl_c_keeps_the_old_file);
    tcase_add_loop_test(tests, doubtful_renders_are_warned_of, 0, BS_COUNT_OF(warnings));
    tcase_add_test(tests, a_render_that_starts_to_diverge_is_redone);
    tcase_add_test(tests, every_shipped_preset_sounds_without_a_warning);
}
