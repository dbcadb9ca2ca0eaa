/* beadsynth batch, and compare on its folders. */
#include "tests/support/json.h"
#include "tests/support/near.h"
#include "tests/support/rendering.h"
#include "tests/support/sound.h"
#include "tests/support/suite.h"
#include "tests/support/text.h"

#include <signal.h>
#include <unistd.h>

/* Three strokes on one bead, each twice as hard as the last. */
#define BATCH(folder, ...)                                                                         \
    RUN(&scratch, "batch", "bead.json", "--sweep", "play.0.peak=1:4:3:log", "--out", folder,       \
        __VA_ARGS__)

static void write_bead(Scratch *scratch, double stiffness, const char *description)
{
    preset_write(scratch, "bead.json",
                 "'description': '%s', 'instrument': {" OSCILLATOR "}, 'render': {'duration': 0.1},"
                 "'play': [{'type': 'force', 'peak': 1, 'duration': 0.001}]",
                 description, 0.01, stiffness, 0.1);
}

static Scratch with_bead(void)
{
    Scratch scratch = scratch_create();
    write_bead(&scratch, 4e4, "");
    return scratch;
}

static void assert_tally(Outcome outcome, double rendered, double up_to_date)
{
    cJSON *json = json_of(outcome);
    ASSERT_WITHIN(json_number(json, "rendered"), rendered, 0.0);
    ASSERT_WITHIN(json_number(json, "up_to_date"), up_to_date, 0.0);
    cJSON_Delete(json);
}

static void assert_same_files(Scratch *scratch)
{
    const Outcome outcome = shell_run(scratch, "diff -r -x .beadsynth -x manifest.csv a b");
    ck_assert_msg(outcome.status == 0, "%s%s", outcome.out, outcome.err);
}

