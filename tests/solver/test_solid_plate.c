/* Flat plates as orthotropic solids, against independent solutions. */
#include "solver/continuum/basis_factory.h"
#include "solver/continuum/sheet_modes.h"
#include "tests/support/near.h"
#include "tests/support/rendering.h"
#include "tests/support/suite.h"
#include "tests/support/text.h"

#define SPRUCE                                                                                     \
    "'material': {'young': [11e9, 0.86e9, 0.47e9], 'shear': [0.7e9, 0.67e9, 0.033e9],"             \
    "'poisson': [0.37, 0.47, 0.44], 'density': 420}"
#define HARDWOOD                                                                                   \
    "'material': {'young': [13e9, 1.4e9, 0.7e9], 'shear': [1.1e9, 0.8e9, 0.27e9],"                 \
    "'poisson': [0.3, 0.6, 0.6], 'density': 760}"
/* METAL, written as if it had a grain. */
#define GRAINED_METAL                                                                              \
    "'material': {'young': [2e11, 2e11, 2e11], 'poisson': 0.3, 'density': 8000,"                   \
    "'shear': [76.923077e9, 76.923077e9, 76.923077e9]}"

enum { MODES = 8 };

/* From the spline solution in scripts/validation/solid_plates.py, on seven cells. */
static const struct {
    const char *plate;
    double hz[MODES];
} solved[] = {
    {"'length': 0.42, 'width': 0.19, 'thickness': 0.003," SPRUCE,
     {50.73, 89.24, 122.49, 135.32, 158.29, 247.18, 254.41, 287.78}},
    {"'length': 0.46, 'width': 0.33, 'thickness': 0.004, 'edge': 'clamped'," SPRUCE,
     {120.6, 194.24, 289.81, 321.35, 345.71, 451.41, 493.37, 548.33}},
    {"'length': 0.3, 'width': 0.2, 'thickness': 0.008, 'edge': 'pinned'," SPRUCE,
     {294.35, 611.99, 880.12, 1110.38, 1119.72, 1536.47, 1714.19, 1832.95}},
    {"'radius': 0.15, 'thickness': 0.003," SPRUCE,
     {61.21, 70.91, 152.26, 159.09, 211.36, 278.19, 278.33, 312.01}},
    {"'radius': 0.1, 'thickness': 0.008, 'edge': 'clamped'," HARDWOOD,
     {988.0, 1453.94, 2110.59, 2327.15, 2894.16, 2928.81, 3603.64, 3877.29}},
    {"'length': 0.15, 'width': 0.08, 'thickness': 0.03," HARDWOOD,
     {2302.28, 4099.5, 4424.25, 5183.47, 5324.78, 6484.35, 7389.24, 7513.9}},
};

/* Three cents is the agreement of the two methods at a clamped rim. */
START_TEST(a_plate_has_the_modes_of_its_solid)
{
    Scene *scene =
        scene_on("auto", "'instrument': {'type': 'plate', 'damping': 'none', 'spacing': 0.02, %s}",
                 solved[_i].plate);
    Modes modes;
    Error error = {0};
    ck_assert_msg(bs_planned_modes_find(&scene->sheets, MODES, &modes, &error), "%s",
                  error.message);
    for (size_t m = 0; m < MODES; m++) {
        ASSERT_CENTS(bs_modes_numbered(&modes, m + 1)->hz, solved[_i].hz[m], 3.0);
    }
    bs_arena_free(&modes.arena);
    bs_scene_destroy(scene);
}
END_TEST

/* The elastic modes' static responses to a pressure round one point. A sum over the modes does not
 * depend on how a pair of equal frequency is oriented. */
typedef struct {
    double height, volume;
    double complex pressure;
} Responses;

