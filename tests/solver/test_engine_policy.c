/* The automatic engine: which engine plays when, and that the change cannot be heard. Renders are
 * long, since the modes are used only where they save time. */
#include "solver/run/engine_registry.h"
#include "tests/support/near.h"
#include "tests/support/rendering.h"
#include "tests/support/suite.h"

/* Its lowest mode is at 244 Hz, and rises by a cent at about 0.06 of the thickness. With a
 * nesting, it keeps to its beads. */
#define DISC                                                                                       \
    "'instrument': {'type': 'plate', 'radius': 0.1, 'thickness': 0.001, 'edge': 'clamped',"        \
    "'spacing': 0.0167, 'damping': {'sigma0': %g}, " METAL                                         \
    "}, 'render': {'duration': %g, 'nesting': 2},"                                                 \
    "'pickups': [{'at': [0.3, 0], 'quantity': 'velocity'},"                                        \
    "{'type': 'microphone', 'position': [0.1, 0, 0.5]}], 'play': [%s]"
#define PUSH(time, peak)                                                                           \
    "{'type': 'force', 'at': [0, 0], 'duration': 0.004, 'time': " #time ", 'peak': " #peak "}"
#define SOFT(time) PUSH(time, 0.05)
#define HARD(time) PUSH(time, 30)

static const Handover *handover_of(const Rendering *rendering)
{
    return bs_simulation_handover(rendering->render.simulation);
}

/* The largest difference over the largest sample, in every stretch of 20 ms. */
static void assert_alike(const Rendering *a, const Rendering *b, double from, double to,
                         double fraction)
{
    for (size_t channel = 0; channel < 2; channel++) {
        for (int part = 0; from + 0.02 * (part + 1) <= to; part++) {
            const double start = from + 0.02 * part;
            const Wave left = wave_between(rendering_wave(a, channel), start, start + 0.02);
            const Wave right = wave_between(rendering_wave(b, channel), start, start + 0.02);
            ASSERT_WITHIN(wave_distance(left, right) / wave_peak(right), 0.0, fraction);
        }
    }
}

START_TEST(soft_strokes_are_modal_from_the_start)
{
    Rendering automatic = rendering_on("auto", DISC, 3.0, 2.0, SOFT(0) "," SOFT(0.2));
    Rendering stepped = rendering_of(DISC, 3.0, 0.3, SOFT(0) "," SOFT(0.2));
    ck_assert_str_eq(bs_engine_name(handover_of(&automatic)->first), "modal");
    ck_assert_uint_eq(handover_of(&automatic)->record_count, 0);
    assert_alike(&automatic, &stepped, 0.0, 0.3, 0.01);
    ASSERT_WITHIN(rendering_imbalance(&automatic), 0.0, 1e-5);
    rendering_free(&automatic);
    rendering_free(&stepped);
}
END_TEST

START_TEST(a_body_that_stays_loud_stays_on_leapfrog)
{
    Rendering automatic = rendering_on("auto", DISC, 0.1, 0.8, HARD(0));
    Rendering stepped = rendering_of(DISC, 0.1, 0.8, HARD(0));
    ck_assert_str_eq(bs_engine_name(handover_of(&automatic)->first), "leapfrog");
    ck_assert_uint_eq(handover_of(&automatic)->record_count, 0);
    assert_alike(&automatic, &stepped, 0.0, 0.8, 0.0);
    rendering_free(&automatic);
    rendering_free(&stepped);
}
END_TEST

/* Finding the hundreds of modes of this sheet would take longer than the whole render. */
START_TEST(the_modes_are_not_sought_where_they_would_not_pay)
{
    Rendering rendering = rendering_on(
        "auto", "'instrument': {'type': 'plate', 'radius': 1, 'thickness': 0.001, 'spacing': 0.07,"
                "'edge': 'clamped', " METAL "}, 'render': {'duration': 0.16, 'nesting': 2},"
                "'pickups': [{}], 'play': [" PUSH(0, 1e-3) "]");
    ck_assert_str_eq(bs_engine_name(handover_of(&rendering)->playing), "leapfrog");
    ck_assert(!rendering.scene->modes.found);
    rendering_free(&rendering);
}
END_TEST

static double pitch_between(const Rendering *rendering, double from, double to)
{
    return wave_pitch(wave_between(rendering_wave(rendering, 0), from, to), 244.0, 0.2);
}

