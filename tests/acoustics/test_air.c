/* Whole presets in air, against theory. The figures that are called the reference's are from the
 * finite volumes of scripts/validation/air.py. */
#include "base/quadrature.h"
#include "tests/support/near.h"
#include "tests/support/rendering.h"
#include "tests/support/suite.h"

#define HEAD                                                                                       \
    "{'name': 'head', 'instrument': {'type': 'membrane', 'radius': 0.18, 'thickness': 2.5e-4,"     \
    "'tension': 2000, 'damping': 'none',"                                                          \
    "'material': {'young': 3.5e9, 'poisson': 0.38, 'density': 1390}}}"
#define KETTLE                                                                                     \
    "{'name': 'kettle', 'instrument': {'type': 'wall',"                                            \
    "'profile': [[0.18, 0], [0.18, -0.25], [0, -0.25]]}}"

/* A stiff, light and free disc, pushed along its axis. The contact pickup is on the nodal circle of
 * its lowest mode, and the microphones are on the axis. */
static const double disc_radius = 0.1;
static const double disc_heights[] = {0.001, -0.001, 0.05, -0.05, 2.0, -2.0};

static Rendering pushed_disc(bool air)
{
    const double *z = disc_heights;
    return rendering_on(
        "auto",
        "'air': %s, 'instrument': {'type': 'plate', 'radius': %g, 'thickness': 0.002, 'edge': "
        "'free',"
        "'damping': 'none', 'material': {'young': 2e12, 'poisson': 0.3, 'density': 100}},"
        "'play': [{'type': 'force', 'at': [0, 0], 'peak': 0.001, 'duration': 0.005, 'time': "
        "0.002}],"
        "'render': {'duration': 0.03}, 'pickups': [{'at': [0.68, 0]},"
        "{'type': 'microphone', 'position': [0, 0, %g]},"
        "{'type': 'microphone', 'position': [0, 0, %g]},"
        "{'type': 'microphone', 'position': [0, 0, %g]},"
        "{'type': 'microphone', 'position': [0, 0, %g]},"
        "{'type': 'microphone', 'position': [0, 0, %g]},"
        "{'type': 'microphone', 'position': [0, 0, %g]}]",
        air ? "true" : "false", disc_radius, z[0], z[1], z[2], z[3], z[4], z[5]);
}

static double complex transform(Wave wave, double omega)
{
    double complex sum = 0.0;
    for (size_t i = 0; i < wave.count; i++) {
        sum += wave_sample(wave, i) * cexp(-I * omega * wave_time(wave, i));
    }
    return sum;
}

/* One push gives it speeds that are inversely as its masses. */
START_TEST(a_disc_carries_lambs_added_mass)
{
    double speeds[2];
    for (int air = 0; air < 2; air++) {
        Rendering rendering = pushed_disc(air);
        speeds[air] = wave_integral(wave_between(rendering_wave(&rendering, 0), 0.0, 0.007));
        rendering_free(&rendering);
    }
    const double own = 100.0 * 0.002 * M_PI * pow(disc_radius, 2.0);
    ASSERT_RELATIVE(own * (speeds[0] / speeds[1] - 1.0),
                    8.0 / 3.0 * BS_AIR_DENSITY * pow(disc_radius, 3.0), 0.02);
}
END_TEST

/* Near it the flow is Lamb's incompressible one, and far away that becomes a dipole's wave. With
 * ka = 0.2, that is true to about 2%. */
START_TEST(an_oscillating_disc_is_heard_in_front_and_behind_from_a_millimetre_to_far_away)
{
    Rendering rendering = pushed_disc(true);
    const double k = 2.0;
    const double omega = k * BS_SOUND_SPEED;
    const double complex acceleration = transform(rendering_wave(&rendering, 0), omega);
    for (size_t i = 0; i < BS_COUNT_OF(disc_heights); i++) {
        const double z = fabs(disc_heights[i]);
        const double still =
            2.0 / M_PI * BS_AIR_DENSITY * (disc_radius - z * atan(disc_radius / z));
        const double complex expected =
            copysign(still, disc_heights[i]) * (1.0 + I * k * z) * cexp(-I * k * z);
        const double complex heard =
            transform(rendering_wave(&rendering, i + 1), omega) / acceleration;
        ASSERT_WITHIN(cabs(heard / expected - 1.0), 0.0, z < 1.0 ? 0.02 : 0.06);
    }
    rendering_free(&rendering);
}
END_TEST

/* A small, dead plate outside its mouth sets it ringing. The reference has no boundary layers,
 * which take about 10 cents off the pitch and add to the decay. */
