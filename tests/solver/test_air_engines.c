/* The spectral and modal engines in air, against theory, modal analysis and each other. */
#include "solver/wet_modes/wet_modes.h"
#include "tests/support/near.h"
#include "tests/support/rendering.h"
#include "tests/support/shapes.h"
#include "tests/support/soup.h"
#include "tests/support/suite.h"

#define RADIUS 0.06
#define HEAD(tension)                                                                              \
    "{'type': 'membrane', 'radius': 0.06, 'thickness': 2e-4, 'spacing': 0.01, 'damping': 'none', " \
    "'tension': " #tension "}"
#define TAP "{'type': 'force', 'at': [0, 0], 'peak': 0.01, 'duration': 0.001}"
#define FOR(seconds) "'render': {'quality': 'draft', 'sample_rate': 8000, 'duration': " #seconds "}"

static Mode lowest_mode(Scene *scene)
{
    ReducedBody reduced = {0};
    Modes modes;
    Error error;
    ck_assert(bs_reduced_body_create(&reduced, &scene->sheets, HUGE_VAL, 0, &error));
    ck_assert(
        bs_played_modes_find((PlayedBody){&scene->body, &reduced, &scene->air}, 1, &modes, &error));
    const Mode mode = *bs_modes_numbered(&modes, 1);
    bs_arena_free(&modes.arena);
    bs_reduced_body_free(&reduced);
    return mode;
}

/* The mesh of the modal engine is coarse. */
START_TEST(an_open_head_sounds_as_its_mode_on_both_engines)
{
    Rendering both[2];
    for (int e = 0; e < 2; e++) {
        both[e] = rendering_on(
            e ? "modal" : "spectral",
            IN_AIR "'instrument': " HEAD(
                2000) ", 'play': [" TAP "], 'pickups': "
                      "[{'type': 'microphone', 'position': [0.1, 0, 0.3]}], " FOR(0.1));
    }
    const Mode mode = lowest_mode(both[0].scene);
    double complex tones[2];
    for (int e = 0; e < 2; e++) {
        const Wave wave = wave_between(rendering_wave(&both[e], 0), 0.01, 0.09);
        const double hz = wave_pitch(wave, mode.hz, 0.05);
        ASSERT_CENTS(hz, mode.hz, e ? 15.0 : 1.0);
        ASSERT_RELATIVE(wave_decay(wave, hz), mode.rate, e ? 0.08 : 0.01);
        tones[e] = wave_tone(wave, hz);
        const Entry *last = &rendering_ledger(&both[e])->last;
        ASSERT_RELATIVE(last->radiated, last->dissipated - last->dropped, 0.03);
        ASSERT_WITHIN(rendering_imbalance(&both[e]), 0.0, 1e-4);
        rendering_free(&both[e]);
    }
    ASSERT_WITHIN(cabs(tones[1] / tones[0] - 1.0), 0.0, 0.1);
}
END_TEST

/* The pickups are at the nodes of a Gauss-Legendre rule in the square of the radius. */
START_TEST(a_baffle_hears_rayleighs_integral_of_the_loaded_motion)
{
    const double squares[3] = {0.5 - sqrt(0.15), 0.5, 0.5 + sqrt(0.15)};
    const double weights[3] = {5.0 / 18.0, 8.0 / 18.0, 5.0 / 18.0};
    const double height = 0.2;
#define SHAKER "{'at': [%.17g, 0], 'quantity': 'acceleration'}, "
    Rendering rendering = rendering_on(
        "spectral",
        IN_AIR "'instrument': " HEAD(
            2000) ", 'play': [" TAP "], 'pickups': [" SHAKER SHAKER SHAKER
                  "{'type': 'microphone', 'position': [0, 0, %g], 'baffle': true}], " FOR(0.06),
        sqrt(squares[0]), sqrt(squares[1]), sqrt(squares[2]), height);
    const Wave heard = wave_between(rendering_wave(&rendering, 3), 0.01, 0.05);
    const double hz = wave_pitch(heard, 490.0, 0.2);
    double complex integral = 0.0;
    for (size_t k = 0; k < 3; k++) {
        const double distance = sqrt(height * height + RADIUS * RADIUS * squares[k]);
        integral += 0.5 * BS_AIR_DENSITY * RADIUS * RADIUS * weights[k] / distance *
                    cexp(bs_complex(0.0, -2.0 * M_PI * hz * distance / BS_SOUND_SPEED)) *
                    wave_tone(wave_between(rendering_wave(&rendering, k), 0.01, 0.05), hz);
    }
    ASSERT_WITHIN(cabs(wave_tone(heard, hz) / integral - 1.0), 0.0, 0.01);
    rendering_free(&rendering);
}
END_TEST

