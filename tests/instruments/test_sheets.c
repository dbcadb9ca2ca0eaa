/* Membranes, plates, bars and shells converge on the frequencies of the continuum. */
#include "tests/support/near.h"
#include "tests/support/specimens.h"
#include "tests/support/suite.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    const char *keys;
    const char *at; /* where the mode is both driven and heard */
    double omega;   /* of the continuum */
    double spacing; /* of the coarse mesh; the fine one's is half that */
} Case;

/* How sharp the mode is, as a fraction. */
static double error_at(Case mode, double spacing)
{
    const double hz = mode.omega / (2.0 * M_PI);
    Rendering rendering =
        rendering_of("'instrument': {%s, 'spacing': %g, 'damping': 'none', " METAL "},"
                     "'play': [{'type': 'force', 'at': %s, 'peak': 1e-3, 'duration': %g}],"
                     "'pickups': [{'at': %s}], 'render': {'duration': %g}",
                     mode.keys, spacing, mode.at, 1.0 / hz, mode.at, 22.0 / hz);
    const Wave wave = wave_between(rendering_wave(&rendering, 0), 1.0 / hz, 21.0 / hz);
    const double error = wave_pitch(wave, hz, 0.12) / hz - 1.0;
    rendering_free(&rendering);
    return error;
}

/* Halving the spacing quarters a second-order error; a third leaves room for the higher orders.
 * Richardson's extrapolation takes that error out, and leaves `lasting`. */
static void assert_converges(Case mode, double lasting)
{
    const double coarse = error_at(mode, mode.spacing);
    const double fine = error_at(mode, mode.spacing / 2.0);
    ASSERT_WITHIN((4.0 * fine - coarse) / 3.0, 0.0, lasting);
    ASSERT_WITHIN(fine, 0.0, fabs(coarse) / 3.0);
}

/* sqrt(D / (density * thickness)) */
static double plate_constant(double thickness)
{
    return thickness *
           sqrt(METAL_YOUNG / (12.0 * METAL_DENSITY * (1.0 - METAL_POISSON * METAL_POISSON)));
}

#define SKIN "'type': 'membrane', 'thickness': 1e-5, 'tension': 5000"

/* Each `omega` is in units of the wave speed: it is a wavenumber. The disc's is the first zero of
 * J0 over its radius, and the rectangle's is pi hypot(1 / length, 1 / width). */
static const Case membrane_modes[] = {
    {SKIN ", 'radius': 0.1", "[0, 0]", 2.404825558 / 0.1, 0.025},
    {SKIN ", 'length': 0.2, 'width': 0.14", "[0.5, 0.5]", M_PI * 8.718968297, 0.02}};

START_TEST(membranes)
{
    Case mode = membrane_modes[_i];
    mode.omega *= sqrt(5000.0 / (METAL_DENSITY * 1e-5));
    assert_converges(mode, 5e-4);
}
END_TEST

#define PLATE "'type': 'plate', 'thickness': 0.004"

START_TEST(a_pinned_rectangle)
{
    const double k = M_PI * hypot(1.0 / 0.2, 1.0 / 0.14);
    assert_converges((Case){PLATE ", 'length': 0.2, 'width': 0.14, 'edge': 'pinned'", "[0.5, 0.5]",
                            k * k * plate_constant(0.004), 0.02},
                     0.005);
}
END_TEST

/* (k radius)^2 are the first roots of the Bessel determinants for each rim, at a Poisson's ratio of
 * 0.3. */
static const Case disc_modes[] = {
    {PLATE ", 'radius': 0.1, 'edge': 'pinned'", "[0, 0]", 4.9351, 0.025},
    {PLATE ", 'radius': 0.1, 'edge': 'clamped'", "[0, 0]", 10.2158, 0.025},
    {PLATE ", 'radius': 0.1", "[0, 0]", 9.0031, 0.025}};

START_TEST(discs)
{
    Case mode = disc_modes[_i];
    mode.omega *= plate_constant(0.004) / (0.1 * 0.1);
    assert_converges(mode, 2e-3);
}
END_TEST

/* The mesh's seams leave a saddle sharp by an amount that refining does not remove. */
START_TEST(a_free_discs_saddle)
{
    const Case mode = {PLATE ", 'radius': 0.1", "[0.68, 10]",
                       5.3583 * plate_constant(0.004) / (0.1 * 0.1), 0.0125};
    ASSERT_WITHIN(error_at(mode, mode.spacing), 0.0, 0.02);
}
END_TEST

static const char *const bar_keys[] = {
    "'type': 'bar', 'length': 0.2, 'width': 0.018, 'thickness': 1e-4",
    "'type': 'bar', 'length': 0.2, 'width': 0.018, 'thickness': 1.5e-4,"
    "'undercut': [[0, 1e-4], [1, 1e-4]]"};

/* Euler's free beam, whose first mode has k length = 4.7300. An undercut all along it is a thinner
 * bar. Being a narrow plate makes it under 0.1% sharp. */
START_TEST(thin_bars)
{
    const double omega = pow(4.7300 / 0.2, 2) * 1e-4 * sqrt(METAL_YOUNG / (12.0 * METAL_DENSITY));
    assert_converges((Case){bar_keys[_i], "[0.5, 0.5]", omega, 0.01}, 1e-3);
}
END_TEST

/* Lamb's thin sphere. With n = 2 nodal circles, W = density (1 - nu^2) (omega radius)^2 / E is the
 * lower root of W^2 - (1 + 3 nu + n (n + 1)) W + (n (n + 1) - 2) (1 - nu^2). */
START_TEST(a_sphere_stretches_as_lamb_found)
{
    const double square = 1.0 - METAL_POISSON * METAL_POISSON;
    const double half_sum = (7.0 + 3.0 * METAL_POISSON) / 2.0;
    const double root = half_sum - sqrt(half_sum * half_sum - 4.0 * square);
    char *profile = sphere_profile(0.3, 0.002);
    char *keys = NULL;
    ck_assert_int_gt(asprintf(&keys, "'type': 'shell', %s", profile), 0);
    assert_converges(
        (Case){keys, "[0, 0]", sqrt(root * METAL_YOUNG / (METAL_DENSITY * square)) / 0.3, 0.08},
        1e-3);
    free(keys);
    free(profile);
}
END_TEST

/* Rayleigh's tube bends without stretching: with n = 2 waves round it, omega radius^2 is
 * n (n^2 - 1) / sqrt(n^2 + 1) plate constants. Free ends relax that by up to 1%. */
START_TEST(a_tube_bends_as_rayleigh_found)
{
    const Case mode = {"'type': 'shell', 'profile': [[0.05, 0.15, 0.002], [0.05, 0, 0.002]]",
                       "[0.5, 0]", 6.0 / sqrt(5.0) * plate_constant(0.002) / (0.05 * 0.05), 0.01};
    ASSERT_WITHIN(error_at(mode, mode.spacing), 0.0, 0.02);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, membranes, 0, BS_COUNT_OF(membrane_modes));
    tcase_add_test(tests, a_pinned_rectangle);
    tcase_add_loop_test(tests, discs, 0, BS_COUNT_OF(disc_modes));
    tcase_add_test(tests, a_free_discs_saddle);
    tcase_add_loop_test(tests, thin_bars, 0, BS_COUNT_OF(bar_keys));
    tcase_add_test(tests, a_sphere_stretches_as_lamb_found);
    tcase_add_test(tests, a_tube_bends_as_rayleigh_found);
}
