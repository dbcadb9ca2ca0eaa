/* The air on stepped beads, against the engines that load each mode by itself. */
#include "solver/run/engine_registry.h"
#include "tests/support/near.h"
#include "tests/support/rendering.h"
#include "tests/support/suite.h"

#define HEAD                                                                                       \
    "{'type': 'membrane', 'radius': 0.15, 'thickness': 0.00025, 'tension': %g, 'spacing': 0.025,"  \
    "'material': {'young': 3.5e9, 'poisson': 0.38, 'density': 1390},"                              \
    "'damping': {'sigma0': 2, 'sigma1': 2e-6}}"
#define MICROPHONE "{'type': 'microphone', 'position': [0.25, 0.1, 0.4]}"

static double decibels(double complex a, double complex b)
{
    return 20.0 * log10(cabs(a) / cabs(b));
}

static Wave ringing(const Rendering *rendering, size_t channel)
{
    return wave_between(rendering_wave(rendering, channel), 0.02, 0.2);
}

/* In a vacuum these partials are at 237 and 376 Hz. */
START_TEST(a_head_sounds_as_its_modes_do)
{
    Rendering renderings[ENGINES];
    for (int e = 0; e < ENGINES; e++) {
        renderings[e] = rendering_on(
            engine_name(e),
            IN_AIR "'instrument': " HEAD
                   ", 'render': {'duration': 0.2, 'quality': 'draft', 'sample_rate': 8000},"
                   "'play': [{'type': 'pluck', 'at': [0.5, 20], 'amplitude': 1e-5, 'time': 0.005}],"
                   "'pickups': [" MICROPHONE ", {'type': 'microphone', 'position': [0.1, 0, 0.3],"
                   "'baffle': true}]",
            3000.0);
    }
    for (size_t k = 0; k < 4; k++) {
        const Wave stepped = ringing(&renderings[0], k / 2);
        const Wave modal = ringing(&renderings[1], k / 2);
        const double hz = wave_pitch(modal, k % 2 ? 329.0 : 191.0, 0.02);
        ASSERT_CENTS(wave_pitch(stepped, hz, 0.02), hz, 0.5);
        ASSERT_WITHIN(decibels(wave_tone(stepped, hz), wave_tone(modal, hz)), 0.0, 0.1);
        ASSERT_RELATIVE(wave_decay(stepped, hz), wave_decay(modal, hz), 0.02);
    }
    ASSERT_RELATIVE(rendering_ledger(&renderings[0])->last.radiated,
                    rendering_ledger(&renderings[1])->last.radiated, 0.02);
    ASSERT_WITHIN(rendering_imbalance(&renderings[0]), 0.0, 2e-4);
    rendering_free(&renderings[0]);
    rendering_free(&renderings[1]);
}
END_TEST

#define DISC                                                                                       \
    IN_AIR                                                                                         \
    "'instrument': {'type': 'plate', 'radius': 0.1, 'thickness': 0.0003, 'edge': 'clamped',"       \
    "'spacing': 0.02, 'damping': {'sigma0': 30}, 'material': 'aluminium'},"                        \
    "'render': {'duration': %g, 'nesting': 2, 'quality': 'draft'}, 'pickups': [" MICROPHONE        \
    "], 'play': [{'type': 'force', 'at': [0.3, 0], 'duration': 0.004, 'peak': 0.5}]"

START_TEST(a_hand_over_carries_the_air)
{
    Rendering automatic = rendering_on("auto", DISC, 0.8);
    const Handover *handover = bs_simulation_handover(automatic.render.simulation);
    ck_assert_uint_eq(handover->record_count, 1);
    const double time = handover->records[0].time;
    Rendering stepped = rendering_of(DISC, time + 0.07);
    const Wave before = wave_between(rendering_wave(&stepped, 0), time, time + 0.06);
    const Wave after = wave_between(rendering_wave(&automatic, 0), time, time + 0.06);
    ASSERT_WITHIN(wave_distance(before, after) / wave_peak(before), 0.0, 0.005);
    ASSERT_WITHIN(rendering_imbalance(&automatic), 0.0, 1e-4);
    rendering_free(&automatic);
    rendering_free(&stepped);
}
END_TEST

