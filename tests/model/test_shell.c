/* Sheets on irregular meshes store what the continuum does, and converge on its modes. */
#include "base/random.h"
#include "model/elements/triangle.h"
#include "model/mesh/shell.h"
#include "solver/analysis/modes.h"
#include "solver/fem/potential.h"
#include "tests/support/field.h"
#include "tests/support/near.h"
#include "tests/support/rendering.h"
#include "tests/support/suite.h"

#include <stdio.h>
#include <stdlib.h>

#define SPRUCE                                                                                     \
    "'material': {'young': [1e10, 1e9, 5e8], 'shear': [7e8, 7e8, 4e7], 'poisson': [0.4, 0.4, "     \
    "0.4], 'density': 400}"

static const double side = 0.1;
static const double thickness = 5e-4;

/* A square whose cells have alternating diagonals, on which three hinges alone would lock. */
typedef struct {
    size_t cells;
    double
        jitter;  /* of the beads, in cells; those on the rim and the middle line x = 0 stay on it */
    double fold; /* by which the half with x > 0 is turned up, rad */
    bool pinned;
    const char *material;
    double thicker; /* the half with x > 0, as a fraction */
} Square;

static void write_beads(FILE *out, Square square)
{
    uint64_t seed = 1;
    const double cell = side / (double)square.cells;
    for (size_t j = 0; j <= square.cells; j++) {
        for (size_t i = 0; i <= square.cells; i++) {
            const bool rim = i % square.cells == 0 || j % square.cells == 0;
            const Vec3 move = bs_scale(rim ? 0.0 : square.jitter, bs_random_vector(&seed));
            const double x = cell * ((double)i + (2 * i == square.cells ? 0.0 : move.x)) - side / 2;
            const double turn = 2 * i > square.cells ? square.fold : 0.0;
            fprintf(out, "{'position': [%.17g, %.17g, %.17g], 'pinned': %s},", x * cos(turn),
                    cell * ((double)j + move.y) - side / 2, x * sin(turn),
                    square.pinned && rim ? "true" : "false");
        }
    }
}

static void write_half(FILE *out, Square square, size_t half)
{
    const size_t row = square.cells + 1;
    fprintf(out, "{'thickness': %g, %s, 'triangles': [",
            thickness * (1.0 + (double)half * square.thicker),
            square.material ? square.material : METAL);
    for (size_t j = 0; j < square.cells; j++) {
        for (size_t i = half * square.cells / 2; i < (half + 1) * square.cells / 2; i++) {
            const size_t low = j * row + i;
            const size_t quad[5] = {low, low + 1, low + row + 1, low + row, low};
            const size_t *from = quad + (i + j) % 2;
            fprintf(out, "[%zu, %zu, %zu], [%zu, %zu, %zu],", from[0], from[1], from[2], from[0],
                    from[2], from[3]);
        }
    }
    fputs("]},", out);
}

static Scene *scene_from(Square square)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    ck_assert_ptr_nonnull(out);
    write_beads(out, square);
    fputs("], 'sheets': [", out);
    write_half(out, square, 0);
    write_half(out, square, 1);
    ck_assert_int_eq(fclose(out), 0);
    Scene *scene = scene_of("'instrument': {'type': 'network', 'beads': [%s]}, 'play': []", text);
    free(text);
    return scene;
}

static double rigidity(void)
{
    return METAL_YOUNG * pow(thickness, 3) / (12.0 * (1.0 - METAL_POISSON * METAL_POISSON));
}

/* The bending energy for each unit of area, away from the rim and on one side of x = 0. */
static double energy_density(const Scene *scene, const Vec3 *displacement, double sign)
{
    const BeadSystem *system = &scene->system;
    double energy = 0.0;
    double area = 0.0;
    for (size_t t = 0; t < system->triangle_count; t++) {
        const Triangle *triangle = &system->triangles[t];
        Vec3 middle = {0};
        for (size_t c = 0; c < 3; c++) {
            middle = bs_add_scaled(middle, 1.0 / 3.0, system->nodes[triangle->corners[c]].position);
        }
        if (bs_length(middle) < 0.3 * side && sign * middle.x > 0.0) {
            energy += bs_triangle_element.bending(system, triangle, displacement, 1.0, NULL);
            area += bs_length(bs_area_between(system, triangle->corners));
        }
    }
    return energy / area;
}

/* The patch test, in wood. The regularisation of the splits leaves a few parts in ten thousand. */
START_TEST(uniform_curvature_stores_the_continuums_energy)
{
    static const Vec3 curvatures[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0.7, -1.2, 0.4}};
    const Vec3 k = bs_scale(1e-3, curvatures[_i]);
    Scene *scene = scene_from((Square){.cells = 12, .jitter = 0.25, .material = SPRUCE});
    Vec3 *displacement = field_zero(scene);
    for (size_t i = 0; i < scene->system.node_count; i++) {
        const Vec3 at = scene->system.nodes[i].position;
        displacement[i].z = 0.5 * (k.x * at.x * at.x + k.y * at.y * at.y) + k.z * at.x * at.y;
    }
    const double direct = 1e10 * k.x * k.x + 2.0 * 0.4 * 1e9 * k.x * k.y + 1e9 * k.y * k.y;
    const double twice = direct / (1.0 - 0.4 * 0.04) + 4.0 * 7e8 * k.z * k.z;
    ASSERT_RELATIVE(energy_density(scene, displacement, 1.0), twice * pow(thickness, 3) / 24.0,
                    3e-3);
    bs_scene_destroy(scene);
}
END_TEST

