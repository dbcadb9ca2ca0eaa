/* The modes of sheets in their own bases, against theory and against the beads. */
#include "solver/continuum/sheet_modes.h"
#include "tests/support/near.h"
#include "tests/support/rendering.h"
#include "tests/support/suite.h"

enum { MOST = 200 };

/* The lowest frequencies of an instrument, Hz, as an engine plays it. */
static void find_hz(const char *engine, const char *instrument, size_t count, double hz[MOST])
{
    Scene *scene = scene_on(engine, "'instrument': {%s}", instrument);
    Modes modes;
    Error error = {0};
    ck_assert_msg(bs_planned_modes_find(&scene->sheets, count, &modes, &error), "%s",
                  error.message);
    for (size_t m = 0; m < count; m++) {
        ck_assert_ptr_nonnull(bs_modes_numbered(&modes, m + 1));
        hz[m] = bs_modes_numbered(&modes, m + 1)->hz;
    }
    bs_arena_free(&modes.arena);
    bs_scene_destroy(scene);
}

static double rigidity(double thickness)
{
    return METAL_YOUNG * pow(thickness, 3) / (12.0 * (1.0 - METAL_POISSON * METAL_POISSON));
}

static int compare(const void *left, const void *right)
{
    return (*(const double *)left > *(const double *)right) -
           (*(const double *)left < *(const double *)right);
}

/* The zeros of the Bessel functions under 40, in order. All but those of J0 come twice. */
static void bessel_zeros(double zeros[500])
{
    size_t count = 0;
    for (int n = 0; n < 40; n++) {
        for (int step = 100 * n + 1; step < 4000; step++) {
            const double low = jn(n, 0.01 * step);
            const double high = jn(n, 0.01 * (step + 1));
            for (int copy = 0; low * high < 0.0 && copy < (n > 0 ? 2 : 1); copy++) {
                zeros[count++] = 0.01 * (step + low / (low - high));
            }
        }
    }
    qsort(zeros, count, sizeof(double), compare);
}

/* Bending raises the last of these by over 100 cents. */
START_TEST(a_drum_head_has_its_bending_stiffness)
{
    double zeros[500];
    double hz[MOST];
    bessel_zeros(zeros);
    find_hz("spectral",
            "'type': 'membrane', 'radius': 0.1, 'thickness': 5e-5, 'tension': 1000, 'damping': "
            "'none'," METAL,
            MOST, hz);
    for (size_t m = 0; m < MOST; m++) {
        const double k = zeros[m] / 0.1;
        const double omega = k * sqrt((1000.0 + rigidity(5e-5) * k * k) / (METAL_DENSITY * 5e-5));
        ASSERT_CENTS(hz[m], omega / (2.0 * M_PI), 1.0);
    }
}
END_TEST

START_TEST(a_pinned_rectangle_has_every_mode)
{
    double wanted[30 * 30];
    for (size_t k = 0; k < BS_COUNT_OF(wanted); k++) {
        const size_t along = k / 30 + 1;
        const size_t across = k % 30 + 1;
        wanted[k] = 0.5 * M_PI * sqrt(rigidity(5e-4) / (METAL_DENSITY * 5e-4)) *
                    (pow((double)along / 0.4, 2) + pow((double)across / 0.3, 2));
    }
    qsort(wanted, BS_COUNT_OF(wanted), sizeof(double), compare);
    double hz[MOST];
    find_hz("spectral",
            "'type': 'plate', 'length': 0.4, 'width': 0.3, 'thickness': 5e-4, 'edge': 'pinned', "
            "'damping': 'none'," METAL,
            MOST, hz);
    for (size_t m = 0; m < MOST; m++) {
        ASSERT_CENTS(hz[m], wanted[m], 2.0);
    }
}
END_TEST

/* A thick disc shears, and has rotary inertia. Mindlin's equation for a wavenumber k is a quadratic
 * in omega^2, and a pinned disc's axisymmetric modes have nearly the same k as a thin one's. */
START_TEST(a_thick_wall_shears)
{
    double hz[MOST];
    find_hz("spectral",
            "'type': 'plate', 'radius': 0.2, 'thickness': 0.02, 'edge': 'pinned', 'damping': "
            "'none'," METAL,
            6, hz);
    const double k2 = 29.72 / 0.04;
    const double shear = 0.86 * 0.02 * METAL_YOUNG / (2.0 + 2.0 * METAL_POISSON);
    const double mass = METAL_DENSITY * 0.02;
    const double inertia = mass * 0.02 * 0.02 / 12.0;
    const double a = mass * inertia / shear;
    const double b = mass + k2 * (inertia + mass * rigidity(0.02) / shear);
    const double omega = sqrt((b - sqrt(b * b - 4.0 * a * rigidity(0.02) * k2 * k2)) / (2.0 * a));
    ck_assert_double_lt(omega, 0.96 * k2 * sqrt(rigidity(0.02) / mass));
    ASSERT_CENTS(hz[5], omega / (2.0 * M_PI), 5.0);
}
END_TEST

/* The limit of a thin, long tube is Rayleigh's. */
START_TEST(a_thin_tube_rings_as_rayleigh_says)
{
    double hz[MOST];
    find_hz(
        "spectral",
        "'type': 'shell', 'profile': [[0.1, 0.3, 3e-4], [0.1, 0, 3e-4]], 'damping': 'none'," METAL,
        1, hz);
    ASSERT_CENTS(
        hz[0],
        6.0 / sqrt(5.0) * sqrt(rigidity(3e-4) / (METAL_DENSITY * 3e-4)) / (2.0 * M_PI * 0.01), 5.0);
}
END_TEST