START_TEST(a_hard_strokes_tail_passes_to_the_modes_unheard)
{
    Rendering automatic = rendering_on("auto", DISC, 12.0, 3.0, HARD(0));
    const Handover *handover = handover_of(&automatic);
    ck_assert_str_eq(bs_engine_name(handover->first), "leapfrog");
    ck_assert_uint_eq(handover->record_count, 1);
    ck_assert_str_eq(bs_engine_name(handover->records[0].to), "modal");
    const double time = handover->records[0].time;
    ck_assert(time > 0.1 && time < 1.0);

    Rendering stepped = rendering_of(DISC, 12.0, time + 0.1, HARD(0));
    const double tail = pitch_between(&automatic, time + 0.3, time + 0.4);
    ck_assert_double_gt(1200.0 * log2(pitch_between(&automatic, 0.005, 0.04) / tail), 10.0);
    ASSERT_CENTS(pitch_between(&automatic, time - 0.04, time), tail, 1.0);
    assert_alike(&automatic, &stepped, 0.0, time - 0.005, 0.0);
    /* Half a cent would put the two 0.03 rad apart in this time. */
    assert_alike(&automatic, &stepped, time - 0.005, time + 0.06, 0.03);

    const Entry *last = &rendering_ledger(&automatic)->last;
    ASSERT_WITHIN(last->dropped, handover->records[0].dropped, 0.0);
    ASSERT_RELATIVE(last->dissipated, last->work, 1e-4);
    ASSERT_WITHIN(rendering_imbalance(&automatic), 0.0, 1e-4);
    rendering_free(&automatic);
    rendering_free(&stepped);
}
END_TEST

/* What is left of a wave once a tone at `hz`, dying slowly, has been predicted away. A click or a
 * step in phase stands out in it. */
static double roughness(Wave wave, double hz)
{
    const double twice_cosine = 2.0 * cos(2.0 * M_PI * hz / wave.rate);
    double largest = 0.0;
    for (size_t i = 2; i < wave.count; i++) {
        largest = fmax(largest, fabs(wave_sample(wave, i) + wave_sample(wave, i - 2) -
                                     twice_cosine * wave_sample(wave, i - 1)));
    }
    return largest / wave_peak(wave);
}

/* One high mode, which leapfrog's coarse step plays several cents sharp. */
START_TEST(a_high_partial_keeps_its_pitch_and_makes_no_click)
{
    const double omega = 2.0 * M_PI * 6000.0;
    Rendering rendering = rendering_on(
        "auto",
        "'instrument': {'type': 'network', 'beads': [{'position': [0, 0, 0], 'mass': 0.001}],"
        "'anchors': [{'position': [-0.1, 0, 0]}, {'position': [0.1, 0, 0]}], 'springs': ["
        "{'ends': [0, 1], 'stiffness': %.17g, 'rest_length': 0.05},"
        "{'ends': [0, 2], 'stiffness': %.17g, 'rest_length': 0.05}], 'damping': {'sigma0': 2}},"
        "'play': [{'type': 'initial', 'displacement': [[0, 0, 0.01]]}],"
        "'pickups': [{'quantity': 'velocity'}], 'render': {'duration': 12}",
        0.001 * omega * omega, 0.001 * omega * omega);
    ck_assert_uint_eq(handover_of(&rendering)->record_count, 1);
    const double time = handover_of(&rendering)->records[0].time;
    const Wave wave = rendering_wave(&rendering, 0);
    const double before = wave_pitch(wave_between(wave, time - 0.02, time), 6000.0, 0.05);
    ck_assert_double_gt(1200.0 * log2(before / 6000.0), 2.0);
    ASSERT_CENTS(wave_pitch(wave_between(wave, time + 0.01, time + 0.03), 6000.0, 0.05), before,
                 0.6);
    /* 60 dB down. A step in phase of a twentieth of a degree would leave more. */
    ASSERT_WITHIN(roughness(wave_between(wave, time - 0.01, time + 0.02), before), 0.0, 1e-3);
    rendering_free(&rendering);
}
END_TEST

START_TEST(a_later_hard_stroke_brings_leapfrog_back)
{
    Rendering automatic = rendering_on("auto", DISC, 12.0, 3.0, SOFT(0) "," HARD(0.2));
    Rendering stepped = rendering_of(DISC, 12.0, 0.3, SOFT(0) "," HARD(0.2));
    const Handover *handover = handover_of(&automatic);
    ck_assert_str_eq(bs_engine_name(handover->first), "modal");
    ck_assert_uint_eq(handover->record_count, 2);
    ck_assert_str_eq(bs_engine_name(handover->records[0].to), "leapfrog");
    ck_assert(handover->records[0].time > 0.15 && handover->records[0].time <= 0.2);
    ck_assert_str_eq(bs_engine_name(handover->records[1].to), "modal");
    ck_assert_double_gt(handover->records[1].time, 0.3);
    assert_alike(&automatic, &stepped, 0.0, 0.3, 0.01);
    ASSERT_WITHIN(rendering_imbalance(&automatic), 0.0, 1e-4);
    rendering_free(&automatic);
    rendering_free(&stepped);
}
END_TEST