#define DRUM                                                                                       \
    IN_AIR                                                                                         \
    "'instrument': {'type': 'assembly', 'parts': ["                                                \
    "{'name': 'a', 'instrument': " HEAD(                                                           \
        2000) "},"                                                                                 \
              "{'name': 'b', 'position': [0, 0, -0.04], 'instrument': " HEAD(                      \
                  2000) "},"                                                                       \
                        "{'name': 'shell', 'instrument': {'type': 'wall', 'radius': 0.06, "        \
                        "'height': 0.04}}]},"                                                      \
                        "'pickups': [{'part': 'a', 'at': [0, 0], 'quantity': 'displacement'},"     \
                        "{'part': 'b', 'at': [0, 0], 'quantity': 'displacement'}],"

/* With tension T, a pressure p moves a head's centre by p a^2 / (4 T) and sweeps pi a^4 p / (8 T).
 * A force F at the centre sweeps F a^2 / (4 T). */
START_TEST(a_pressed_head_moves_the_other_through_the_air)
{
    Rendering rendering = rendering_on(
        "spectral", DRUM "'play': [{'type': 'force', 'part': 'a', 'at': [0, 0], 'peak': 0.01, "
                         "'duration': 0.06}], " FOR(0.06));
    const double area = M_PI * RADIUS * RADIUS;
    const double yield = RADIUS * RADIUS / (4.0 * 2000.0);
    const double softness = area * 0.04 / (BS_AIR_DENSITY * pow(BS_SOUND_SPEED, 2));
    const double pressure = 0.01 * yield / (softness + area * yield);
    ASSERT_RELATIVE(wave_at(rendering_wave(&rendering, 1), 0.03), -pressure * yield, 0.05);
    rendering_free(&rendering);
}
END_TEST

static const char *const events[] = {
    "{'part': 'a', 'at': [0.3, 0], 'mallet': 'stick', 'speed': 1}",
    "{'type': 'pluck', 'part': 'a', 'amplitude': 1e-3, 'width': 0.03, 'time': 0.002}",
    "{'type': 'initial', 'mode': 1, 'amplitude': 5e-4, 'time': 0.002}",
};

START_TEST(two_heads_keep_the_ledger_under_any_event)
{
    Rendering rendering = rendering_on("spectral", DRUM "'play': [%s], " FOR(0.04), events[_i]);
    const Entry *last = &rendering_ledger(&rendering)->last;
    ASSERT_WITHIN(rendering_imbalance(&rendering), 0.0, 5e-4);
    ck_assert(last->radiated > 0.3 * last->dissipated && last->radiated < last->dissipated);
    ck_assert_double_gt(wave_rms(rendering_wave(&rendering, 1)),
                        0.2 * wave_rms(rendering_wave(&rendering, 0)));
    rendering_free(&rendering);
}
END_TEST

/* The disc's lowest mode is at 396 Hz, which is the lowest of a tube 0.2 m long. */
static double decay_over_tube(double length)
{
    Rendering rendering = rendering_on(
        "spectral",
        IN_AIR
        "'instrument': {'type': 'assembly', 'parts': ["
        "{'name': 'disc', 'position': [0, 0, 0.03], 'instrument': {'type': 'plate', " METAL
        ", 'radius': 0.05, 'thickness': 4.05e-4, 'edge': 'clamped', 'damping': 'none'}},"
        "{'name': 'tube', 'instrument': {'type': 'wall', 'radius': 0.025, 'height': %g, "
        "'bottom': true}}]}, 'play': [{'type': 'force', 'part': 'disc', 'at': [0, 0], "
        "'peak': 0.01, 'duration': 0.003}], 'pickups': [{'part': 'disc', 'at': [0, 0]}], " FOR(0.2),
        length);
    const Wave wave = wave_between(rendering_wave(&rendering, 0), 0.02, 0.18);
    const double rate = wave_decay(wave, wave_pitch(wave, 396.0, 0.05));
    ASSERT_WITHIN(rendering_imbalance(&rendering), 0.0, 1e-4);
    rendering_free(&rendering);
    return rate;
}

START_TEST(a_tuned_tube_hastens_the_decay)
{
    ck_assert_double_gt(decay_over_tube(0.2), 5.0 * decay_over_tube(0.1));
}
END_TEST

static const double ball = 0.02;
static const double ahead = 0.5;

/* The pressure under a raised cosine of 1 N. The response to an impulse is the inverse transform of
 * rho a^3 (1 + i k r) / (r^2 (2 + 2 i k a - k^2 a^2)) over the mass, and x is time in a / c. */
