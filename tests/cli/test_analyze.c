#include "tests/support/json.h"
#include "tests/support/suite.h"
#include "tests/support/synthetic.h"
#include "tests/support/text.h"

#include <math.h>
#include <sndfile.h>
#include <sys/stat.h>

/* b.flac is 20 dB quieter as a whole. Its first sine is 10 cents sharp and rings half as long
 * again, its second is 6 dB weaker besides, and its third is elsewhere. */
static Scratch with_sounds(void)
{
    Scratch scratch = scratch_create();
    const Signal a = {.rate = 16000,
                      .seconds = 1.5,
                      .sines = {{440, 0.5, 1}, {1100, 0.2, 0.5}, {2500, 0.02, 0.5}}};
    const Signal b = {.rate = 22050,
                      .channels = 2,
                      .format = SF_FORMAT_FLAC | SF_FORMAT_PCM_24,
                      .seconds = 2.0,
                      .delay = 0.2,
                      .sines = {{442.549, 0.05, 1.5}, {1100, 0.01, 0.5}, {3300, 0.002, 0.5}}};
    signal_write(&scratch, "a.wav", a);
    signal_write(&scratch, "b.flac", b);
    return scratch;
}

START_TEST(one_file_as_text_and_json)
{
    Scratch scratch = with_sounds();
    const Outcome text = RUN(&scratch, "analyze", "a.wav");
    ck_assert_int_eq(text.status, 0);
    ck_assert_str_eq(text.err, "");
    assert_fits_80_columns(text.out);
    ASSERT_CONTAINS(text.out, "a.wav\n  1.5 s at 16000 Hz");
    ASSERT_CONTAINS(text.out, "1100.00  C#6   -13.7   -11.0   0.500\n");
    cJSON *json = json_of(RUN(&scratch, "analyze", "b.flac", "--count", "2", "--json"));
    ck_assert_int_eq(cJSON_GetArraySize(json_at(json, "partials")), 2);
    ck_assert_str_eq(json_text(json, "partials.0.note"), "A4");
    ck_assert_double_eq_tol(json_number(json, "partials.0.cents"), 10.0, 0.02);
    ck_assert_double_eq_tol(json_number(json, "partials.1.hz"), 1100, 0.01);
    ck_assert_double_eq_tol(json_number(json, "bands.3.t60"), 1.5, 0.015);
    ck_assert_double_eq_tol(json_number(json, "onset"), 0.2, 1e-3);
    ck_assert_double_eq_tol(json_number(json, "channels.1.peak"), 0.06, 0.003);
    ck_assert(cJSON_IsNull(json_at(json, "brightness.5.hz")));
    cJSON_Delete(json);
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(two_files_side_by_side)
{
    Scratch scratch = with_sounds();
    const Outcome text = RUN(&scratch, "analyze", "a.wav", "b.flac");
    assert_fits_80_columns(text.out);
    ASSERT_CONTAINS(text.out, "  A4      440.00    442.55  +10.0     0.0    0.0   +0.0");
    cJSON *json = json_of(RUN(&scratch, "analyze", "a.wav", "b.flac", "--json"));
    ck_assert_double_eq_tol(json_number(json, "partials.0.t60_ratio"), 1.5, 0.01);
    /* Ringing longer makes the first sine 1.72 dB stronger, and levels are relative to it. */
    ck_assert_double_eq_tol(json_number(json, "partials.1.db"), -6.02 - 1.72, 0.05);
    ck_assert(cJSON_IsNull(json_at(json, "partials.2.b")));
    ck_assert_double_eq_tol(json_number(json, "partials.3.b.hz"), 3300, 0.01);
    ck_assert_double_eq_tol(json_number(json, "bands.3.t60_ratio"), 1.5, 0.02);
    ck_assert_double_eq(json_number(json, "b.sample_rate"), 22050);
    cJSON_Delete(json);
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(reads_standard_input_and_pipes)
{
    Scratch scratch = with_sounds();
    const Launch redirected = {.words = WORDS("analyze", "-"), .input = "b.flac"};
    ASSERT_CONTAINS(program_run(&scratch, redirected).out, "442.55  A4");
    const Bytes bytes = scratch_read(&scratch, "b.flac");
    ck_assert_int_eq(mkfifo(scratch_path(&scratch, "pipe"), 0600), 0);
    const Process process = program_start(&scratch, (Launch){.words = WORDS("analyze", "pipe")});
    scratch_write_bytes(&scratch, "pipe", bytes.data, bytes.size);
    ASSERT_CONTAINS(program_wait(&scratch, process).out, "442.55  A4");
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(silence_is_a_warning)
{
    Scratch scratch = with_sounds();
    signal_write(&scratch, "zeros.wav", (Signal){.seconds = 0.1});
    signal_write(&scratch, "dc.wav", (Signal){.seconds = 0.1, .dc = 0.1});
    const Outcome text = RUN(&scratch, "analyze", "zeros.wav");
    ck_assert_int_eq(text.status, 0);
    ck_assert_str_eq(text.err, "warning: zeros.wav is silent\n");
    cJSON *json = json_of(RUN(&scratch, "analyze", "dc.wav", "a.wav", "--json"));
    ck_assert(cJSON_IsTrue(json_at(json, "a.silent")));
    ck_assert_double_eq_tol(json_number(json, "a.channels.0.dc"), 0.1, 1e-7);
    ck_assert(cJSON_IsNull(json_at(json, "partials.0.a")));
    cJSON_Delete(json);
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(bad_input_exits_2_and_says_why)
{
    Scratch scratch = with_sounds();
    scratch_write(&scratch, "empty.wav", "");
    scratch_write(&scratch, "text.wav", "This is not audio, whatever its name says.\n");
    signal_write(&scratch, "header.wav", (Signal){0});
    const double samples[] = {0.0, 0.5, 0.1, NAN};
    signal_write_samples(&scratch, "nan.wav", (Signal){.rate = 100, .channels = 2}, samples, 2);
    const char *const cases[][2] = {
        {"none.wav", "cannot read none.wav: No such file or directory\n"},
        {".", "cannot read .: it is a folder\n"},
        {"empty.wav", "cannot read empty.wav: it is empty\n"},
        {"text.wav", "Expected audio such as WAV"},
        {"header.wav", "cannot read header.wav: it holds no samples\n"},
        {"nan.wav", "channel 2 is not a finite number at 0.01 s\n"},
    };
    for (size_t i = 0; i < BS_COUNT_OF(cases); i++) {
        const Outcome outcome = RUN(&scratch, "analyze", "a.wav", cases[i][0]);
        ck_assert_int_eq(outcome.status, 2);
        ck_assert_str_eq(outcome.out, "");
        ASSERT_CONTAINS(outcome.err, cases[i][1]);
    }
    ck_assert_int_eq(RUN(&scratch, "analyze", "a.wav", "--count", "0").status, 2);
    ck_assert_int_eq(RUN(&scratch, "analyze", "-", "-").status, 2);
    scratch_destroy(&scratch);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, one_file_as_text_and_json);
    tcase_add_test(tests, two_files_side_by_side);
    tcase_add_test(tests, reads_standard_input_and_pipes);
    tcase_add_test(tests, silence_is_a_warning);
    tcase_add_test(tests, bad_input_exits_2_and_says_why);
}