/* A narrow tube gets fewer splines than a flat wall of its thickness, and `high` gives it more. */
START_TEST(a_narrow_tube_has_converged_at_the_top_of_the_band)
{
    Scene *scenes[2];
    for (size_t high = 0; high < 2; high++) {
        scenes[high] = scene_on("spectral",
                                "'instrument': {'type': 'shell', 'profile': [[0.018, 1, 0.0015], "
                                "[0.018, 0, 0.0015]], 'damping': 'none'," METAL
                                "}, 'render': {'quality': '%s'}",
                                high ? "high" : "normal");
    }
    Error error = {0};
    const SheetBasis *normal = bs_sheet_plan_basis(&scenes[0]->sheets, 0, HUGE_VAL, &error);
    const SheetBasis *high = bs_sheet_plan_basis(&scenes[1]->sheets, 0, HUGE_VAL, &error);
    ck_assert_msg(normal && high, "%s", error.message);
    ck_assert_double_gt(normal->omegas[normal->count - 1], 2.0 * M_PI * 19500.0);
    ck_assert_uint_gt(high->count, normal->count);
    for (size_t m = normal->rigid_count; m < normal->count; m++) {
        ASSERT_CENTS(normal->omegas[m], high->omegas[m], 2.0);
    }
    bs_scene_destroy(scenes[0]);
    bs_scene_destroy(scenes[1]);
}
END_TEST

/* Its wall is thicker than a shear wave at 20 kHz is long. */
START_TEST(a_thick_wall_keeps_to_the_limit_on_modes)
{
    Scene *scene = scene_on(
        "spectral", "'instrument': {'type': 'plate', 'radius': 0.08, 'thickness': 0.005, 'edge': "
                    "'clamped', 'material': {'young': 1e7, 'poisson': 0.45, 'density': 1000}}");
    Error error = {0};
    const SheetBasis *basis = bs_sheet_plan_basis(&scene->sheets, 0, HUGE_VAL, &error);
    ck_assert_msg(basis, "%s", error.message);
    ASSERT_RELATIVE((double)basis->count, 8000.0, 0.15);
    bs_scene_destroy(scene);
}
END_TEST

#define DISC                                                                                       \
    "'type': 'plate', 'radius': 0.1, 'thickness': 0.001, 'spacing': 0.004, 'damping': "            \
    "'none'," METAL

/* The mesh's own seams split the pairs with three nodal diameters, so those are left out. */
START_TEST(asymmetry_splits_pairs_as_on_the_beads)
{
    double hz[2][MOST];
    for (int e = 0; e < 2; e++) {
        find_hz(e ? "spectral" : "leapfrog", DISC ", 'edge': 'clamped', 'asymmetry': 0.01", 5,
                hz[e]);
    }
    for (size_t m = 1; m < 5; m += 2) {
        ASSERT_RELATIVE(hz[1][m + 1] / hz[1][m] - 1.0, hz[0][m + 1] / hz[0][m] - 1.0, 0.1);
    }
}
END_TEST

/* The spring raises the first mode by a fifth. */
START_TEST(a_support_moves_the_modes_as_on_the_beads)
{
    double hz[2][MOST];
    for (int e = 0; e < 2; e++) {
        find_hz(e ? "spectral" : "leapfrog",
                "'type': 'assembly', 'parts': [{'name': 'disc', 'instrument': {" DISC
                ", 'edge': 'clamped'}}],"
                "'joints': [{'type': 'spring', 'from': {'part': 'disc', 'at': [0.3, 0]}, "
                "'direction': [0, 0, 1], 'stiffness': 1e5}]",
                4, hz[e]);
    }
    ck_assert_double_gt(hz[1][0], 1.1 * 246.0);
    for (size_t m = 0; m < 4; m++) {
        ASSERT_CENTS(hz[1][m], hz[0][m], 15.0);
    }
}
END_TEST

/* This disc has only six modes under 20 kHz. */
START_TEST(modes_above_the_band_are_found_too)
{
    double hz[MOST];
    find_hz("auto",
            "'type': 'plate', 'radius': 0.005, 'thickness': 5e-5, 'edge': 'clamped', 'damping': "
            "'none'," METAL,
            15, hz);
    /* The third root of J0 I1 + I0 J1. */
    ASSERT_CENTS(
        hz[14], 89.104 * sqrt(rigidity(5e-5) / (METAL_DENSITY * 5e-5)) / (2.0 * M_PI * 25e-6), 8.0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_drum_head_has_its_bending_stiffness);
    tcase_add_test(tests, a_pinned_rectangle_has_every_mode);
    tcase_add_test(tests, a_thick_wall_shears);
    tcase_add_test(tests, a_thin_tube_rings_as_rayleigh_says);
    tcase_add_test(tests, a_narrow_tube_has_converged_at_the_top_of_the_band);
    tcase_add_test(tests, a_thick_wall_keeps_to_the_limit_on_modes);
    tcase_add_test(tests, asymmetry_splits_pairs_as_on_the_beads);
    tcase_add_test(tests, a_support_moves_the_modes_as_on_the_beads);
    tcase_add_test(tests, modes_above_the_band_are_found_too);
}
