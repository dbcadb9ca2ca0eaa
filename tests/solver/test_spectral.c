/* The spectral engine, against the beads, its own scalar reference and the ledger. */
#include "solver/run/engine_registry.h"
#include "tests/support/near.h"
#include "tests/support/rendering.h"
#include "tests/support/suite.h"

extern const Kernels bs_kernels_wide;

/* Its lowest mode is at 246 Hz. */
#define DISC                                                                                       \
    "{'type': 'plate', 'radius': 0.1, 'thickness': 0.001, 'edge': 'clamped', 'spacing': 0.007, "   \
    "'damping': {'sigma0': 4, 'sigma1': 1e-7}, " METAL "}"
#define HEARD                                                                                      \
    "'pickups': [{'at': [0.3, 20], 'quantity': 'displacement'}, {'type': 'microphone', "           \
    "'position': [0.1, 0, 0.4]}]"
#define CAP                                                                                        \
    "'type': 'shell', 'radius': 0.06, 'rise': 0.004, 'thickness': 5e-4, 'asymmetry': 0.03, " METAL

static const char *const events[] = {
    "{'at': [0.2, 0], 'mallet': 'felt', 'speed': 0.2}",
    "{'at': [0.2, 0], 'mallet': {'name': 'felt', 'mass': 0.05}, 'speed': 2}",
    "{'type': 'force', 'at': [0.2, 0], 'duration': 0.003, 'peak': 30}",
    "{'type': 'pluck', 'at': [0.2, 0], 'amplitude': 5e-4, 'width': 0.03}",
    "{'type': 'initial', 'mode': 1, 'amplitude': 7e-4}",
    "{'type': 'force', 'duration': 0.003, 'peak': 3}, {'type': 'mute', 'time': 0.01}",
    "{'type': 'scrape', 'at': [0.2, 0], 'duration': 0.04, 'roughness': 1e-7}",
};

/* The harder ones raise the pitch by over a semitone. The mesh is 10 cents flat. */
START_TEST(every_event_sounds_as_on_the_beads)
{
    Rendering both[2];
    for (int e = 0; e < 2; e++) {
        both[e] = rendering_on(e ? "spectral" : "leapfrog",
                               "'instrument': " DISC "," HEARD
                               ", 'play': [%s], 'render': {'duration': 0.05}",
                               events[_i]);
    }
    ASSERT_WITHIN(rendering_imbalance(&both[1]), 0.0, 1e-3);
    ASSERT_RELATIVE(rendering_ledger(&both[1])->peak_energy,
                    rendering_ledger(&both[0])->peak_energy, 0.05);
    for (size_t channel = 0; channel < 2; channel++) {
        const Wave beads = wave_between(rendering_wave(&both[0], channel), 0.01, 0.05);
        const Wave wave = wave_between(rendering_wave(&both[1], channel), 0.01, 0.05);
        ASSERT_RELATIVE(wave_rms(wave), wave_rms(beads), channel == 0 ? 0.05 : 0.2);
        if (_i < 5) {
            ASSERT_CENTS(wave_pitch(wave, 270.0, 0.2), wave_pitch(beads, 270.0, 0.2), 20.0);
        }
    }
    rendering_free(&both[0]);
    rendering_free(&both[1]);
}
END_TEST

#define CLASH                                                                                      \
    "'instrument': {'type': 'assembly', 'parts': ["                                                \
    "{'name': 'a', 'position': [0, 0, 2e-5], 'instrument': {" CAP                                  \
    ", 'support': [{'at': [0.1, 0], 'stiffness': 3000, 'dashpot': 2}]}},"                          \
    "{'name': 'b', 'rotation': [180, 0, 0], 'instrument': {" CAP "}}],"                            \
    "'joints': [{'type': 'contact', 'from': {'part': 'a', 'at': [1, 0], 'until': [1, 300]}, "      \
    "'count': 6,"                                                                                  \
    "'to': 'b', 'direction': [0, 0, -1], 'stiffness': 1e8, 'loss': 0.5, 'friction': 0.3}]},"       \
    "'play': [{'part': 'a', 'at': [0.8, 0], 'speed': 2, 'mallet': 'stick'}%s],"                    \
    "'pickups': [{'part': 'b', 'at': [0.5, 0], 'quantity': 'velocity'}], 'render': {'duration': "  \
    "%g}"

