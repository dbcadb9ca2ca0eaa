/* Scrapes, drives and sustained forces, on each engine. */
#include "tests/support/near.h"
#include "tests/support/program.h"
#include "tests/support/rendering.h"
#include "tests/support/suite.h"
#include "tests/support/synthetic.h"
#include "tests/support/text.h"

#define PLATE                                                                                      \
    "'instrument': {'type': 'plate', 'length': 0.3, 'width': 0.2, 'thickness': 0.003,"             \
    "'edge': 'pinned', 'spacing': 0.025, 'damping': {'sigma0': 30}, " METAL "}"

static Rendering scrape(const char *engine, double roughness, int seed)
{
    return rendering_on(engine,
                        PLATE ", 'play': [{'type': 'scrape', 'at': [0.2, 0.4], 'until': [0.7, 0.6],"
                              "'duration': 0.2, 'attack': 0.03, 'roughness': %g}],"
                              "'pickups': [{'type': 'contact', 'at': [0.3, 0.7]}],"
                              "'render': {'duration': 0.25, 'seed': %d}",
                        roughness, seed);
}

static double loudness(const Rendering *rendering)
{
    return wave_rms(wave_between(rendering_wave(rendering, 0), 0.06, 0.16));
}

/* While the tip stays down, the plate is shaken in proportion to the bumps. */
START_TEST(a_scrape_is_as_loud_as_its_surface_is_rough)
{
    Rendering fine = scrape(engine_name(_i), 1e-8, 1);
    Rendering coarser = scrape(engine_name(_i), 3e-8, 1);
    Rendering jumping = scrape(engine_name(_i), 1e-5, 1);
    ASSERT_RELATIVE(loudness(&coarser), 3.0 * loudness(&fine), 0.15);
    ck_assert_double_gt(loudness(&jumping), 10.0 * loudness(&coarser));
    ASSERT_WITHIN(rendering_imbalance(&fine), 0.0, 1e-3);
    ASSERT_WITHIN(rendering_imbalance(&jumping), 0.0, 1e-3);
    rendering_free(&fine);
    rendering_free(&coarser);
    rendering_free(&jumping);
}
END_TEST

START_TEST(a_scrape_follows_its_seed)
{
    Rendering first = scrape("leapfrog", 1e-6, 1);
    Rendering again = scrape("leapfrog", 1e-6, 1);
    Rendering other = scrape("leapfrog", 1e-6, 2);
    const Wave wave = rendering_wave(&first, 0);
    ck_assert_double_eq(wave_distance(wave, rendering_wave(&again, 0)), 0.0);
    ck_assert_double_gt(wave_distance(wave, rendering_wave(&other, 0)), 0.5 * wave_peak(wave));
    rendering_free(&first);
    rendering_free(&again);
    rendering_free(&other);
}
END_TEST

/* The tip's friction, times its force, times the 0.155 m between its ends. */
START_TEST(a_smooth_scrape_costs_the_work_of_friction)
{
    Rendering rendering = rendering_of(
        PLATE ", 'play': [{'type': 'scrape', 'at': [0.2, 0.4], 'until': [0.7, 0.6], 'force': 3,"
              "'duration': 0.3, 'attack': 0.005, 'roughness': 0,"
              "'mallet': {'name': 'stick', 'friction': 0.25}}], 'render': {'duration': 0.35}");
    ASSERT_RELATIVE(rendering_ledger(&rendering)->last.work, 0.25 * 3.0 * hypot(0.15, 0.04), 0.03);
    rendering_free(&rendering);
}
END_TEST

/* The file has a rate of its own, and two channels in opposite phase. */
START_TEST(a_drive_meets_the_admittance_of_an_oscillator)
{
    Scratch scratch = scratch_create();
    const char *path = signal_write(&scratch, "in.wav",
                                    (Signal){.rate = 22050,
                                             .channels = 2,
                                             .seconds = 0.4,
                                             .sines = {{300, 0.25, 0}, {4000, 0.5, 0}}});
    Rendering rendering =
        rendering_on(engine_name(_i),
                     "'instrument': {" OSCILLATOR "}, 'pickups': [{'quantity': 'velocity'}],"
                     "'play': [{'type': 'drive', 'file': '%s', 'peak': 2, 'channel': 2}]",
                     0.01, 1e4, 2.0, path);
    const Wave whole = rendering_wave(&rendering, 0);
    ck_assert_double_gt(wave_time(whole, whole.count), 0.4);
    const double tones[][2] = {{300.0, 0.5}, {4000.0, 1.0}};
    for (size_t t = 0; t < 2; t++) {
        const double omega = 2.0 * M_PI * tones[t][0];
        ASSERT_RELATIVE(cabs(wave_tone(wave_between(whole, 0.15, 0.35), tones[t][0])),
                        tones[t][1] / hypot(2.0, 0.01 * omega - 1e4 / omega), 0.01);
    }
    ASSERT_WITHIN(rendering_imbalance(&rendering), 0.0, 1e-3);
    rendering_free(&rendering);
    scratch_destroy(&scratch);
}
END_TEST