static double sphere_pressure(double time, double duration)
{
    const double step = 0.02;
    double sum = 0.0;
    for (int i = 0; i < 600; i++) {
        const double x = (i + 0.5) * step;
        const double along = (time - (ahead - ball + x * ball) / BS_SOUND_SPEED) / duration;
        const double force = along > 0.0 && along < 1.0 ? pow(sin(M_PI * along), 2) : 0.0;
        sum += force * exp(-x) * (cos(x) - (1.0 - ball / ahead) * sin(x)) * step;
    }
    return sum * BS_AIR_DENSITY / (ahead * 4.0 / 3.0 * M_PI * ball * METAL_DENSITY);
}

/* The largest error in the click of a blow, over its peak. */
static double click_error(Wave wave, double start, double duration)
{
    double worst = 0.0;
    double peak = 0.0;
    wave = wave_between(wave, start, start + 0.005);
    for (size_t i = 0; i < wave.count; i++) {
        const double expected = sphere_pressure(wave_time(wave, i) - start, duration);
        worst = fmax(worst, fabs(wave_sample(wave, i) - expected));
        peak = fmax(peak, fabs(expected));
    }
    return worst / peak;
}

static const double blows[] = {2e-4, 2e-3};

/* The slow blow is far quieter, so it shows any sound that forced motion should not make. */
START_TEST(a_struck_sphere_clicks_as_theory_says)
{
    Scratch scratch = scratch_create();
    const Surface sphere = sphere_surface(ball, M_PI, 24, &scratch.arena);
    Rendering rendering = rendering_on(
        "modal",
        IN_AIR "'instrument': {'type': 'mesh', 'file': '%s', 'unit': 'm', " METAL "}, 'play': ["
               "{'type': 'force', 'at': [0, 0, %g], 'peak': 1, 'duration': %g},"
               "{'type': 'force', 'at': [0, 0, %g], 'peak': 1, 'duration': %g, 'time': 0.005}],"
               "'pickups': [{'type': 'microphone', 'position': [0, 0, %g]}],"
               "'render': {'quality': 'draft', 'duration': 0.02}",
        soup_write(&scratch, "ball.obj", &sphere), ball, blows[0], ball, blows[1], -ahead);
    for (size_t b = 0; b < 2; b++) {
        ASSERT_WITHIN(click_error(rendering_wave(&rendering, 0), 0.005 * (double)b, blows[b]), 0.0,
                      0.03);
    }
    rendering_free(&rendering);
    scratch_destroy(&scratch);
}
END_TEST

/* Until its waves reach the rim a plate is endless, and gives rho F / (2 pi r) over its mass per
 * area (Heckl's result, derived from Rayleigh's integral). Every low mode then moves as a mass. */
START_TEST(a_struck_disc_clicks_as_an_endless_plate)
{
    Rendering rendering = rendering_on(
        "spectral",
        IN_AIR "'instrument': {'type': 'plate', 'radius': 0.1, 'thickness': 0.001, " METAL
               ", 'edge': '%s'}, 'play': [{'type': 'force', 'at': [0, 0], 'peak': 0.1, "
               "'duration': 2e-4}], 'pickups': [{'type': 'microphone', 'position': [0, 0, -2]}],"
               "'render': {'duration': 0.015}",
        _i ? "clamped" : "free");
    const Wave wave = rendering_wave(&rendering, 0);
    const double arrival = 2.0 / BS_SOUND_SPEED;
    const double peak = BS_AIR_DENSITY * 0.1 / (2.0 * M_PI * 2.0 * METAL_DENSITY * 0.001);
    ASSERT_WITHIN(wave_peak(wave_between(wave, 0.0, arrival - 5e-5)), 0.0, 0.02 * peak);
    ASSERT_RELATIVE(wave_peak(wave_between(wave, arrival, arrival + 1.2e-4)), peak,
                    _i ? 0.25 : 0.1);
    rendering_free(&rendering);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, an_open_head_sounds_as_its_mode_on_both_engines);
    tcase_add_test(tests, a_baffle_hears_rayleighs_integral_of_the_loaded_motion);
    tcase_add_test(tests, a_pressed_head_moves_the_other_through_the_air);
    tcase_add_loop_test(tests, two_heads_keep_the_ledger_under_any_event, 0, BS_COUNT_OF(events));
    tcase_add_test(tests, a_tuned_tube_hastens_the_decay);
    tcase_add_test(tests, a_struck_sphere_clicks_as_theory_says);
    tcase_add_loop_test(tests, a_struck_disc_clicks_as_an_endless_plate, 0, 2);
}
