/* Each law of damping, as fitted and as heard on one bead. */
#include "tests/support/near.h"
#include "tests/support/rendering.h"
#include "tests/support/suite.h"

static const double mass = 0.01;

/* A bead tuned to `hz` rings for a time, starting with a velocity. */
static Rendering ring(double hz, double dashpot, const char *damping, double seconds)
{
    return rendering_of("'instrument': {" OSCILLATOR ", 'damping': %s},"
                        "'play': [{'type': 'initial', 'velocity': [[0, 0, 0.1]]}],"
                        "'render': {'duration': %g}",
                        mass, mass * pow(2.0 * M_PI * hz, 2), dashpot, damping, seconds);
}

static double heard_decay(double hz, double dashpot, const char *damping)
{
    Rendering rendering = ring(hz, dashpot, damping, 0.2);
    const double rate = wave_decay(rendering_wave(&rendering, 0), hz);
    ASSERT_WITHIN(rendering_imbalance(&rendering), 0.0, 1e-9); /* Linear, so rounding alone. */
    rendering_free(&rendering);
    return rate;
}

static double fitted_seconds(const Damping *damping, double hz)
{
    return BS_T60_NEPERS / bs_damping_rate(damping, 2.0 * M_PI * hz);
}

static const double pitches[] = {150.0, 700.0, 2500.0};

/* The step changes a decay rate by about (omega dt)^2 / 12, which is 0.2% at the top pitch. */
START_TEST(rayleigh_damping_and_dashpots_decay_as_stated)
{
    const double hz = pitches[_i];
    const double square = pow(2.0 * M_PI * hz, 2);
    ASSERT_WITHIN(heard_decay(hz, 0.0, "'none'"), 0.0, 1e-3);
    ASSERT_RELATIVE(heard_decay(hz, 0.0, "{'sigma0': 12}"), 12.0, 3e-3);
    ASSERT_RELATIVE(heard_decay(hz, 0.0, "{'sigma1': 2e-7}"), 2e-7 * square, 3e-3);
    ASSERT_RELATIVE(heard_decay(hz, 0.3, "{'sigma0': 4, 'sigma1': 1e-7}"),
                    0.3 / (2.0 * mass) + 4.0 + 1e-7 * square, 3e-3);
}
END_TEST

START_TEST(a_t60_curve_is_heard_at_its_points)
{
    static const double seconds[] = {3.0, 0.9, 0.4};
    const double rate =
        heard_decay(pitches[_i], 0.0, "{'t60': [[150, 3], [700, 0.9], [2500, 0.4]]}");
    ASSERT_RELATIVE(BS_T60_NEPERS / rate, seconds[_i], 0.03); /* Well inside the warning's 10%. */
}
END_TEST

/* The filters' hidden masses flatten this bead by about 0.5%. */
START_TEST(the_root_gives_the_pitch_and_decay_that_are_heard)
{
    const double hz = 400.0;
    Rendering rendering = ring(hz, 0.0, "{'t60': [[100, 1], [1000, 0.12], [8000, 0.03]]}", 0.15);
    const Wave wave = rendering_wave(&rendering, 0);
    const double complex root =
        bs_damping_root(&rendering.scene->system.parts[0].damping, 2.0 * M_PI * hz, 0.0);
    ck_assert_double_lt(cimag(root), 0.998 * 2.0 * M_PI * hz);
    /* Leapfrog is sharp by (omega dt)^2 / 24 = 3e-5. */
    ASSERT_RELATIVE(wave_pitch(wave, hz, 0.1), cimag(root) / (2.0 * M_PI), 1e-4);
    ASSERT_RELATIVE(wave_decay(wave, hz), -creal(root), 3e-3);
    rendering_free(&rendering);
}
END_TEST

START_TEST(one_point_is_the_same_at_every_frequency)
{
    const Damping damping = bs_damping_fit(&(DecayPoint){440.0, 2.5}, 1);
    ASSERT_RELATIVE(fitted_seconds(&damping, 30.0), 2.5, 1e-12);
    ASSERT_RELATIVE(fitted_seconds(&damping, 15000.0), 2.5, 1e-12);
}
END_TEST

START_TEST(two_points_are_joined_by_a_power_law)
{
    const DecayPoint points[] = {{120.0, 8.0}, {7680.0, 0.5}};
    const Damping damping = bs_damping_fit(points, 2);
    for (int octave = 0; octave <= 6; octave++) {
        /* The points weigh most; between them a few filters leave a ripple. */
        ASSERT_RELATIVE(fitted_seconds(&damping, 120.0 * exp2(octave)),
                        8.0 * exp2(-octave * 2.0 / 3.0), octave % 6 ? 0.12 : 0.01);
    }
}
END_TEST

START_TEST(many_points_of_a_constant_loss_factor_fit_passively)
{
    DecayPoint points[15];
    for (size_t i = 0; i < BS_COUNT_OF(points); i++) {
        const double hz = 100.0 * exp2(0.5 * (double)i);
        points[i] = (DecayPoint){hz, BS_T60_NEPERS / (M_PI * 0.005 * hz)};
    }
    const Damping damping = bs_damping_fit(points, BS_COUNT_OF(points));
    for (size_t i = 0; i < BS_COUNT_OF(points); i++) {
        ASSERT_RELATIVE(fitted_seconds(&damping, points[i].hz), points[i].seconds, 0.07);
    }
    ck_assert(damping.sigma0 >= 0.0 && damping.sigma1 >= 0.0);
    ck_assert_double_le(damping.sigma1, 1e-7); /* More would shorten the step. */
    for (size_t k = 0; k < damping.filter_count; k++) {
        ck_assert_double_gt(damping.filters[k].rate, 0.0);
    }
}
END_TEST

START_TEST(only_a_curve_that_cannot_be_followed_warns)
{
    Scene *scene =
        scene_of("'instrument': {" OSCILLATOR ", 'damping': {'t60': [[500, 5], [%d, 1]]}}", mass,
                 1e4, 0.0, _i ? 600 : 6000);
    ck_assert_int_eq(scene_warning(scene, "instrument.damping.t60.") != NULL, _i);
    bs_scene_destroy(scene);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, rayleigh_damping_and_dashpots_decay_as_stated, 0,
                        BS_COUNT_OF(pitches));
    tcase_add_loop_test(tests, a_t60_curve_is_heard_at_its_points, 0, BS_COUNT_OF(pitches));
    tcase_add_test(tests, the_root_gives_the_pitch_and_decay_that_are_heard);
    tcase_add_test(tests, one_point_is_the_same_at_every_frequency);
    tcase_add_test(tests, two_points_are_joined_by_a_power_law);
    tcase_add_test(tests, many_points_of_a_constant_loss_factor_fit_passively);
    tcase_add_loop_test(tests, only_a_curve_that_cannot_be_followed_warns, 0, 2);
}
