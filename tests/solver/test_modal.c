/* The modal engine: exact on one mode, and like leapfrog at small amplitude. */
#include "solver/run/engine_registry.h"
#include "tests/support/near.h"
#include "tests/support/rendering.h"
#include "tests/support/suite.h"

static const double pitches[] = {200.0, 3000.0, 15000.0};

/* At 15 kHz leapfrog's coarsest step would be 80 cents sharp. */
START_TEST(a_mode_rings_at_its_exact_pitch_and_decay)
{
    const double omega = 2.0 * M_PI * pitches[_i];
    Rendering rendering = rendering_on("modal",
                                       "'instrument': {" OSCILLATOR
                                       ", 'damping': {'sigma0': 6}}, 'render': {'duration': 0.2},"
                                       "'play': [{'type': 'initial', 'velocity': [[0, 0, 0.1]]}]",
                                       0.001, 0.001 * omega * omega, 0.008);
    const Wave wave = wave_between(rendering_wave(&rendering, 0), 0.01, 0.2);
    const double hz = sqrt(omega * omega - 100.0) / (2.0 * M_PI);
    ASSERT_CENTS(wave_pitch(wave, hz, 0.02), hz, 0.01);
    ASSERT_RELATIVE(wave_decay(wave, hz), 6.0 + 0.008 / (2.0 * 0.001), 1e-4);
    ASSERT_WITHIN(rendering_imbalance(&rendering), 0.0, 1e-9);
    rendering_free(&rendering);
}
END_TEST

#define LISTENERS(at)                                                                              \
    "'pickups': [{'at': " at ", 'quantity': 'velocity'}, {'type': 'mallet'},"                      \
    "{'type': 'microphone', 'position': [0.2, -0.1, 0.3]}]"

static const struct {
    const char *instrument, *stroke, *pickups;
} scenes[] = {
    {"'type': 'string', 'length': 0.4, 'diameter': 8e-4, 'tension': 300, 'spacing': 0.02",
     "'at': 0.23",
     "'pickups': [{'at': 0.6, 'quantity': 'velocity'}, {'type': 'mallet'},"
     "{'at': 1, 'quantity': 'force'}]"},
    {"'type': 'membrane', 'radius': 0.1, 'thickness': 2e-4, 'tension': 9000, 'spacing': 0.02",
     "'at': [0.4, 20]", LISTENERS("[0.7, 100]")},
    {"'type': 'plate', 'length': 0.3, 'width': 0.2, 'thickness': 0.002, 'edge': 'clamped',"
     "'spacing': 0.03",
     "'at': [0.3, 0.4]", LISTENERS("[0.7, 0.7]")},
    {"'type': 'plate', 'length': 0.3, 'width': 0.04, 'thickness': 0.005, 'spacing': 0.02",
     "'at': [0.4, 0.3]", LISTENERS("[0.1, 0.7]")},
    {"'type': 'shell', 'radius': 0.15, 'rise': 0.02, 'thickness': 0.001, 'spacing': 0.03",
     "'at': [0.8, 10], 'angle': 40, 'heading': 70", LISTENERS("[0.9, 100]")},
    {"'type': 'plate', 'radius': 0.15, 'thickness': 0.002, 'spacing': 0.03, 'support': ["
     "{'at': [0.7, 0], 'stiffness': 3000}, {'at': [0.7, 120], 'stiffness': 3000},"
     "{'at': [0.7, 240], 'stiffness': 3000}]",
     "'at': [0.3, 50]", LISTENERS("[0.9, 100]")},
};

