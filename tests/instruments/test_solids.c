/* Solid bars and imported solids against elasticity. */
#include "model/mass.h"
#include "solver/analysis/modes.h"
#include "solver/fem/potential.h"
#include "tests/support/field.h"
#include "tests/support/near.h"
#include "tests/support/rendering.h"
#include "tests/support/suite.h"

#define BAR "'instrument': {'type': 'bar', 'damping': 'none', "
#define WOOD                                                                                       \
    "'material': {'young': [2e10, 2e9, 1e9], 'shear': [1.6e9, 0.9e9, 4e8],"                        \
    "'poisson': [0.4, 0.5, 0.6], 'density': 1000}"
#define BOX_FACES "f 1 2 4 3\nf 5 7 8 6\nf 1 5 6 2\nf 3 4 8 7\nf 1 3 7 5\nf 2 6 8 4\n"
#define SMALL_BAR                                                                                  \
    BAR WOOD ", 'length': 0.1, 'width': 0.03, 'thickness': 0.02, 'spacing': 0.016,"                \
             "'undercut': [[0, 0.02], [0.5, 0.015], [1, 0.02]]}"

static const double shear_modulus = METAL_YOUNG / (2.0 * (1.0 + METAL_POISSON));

/* The lowest `count` listed modes' frequencies. It destroys the scene. */
static void find_hz(Scene *scene, size_t count, double *hz)
{
    Modes modes;
    Error error = {0};
    ck_assert_msg(bs_modes_find(&scene->body, count, HUGE_VAL, &modes, &error), "%s",
                  error.message);
    for (size_t m = 0; m < count; m++) {
        hz[m] = bs_modes_numbered(&modes, m + 1)->hz;
    }
    bs_arena_free(&modes.arena);
    bs_scene_destroy(scene);
}

static size_t count_near(const double *hz, size_t count, double wanted, double cents)
{
    size_t found = 0;
    for (size_t m = 0; m < count; m++) {
        found += fabs(1200.0 * log2(hz[m] / wanted)) < cents;
    }
    return found;
}

/* Lame's mode of a free square block is exact: two shear waves at 45 degrees to its sides. */
static double lame_hz(double side)
{
    return sqrt(shear_modulus / METAL_DENSITY) / (M_SQRT2 * side);
}

START_TEST(a_square_bar_has_lames_mode)
{
    double hz[8];
    find_hz(
        scene_of(BAR METAL ", 'length': 0.1, 'width': 0.1, 'thickness': 0.06, 'spacing': 0.012}"),
        8, hz);
    ck_assert_uint_eq(count_near(hz, 8, lame_hz(0.1), 0.5), 1);
}
END_TEST

/* A cube has that mode three times. If the lumped mass is not corrected inside, one is 27 cents
 * flat. */
START_TEST(an_imported_cube_has_lames_modes)
{
    Scratch scratch = scratch_create();
    scratch_write(
        &scratch, "cube.obj",
        "v 0 0 0\nv 0 0 1\nv 0 1 0\nv 0 1 1\nv 1 0 0\nv 1 0 1\nv 1 1 0\nv 1 1 1\n" BOX_FACES);
    Scene *scene = scene_of("'instrument': {'type': 'mesh', 'file': '%s', 'size': 0.1,"
                            "'spacing': 0.02, 'damping': 'none', " METAL "}",
                            scratch_path(&scratch, "cube.obj"));
    ASSERT_RELATIVE(bs_part_mass(&scene->system, scene->system.parts), 1e-3 * METAL_DENSITY, 1e-9);
    double hz[14];
    find_hz(scene, 14, hz);
    ck_assert_uint_eq(count_near(hz, 14, lame_hz(0.1), 14.0), 3);
    scratch_destroy(&scratch);
}
END_TEST

/* The cells are over forty times as wide as the wall is thick, and would lock it an octave sharp.
 * The frequency parameters of a free square plate are Leissa's, for a Poisson's ratio of 0.3. */
START_TEST(a_thin_wall_does_not_lock)
{
    Scratch scratch = scratch_create();
    const char *path = scratch_write(
        &scratch, "wall.obj",
        "v 0 0 0\nv 0 0 0.3\nv 0 200 0\nv 0 200 0.3\nv 200 0 0\nv 200 0 0.3\nv 200 200 0\n"
        "v 200 200 0.3\n" BOX_FACES);
    double hz[4];
    find_hz(scene_of("'instrument': {'type': 'mesh', 'file': '%s', 'unit': 'mm', 'spacing': 0.014,"
                     "'damping': 'none', " METAL "}",
                     path),
            4, hz);
    const double parameters[4] = {13.468, 19.596, 24.270, 34.801};
    for (size_t m = 0; m < 4; m++) {
        const double constant = 3e-4 * sqrt(METAL_YOUNG / (12.0 * METAL_DENSITY * 0.91));
        ASSERT_CENTS(hz[m], parameters[m] * constant / (2.0 * M_PI * 0.04), 25.0);
    }
    scratch_destroy(&scratch);
}
END_TEST

