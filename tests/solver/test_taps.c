/* The taps of modes and the filters of rigid motions, against the transfers that they stand for. */
#include "solver/loading/rigid_sound.h"
#include "tests/support/near.h"
#include "tests/support/suite.h"

static const double tick_rate = 96000.0;

/* Added mass puts the low modes out of order. */
START_TEST(taps_give_each_transfer_and_are_causal)
{
    enum { COUNT = 7 };
    const double omegas[COUNT] = {300.0, 13000.0, 2900.0, 2100.0, 4e4, 9000.0, 1.2e5};
    double complex transfers[COUNT];
    for (size_t m = 0; m < COUNT; m++) {
        transfers[m] = cexp(bs_complex(0.0, 2.0 * (double)m));
    }
    Arena arena = {0};
    const TapRange range = {tick_rate, 50, 200};
    const ModeTaps taps = bs_mode_taps(range, omegas, transfers, COUNT, &arena);
    for (size_t m = 0; m < COUNT; m++) {
        double complex sum = 0.0;
        for (const TapRow *row = taps.rows; row < taps.rows + taps.count; row++) {
            const double weight = m >= row->first && m < row->end ? row->weights[m] : 0.0;
            ck_assert(row->delay >= range.nearest && row->delay <= range.nearest + range.span);
            ck_assert_double_le(fabs(weight), 2.0);
            sum += weight * cexp(bs_complex(0.0, -omegas[m] * (double)row->delay / tick_rate));
        }
        ASSERT_WITHIN(cabs(sum - transfers[m]), 0.0, 1e-12);
    }
    bs_arena_free(&arena);
}
END_TEST

/* The pressure ahead of an oscillating sphere, for a unit acceleration. */
static double complex sphere(double radius, double distance, double omega)
{
    const double complex ik = bs_complex(0.0, omega / BS_SOUND_SPEED);
    return BS_AIR_DENSITY * pow(radius, 3) * (1.0 + ik * distance) *
           cexp(-ik * (distance - radius)) /
           (distance * distance * (2.0 + 2.0 * ik * radius + ik * ik * radius * radius));
}

enum { TICKS = 4096 };

/* What is heard of a mass on a soft support that is given 1 m/s, with samples up to `top_hz`. */
static void click(double radius, double distance, double top_hz, double signal[TICKS])
{
    const double step = 0.75 * BS_SOUND_SPEED / radius;
    double complex transfers[64];
    const RigidSound sound = {0, 1 + (size_t)ceil(2.0 * M_PI * top_hz / step), step, transfers};
    for (size_t i = 0; i < sound.count; i++) {
        transfers[i] = sphere(radius, distance, bs_rigid_sound_omega(&sound, i));
    }
    const double ticks_per_metre = tick_rate / BS_SOUND_SPEED;
    const TapRange range = {tick_rate, (ptrdiff_t)((distance - radius) * ticks_per_metre),
                            (ptrdiff_t)ceil(radius * ticks_per_metre)};
    Arena arena = {0};
    Error error;
    RigidFilter filter;
    ck_assert(bs_rigid_filter_create(&filter, &sound, range, 0.0, 0.0, &arena, &error));
    DelayLine line =
        bs_delay_line_create(tick_rate, 1, (size_t)range.nearest + filter.length, 0, &arena);
    for (size_t tick = 0; tick < TICKS; tick++) {
        bs_rigid_filter_listen(&filter, (double)(tick + 1) / tick_rate, &line);
        signal[tick] = bs_delay_line_next(&line);
    }
    bs_arena_free(&arena);
}

/* The smallest has only three samples, and is three ticks across. */
static const struct {
    double radius, top_hz, error;
} spheres[] = {
    {0.1, 4000.0, 0.02}, {0.025, 20000.0, 0.02}, {0.005, 20000.0, 0.1}, {0.2, 3000.0, 0.02}};

START_TEST(a_sphere_clicks_as_theory_says)
{
    const double radius = spheres[_i].radius;
    const double distance = 1.0;
    static double signal[TICKS];
    click(radius, distance, spheres[_i].top_hz, signal);
    const double arrival = (distance - radius) / BS_SOUND_SPEED * tick_rate + BS_PICKUP_LATENCY;
    for (size_t tick = 0; (double)tick < arrival - 2.0; tick++) {
        ck_assert_double_eq(signal[tick], 0.0);
    }
    for (int octave = 0; octave < 9; octave++) {
        const double hz = 50.0 * exp2(octave);
        const double turn = 2.0 * M_PI * hz / tick_rate;
        double complex sum = 0.0;
        for (size_t tick = 0; tick < TICKS; tick++) {
            sum += signal[tick] * cexp(bs_complex(0.0, turn * (BS_PICKUP_LATENCY - (double)tick)));
        }
        const double complex heard = sum / tick_rate * pow(sin(0.5 * turn) / (0.5 * turn), 2);
        const double complex ratio = heard / sphere(radius, distance, 2.0 * M_PI * hz);
        ASSERT_WITHIN(cabs(ratio - 1.0), 0.0, hz < spheres[_i].top_hz ? spheres[_i].error : 0.6);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, taps_give_each_transfer_and_are_causal);
    tcase_add_loop_test(tests, a_sphere_clicks_as_theory_says, 0, BS_COUNT_OF(spheres));
}