static Rendering clash_on(const Kernels *kernels)
{
    Rendering rendering;
    Error error = {0};
    ck_assert_msg(
        rendering_try(&rendering, scene_on("spectral", CLASH, "", 0.004), kernels, &error), "%s",
        error.message);
    return rendering;
}

START_TEST(every_kernel_gives_the_same_bytes_and_the_references_sound)
{
    Rendering portable = clash_on(bs_kernels_get(BS_KERNEL_PORTABLE));
    const Wave wave = rendering_wave(&portable, 0);
    const Kernels *const others[] = {NULL, &bs_kernels_wide, bs_kernels_get(bs_kernels_best())};
    for (size_t k = 0; k < BS_COUNT_OF(others); k++) {
        Rendering other = clash_on(others[k]);
        ASSERT_WITHIN(wave_distance(rendering_wave(&other, 0), wave) / wave_peak(wave), 0.0,
                      others[k] ? 0.0 : 1e-3);
        rendering_free(&other);
    }
    rendering_free(&portable);
}
END_TEST

/* A steady force, with the nonlinear one acting too, must not make the balance drift. */
START_TEST(two_cymbals_clash_and_are_pressed_together_with_a_closed_ledger)
{
    Rendering rendering = rendering_on("spectral", CLASH,
                                       ", {'type': 'force', 'part': 'a', 'at': [0, 0], 'time': "
                                       "0.03, 'peak': 20, 'duration': 0.02, 'sustain': 1}",
                                       0.12);
    ck_assert_uint_eq(rendering.scene->sheets.basis_count, 2);
    ck_assert_double_gt(wave_peak(rendering_wave(&rendering, 0)), 0.05);
    ASSERT_WITHIN(bs_ledger_error(rendering_ledger(&rendering)), 0.0, 1e-3);
    rendering_free(&rendering);
}
END_TEST

static const char *const assemblies[] = {
    "'parts': [{'name': 'a', 'position': [0.17, 0, 0.01], 'instrument': {'type': 'string', "
    "'length': 0.3, 'diameter': 5e-4, 'spacing': 0.01, 'tune': 200, " METAL "}},"
    "{'name': 'b', 'instrument': " DISC "}],"
    "'joints': [{'type': 'spring', 'from': {'part': 'a', 'at': 0}, 'to': 'b', 'stiffness': 1e5, "
    "'dashpot': 0.05}]},"
    "'play': [{'type': 'pluck', 'part': 'a', 'at': 0.5, 'amplitude': 0.001}]",
    "'parts': [{'name': 'a', 'instrument': {'type': 'membrane', 'radius': 0.1, 'thickness': 3e-4, "
    "'tension': 4000, 'spacing': 0.008}},"
    "{'name': 'b', 'position': [0, 0, -0.05], 'instrument': " DISC
    "}], 'joints': [{'type': 'cavity', 'parts': ['a', 'b']}]},"
    "'play': [{'type': 'force', 'part': 'a', 'at': [0, 0], 'duration': 0.004, 'peak': 1}]",
};

START_TEST(a_joint_carries_sound_between_engines_as_among_beads)
{
    double levels[2];
    for (int e = 0; e < 2; e++) {
        Rendering rendering =
            rendering_on(e ? "auto" : "leapfrog",
                         "'instrument': {'type': 'assembly', %s, 'render': {'duration': 0.05}, "
                         "'pickups': [{'part': 'b', 'at': [0, 0], 'quantity': 'displacement'}]",
                         assemblies[_i]);
        ck_assert_uint_eq(rendering.scene->sheets.basis_count, e ? (size_t)_i + 1 : 0);
        ASSERT_WITHIN(rendering_imbalance(&rendering), 0.0, 1e-4);
        levels[e] = wave_rms(rendering_wave(&rendering, 0));
        rendering_free(&rendering);
    }
    ASSERT_RELATIVE(levels[1], levels[0], 0.1);
}
END_TEST