/* Saint-Venant's series, with the width scaled to make the section isotropic. The ends' warping and
 * its inertia are left out, which at this length is under 2 cents. */
START_TEST(a_wooden_bar_twists_as_saint_venant_found)
{
    const double length = 1.0;
    const double width = 0.03;
    const double thickness = 0.012;
    const double aspect = width / thickness * sqrt(0.9e9 / 1.6e9);
    double series = 0.0;
    for (int n = 1; n < 20; n += 2) {
        series += tanh(0.5 * n * M_PI * aspect) / pow(n, 5);
    }
    const double rigidity =
        1.6e9 * width * pow(thickness, 3) / 3.0 * (1.0 - 192.0 * series / (pow(M_PI, 5) * aspect));
    const double inertia = 1000.0 * width * thickness * (width * width + pow(thickness, 2)) / 12.0;
    double hz[7];
    find_hz(scene_of(BAR WOOD ", 'length': 1, 'width': 0.03, 'thickness': 0.012, 'spacing': 0.04}"),
            7, hz);
    ck_assert_uint_eq(count_near(hz, 7, sqrt(rigidity / inertia) / (2.0 * length), 3.0), 1);
}
END_TEST

static const struct {
    const char *ends;
    double root; /* the first wavenumber times the length */
} held[] = {{"'free', 'free'", 4.730041},
            {"'clamped', 'free'", 1.875104},
            {"'free', 'clamped'", 1.875104},
            {"'pinned', 'pinned'", M_PI},
            {"'clamped', 'pinned'", 3.926602}};

/* With no Poisson's effect a slender bar is Euler's beam, as a solid and as a sheet. */
START_TEST(held_ends_give_eulers_frequencies)
{
    const double thickness = _i % 2 ? 1e-4 : 2e-3;
    double hz = 0.0;
    Scene *scene = scene_of(BAR "'material': {'young': 2e11, 'poisson': 0, 'density': 8000},"
                                "'length': 0.2, 'width': 0.01, 'thickness': %g, 'ends': [%s]%s}",
                            thickness, held[_i / 2].ends, _i % 2 ? "" : ", 'spacing': 0.01");
    ck_assert(scene->system.parts[0].solid == (_i % 2 == 0));
    find_hz(scene, 1, &hz);
    const double omega = pow(held[_i / 2].root / 0.2, 2) * thickness * sqrt(2e11 / 8000.0 / 12.0);
    ASSERT_CENTS(hz, omega / (2.0 * M_PI), 3.0);
}
END_TEST

/* A step is a ramp in the mesh, which must weigh the same. */
START_TEST(an_undercut_takes_its_own_mass)
{
    Scene *scene =
        scene_of(BAR WOOD ", 'length': 0.3, 'width': 0.05, 'thickness': 0.02, 'undercut':"
                          "[[0, 0.015], [0.3, 0.015], [0.3, 0.005], [0.8, 0.01]]}");
    const double mean = 0.3 * 0.015 + 0.5 * 0.0075 + 0.2 * 0.02;
    ASSERT_RELATIVE(bs_part_mass(&scene->system, scene->system.parts), 1000.0 * 0.3 * 0.05 * mean,
                    1e-4);
    bs_scene_destroy(scene);
}
END_TEST

START_TEST(a_turn_of_any_size_strains_nothing)
{
    Scene *scene = scene_of(SMALL_BAR);
    const BeadSystem *system = &scene->system;
    const Vec3 turn = {1.0, -2.0, 0.5};
    const Vec3 *bent = field_random(scene, 1e-4, 3);
    Vec3 *turned = field_zero(scene);
    for (size_t i = 0; i < system->node_count; i++) {
        turned[i] =
            bs_add(bent[i], bs_turn_change(bs_add(system->nodes[i].position, bent[i]), turn));
    }
    ASSERT_RELATIVE(bs_potential(system, turned, NULL), bs_potential(system, bent, NULL), 1e-9);
    bs_scene_destroy(scene);
}
END_TEST