#define PLUCKED                                                                                    \
    "'instrument': {'type': 'string', 'length': 0.65, 'diameter': 5e-4, 'tension': 100,"           \
    "'spacing': 0.01, 'damping': {'sigma0': 2, 'sigma1': 1e-8}}, 'render': {'duration': 1},"       \
    "'play': [{'type': 'pluck', 'at': 0.2, 'amplitude': %g}],"                                     \
    "'pickups': [{'at': 0, 'quantity': 'force', 'direction': [%s]}]"

/* The force along a string goes as the square of its swing, so the modes have none of it, however
 * soft the pluck. Across the string they have it all. */
START_TEST(a_pickup_that_hears_only_the_nonlinearity_keeps_leapfrog)
{
    const double amplitude = _i ? 1e-3 : 1e-5;
    Rendering along = rendering_on("auto", PLUCKED, amplitude, "1, 0, 0");
    Rendering across = rendering_on("auto", PLUCKED, amplitude, "0, 0, 1");
    Rendering stepped = rendering_of(PLUCKED, amplitude, "1, 0, 0");
    const double level = wave_rms(wave_between(rendering_wave(&stepped, 0), 0.8, 1.0));
    ck_assert_double_gt(level, 0.0);
    ASSERT_RELATIVE(wave_rms(wave_between(rendering_wave(&along, 0), 0.8, 1.0)), level, 0.01);
    ck_assert(handover_of(&across)->first->linear || handover_of(&across)->record_count > 0);
    rendering_free(&along);
    rendering_free(&across);
    rendering_free(&stepped);
}
END_TEST

/* The beads draw together under a pluck. Modes would take that for a lengthwise blow, and ring. */
START_TEST(a_pluck_on_the_modes_starts_no_lengthwise_ringing)
{
    Rendering rendering = rendering_on("modal", PLUCKED, 1e-3, "1, 0, 0");
    ck_assert_double_eq(wave_peak(rendering_wave(&rendering, 0)), 0.0);
    rendering_free(&rendering);
}
END_TEST

/* The render is shorter than a trial run, but its short steps make leapfrog dear. */
START_TEST(a_tap_on_an_irregular_strip_is_modal)
{
    enum { ROWS = 40 };
    Arena arena = {0};
    const char *beads = "";
    const char *triangles = "";
    for (int i = 0; i < 3 * ROWS; i++) {
        const int row = i / 3;
        beads =
            bs_arena_print(&arena, "%s%s{'position': [%g, %g, 0], 'pinned': %s}", beads,
                           i ? "," : "", 0.008 * row, 0.008 * (i % 3), row < 2 ? "true" : "false");
        if (i % 3 < 2 && row + 1 < ROWS) {
            triangles =
                bs_arena_print(&arena, "%s%s[%d, %d, %d], [%d, %d, %d]", triangles, i ? "," : "", i,
                               i + 3, i % 2 ? i + 4 : i + 1, i % 2 ? i : i + 3, i + 4, i + 1);
        }
    }
    Rendering rendering =
        rendering_on("auto",
                     "'instrument': {'type': 'network', 'beads': [%s], 'sheets': "
                     "[{'triangles': [%s], 'thickness': 0.001, " METAL "}]},"
                     "'play': [{'at': 100, 'speed': 0.01, 'mallet': 'rubber'}], "
                     "'pickups': [{'at': 60}], 'render': {'duration': 0.14, 'cfl': 0.2}",
                     beads, triangles);
    ck_assert_str_eq(bs_engine_name(handover_of(&rendering)->first), "modal");
    rendering_free(&rendering);
    bs_arena_free(&arena);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_tap_on_an_irregular_strip_is_modal);
    tcase_add_test(tests, soft_strokes_are_modal_from_the_start);
    tcase_add_test(tests, a_body_that_stays_loud_stays_on_leapfrog);
    tcase_add_test(tests, the_modes_are_not_sought_where_they_would_not_pay);
    tcase_add_test(tests, a_hard_strokes_tail_passes_to_the_modes_unheard);
    tcase_add_test(tests, a_high_partial_keeps_its_pitch_and_makes_no_click);
    tcase_add_test(tests, a_later_hard_stroke_brings_leapfrog_back);
    tcase_add_loop_test(tests, a_pickup_that_hears_only_the_nonlinearity_keeps_leapfrog, 0, 2);
    tcase_add_test(tests, a_pluck_on_the_modes_starts_no_lengthwise_ringing);
}
