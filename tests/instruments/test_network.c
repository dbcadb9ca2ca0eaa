/* Networks of a few beads, whose motion can be worked out on paper. */
#include "tests/support/near.h"
#include "tests/support/rendering.h"
#include "tests/support/suite.h"

/* Two beads of 10 g, 0.1 m apart on a line at a tension of 100 N. The line starts at a fixed anchor
 * and ends at an anchor with the keys given. */
#define PAIR                                                                                       \
    "'instrument': {'type': 'network', 'beads': [{'position': [0.1, 0, 0], 'mass': 0.01},"         \
    "{'position': [0.2, 0, 0], 'mass': 0.01}], 'anchors': [{'position': [0, 0, 0]},"               \
    "{'position': [0.3, 0, 0]%s}], 'springs': ["                                                   \
    "{'ends': [2, 0], 'stiffness': 5000, 'rest_length': 0.08},"                                    \
    "{'ends': [0, 1], 'stiffness': 5000, 'rest_length': 0.08},"                                    \
    "{'ends': [1, 3], 'stiffness': 5000, 'rest_length': 0.08}]}, 'render': {'duration': 0.3},"     \
    "'play': [{'type': 'initial', 'velocity': [[1e-3, 1e-3, 1e-3], [0, 0, 0]]}], 'pickups': ["     \
    "{'at': 0}, {'at': 0, 'direction': [0, 1, 0]}, {'at': 0, 'direction': [1, 0, 0]}]"

static void assert_sounds(const Rendering *rendering, size_t channel, double omega_squared)
{
    const double hz = sqrt(omega_squared) / (2.0 * M_PI);
    const Wave wave = wave_between(rendering_wave(rendering, channel), 0.005, 0.3);
    ASSERT_CENTS(wave_pitch(wave, hz, 0.1), hz, 0.1);
}

/* Across the line each spring is as stiff as tension / length, and along it as its own stiffness.
 */
START_TEST(a_taut_pair_has_two_modes_in_each_direction)
{
    Rendering rendering = rendering_on(engine_name(_i), PAIR, "");
    const double units[] = {1e5, 1e5, 5e5};
    for (size_t channel = 0; channel < BS_COUNT_OF(units); channel++) {
        assert_sounds(&rendering, channel, units[channel]);
        assert_sounds(&rendering, channel, 3.0 * units[channel]);
    }
    rendering_free(&rendering);
}
END_TEST

/* Without the last spring across the line, the eigenvalues are (3 -+ sqrt 5) / 2. */
START_TEST(a_sliding_anchor_pulls_along_x_alone)
{
    Rendering rendering = rendering_on(engine_name(_i), PAIR, ", 'slide': 1");
    for (size_t channel = 0; channel < 2; channel++) {
        assert_sounds(&rendering, channel, 1e5 * (3.0 - sqrt(5.0)) / 2.0);
        assert_sounds(&rendering, channel, 1e5 * (3.0 + sqrt(5.0)) / 2.0);
    }
    assert_sounds(&rendering, 2, 5e5);
    assert_sounds(&rendering, 2, 15e5);
    rendering_free(&rendering);
}
END_TEST

/* The relative velocity decays at dashpot / reduced mass in every direction; the momentum stays. */
START_TEST(a_dashpot_brings_two_beads_to_one_velocity)
{
    Rendering rendering = rendering_of(
        "'instrument': {'type': 'network', 'beads': [{'position': [0, 0, 0], 'mass': 0.1},"
        "{'position': [1, 0, 0], 'mass': 0.3}], 'springs': [{'ends': [0, 1], 'stiffness': 0,"
        "'dashpot': 15}]}, 'play': [{'type': 'initial', 'velocity': [[1, 2, 2], [0, 0, 0]]}],"
        "'pickups': [{'at': 0, 'quantity': 'velocity', 'direction': [1, 0, 0]},"
        "{'at': 0, 'quantity': 'velocity', 'direction': [0, 1, 0]},"
        "{'at': 1, 'quantity': 'velocity'}], 'render': {'duration': 0.06}");
    const double left = exp(-15.0 / 0.075 * 0.005);
    const double expected[] = {0.25 + 0.75 * left, 0.5 + 1.5 * left, 0.5 - 0.5 * left};
    for (size_t p = 0; p < BS_COUNT_OF(expected); p++) {
        /* The drag lags half a step, which is 1e-3 of its time constant. */
        ASSERT_RELATIVE(wave_at(rendering_wave(&rendering, p), 0.005), expected[p], 2e-3);
    }
    ASSERT_RELATIVE(rendering_ledger(&rendering)->last.dissipated, 0.5 * 0.075 * 9.0, 2e-3);
    rendering_free(&rendering);
}
END_TEST

/* A bead between two slack springs has no linear stiffness across them: the force is
 * stiffness z^3 / length^2, and the period is 7.4163 / (amplitude sqrt(stiffness / mass) / length).
 */
START_TEST(slack_springs_make_a_cubic_oscillator)
{
    const double amplitude = 1e-3 * exp2(_i);
    Rendering rendering = rendering_of(
        "'instrument': {'type': 'network', 'beads': [{'position': [0, 0, 0], 'mass': 0.001}],"
        "'anchors': [{'position': [-0.1, 0, 0]}, {'position': [0.1, 0, 0]}], 'springs': ["
        "{'ends': [0, 1], 'stiffness': 1e7}, {'ends': [0, 2], 'stiffness': 1e7}]},"
        "'play': [{'type': 'initial', 'displacement': [[0, 0, %g]]}], 'render': {'duration': 0.1},"
        "'pickups': [{'quantity': 'displacement'}]",
        amplitude);
    const double hz = amplitude * 1e5 / 0.1 / 7.4163;
    /* The next term is under (amplitude / length)^2. */
    ASSERT_RELATIVE(wave_pitch(rendering_wave(&rendering, 0), hz, 0.2), hz, 4e-4);
    rendering_free(&rendering);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_taut_pair_has_two_modes_in_each_direction, 0, ENGINES);
    tcase_add_loop_test(tests, a_sliding_anchor_pulls_along_x_alone, 0, ENGINES);
    tcase_add_test(tests, a_dashpot_brings_two_beads_to_one_velocity);
    tcase_add_loop_test(tests, slack_springs_make_a_cubic_oscillator, 0, 2);
}
