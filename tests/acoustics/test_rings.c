/* Ring elements against theory, by direct solves. */
#include "tests/support/hankel.h"
#include "tests/support/near.h"
#include "tests/support/ring_solves.h"
#include "tests/support/suite.h"

enum { ARC_POINTS = 361 };

static double rocking(Vec3 place, Vec3 normal, const void *context)
{
    return place.x * rings_rising(place, normal, context);
}

static double swelling(Vec3 place, Vec3 normal, const void *context)
{
    (void)place;
    (void)normal;
    (void)context;
    return 1.0;
}

/* The masses are the classical (8/3) density a^3 and (16/45) density a^5, and the resistance is
 * that of the dipole they imply. */
START_TEST(a_disc_has_its_added_mass_and_radiates_as_a_dipole)
{
    const double a = 0.2;
    const TurnedSurface disc = SHEET({0, 0, 1e-3}, {a, 0, 1e-3});
    Rings *rings = rings_of(&disc, 1, 100.0);
    const double mass = 8.0 / 3.0 * BS_AIR_DENSITY * pow(a, 3);
    ASSERT_RELATIVE(creal(rings_mass(rings, 0, 0.0, rings_rising)), mass, 3e-4);
    ASSERT_RELATIVE(creal(rings_mass(rings, 1, 0.0, rocking)), mass * a * a * 2.0 / 15.0, 5e-4);
    RingSolution slow;
    const double k = 0.02 / a;
    rings_solve(&slow, rings, 0, k, rings_rising, NULL);
    ASSERT_RELATIVE(-cimag(slow.mass), mass * pow(k * a, 3) * 2.0 / (9.0 * M_PI), 1e-3);
    ASSERT_RELATIVE(rings_far_power(rings, &slow), -cimag(slow.mass), 1e-4);
    ASSERT_RELATIVE(cabs(rings_pressure(rings, &slow, (Vec3){0, 0, 1000.0})),
                    mass * k / (4.0 * M_PI * 1000.0), 1e-3);
    /* The jump is (4 / pi) sqrt(a^2 - r^2), and each face has half of it. */
    const double height = 1e-3;
    const double ahead = BS_AIR_DENSITY * 2.0 / M_PI * (a - height * atan(a / height));
    ASSERT_RELATIVE(creal(rings_pressure(rings, &slow, (Vec3){0, 0, height})), ahead, 1e-3);
    ASSERT_RELATIVE(creal(rings_pressure(rings, &slow, (Vec3){0, 0, -height})), -ahead, 1e-3);
    ASSERT_RELATIVE(rings->base.methods->integrate(&rings->base, 0, slow.jump).square,
                    8.0 * pow(a, 4) / M_PI, 2e-3);
    bs_boundary_destroy(&rings->base);
}
END_TEST

typedef struct {
    size_t degree, order;
    double ka, tolerance;
} SphereCase;

/* An associated Legendre function of the polar angle, to any scale. */
static double spherical_harmonic(Vec3 place, Vec3 normal, const void *context)
{
    (void)normal;
    const SphereCase *wave = context;
    const Vec3 ray = bs_unit(place);
    const double m = (double)wave->order;
    double below = 0.0;
    double own = pow(hypot(ray.x, ray.y), m);
    for (size_t degree = wave->order; degree < wave->degree; degree++) {
        const double l = (double)degree;
        const double above = ((2.0 * l + 1.0) * ray.z * own - (l + m) * below) / (l - m + 1.0);
        below = own;
        own = above;
    }
    return own;
}

static double harmonic_norm(const SphereCase *wave)
{
    enum { STEPS = 2000 };
    double sum = 0.0;
    for (size_t i = 0; i < STEPS; i++) {
        const double angle = M_PI * ((double)i + 0.5) / STEPS;
        sum += pow(spherical_harmonic((Vec3){sin(angle), 0.0, cos(angle)}, (Vec3){0}, wave), 2) *
               sin(angle) * M_PI / STEPS;
    }
    return (wave->order == 0 ? 2.0 : 1.0) * M_PI * sum;
}

/* Over the density and the harmonic, at a distance from the centre of a sphere of radius 1. */
static double complex sphere_pressure(const SphereCase *wave, double r, bool inside)
{
    const double complex value = hankel((int)wave->degree, wave->ka * r);
    const double complex slope = wave->ka * hankel_slope((int)wave->degree, wave->ka);
    return inside ? -creal(value) / creal(slope) : -value / slope;
}

static Profile arc_of(ProfilePoint *points, double radius, double from, double to)
{
    for (size_t i = 0; i < ARC_POINTS; i++) {
        const double angle = from + (to - from) * (double)i / (ARC_POINTS - 1);
        points[i] =
            (ProfilePoint){angle < 3.1415 ? radius * sin(angle) : 0.0, radius * cos(angle), 1e-3};
    }
    return (Profile){points, ARC_POINTS};
}