/* The mallet is soft, so that the modes above the audio band, which are left out, hardly yield. */
START_TEST(a_soft_strike_sounds_alike_on_both_engines)
{
    Rendering runs[ENGINES];
    for (int e = 0; e < ENGINES; e++) {
        runs[e] = rendering_on(
            engine_name(e),
            "'instrument': {%s, 'damping': {'sigma0': 15, 'sigma1': 1e-8}, " METAL "}, %s,"
            "'play': [{%s, 'speed': 0.002, 'mallet': {'mass': 0.002, 'stiffness': 1e7,"
            "'friction': 0.4, 'loss': 20}}],"
            "'render': {'duration': 0.03, 'cfl': 0.15, 'nesting': 1}",
            scenes[_i].instrument, scenes[_i].pickups, scenes[_i].stroke);
    }
    for (size_t channel = 0; channel < 3; channel++) {
        const Wave stepped = rendering_wave(&runs[0], channel);
        const double distance = wave_distance(stepped, rendering_wave(&runs[1], channel));
        ASSERT_WITHIN(distance / wave_peak(stepped), 0.0, 0.01);
    }
    const StrikeResult stepped = rendering_strike(&runs[0], 0);
    const StrikeResult modal = rendering_strike(&runs[1], 0);
    ASSERT_RELATIVE(modal.contact_time, stepped.contact_time, 0.005);
    ASSERT_RELATIVE(modal.peak_force, stepped.peak_force, 0.005);
    ASSERT_WITHIN(bs_length(bs_sub(modal.exit_velocity, stepped.exit_velocity)), 0.0, 1e-5);
    const Ledger *expected = rendering_ledger(&runs[0]);
    const Ledger *ledger = rendering_ledger(&runs[1]);
    ASSERT_RELATIVE(ledger->last.dissipated, expected->last.dissipated, 0.01);
    ASSERT_RELATIVE(ledger->last.energy, expected->last.energy, 0.01);
    ASSERT_WITHIN(rendering_imbalance(&runs[1]), 0.0, 1e-3);
    rendering_free(&runs[0]);
    rendering_free(&runs[1]);
}
END_TEST

START_TEST(the_modes_are_linear_at_any_amplitude)
{
    Rendering runs[2];
    for (size_t r = 0; r < 2; r++) {
        runs[r] = rendering_on(
            "modal",
            "'instrument': {%s, " METAL "}, 'render': {'duration': 0.05},"
            "'play': [{'type': 'force', 'peak': %g, 'duration': 0.001}], 'pickups': [{'gain': %g}]",
            scenes[4].instrument, r ? 1000.0 : 0.001, r ? -120.0 : 0.0);
    }
    const Wave soft = rendering_wave(&runs[0], 0);
    ASSERT_WITHIN(wave_distance(soft, rendering_wave(&runs[1], 0)) / wave_peak(soft), 0.0, 1e-6);
    rendering_free(&runs[0]);
    rendering_free(&runs[1]);
}
END_TEST

START_TEST(every_kernel_gives_the_same_samples)
{
    Rendering first = {0};
    for (int kind = BS_KERNEL_PORTABLE; bs_kernel_names[kind].name; kind++) {
        const Kernels *kernels = bs_kernels_get((KernelKind)kind);
        if (!kernels) {
            continue;
        }
        Scene *scene = scene_of("'instrument': {%s, " METAL "}, %s, 'render': {'duration': 0.03}",
                                scenes[4].instrument, scenes[4].pickups);
        scene->preset.render.engine = bs_choice_index(bs_engine_names, "modal");
        Rendering run;
        Error error = {0};
        ck_assert_msg(rendering_try(&run, scene, kernels, &error), "%s", error.message);
        if (first.scene) {
            const AudioBuffer *take = first.render.audio;
            ck_assert_mem_eq(run.render.audio->samples, take->samples,
                             take->frames * take->channels * sizeof(float));
            rendering_free(&run);
        } else {
            first = run;
        }
    }
    ck_assert_double_gt(wave_peak(rendering_wave(&first, 2)), 0.0);
    rendering_free(&first);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_mode_rings_at_its_exact_pitch_and_decay, 0, BS_COUNT_OF(pitches));
    tcase_add_loop_test(tests, a_soft_strike_sounds_alike_on_both_engines, 0, BS_COUNT_OF(scenes));
    tcase_add_test(tests, the_modes_are_linear_at_any_amplitude);
    tcase_add_test(tests, every_kernel_gives_the_same_samples);
}