/* The mallet sends it spinning at about 50 rad/s, and it soon stops ringing. */
START_TEST(tumbling_is_not_taken_for_vibration)
{
    Rendering rendering = rendering_of(
        IN_AIR "'instrument': {'type': 'shell', 'radius': 0.05, 'rise': 0.02, 'thickness': 0.002,"
               "'spacing': 0.0125, 'support': 'none', 'damping': {'sigma1': 3e-7},"
               "'material': 'aluminium'}, 'render': {'duration': 0.06, 'quality': 'draft'},"
               "'play': [{'type': 'strike', 'at': [0.9, 0], 'speed': 4, 'mallet': 'felt'}]");
    const Ledger *ledger = rendering_ledger(&rendering);
    ck_assert_double_gt(ledger->last.radiated, 0.0);
    ck_assert_double_lt(ledger->last.radiated, 1e-5 * ledger->peak_energy);
    ASSERT_WITHIN(rendering_imbalance(&rendering), 0.0, 1e-4);
    rendering_free(&rendering);
}
END_TEST

/* Only the air in the shell joins the heads. */
START_TEST(a_head_of_beads_is_driven_by_one_with_a_basis)
{
    Scene *scene = scene_on(
        "auto",
        IN_AIR
        "'instrument': {'type': 'assembly', 'parts': [{'name': 'top', 'instrument': " HEAD
        "}, {'name': 'bottom', 'position': [0, 0, -0.15], 'instrument': " HEAD "},"
        "{'name': 'shell', 'instrument': {'type': 'wall',"
        "'profile': [[0.15, 0], [0.15, -0.15]]}}]},"
        "'play': [{'type': 'force', 'part': 'top', 'at': [0, 0], 'duration': 0.003,"
        "'peak': 0.01}], 'render': {'duration': 0.2, 'quality': 'draft', 'sample_rate': 8000},"
        "'pickups': [{'part': 'bottom', 'at': [0, 0], 'quantity': 'velocity'}," MICROPHONE "]",
        3000.0, 2500.0);
    Error error = {0};
    Scene *mixed =
        bs_scene_create_with_beads(&scene->source, (const bool[BS_MAX_PARTS]){false, true}, &error);
    ck_assert_msg(mixed, "%s", error.message);
    ck_assert_uint_eq(mixed->sheets.basis_count, 1);
    Rendering renderings[2];
    const Kernels *kernels = bs_kernels_get(bs_kernels_best());
    ck_assert_msg(rendering_try(&renderings[0], scene, kernels, &error) &&
                      rendering_try(&renderings[1], mixed, kernels, &error),
                  "%s", error.message);
    for (size_t channel = 0; channel < 2; channel++) {
        const Wave bases = ringing(&renderings[0], channel);
        const Wave beads = ringing(&renderings[1], channel);
        const double hz[2] = {wave_pitch(bases, 182.0, 0.05), wave_pitch(beads, 182.0, 0.05)};
        ASSERT_CENTS(hz[1], hz[0], 15.0);
        ASSERT_WITHIN(decibels(wave_tone(beads, hz[1]), wave_tone(bases, hz[0])), 0.0, 1.0);
    }
    ASSERT_WITHIN(rendering_imbalance(&renderings[1]), 0.0, 1e-4);
    rendering_free(&renderings[0]);
    rendering_free(&renderings[1]);
}
END_TEST

#define COIN                                                                                       \
    "{'type': 'plate', 'radius': 0.03, 'thickness': 0.001, 'spacing': 0.0075,"                     \
    "'material': 'aluminium', 'damping': 'none', 'support': 'none'}"

/* With no damping of its own, all that a falling disc loses is sound. */
START_TEST(a_dropped_part_rings_as_a_standing_one_does)
{
    Rendering falling = rendering_on(
        "auto", IN_AIR "'instrument': {'type': 'assembly', 'parts': [{'name': 'coin', 'velocity':"
                       "[0, 0, 0], 'instrument': " COIN
                       "}]}, 'render': {'duration': 0.05, 'quality': 'draft'},"
                       "'play': [{'type': 'force', 'at': [0, 0], 'duration': 0.0002, 'peak': 1}]");
    Rendering standing = rendering_on(
        "modal", IN_AIR "'instrument': " COIN ", 'render': {'duration': 0.05, 'quality': 'draft'},"
                        "'play': [{'type': 'force', 'at': [0, 0], 'duration': 0.0002, 'peak': 1}]");
    ck_assert(bs_drop_plan_floats(&falling.scene->drops, 0));
    const Entry last = rendering_ledger(&falling)->last;
    ASSERT_RELATIVE(last.radiated, rendering_ledger(&standing)->last.radiated, 0.02);
    ASSERT_RELATIVE(last.radiated, last.dissipated, 0.02);
    rendering_free(&falling);
    rendering_free(&standing);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_head_sounds_as_its_modes_do);
    tcase_add_test(tests, a_hand_over_carries_the_air);
    tcase_add_test(tests, tumbling_is_not_taken_for_vibration);
    tcase_add_test(tests, a_head_of_beads_is_driven_by_one_with_a_basis);
    tcase_add_test(tests, a_dropped_part_rings_as_a_standing_one_does);
}