/* The last few lie near the top, where the splines have three spans to a wave. */
static const SphereCase sphere_cases[] = {
    {0, 0, 0.3, 2e-4},   {1, 0, 0.1, 2e-4},    {1, 1, 1.0, 2e-4}, {2, 2, 0.2, 2e-4},
    {2, 0, 2.5, 2e-4},   {6, 5, 1.5, 5e-4},    {5, 1, 8.0, 1e-3}, {3, 0, 16.5, 2e-3},
    {12, 9, 16.0, 1e-2}, {24, 24, 12.0, 1e-2},
};

START_TEST(a_thin_sphere_follows_its_bessel_functions)
{
    const SphereCase *wave = &sphere_cases[_i];
    ProfilePoint points[ARC_POINTS];
    const TurnedSurface sphere = {.profile = arc_of(points, 1.0, 0.0, M_PI), .moves = true};
    Rings *rings = rings_of(&sphere, 1, 18.0);
    RingSolution solution;
    rings_solve(&solution, rings, wave->order, wave->ka, spherical_harmonic, wave);
    const double complex jump =
        sphere_pressure(wave, 1.0, false) - sphere_pressure(wave, 1.0, true);
    const double complex mass = BS_AIR_DENSITY * harmonic_norm(wave) * jump;
    ASSERT_WITHIN(cabs(solution.mass / mass - 1.0), 0.0, wave->tolerance);
    ASSERT_RELATIVE(rings_far_power(rings, &solution), -cimag(mass), 5.0 * wave->tolerance);
    if (-cimag(mass) > 1e-5 * cabs(mass)) {
        ASSERT_RELATIVE(rings_far_power(rings, &solution), -cimag(solution.mass), wave->tolerance);
    }
    const double distances[] = {0.8, 0.997, 1.003, 1.2, wave->order < 20 ? 6.0 : 1.5};
    for (size_t d = 0; d < BS_COUNT_OF(distances); d++) {
        const double theta = 0.1 / (1.0 + (double)wave->order);
        const Vec3 ray = {0.97 * cos(theta), 0.97 * sin(theta), sqrt(1.0 - 0.97 * 0.97)};
        const double psi = (double)wave->order * theta;
        const double complex expected = BS_AIR_DENSITY * (cos(psi) + sin(psi)) *
                                        spherical_harmonic(ray, ray, wave) *
                                        sphere_pressure(wave, distances[d], distances[d] < 1.0);
        const double complex heard = rings_pressure(rings, &solution, bs_scale(distances[d], ray));
        ASSERT_WITHIN(cabs(heard / expected - 1.0), 0.0, 10.0 * wave->tolerance);
    }
    bs_boundary_destroy(&rings->base);
}
END_TEST

/* The real part of the pole of the added mass that lies near a wavenumber, from a linear fractional
 * function through three of its values. */
static double resonance_near(Rings *rings, size_t block, double wavenumber, RingMotion motion)
{
    for (int step = 0; step < 3; step++) {
        const double spread = 0.01 * pow(0.2, step);
        double complex masses[3];
        for (size_t i = 0; i < 3; i++) {
            masses[i] =
                rings_mass(rings, block, wavenumber * (1.0 + spread * ((double)i - 1.0)), motion);
        }
        const double complex rises[2] = {masses[1] - masses[0], masses[2] - masses[1]};
        wavenumber *= 1.0 + spread * creal((rises[0] + rises[1]) / (rises[1] - rises[0]));
    }
    return wavenumber;
}

START_TEST(a_closed_cylinder_resonates_at_its_modes)
{
    const double a = 0.15;
    const double length = 0.25;
    const TurnedSurface can[] = {SHEET({0, 0, 1e-4}, {a, 0, 1e-4}),
                                 WALL({a, 0, 0}, {a, -length, 0}, {0, -length, 0})};
    Rings *rings = rings_of(can, 2, 110.0);
    /* The roots are those of the slope of J(n). */
    const struct {
        size_t block;
        double root, half_waves;
    } modes[] = {{0, 0.0, 1}, {1, 1.841184, 0}, {0, 3.831706, 2}, {7, 8.577836, 0}};
    for (size_t m = 0; m < BS_COUNT_OF(modes); m++) {
        const double k = hypot(modes[m].root / a, modes[m].half_waves * M_PI / length);
        ASSERT_CENTS(resonance_near(rings, modes[m].block, 1.001 * k, rocking), k, 0.5);
    }
    /* The sealed air is a spring, beside which the open air's mass is slight. */
    const double k = 0.4;
    ASSERT_RELATIVE(creal(rings_mass(rings, 0, k, rings_rising)),
                    BS_AIR_DENSITY * a * a * (2.0 * a - M_PI / (k * tan(k * length))), 1e-3);
    bs_boundary_destroy(&rings->base);
}
END_TEST