START_TEST(a_helmholtz_resonator_rings_at_its_pitch)
{
    const double hz = 152.5, radiation = 2.54; /* 1/s */
    Rendering rendering = rendering_on(
        "auto", IN_AIR
        "'instrument': {'type': 'assembly', 'parts': [{'name': 'plate', 'position': [0, 0, "
        "0.1], 'instrument': {'type': 'plate', 'radius': 0.02, 'thickness': 1e-4, 'edge': "
        "'clamped', 'damping': {'sigma0': 2000, 'sigma1': 0}, " METAL "}}, {'name': 'bottle',"
        "'instrument': {'type': 'wall', 'profile': [[0.025, 0], [0.025, -0.05], [0.08, -0.05],"
        "[0.08, -0.2], [0, -0.2]]}}]}, 'play': [{'type': 'force', 'part': 'plate', 'at': [0, "
        "0], 'peak': 0.01, 'duration': 0.005}], 'pickups': [{'type': 'microphone', 'position':"
        "[0, 0, -0.18]}], 'render': {'duration': 0.2, 'sample_rate': 8000}");
    const Wave wave = wave_between(rendering_wave(&rendering, 0), 0.02, 0.2);
    const double heard = wave_pitch(wave, hz, 0.1);
    const double walls = wave_decay(wave, heard) - radiation;
    /* The layers flatten it by as much as they damp it. Kirchhoff's rate for the neck is 4.9/s. */
    ASSERT_CENTS(heard + walls / (2.0 * M_PI), hz, 3.0);
    ASSERT_RELATIVE(walls, 4.9, 0.4);
    rendering_free(&rendering);
}
END_TEST

/* The head is pushed in the middle, so a microphone for each of Gauss's latitudes serves. */
START_TEST(the_ledger_books_the_energy_that_passes_through_a_sphere_of_microphones)
{
    enum { LATITUDES = 6 };
    const double radius = 3.0;
    QuadraturePoint rule[LATITUDES];
    bs_gauss_rule(LATITUDES, rule);
    Arena arena = {0};
    const char *microphones = "";
    for (size_t i = 0; i < LATITUDES; i++) {
        const double z = rule[i].at;
        microphones =
            bs_arena_print(&arena, "%s%s{'type': 'microphone', 'position': [%g, 0, %g]}",
                           microphones, i > 0 ? ", " : "", radius * sqrt(1.0 - z * z), radius * z);
    }
    Rendering rendering = rendering_on(
        "auto",
        IN_AIR "'instrument': {'type': 'assembly', 'parts': [" HEAD
               "%s]}, 'play': [{'type': 'force',"
               "'part': 'head', 'at': [0, 0], 'peak': 0.01, 'duration': 0.003}], 'pickups': [%s],"
               "'render': {'duration': 0.6, 'sample_rate': 8000, 'quality': 'draft'}",
        _i == 0 ? "" : ", " KETTLE, microphones);
    double energy = 0.0;
    for (size_t i = 0; i < LATITUDES; i++) {
        const Wave wave = rendering_wave(&rendering, i);
        energy += rule[i].weight * pow(wave_rms(wave), 2.0) * (double)wave.count / wave.rate;
    }
    energy *= 2.0 * M_PI * radius * radius / (BS_AIR_DENSITY * BS_SOUND_SPEED);
    ASSERT_RELATIVE(energy, rendering_ledger(&rendering)->last.radiated, 0.05);
    rendering_free(&rendering);
    bs_arena_free(&arena);
}
END_TEST

/* The reference's modes with one, two and three nodal diameters. */
START_TEST(a_kettle_drum_has_the_references_pitches)
{
    static const double modes[] = {210.65, 300.95, 385.52};
    Rendering rendering = rendering_on(
        "auto",
        IN_AIR "'instrument': {'type': 'assembly', 'parts': [" HEAD ", " KETTLE "]},"
               "'play': [{'type': 'force', 'part': 'head', 'at': [0.6, 0], 'peak': 0.01,"
               "'duration': 0.002}], 'pickups': [{'type': 'microphone', 'position': [0.1, 0, "
               "0.03]}], 'render': {'duration': 0.5, 'sample_rate': 8000, 'quality': 'draft'}");
    const Wave wave = wave_between(rendering_wave(&rendering, 0), 0.2, 0.5);
    for (size_t i = 0; i < BS_COUNT_OF(modes); i++) {
        ASSERT_CENTS(wave_pitch(wave, modes[i], 0.02), modes[i], 2.0);
    }
    rendering_free(&rendering);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_disc_carries_lambs_added_mass);
    tcase_add_test(tests,
                   an_oscillating_disc_is_heard_in_front_and_behind_from_a_millimetre_to_far_away);
    tcase_add_test(tests, a_helmholtz_resonator_rings_at_its_pitch);
    tcase_add_loop_test(
        tests, the_ledger_books_the_energy_that_passes_through_a_sphere_of_microphones, 0, 2);
    tcase_add_test(tests, a_kettle_drum_has_the_references_pitches);
}
