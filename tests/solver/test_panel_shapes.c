/* Modes of real parts as sources on a boundary of triangles. */
#include "acoustics/bem/response.h"
#include "solver/air_field/shapes.h"
#include "tests/support/near.h"
#include "tests/support/rendering.h"
#include "tests/support/suite.h"

typedef struct {
    Scene *scene;
    AirShapes shapes;
} Sampled;

static bool all_but_the_last(const void *context, const Boundary *boundary, size_t group,
                             size_t mode)
{
    (void)boundary;
    return mode + 1 < ((const AirGroup *)context)[group].count;
}

/* The modes are no motion at all, unit shifts along z and along x, and one that is not wanted. */
static Sampled sample_shifts(const char *instrument, BoundaryReach reach)
{
    Sampled sampled = {scene_of("'instrument': {%s}", instrument), {0}};
    const BeadSystem *system = &sampled.scene->system;
    const Vec3 shifts[] = {{0}, {0.0, 0.0, 1.0}, {1.0, 0.0, 0.0}, {0.0, 0.0, 1.0}};
    Mode modes[BS_COUNT_OF(shifts)];
    for (size_t m = 0; m < BS_COUNT_OF(shifts); m++) {
        Vec3 *shape = BS_NEW(&sampled.scene->arena, Vec3, system->node_count);
        for (size_t i = 0; i < system->node_count; i++) {
            shape[i] = shifts[m];
        }
        modes[m] = (Mode){.rigid = true, .shape = shape};
    }
    const AirGroup group = {.count = BS_COUNT_OF(modes), .modes = modes};
    const ShapeRequest request = {
        {system, (bool[]){true}, NULL}, &group, 1, reach, all_but_the_last, &group};
    Error error;
    ck_assert_msg(bs_panel_shapes_create(&sampled.shapes, &request, &error), "%s", error.message);
    return sampled;
}

static void sampled_free(Sampled *sampled)
{
    bs_boundary_destroy(sampled->shapes.boundary);
    bs_scene_destroy(sampled->scene);
}

/* kg, in incompressible air. */
static double added_mass(Sampled *sampled, size_t shape)
{
    Boundary *boundary = sampled->shapes.boundary;
    const float *source = sampled->shapes.shapes[shape].source;
    Error error;
    Response *response =
        bs_response_create(boundary, &(ResponseShape){.source = source}, 1, 0.0, &error);
    ck_assert_ptr_nonnull(response);
    const size_t length = bs_block_length(boundary->blocks);
    float complex *solution = BS_NEW(&sampled->scene->arena, float complex, length);
    bs_response_add_smooth(response, 0, 0.0, BS_AIR_DENSITY, solution);
    bs_response_destroy(response);
    double mass = 0.0;
    for (size_t i = 0; i < length; i++) {
        mass += source[i] * crealf(solution[i]);
    }
    return mass;
}

#define SQUARE_PLATE                                                                               \
    "'type': 'plate', 'material': 'steel', 'length': 0.2, 'width': 0.2, 'thickness': 0.001"

/* Meyerhoff (1970) gives 0.579 of a cylinder of air round the plate; the figure is from memory. */
START_TEST(a_square_plate_carries_its_known_mass_of_air)
{
    Sampled sampled = sample_shifts(SQUARE_PLATE, (BoundaryReach){10.0, 1.0});
    ck_assert_uint_eq(sampled.shapes.count, 1);
    ck_assert_uint_eq(sampled.shapes.shapes[0].modes[0], 1);
    ASSERT_RELATIVE(added_mass(&sampled, 0), 0.579 * BS_AIR_DENSITY * M_PI / 4.0 * pow(0.2, 3),
                    0.015);
    sampled_free(&sampled);
}
END_TEST

START_TEST(the_top_keeps_within_the_reach_and_rises_with_effort)
{
    const BoundaryReach reaches[] = {{10.0, 1.0}, {1e4, 0.05}, {1e4, 0.5}};
    double tops[BS_COUNT_OF(reaches)];
    for (size_t i = 0; i < BS_COUNT_OF(reaches); i++) {
        Sampled sampled = sample_shifts(SQUARE_PLATE, reaches[i]);
        tops[i] = sampled.shapes.boundary->top;
        ck_assert_double_lt(tops[i], sampled.shapes.boundary->resolved);
        sampled_free(&sampled);
    }
    ck_assert_double_eq(tops[0], 10.0);
    ck_assert_double_gt(tops[2], 1.3 * tops[1]);
}
END_TEST

/* A monopole's pressure would fall as 1 / r, and a dipole's falls as 1 / r^2 in still air. */
START_TEST(a_shifted_solid_sweeps_no_volume)
{
    Sampled sampled = sample_shifts("'type': 'bar', 'material': 'steel', 'length': 0.1, "
                                    "'width': 0.04, 'thickness': 0.02",
                                    (BoundaryReach){10.0, 1.0});
    const Boundary *boundary = sampled.shapes.boundary;
    ck_assert_uint_eq(sampled.shapes.count, 2);
    ck_assert_uint_gt(boundary->blocks->solid_size, 0);
    const float complex *none =
        BS_NEW(&sampled.scene->arena, float complex, boundary->blocks->size);
    for (size_t s = 0; s < 2; s++) {
        const BoundaryField field = {0, 0.0, sampled.shapes.shapes[s].source, none};
        const Vec3 point = bs_add_scaled(boundary->centre, 20.0, bs_axis(s == 0 ? 2 : 0));
        double complex pressures[1][2];
        Error error;
        ck_assert(boundary->methods->receive(boundary, point, &field, 1, pressures, &error));
        /* The dipole of sigma alone is the solid's volume. */
        ASSERT_RELATIVE(creal(pressures[0][0]), BS_AIR_DENSITY * 8e-5 / (4.0 * M_PI * 400.0), 0.02);
    }
    sampled_free(&sampled);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_square_plate_carries_its_known_mass_of_air);
    tcase_add_test(tests, the_top_keeps_within_the_reach_and_rises_with_effort);
    tcase_add_test(tests, a_shifted_solid_sweeps_no_volume);
}
