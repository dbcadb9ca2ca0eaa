/* Contact pickups, on each engine. */
#include "tests/support/near.h"
#include "tests/support/rendering.h"
#include "tests/support/suite.h"

START_TEST(velocity_and_acceleration_are_the_derivatives_of_displacement)
{
    const double omega = 2.0 * M_PI * 1000.0;
    const double complex turn = omega * (double complex)I;
    Rendering rendering = rendering_on(
        engine_name(_i),
        "'instrument': {" OSCILLATOR "}, 'render': {'duration': 0.02, 'cfl': 0.004},"
        "'play': [{'type': 'initial', 'displacement': [[0, 0, 1e-4]]}], 'pickups': ["
        "{'quantity': 'displacement'}, {'quantity': 'velocity'}, {'quantity': 'acceleration'}, {}]",
        0.001, 0.001 * omega * omega, 0.0);
    const double complex expected[] = {1e-4, 1e-4 * turn, 1e-4 * turn * turn, 1e-4 * turn * turn};
    for (size_t p = 0; p < BS_COUNT_OF(expected); p++) {
        const Wave wave = wave_between(rendering_wave(&rendering, p), 0.005, 0.02);
        /* Being late by half a step would give 4e-3. */
        ASSERT_WITHIN(cabs(wave_tone(wave, 1000.0) / expected[p] - 1.0), 0.0, 5e-4);
    }
    rendering_free(&rendering);
}
END_TEST

START_TEST(direction_weights_and_gain_scale_the_reading)
{
    Rendering rendering = rendering_on(
        engine_name(_i),
        "'instrument': {'type': 'network', 'beads': [{'position': [0, 0, 0], 'mass': 1},"
        "{'position': [1, 0, 0], 'mass': 2}]}, 'render': {'duration': 0.02},"
        "'play': [{'type': 'initial', 'velocity': [[1, 2, 3], [0, 0, 7]]}], 'pickups': ["
        "{'quantity': 'velocity', 'at': 0}, {'quantity': 'velocity', 'at': 1},"
        "{'quantity': 'velocity', 'at': 0, 'direction': [-30, 40, 0]},"
        "{'quantity': 'velocity', 'at': [[0, 0.5], [1, -2]]},"
        "{'quantity': 'velocity', 'at': 1, 'gain': '-20 dB'}]");
    const double expected[] = {3.0, 7.0, -0.6 + 1.6, 1.5 - 14.0, 0.7};
    for (size_t p = 0; p < BS_COUNT_OF(expected); p++) {
        ASSERT_RELATIVE(wave_at(rendering_wave(&rendering, p), 0.01), expected[p], 1e-5);
    }
    rendering_free(&rendering);
}
END_TEST

#define WIRE                                                                                       \
    "'instrument': {'type': 'string', 'length': 0.5, 'diameter': 3e-4, 'tension': 60,"             \
    "'spacing': 0.0125, 'damping': 'none', " METAL "}, 'render': {'duration': 0.04}"

/* None of these places is at a bead, and the nearest bead would be 3% of the peak away. */
START_TEST(a_pickup_between_beads_reads_the_shape_there)
{
    Rendering rendering =
        rendering_on(engine_name(_i), WIRE
                     ", 'play': [{'type': 'force', 'at': 0.3, 'peak': 0.01, 'duration': 0.001}],"
                     "'pickups': [{'at': 0.25}, {'at': 0.11}, {'at': 0.49}, {'at': 0.965}]");
    const double fractions[] = {0.25, 0.11, 0.49, 0.965};
    const double second = 2.0 * sqrt(60.0 / (METAL_DENSITY * M_PI * 9e-8 / 4.0));
    const Wave crest = wave_between(rendering_wave(&rendering, 0), 0.005, 0.04);
    const double hz = wave_pitch(crest, second, 0.02);
    for (size_t p = 1; p < BS_COUNT_OF(fractions); p++) {
        const Wave wave = wave_between(rendering_wave(&rendering, p), 0.005, 0.04);
        ASSERT_WITHIN(creal(wave_tone(wave, hz) / wave_tone(crest, hz)),
                      sin(2.0 * M_PI * fractions[p]), 3e-3);
    }
    rendering_free(&rendering);
}
END_TEST

START_TEST(a_pinned_bead_feels_its_spring)
{
    Rendering rendering = rendering_on(
        engine_name(_i),
        "'instrument': {'type': 'network', 'beads': [{'position': [0, 0, 0], 'mass': 0.01},"
        "{'position': [0, 0, -1], 'mass': 0.01, 'pinned': true}], 'springs': [{'ends': [0, 1],"
        "'stiffness': 1e5}]}, 'play': [{'type': 'initial', 'velocity': [[0, 0, 1], [0, 0, 0]]}],"
        "'pickups': [{'at': 1, 'quantity': 'force'}, {'at': 0, 'quantity': 'displacement'}],"
        "'render': {'duration': 0.03}");
    const double hz = sqrt(1e7) / (2.0 * M_PI);
    const double complex force = wave_tone(rendering_wave(&rendering, 0), hz);
    const double complex moved = wave_tone(rendering_wave(&rendering, 1), hz);
    ASSERT_WITHIN(cabs(force / moved - 1e5), 0.0, 10.0);
    rendering_free(&rendering);
}
END_TEST

/* Reciprocity: in a linear body the source and the listener can change places. */
START_TEST(a_pickup_and_a_force_can_change_places)
{
    const char *const places[] = {"[0.83, 17]", "[0.37, 140]"};
    Rendering runs[2];
    for (size_t r = 0; r < 2; r++) {
        runs[r] = rendering_on(
            engine_name(_i),
            "'instrument': {'type': 'shell', 'radius': 0.1, 'rise': 0.02, 'thickness': 0.002,"
            "'spacing': 0.025, " METAL "}, 'render': {'duration': 0.02, 'nesting': 1},"
            "'play': [{'type': 'force', 'at': %s, 'peak': 1e-3, 'duration': 5e-4}], 'pickups': "
            "[{'at': %s}]",
            places[r], places[1 - r]);
    }
    const Wave there = rendering_wave(&runs[0], 0);
    ASSERT_WITHIN(wave_distance(there, rendering_wave(&runs[1], 0)) / wave_peak(there), 0.0, 1e-4);
    rendering_free(&runs[0]);
    rendering_free(&runs[1]);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, velocity_and_acceleration_are_the_derivatives_of_displacement, 0,
                        ENGINES);
    tcase_add_loop_test(tests, direction_weights_and_gain_scale_the_reading, 0, ENGINES);
    tcase_add_loop_test(tests, a_pickup_between_beads_reads_the_shape_there, 0, ENGINES);
    tcase_add_loop_test(tests, a_pinned_bead_feels_its_spring, 0, ENGINES);
    tcase_add_loop_test(tests, a_pickup_and_a_force_can_change_places, 0, ENGINES);
}