/* Levine and Schwinger's end correction is 0.6127 radii for a narrow tube. */
START_TEST(a_stopped_tube_resonates_at_a_quarter_wave)
{
    const double a = _i ? 0.002 : 0.01;
    const TurnedSurface tube = SHEET({a, 0, 0}, {a, -0.3, 0}, {0, -0.3, 0});
    Rings *rings = rings_of(&tube, 1, 100.0);
    const double k = 0.5 * M_PI / (0.3 + 0.6127 * a);
    ASSERT_CENTS(resonance_near(rings, 0, 1.002 * k, swelling), k, 0.5);
    bs_boundary_destroy(&rings->base);
}
END_TEST

/* Rayleigh's conductivity of a small hole is its diameter. */
START_TEST(a_hole_and_a_vent_make_helmholtz_resonators)
{
    const double radius = 0.15;
    const Vent vent = {.fraction = 0.4, .radius = 3e-4};
    ProfilePoint points[ARC_POINTS];
    const TurnedSurface sphere = {arc_of(points, radius, _i ? 0.0 : vent.radius / radius, M_PI),
                                  true, false, &vent, (size_t)_i};
    Rings *rings = rings_of(&sphere, 1, 50.0);
    const double k = sqrt(2.0 * vent.radius / (4.0 / 3.0 * M_PI * pow(radius, 3)));
    ASSERT_CENTS(resonance_near(rings, 0, 1.002 * k, swelling), k, 2.0);
    bs_boundary_destroy(&rings->base);
}
END_TEST

/* The air between two discs is squeezed out: by thin-film theory its mass is density pi a^4 / (8
 * gap). The rim adds a share of about (4 gap / (pi a)) log(a / gap). */
START_TEST(a_narrow_gap_has_the_mass_of_a_squeezed_film)
{
    const double a = 0.18;
    const double gap = 2e-4;
    const TurnedSurface discs[] = {SHEET({0, gap, 1e-3}, {a, gap, 1e-3}),
                                   SHEET({a, 0, 1e-3}, {0, 0, 1e-3})};
    Rings *rings = rings_of(discs, 2, 100.0);
    const double rim = 2.0 * gap / (M_PI * a) * log(16.0 * M_PI * a / gap);
    ASSERT_RELATIVE(creal(rings_mass(rings, 0, 0.0, rings_rising)),
                    BS_AIR_DENSITY * M_PI * pow(a, 4) / (8.0 * gap) * (1.0 + rim), 5e-3);
    bs_boundary_destroy(&rings->base);
}
END_TEST

typedef struct {
    double order, wavenumber;
} HeadMode;

static double head_mode(Vec3 place, Vec3 normal, const void *context)
{
    (void)normal;
    const HeadMode *mode = context;
    return jn((int)mode->order, mode->wavenumber * place.x);
}

/* These have up to three times as many waves as the coarser splines can follow. The roots of J(n)
 * are by McMahon's expansion. */
START_TEST(slow_modes_sound_as_they_do_on_a_finer_mesh)
{
    const TurnedSurface head = SHEET({0, 0, 1e-4}, {1, 0, 1e-4});
    Rings *meshes[2] = {rings_of(&head, 1, 28.0),
                        rings_with(&head, 1, (BoundaryReach){100.0, 100.0})};
    for (size_t radial = 12; radial <= 36; radial += 8) {
        const double beta = ((double)radial + 0.25) * M_PI;
        const HeadMode mode = {1.0, beta - 3.0 / (8.0 * beta)};
        RingSolution solutions[2];
        for (size_t m = 0; m < 2; m++) {
            rings_solve(&solutions[m], meshes[m], 1, 0.2 * mode.wavenumber, head_mode, &mode);
        }
        ASSERT_RELATIVE(rings_far_power(meshes[0], &solutions[0]),
                        rings_far_power(meshes[1], &solutions[1]), 0.1);
    }
    bs_boundary_destroy(&meshes[0]->base);
    bs_boundary_destroy(&meshes[1]->base);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_disc_has_its_added_mass_and_radiates_as_a_dipole);
    tcase_add_loop_test(tests, a_thin_sphere_follows_its_bessel_functions, 0,
                        BS_COUNT_OF(sphere_cases));
    tcase_add_test(tests, a_closed_cylinder_resonates_at_its_modes);
    tcase_add_loop_test(tests, a_stopped_tube_resonates_at_a_quarter_wave, 0, 2);
    tcase_add_loop_test(tests, a_hole_and_a_vent_make_helmholtz_resonators, 0, 2);
    tcase_add_test(tests, a_narrow_gap_has_the_mass_of_a_squeezed_film);
    tcase_add_test(tests, slow_modes_sound_as_they_do_on_a_finer_mesh);
}