/* `spectral` keeps the whole force throughout. */
START_TEST(shrinking_the_force_changes_no_pitch_or_level)
{
    Rendering both[2];
    for (int e = 0; e < 2; e++) {
        both[e] = rendering_on(e ? "auto" : "spectral",
                               "'instrument': " DISC "," HEARD
                               ", 'play': [%s], 'render': {'duration': 0.8}",
                               events[2]);
    }
    for (int part = 0; part < 8; part++) {
        const Wave whole = wave_between(rendering_wave(&both[0], 1), 0.1 * part, 0.1 * (part + 1));
        const Wave wave = wave_between(rendering_wave(&both[1], 1), 0.1 * part, 0.1 * (part + 1));
        ASSERT_CENTS(wave_pitch(wave, 255.0, 0.1), wave_pitch(whole, 255.0, 0.1), 1.5);
        ASSERT_RELATIVE(wave_rms(wave), wave_rms(whole), 0.01);
    }
    ck_assert_double_gt(wave_distance(rendering_wave(&both[0], 1), rendering_wave(&both[1], 1)),
                        0.0);
    ASSERT_WITHIN(rendering_imbalance(&both[1]), 0.0, 1e-4);
    rendering_free(&both[0]);
    rendering_free(&both[1]);
}
END_TEST

START_TEST(a_late_pluck_is_booked_as_an_early_one)
{
    Rendering both[2];
    for (int late = 0; late < 2; late++) {
        both[late] = rendering_on(
            "spectral",
            "'instrument': " DISC "," HEARD ", 'play': [{'type': 'pluck', "
            "'at': [0.6, 0], 'amplitude': 3e-4, 'time': %g}], 'render': {'duration': 0.03}",
            0.01 * late);
        ASSERT_WITHIN(rendering_imbalance(&both[late]), 0.0, 2e-4);
    }
    ASSERT_RELATIVE(rendering_ledger(&both[1])->peak_energy,
                    rendering_ledger(&both[0])->peak_energy, 1e-3);
    rendering_free(&both[0]);
    rendering_free(&both[1]);
}
END_TEST

/* The head has more modes than can be coupled, and its glide depends on how many are. */
START_TEST(a_high_sample_rate_keeps_a_heads_glide)
{
    double hz[2];
    for (int high = 0; high < 2; high++) {
        Rendering rendering = rendering_on(
            "spectral",
            "'instrument': {'type': 'membrane', 'material': 'mylar', 'radius': 0.165, 'thickness': "
            "3.6e-4, 'tension': 900}, 'play': [{'at': [0.1, 0], 'mallet': 'stick', 'speed': 5}], "
            "'pickups': [{'at': [0.2, 0], 'quantity': 'displacement'}], "
            "'render': {'duration': 0.05, 'sample_rate': %d}",
            high ? 192000 : 48000);
        hz[high] = wave_pitch(wave_between(rendering_wave(&rendering, 0), 0.01, 0.05), 110.0, 0.25);
        rendering_free(&rendering);
    }
    ck_assert_double_gt(hz[0], 103.0);
    ASSERT_CENTS(hz[1], hz[0], 10.0);
}
END_TEST

static double level_from_11_to_15_khz(const Rendering *rendering, double from, double to)
{
    double power = 0.0;
    for (size_t channel = 0; channel < 3; channel++) {
        const Wave wave = wave_between(rendering_wave(rendering, channel), from, to);
        for (int hz = 11000; hz < 15000; hz += 8) {
            power += pow(cabs(wave_tone(wave, hz)), 2);
        }
    }
    return 10.0 * log10(power);
}