/* Twice the thickness bends an eighth as much under one moment, and stores an eighth as much. */
START_TEST(a_uniform_moment_crosses_a_step_in_thickness)
{
    Scene *scene = scene_from((Square){.cells = 12, .jitter = 0.25, .thicker = 1.0});
    Vec3 *displacement = field_zero(scene);
    const double curvature = 1e-3;
    for (size_t i = 0; i < scene->system.node_count; i++) {
        const double x = scene->system.nodes[i].position.x;
        displacement[i].z = 0.5 * curvature * x * x / (x > 0.0 ? 8.0 : 1.0);
    }
    const double expected = 0.5 * rigidity() * curvature * curvature;
    ASSERT_RELATIVE(energy_density(scene, displacement, -1.0), expected, 3e-3);
    ASSERT_RELATIVE(energy_density(scene, displacement, 1.0), expected / 8.0, 3e-3);
    bs_scene_destroy(scene);
}
END_TEST

/* It is rolled through a right angle, about an axis that follows no edge. */
START_TEST(a_large_roll_stores_the_continuums_energy)
{
    Scene *scene = scene_from((Square){.cells = 16, .jitter = 0.25});
    Vec3 *displacement = field_zero(scene);
    const double radius = side / M_PI_2;
    const Vec3 across = {cos(0.4), sin(0.4), 0.0};
    for (size_t i = 0; i < scene->system.node_count; i++) {
        const double angle = bs_dot(scene->system.nodes[i].position, across) / radius;
        displacement[i] = bs_scale(radius * (sin(angle) - angle), across);
        displacement[i].z = radius * (1.0 - cos(angle));
    }
    ASSERT_RELATIVE(energy_density(scene, displacement, 1.0), 0.5 * rigidity() / (radius * radius),
                    1e-2);
    bs_scene_destroy(scene);
}
END_TEST

START_TEST(a_folded_sheet_turns_freely)
{
    Scene *scene = scene_from((Square){.cells = 6, .jitter = 0.25, .fold = 2.5});
    Vec3 *turned = field_zero(scene);
    for (size_t i = 0; i < scene->system.node_count; i++) {
        turned[i] = bs_turn_change(scene->system.nodes[i].position, (Vec3){1.0, -2.0, 0.5});
    }
    /* Against the energy of bending it by one radian. */
    ASSERT_WITHIN(bs_potential(&scene->system, turned, NULL), 0.0, 1e-20 * rigidity());
    bs_scene_destroy(scene);
}
END_TEST

static double lowest_omega(const Body *body)
{
    Modes modes = {0};
    Error error = {0};
    ck_assert_msg(bs_modes_find(body, 1, HUGE_VAL, &modes, &error), "%s", error.message);
    const double omega = bs_modes_numbered(&modes, 1)->omega;
    bs_arena_free(&modes.arena);
    return omega;
}

/* A fold holds its line in place. In the lowest mode it turns with no moment, so that each half is
 * a pinned rectangle. */
static double error_of(Square square)
{
    Scene *scene = scene_from(square);
    const double wavenumber = M_PI / side * hypot(square.fold > 0.0 ? 2.0 : 1.0, 1.0);
    const double exact = wavenumber * wavenumber * sqrt(rigidity() / (METAL_DENSITY * thickness));
    const double error = lowest_omega(&scene->body) / exact - 1.0;
    bs_scene_destroy(scene);
    return error;
}

START_TEST(a_pinned_square_converges)
{
    Square square = {
        .cells = 12, .jitter = _i > 0 ? 0.25 : 0.0, .fold = _i == 2 ? M_PI_2 : 0.0, .pinned = true};
    const double coarse = error_of(square);
    square.cells *= 2;
    const double fine = error_of(square);
    ASSERT_WITHIN(coarse, 0.0, 0.03);
    ASSERT_WITHIN(fine, 0.0, fabs(coarse) / 3.0);
}
END_TEST

#define TWO_TRIANGLES                                                                              \
    "'instrument': {'type': 'network', 'beads': [{'position': [0, 0, 0]},"                         \
    "{'position': [0.1, 0, 0]}, {'position': [0, 0.1, 0]}, {'position': [0.1, 0.1, 0]}%s],"        \
    "'sheets': [{'thickness': 0.001, 'triangles': [[0, 1, 2], %s]}]}, 'play': []"

START_TEST(loose_pieces_draw_a_warning)
{
    Scene *loose = scene_of(TWO_TRIANGLES, ", {'position': [0.1, 0, 0]}, {'position': [0, 0.1, 0]}",
                            "[4, 3, 5]");
    Scene *welded = scene_of(TWO_TRIANGLES, "", "[1, 3, 2]");
    Scene *oscillators = scene_of(
        "'instrument': {'type': 'network', 'beads': [{'position': [0, 0, 0], 'mass': 0.01},"
        "{'position': [1, 0, 0], 'mass': 0.01}], 'anchors': [{'position': [0, 0, -1]}], 'springs':"
        "[{'ends': [0, 2], 'stiffness': 1e4}, {'ends': [1, 2], 'stiffness': 1e4}]}, 'play': []");
    ck_assert_ptr_nonnull(
        scene_warning(loose, "2 loose pieces: no spring or sheet joins bead 0 to bead 3"));
    ck_assert_ptr_null(scene_warning(welded, "loose"));
    ck_assert_ptr_null(scene_warning(oscillators, "loose"));
    bs_scene_destroy(loose);
    bs_scene_destroy(welded);
    bs_scene_destroy(oscillators);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, uniform_curvature_stores_the_continuums_energy, 0, 4);
    tcase_add_test(tests, a_uniform_moment_crosses_a_step_in_thickness);
    tcase_add_test(tests, a_large_roll_stores_the_continuums_energy);
    tcase_add_test(tests, a_folded_sheet_turns_freely);
    tcase_add_loop_test(tests, a_pinned_square_converges, 0, 3);
    tcase_add_test(tests, loose_pieces_draw_a_warning);
}