#define DRIVEN "'instrument': {" OSCILLATOR "}, 'play': [{'type': 'drive', %s}]"

static const char *const bad_drives[][2] = {
    {"'file': 'none.wav'", "none.wav"},
    {"'file': 'p.json'", "play.0.file"},
    {"'file': 'in.wav', 'channel': 2", "channel"},
};

START_TEST(a_file_that_cannot_drive_is_named)
{
    Scratch scratch = scratch_create();
    signal_write(&scratch, "in.wav", (Signal){.seconds = 0.01, .noise = 0.5});
    preset_write(&scratch, "p.json", DRIVEN, 0.01, 1e4, 2.0, bad_drives[_i][0]);
    const Outcome outcome = RUN(&scratch, "render", "p.json", "out.wav");
    ck_assert_int_eq(outcome.status, 2);
    ASSERT_CONTAINS(outcome.err, bad_drives[_i][1]);
    ck_assert_str_eq(scratch_list(&scratch), "in.wav p.json");
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(a_drives_file_is_never_overwritten_and_a_batch_notices_a_new_one)
{
    Scratch scratch = scratch_create();
    signal_write(&scratch, "in.wav", (Signal){.seconds = 0.01, .noise = 0.5});
    preset_write(&scratch, "p.json", DRIVEN, 0.01, 1e4, 2.0, "'file': 'in.wav'");
    const Bytes before = scratch_read(&scratch, "in.wav");
    ck_assert_int_eq(RUN(&scratch, "render", "p.json", "in.wav").status, 2);
    ck_assert(same_bytes(before, scratch_read(&scratch, "in.wav")));

    ck_assert_int_eq(RUN(&scratch, "batch", "p.json", "--out", "set").status, 0);
    const Bytes first = scratch_read(&scratch, "set/p.wav");
    signal_write(&scratch, "in.wav", (Signal){.seconds = 0.01, .sines = {{500, 0.5, 0}}});
    ck_assert_int_eq(RUN(&scratch, "batch", "p.json", "--out", "set").status, 0);
    ck_assert(!same_bytes(first, scratch_read(&scratch, "set/p.wav")));
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(a_sustained_force_holds_its_peak)
{
    Rendering rendering =
        rendering_on(engine_name(_i),
                     "'instrument': {" OSCILLATOR "}, 'pickups': [{'quantity': 'displacement'}],"
                     "'play': [{'type': 'force', 'peak': 3, 'duration': 0.04, 'sustain': 0.2}],"
                     "'render': {'duration': 0.35}",
                     0.01, 1e4, 4.0);
    const Wave wave = rendering_wave(&rendering, 0);
    ASSERT_RELATIVE(wave_at(wave, 0.1), -3e-4, 1e-4);
    ASSERT_RELATIVE(wave_at(wave, 0.215), -3e-4, 1e-4);
    ASSERT_WITHIN(wave_at(wave, 0.3), 0.0, 1e-8);
    rendering_free(&rendering);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_scrape_is_as_loud_as_its_surface_is_rough, 0, ENGINES);
    tcase_add_test(tests, a_scrape_follows_its_seed);
    tcase_add_test(tests, a_smooth_scrape_costs_the_work_of_friction);
    tcase_add_loop_test(tests, a_drive_meets_the_admittance_of_an_oscillator, 0, ENGINES);
    tcase_add_loop_test(tests, a_file_that_cannot_drive_is_named, 0, BS_COUNT_OF(bad_drives));
    tcase_add_test(tests, a_drives_file_is_never_overwritten_and_a_batch_notices_a_new_one);
    tcase_add_loop_test(tests, a_sustained_force_holds_its_peak, 0, ENGINES);
}