START_TEST(a_batch_has_the_bytes_of_single_renders_whatever_the_jobs)
{
    Scratch scratch = with_bead();
    assert_tally(BATCH("a", "--json", "--jobs", "1", "--sweep", "render.seed=1,2", "--bits", "16"),
                 6, 0);
    assert_tally(BATCH("b", "--json", "--jobs", "3", "--sweep", "render.seed=1,2", "--bits", "16"),
                 6, 0);
    assert_same_files(&scratch);
    RUN(&scratch, "render", "bead.json", "one.wav", "--set", "play.0.peak=2", "--set",
        "render.seed=2", "--bits", "16");
    ck_assert(same_bytes(scratch_read(&scratch, "one.wav"),
                         scratch_read(&scratch, "a/bead_peak=2_seed=2.wav")));
    const char *manifest = scratch_read(&scratch, "a/manifest.csv").data;
    ASSERT_CONTAINS(
        manifest, "file,preset,play.0.peak,render.seed,seed,gain_db,balance_error,max_stretch,"
                  "duration,wall_seconds,status,message\nbead_peak=1_seed=1.wav,bead.json,1,1,1,");
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(a_bad_job_stops_no_other_and_shows_in_the_status)
{
    Scratch scratch = with_bead();
    const Outcome outcome = RUN(&scratch, "batch", "=none.json", "bead.json", "--out", "a",
                                "--sweep", "play.0.peak=loud,1");
    ck_assert_int_eq(outcome.status, 2);
    ASSERT_CONTAINS(outcome.err, "3 of 4 failed");
    ck_assert_uint_eq(sound_read(&scratch, "a/bead_peak=1.wav").left.count, 4800);
    const char *manifest = scratch_read(&scratch, "a/manifest.csv").data;
    ASSERT_CONTAINS(manifest, ",'=none.json,loud,,,,,,,failed,\"'=none.json: no such file");
    ASSERT_CONTAINS(manifest, "failed,\"bead.json: play.0.peak");
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(only_what_is_missing_damaged_or_changed_is_redone)
{
    Scratch scratch = with_bead();
    assert_tally(BATCH("a", "--json"), 3, 0);
    write_bead(&scratch, 4e4, "The same sound.");
    assert_tally(BATCH("a", "--json"), 0, 3);
    unlink(scratch_path(&scratch, "a/bead_peak=1.wav"));
    scratch_write(&scratch, "a/bead_peak=2.energy.csv", "");
    assert_tally(BATCH("a", "--json"), 2, 1);
    scratch_write(&scratch, "a/bead_peak=2.energy.csv", "time\n");
    assert_tally(BATCH("a", "--json", "--force"), 1, 2);
    write_bead(&scratch, 5e4, "");
    assert_tally(BATCH("a", "--json"), 3, 0);
    assert_tally(BATCH("a", "--json", "--peak", "-6"), 3, 0);
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(a_killed_batch_carries_on)
{
    Scratch scratch = with_bead();
    const Launch launch = {.words = WORDS("batch", "bead.json", "--out", "a", "--jobs", "1",
                                          "--json", "--sweep", "render.duration=0.1,0.2,20",
                                          "--engine", "leapfrog")};
    const Process process = program_start(&scratch, launch);
    while (access(scratch_path(&scratch, "a/bead_duration=0.2.wav"), F_OK) != 0) {
        usleep(1000);
    }
    kill(process.pid, _i ? SIGKILL : SIGINT);
    program_wait(&scratch, process);
    cJSON *json = json_of(program_run(&scratch, launch));
    ck_assert_double_ge(json_number(json, "up_to_date"), 1.0);
    cJSON_Delete(json);
    RUN(&scratch, "batch", "bead.json", "--out", "b", "--sweep", "render.duration=0.1,0.2,20",
        "--engine", "leapfrog");
    assert_same_files(&scratch);
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(a_shared_gain_keeps_the_proportions)
{
    Scratch scratch = with_bead();
    assert_tally(BATCH("a", "--json", "--shared-gain"), 3, 0);
    const double loudest = wave_peak(sound_read(&scratch, "a/bead_peak=4.wav").left);
    ASSERT_RELATIVE(loudest, pow(10.0, -0.05), 1e-5);
    ASSERT_RELATIVE(wave_peak(sound_read(&scratch, "a/bead_peak=1.wav").left), loudest / 4.0, 1e-4);
    assert_tally(BATCH("a", "--json", "--shared-gain", "--peak", "-20"), 0, 3);
    ASSERT_RELATIVE(wave_peak(sound_read(&scratch, "a/bead_peak=2.wav").left), 0.05, 1e-4);
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(shards_side_by_side_gather_into_the_whole)
{
    Scratch scratch = with_bead();
    const char *const shares[] = {"1/2", "2/2"};
    Process shards[2];
    for (size_t s = 0; s < 2; s++) {
        shards[s] = program_start(
            &scratch, (Launch){.words = WORDS("batch", "bead.json", "--sweep",
                                              "play.0.peak=1:4:3:log", "--out", "a",
                                              "--shared-gain", "--json", "--shard", shares[s])});
    }
    assert_tally(program_wait(&scratch, shards[0]), 2, 0);
    assert_tally(program_wait(&scratch, shards[1]), 1, 0);
    ck_assert_int_ne(access(scratch_path(&scratch, "a/manifest.csv"), F_OK), 0);
    assert_tally(BATCH("a", "--json", "--shared-gain"), 0, 3);
    assert_tally(BATCH("b", "--json", "--shared-gain"), 3, 0);
    assert_same_files(&scratch);
    ASSERT_CONTAINS(BATCH("a", "--shard", "0/2").err, "I from 1 to N");
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(compare_lists_what_moved_and_what_is_missing)
{
    Scratch scratch = with_bead();
    BATCH("a", "--quiet");
    BATCH("b", "--quiet");
    ck_assert_int_eq(RUN(&scratch, "compare", "a", "b").status, 0);
    RUN(&scratch, "render", "bead.json", "b/bead_peak=1.wav", "--set", "play.0.peak=2", "--peak",
        "-7.0206");
    unlink(scratch_path(&scratch, "b/bead_peak=2.wav"));
    const Outcome outcome = RUN(&scratch, "compare", "a", "b");
    ck_assert_int_eq(outcome.status, 1);
    ASSERT_CONTAINS(outcome.out, "bead_peak=1.wav: samples by 50%");
    ASSERT_CONTAINS(outcome.out, "bead_peak=1.energy.csv: work by 75");
    ASSERT_CONTAINS(outcome.out, "missing     bead_peak=2.wav, from b");
    ASSERT_CONTAINS(outcome.out, "3 the same within 1e-06, 2 moved, 1 missing");
    scratch_destroy(&scratch);
}
END_TEST

/* A billionth more speed is soon another crash, sample for sample. */
START_TEST(envelopes_tell_chaos_from_change)
{
    Scratch scratch = scratch_create();
    const char *const speeds[] = {"play.0.speed=9", "play.0.speed=9.000000009", "play.0.speed=9.5"};
    const char *const folders[] = {"a", "b", "c"};
    for (size_t f = 0; f < 3; f++) {
        RUN(&scratch, "batch", "splash", "--quality", "draft", "--duration", "0.3", "--set",
            speeds[f], "--out", folders[f]);
    }
    ck_assert_int_eq(RUN(&scratch, "compare", "a", "b").status, 1);
    const Outcome alike = RUN(&scratch, "compare", "a", "b", "--envelope");
    ck_assert_msg(alike.status == 0, "%s", alike.out);
    ck_assert_int_eq(RUN(&scratch, "compare", "a", "c", "--envelope").status, 1);
    scratch_destroy(&scratch);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_batch_has_the_bytes_of_single_renders_whatever_the_jobs);
    tcase_add_test(tests, a_bad_job_stops_no_other_and_shows_in_the_status);
    tcase_add_test(tests, only_what_is_missing_damaged_or_changed_is_redone);
    tcase_add_loop_test(tests, a_killed_batch_carries_on, 0, 2);
    tcase_add_test(tests, a_shared_gain_keeps_the_proportions);
    tcase_add_test(tests, shards_side_by_side_gather_into_the_whole);
    tcase_add_test(tests, compare_lists_what_moved_and_what_is_missing);
    tcase_add_test(tests, envelopes_tell_chaos_from_change);
}