static Responses responses_of(const char *plate, double top_hz)
{
    enum { MOST = 400 };
    Scene *scene = scene_of("'instrument': {'type': 'plate', 'spacing': 0.02, %s}", plate);
    const double omega = 2.0 * M_PI * top_hz;
    Error error = {0};
    SheetBasis *basis = bs_sheet_basis_create(scene->system.parts[0].continuum,
                                              (BasisReach){omega, omega, 300}, &error);
    ck_assert_msg(basis && basis->count <= MOST, "%s", error.message);
    Vec3 pushed[MOST];
    double volumes[MOST];
    double complex transfers[MOST];
    WallPoint wall;
    ck_assert(basis->methods->sample(basis, (Vec3){0.04, -0.03, 0}, 0.015, pushed, &wall, &error));
    ck_assert(basis->methods->sweep(basis, volumes, &error));
    ck_assert(basis->methods->radiate(basis, (Listener){.position = {0.1, 0.2, 0.3}, .side = 1.0},
                                      transfers, &error));
    double amplitudes[MOST] = {0};
    Responses responses = {0};
    for (size_t m = basis->rigid_count; m < basis->count; m++) {
        amplitudes[m] = pushed[m].z / pow(basis->omegas[m], 2);
        responses.volume += amplitudes[m] * volumes[m];
        responses.pressure += amplitudes[m] * transfers[m];
    }
    Vec3 moved;
    ck_assert(
        basis->methods->expand(basis, amplitudes, &(Vec3){0.02, -0.05, 0}, 1, &moved, &error));
    responses.height = moved.z;
    bs_sheet_basis_destroy(basis);
    bs_scene_destroy(scene);
    return responses;
}

START_TEST(a_disc_whose_grain_is_nominal_responds_as_a_body_of_revolution)
{
#define DISC "'radius': 0.1, 'thickness': 0.002, 'edge': 'clamped',"
    const Responses grained = responses_of(DISC GRAINED_METAL, 6000);
    const Responses turned = responses_of(DISC METAL, 6000);
    ASSERT_RELATIVE(grained.height, turned.height, 0.01);
    ASSERT_RELATIVE(grained.volume, turned.volume, 0.01);
    ck_assert_double_lt(cabs(grained.pressure / turned.pressure - 1.0), 0.02);
}
END_TEST

/* The first basis is all the solid's, and the second mostly of beam functions. By reciprocity the
 * volume is a uniform load's deflection, which converges in few modes. */
START_TEST(a_rectangles_higher_modes_repeat_none_of_the_solids)
{
    const char *plate = "'length': 0.3, 'width': 0.2, 'thickness': 3e-4, 'edge': 'clamped'," METAL;
    const Responses few = responses_of(plate, 400);
    const Responses many = responses_of(plate, 4000);
    ASSERT_RELATIVE(many.volume, few.volume, 0.05);
    ASSERT_RELATIVE(many.height, few.height, 0.05);
}
END_TEST

/* Beads are right in the plane, where shear through the thickness plays no part. */
START_TEST(a_thick_plate_is_played_in_its_plane)
{
    const char *const preset =
        "'instrument': {'type': 'plate', 'length': 0.4, 'width': 0.1, 'thickness': 0.02,"
        "'spacing': 0.005, 'damping': 'none'," METAL "}, 'render': {'duration': 0.004},"
        "'play': [{'at': [0.5, 0.5], 'direction': [0, 1, 0], 'mallet': 'rubber'}],"
        "'pickups': [{'at': [0.1, 0.5], 'direction': [0, 1, 0], 'quantity': 'velocity'}]";
    Rendering solid = rendering_on("auto", "%s", preset);
    Rendering beads = rendering_on("leapfrog", "%s", preset);
    ck_assert(bs_sheet_plan_has(&solid.scene->sheets, 0) && !solid.scene->fallback);
    ck_assert_double_lt(wave_distance(rendering_wave(&solid, 0), rendering_wave(&beads, 0)), 0.03);
    rendering_free(&solid);
    rendering_free(&beads);
}
END_TEST

START_TEST(a_wooden_shell_is_left_to_its_beads)
{
    Scene *scene = scene_on("auto", "'instrument': {'type': 'shell', 'radius': 0.1, 'rise': 0.03,"
                                    "'thickness': 0.003, 'spacing': 0.02, 'material': 'maple'}");
    ASSERT_CONTAINS(scene->sheets.parts[0].refusal, "grain");
    bs_scene_destroy(scene);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_plate_has_the_modes_of_its_solid, 0, BS_COUNT_OF(solved));
    tcase_add_test(tests, a_disc_whose_grain_is_nominal_responds_as_a_body_of_revolution);
    tcase_add_test(tests, a_rectangles_higher_modes_repeat_none_of_the_solids);
    tcase_add_test(tests, a_thick_plate_is_played_in_its_plane);
    tcase_add_test(tests, a_wooden_shell_is_left_to_its_beads);
}