START_TEST(force_and_tangent_are_the_energys_derivatives)
{
    Scene *scene = scene_of(SMALL_BAR);
    const BeadSystem *system = &scene->system;
    const Vec3 *at = field_random(scene, 3e-4, 1);
    const Vec3 *step = field_random(scene, 1e-8, 2);
    Vec3 *forces[3] = {field_zero(scene), field_zero(scene), field_zero(scene)};
    const double rise = bs_potential(system, field_sum(scene, at, 1.0, step), forces[2]) -
                        bs_potential(system, field_sum(scene, at, -1.0, step), forces[0]);
    bs_potential(system, at, forces[1]);
    double work = 0.0;
    for (size_t i = 0; i < system->node_count; i++) {
        work += 2.0 * bs_dot(forces[1][i], step[i]);
    }
    ASSERT_RELATIVE(-work, rise, 1e-6);
    Vec3 *product = field_zero(scene);
    bs_stiffness_assemble(system, at, &scene->body.stiffness);
    bs_stiffness_apply(system, &scene->body.stiffness, step, product);
    const Vec3 *change = field_sum(scene, forces[0], -1.0, forces[2]);
    ASSERT_WITHIN(field_distance(scene, field_sum(scene, product, 1.0, product), change), 0.0,
                  1e-6 * field_size(scene, change));
    bs_scene_destroy(scene);
}
END_TEST

/* The bar is turned, so that the grain must turn with it in the vector kernel. */
START_TEST(the_vector_kernel_steps_a_solid_as_the_reference_does)
{
    Rendering renderings[2];
    Error error = {0};
    for (size_t k = 0; k < 2; k++) {
        Scene *scene = scene_of(
            "'instrument': {'type': 'assembly', 'parts': [{'name': 'a',"
            "'rotation': [20, 30, 50], " SMALL_BAR "}]},"
            "'play': [{'type': 'force', 'at': [0.3, 0.2], 'peak': 2000, 'duration': 2e-4}],"
            "'pickups': [{'at': [0.9, 0.9]}], 'render': {'duration': 0.001}");
        ck_assert(rendering_try(&renderings[k], scene, k ? bs_kernels_get(bs_kernels_best()) : NULL,
                                &error));
        ASSERT_WITHIN(rendering_imbalance(&renderings[k]), 0.0, 1e-3);
    }
    Scene *scene = renderings[0].scene;
    const Vec3 *reference = rendering_beads(&renderings[0]);
    ASSERT_WITHIN(field_distance(scene, reference, rendering_beads(&renderings[1])), 0.0, 1e-12);
    rendering_free(&renderings[0]);
    rendering_free(&renderings[1]);
}
END_TEST

/* Ten like bars have each frequency ten times, which is more than a block of Lanczos vectors. */
START_TEST(no_copy_of_a_repeated_mode_is_lost)
{
#define LIKE(name)                                                                                 \
    "{'name': '" name "', " BAR METAL ", 'length': 0.1, 'width': 0.03, 'thickness': 0.02,"         \
    "'spacing': 0.016, 'ends': ['clamped', 'free']}}"
    double hz[11];
    find_hz(scene_of("'instrument': {'type': 'assembly', 'parts': [%s]}",
                     LIKE("a") "," LIKE("b") "," LIKE("c") "," LIKE("d") "," LIKE("e") "," LIKE(
                         "f") "," LIKE("g") "," LIKE("h") "," LIKE("i") "," LIKE("j")),
            11, hz);
    ck_assert_uint_eq(count_near(hz, 11, hz[0], 0.01), 10);
}
END_TEST

/* La Favre measured 1.6 to 1.9 on the four Cs of his marimba from C2 to C5. */
START_TEST(the_marimba_twists_where_a_real_one_does)
{
    Error error = {0};
    double hz[3];
    const Source source = {
        .name = "presets/marimba.json", .sets = (const char *const[]){"air=false"}, .set_count = 1};
    find_hz(bs_scene_create(&source, &error), 3, hz);
    ASSERT_WITHIN(hz[1] / hz[0], 1.75, 0.15);
    ASSERT_CENTS(hz[2], 4.0 * 261.626, 1.0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_square_bar_has_lames_mode);
    tcase_add_test(tests, an_imported_cube_has_lames_modes);
    tcase_add_test(tests, a_thin_wall_does_not_lock);
    tcase_add_test(tests, a_wooden_bar_twists_as_saint_venant_found);
    tcase_add_loop_test(tests, held_ends_give_eulers_frequencies, 0, 2 * BS_COUNT_OF(held));
    tcase_add_test(tests, an_undercut_takes_its_own_mass);
    tcase_add_test(tests, a_turn_of_any_size_strains_nothing);
    tcase_add_test(tests, force_and_tangent_are_the_energys_derivatives);
    tcase_add_test(tests, the_vector_kernel_steps_a_solid_as_the_reference_does);
    tcase_add_test(tests, no_copy_of_a_repeated_mode_is_lost);
    tcase_add_test(tests, the_marimba_twists_where_a_real_one_does);
}
