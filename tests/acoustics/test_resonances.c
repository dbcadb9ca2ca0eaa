/* The resonances that are found on ring elements, against those of cylinders and tubes. */
#include "acoustics/bem/response.h"
#include "acoustics/rings/rings.h"
#include "tests/support/near.h"
#include "tests/support/suite.h"

enum { HARMONICS = 2, MOST_UNKNOWNS = 400 };

typedef struct {
    Boundary *boundary;
    Response *response;
} Vessel;

/* A cylinder with a closed bottom, whose top is open inside the radius `mouth`. */
static Vessel vessel_create(double radius, double depth, double mouth, double top)
{
    static const float still[MOST_UNKNOWNS];
    const ProfilePoint points[] = {
        {0, -depth, 1e-3}, {radius, -depth, 1e-3}, {radius, 0, 1e-3}, {mouth, 0, 1e-3}};
    const TurnedSurface wall = {.profile = {points, mouth < radius ? 4 : 3}, .moves = true};
    const Frame frame = {.axes = {bs_axis(0), bs_axis(1), bs_axis(2)}};
    Error error = {0};
    Rings *rings = bs_rings_create(&wall, 1, frame, (BoundaryReach){top, 1.0}, &error);
    ck_assert_ptr_nonnull(rings);
    ck_assert_uint_le(rings->base.blocks[0].size, MOST_UNKNOWNS);
    const ResponseShape shapes[HARMONICS] = {{0, still, 0.0, 0.0}, {1, still, 0.0, 0.0}};
    Response *response = bs_response_create(&rings->base, shapes, HARMONICS, top, &error);
    ck_assert_ptr_nonnull(response);
    return (Vessel){&rings->base, response};
}

static const Resonance *lowest_of(Vessel vessel, size_t least)
{
    size_t count = 0;
    const Resonance *all = bs_response_resonances(vessel.response, 0, &count);
    ck_assert_uint_ge(count, least);
    return all;
}

static void vessel_destroy(Vessel vessel)
{
    bs_response_destroy(vessel.response);
    bs_boundary_destroy(vessel.boundary);
}

static size_t count_near(const Resonance *all, size_t count, double wavenumber, double fraction)
{
    size_t near = 0;
    for (size_t i = 0; i < count; i++) {
        near += fabs(all[i].wavenumber - wavenumber) <= fraction * wavenumber;
    }
    return near;
}

START_TEST(a_closed_cylinder_has_each_of_its_modes_once)
{
    /* The zeros of J_0' and J_1'. With this depth, two modes of the first harmonic coincide. */
    static const double zeros[HARMONICS][4] = {{0.0, 3.831706, 7.015587, 10.173468},
                                               {1.841184, 5.331443, 8.536316, 11.706005}};
    const double radius = 0.3;
    const double depth = 2.0 * M_PI * radius / zeros[0][1];
    const double top = 35.0;
    const Vessel vessel = vessel_create(radius, depth, 0.0, top);
    for (size_t n = 0; n < HARMONICS; n++) {
        size_t count = 0;
        const Resonance *all = bs_response_resonances(vessel.response, n, &count);
        size_t expected = 0;
        for (size_t i = 0; i < BS_COUNT_OF(zeros[n]); i++) {
            for (int along = 0; along < 6; along++) {
                const double k = hypot(zeros[n][i] / radius, along * M_PI / depth);
                const bool coincides = n == 0 && 2 * (int)i + along == 2;
                expected += k < top;
                ck_assert(k >= top || count_near(all, count, k, 1e-4) == (coincides ? 2U : 1U));
            }
        }
        ck_assert_uint_eq(count_near(all, count, 0.5 * top, 1.0), expected);
        for (size_t i = 0; i < count; i++) {
            ASSERT_WITHIN(all[i].width, 0.0, 2e-4 * vessel.boundary->step);
        }
    }
    vessel_destroy(vessel);
}
END_TEST

/* Kirchhoff's attenuation, as a loss factor. The ends add only to the thermal part. */
START_TEST(a_closed_tube_loses_energy_in_its_boundary_layers)
{
    const double radius = 0.01;
    const Vessel vessel = vessel_create(radius, 1.0, 0.0, 10.0);
    const Resonance *all = lowest_of(vessel, 4);
    for (int i = 1; i < 4; i++) {
        const double viscous = sqrt(2.0 * 1.51e-5 / (i * M_PI * BS_SOUND_SPEED));
        const double thermal = 0.4 * viscous / sqrt(0.71);
        ASSERT_RELATIVE(all[i].wall_loss, (viscous + thermal) / radius + 2.0 * thermal, 0.005);
    }
    vessel_destroy(vessel);
}
END_TEST

/* Levine and Schwinger's end correction, and a monopole's radiation. */
START_TEST(an_open_tube_rings_at_a_quarter_wave_and_radiates)
{
    const double radius = 0.02;
    const double length = 0.4 + 0.6133 * radius;
    const double k = 0.5 * M_PI / length;
    const Vessel vessel = vessel_create(radius, 0.4, radius, 20.0);
    const Resonance *lowest = lowest_of(vessel, 1);
    ASSERT_CENTS(lowest->wavenumber, k, 1.0);
    ASSERT_WITHIN(lowest->width, pow(k * radius, 2.0) / (4.0 * length),
                  1e-4 * vessel.boundary->step);
    vessel_destroy(vessel);
}
END_TEST

/* Rayleigh's conductivity of a hole is its diameter. This one lies far under the first sample. */
START_TEST(a_vessel_with_a_small_hole_is_a_helmholtz_resonator)
{
    const Vessel vessel = vessel_create(0.15, 0.3, 0.002, 10.0);
    ASSERT_RELATIVE(lowest_of(vessel, 1)->wavenumber, sqrt(0.004 / (M_PI * 0.15 * 0.15 * 0.3)),
                    0.01);
    vessel_destroy(vessel);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_closed_cylinder_has_each_of_its_modes_once);
    tcase_add_test(tests, a_closed_tube_loses_energy_in_its_boundary_layers);
    tcase_add_test(tests, an_open_tube_rings_at_a_quarter_wave_and_radiates);
    tcase_add_test(tests, a_vessel_with_a_small_hole_is_a_helmholtz_resonator);
}