/* The push is too slow to reach that band. It is faint, and has only what lower modes feed it. */
START_TEST(shrinking_the_force_keeps_the_top_of_a_crash)
{
    double levels[2];
    for (int e = 0; e < 2; e++) {
        Rendering rendering = rendering_on(
            e ? "auto" : "spectral",
            "'instrument': {'type': 'shell', 'material': 'bronze', 'smooth': true, 'profile': "
            "[[0.0065, 0.037, 0.0014], [0.025, 0.034, 0.00135], [0.062, 0.0165, 0.0011], "
            "[0.203, 0, 0.0007]], 'damping': {'sigma0': 2, 'sigma1': 1e-9}},"
            "'play': [{'type': 'force', 'at': [0.97, -70], 'peak': 80, 'duration': 0.004},"
            "{'type': 'force', 'at': [0.8, 20], 'peak': 24, 'duration': 0.002}],"
            "'pickups': [{'at': [0.5, 10]}, {'at': [0.7, 100]}, {'at': [0.9, 200]}],"
            "'render': {'duration': 1.2}");
        levels[e] = level_from_11_to_15_khz(&rendering, 1.0, 1.2);
        rendering_free(&rendering);
    }
    ASSERT_WITHIN(levels[1], levels[0], 2.0);
}
END_TEST

START_TEST(a_tuned_bell_sounds_its_note)
{
    Rendering rendering =
        rendering_on("auto", "'instrument': {'type': 'shell', 'radius': 0.06, 'rise': 0.05, "
                             "'thickness': 0.006, 'tune': 1000, " METAL "},"
                             "'play': [{'at': [1, 0], 'speed': 0.1}], 'pickups': [{'at': [1, 0], "
                             "'quantity': 'velocity'}], 'render': {'duration': 0.2}");
    ck_assert_str_eq(bs_engine_name(rendering.render.method.engine), "spectral");
    ASSERT_CENTS(wave_pitch(wave_between(rendering_wave(&rendering, 0), 0.05, 0.2), 1000.0, 0.05),
                 1000.0, 0.2);
    rendering_free(&rendering);
}
END_TEST

/* A head's default damping has a loss filter that adds 4% to the mass which the air must move. */
START_TEST(a_damped_head_on_a_cavity_sounds_its_note)
{
    Rendering rendering = rendering_on(
        "auto", "'instrument': {'type': 'assembly', 'parts': [{'name': 'a', 'instrument': {'type': "
                "'membrane', 'radius': 0.12, 'thickness': 3e-4, 'tune': 250}}],"
                "'joints': [{'type': 'cavity', 'parts': ['a'], 'volume': 0.01}]},"
                "'play': [{'type': 'force', 'at': [0, 0], 'peak': 0.01, 'duration': 0.004}],"
                "'pickups': [{'at': [0, 0], 'quantity': 'displacement'}], 'render': {'duration': "
                "0.2, 'quality': 'draft'}");
    ASSERT_CENTS(wave_pitch(rendering_wave(&rendering, 0), 250.0, 0.05), 250.0, 1.5);
    rendering_free(&rendering);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_damped_head_on_a_cavity_sounds_its_note);
    tcase_add_loop_test(tests, every_event_sounds_as_on_the_beads, 0, BS_COUNT_OF(events));
    tcase_add_test(tests, every_kernel_gives_the_same_bytes_and_the_references_sound);
    tcase_add_test(tests, two_cymbals_clash_and_are_pressed_together_with_a_closed_ledger);
    tcase_add_loop_test(tests, a_joint_carries_sound_between_engines_as_among_beads, 0,
                        BS_COUNT_OF(assemblies));
    tcase_add_test(tests, shrinking_the_force_changes_no_pitch_or_level);
    tcase_add_test(tests, a_late_pluck_is_booked_as_an_early_one);
    tcase_add_test(tests, a_high_sample_rate_keeps_a_heads_glide);
    tcase_add_test(tests, shrinking_the_force_keeps_the_top_of_a_crash);
    tcase_add_test(tests, a_tuned_bell_sounds_its_note);
}
