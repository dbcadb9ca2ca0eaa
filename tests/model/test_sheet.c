/* A sheet's triangles and hinges store what the continuum does. */
#include "model/elements/triangle.h"
#include "solver/fem/potential.h"
#include "tests/support/field.h"
#include "tests/support/near.h"
#include "tests/support/specimens.h"
#include "tests/support/suite.h"

/* A symmetric tensor in the plane. */
typedef struct {
    double xx, yy, xy;
} Tensor;

static const Tensor tensors[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 1, 0}, {0.7, -1.2, 0.4}};
static const double thickness = 0.002;
static const double plane_modulus = METAL_YOUNG / (1.0 - METAL_POISSON * METAL_POISSON);

static double isotropic(Tensor t)
{
    return 0.5 * (pow(t.xx + t.yy, 2) - 2.0 * (1.0 - METAL_POISSON) * (t.xx * t.yy - t.xy * t.xy));
}

static Scene *plate(const char *outline)
{
    return scene_of("'instrument': {'type': 'plate', %s, 'thickness': %g, 'spacing': 0.01, " METAL
                    "}, 'play': []",
                    outline, thickness);
}

static double area_of(const BeadSystem *system, const Triangle *triangle)
{
    const Vec3 first = system->nodes[triangle->corners[0]].position;
    return 0.5 * bs_length(bs_cross(bs_sub(system->nodes[triangle->corners[1]].position, first),
                                    bs_sub(system->nodes[triangle->corners[2]].position, first)));
}

/* The constant-strain triangle is exact for Green's strain of any size. */
START_TEST(uniform_strain_stores_the_continuums_energy)
{
    Scene *scene = plate("'length': 0.13, 'width': 0.07");
    const Tensor t = {0.02 * tensors[_i].xx, 0.02 * tensors[_i].yy, 0.02 * tensors[_i].xy};
    Vec3 *displacement = field_zero(scene);
    for (size_t i = 0; i < scene->system.node_count; i++) {
        const Vec3 at = scene->system.nodes[i].position;
        displacement[i] = (Vec3){t.xx * at.x + t.xy * at.y, t.xy * at.x + t.yy * at.y, 0.0};
    }
    const Tensor green = {t.xx + 0.5 * (t.xx * t.xx + t.xy * t.xy),
                          t.yy + 0.5 * (t.yy * t.yy + t.xy * t.xy),
                          t.xy + 0.5 * t.xy * (t.xx + t.yy)};
    ASSERT_RELATIVE(bs_potential(&scene->system, displacement, NULL),
                    0.13 * 0.07 * thickness * plane_modulus * isotropic(green), 1e-12);
    bs_scene_destroy(scene);
}
END_TEST

/* Over the triangles well inside the rim, as a fraction of the plate theory's. */
static double bending_share(Scene *scene, Tensor t)
{
    const BeadSystem *system = &scene->system;
    Vec3 *displacement = field_zero(scene);
    for (size_t i = 0; i < system->node_count; i++) {
        const Vec3 at = system->nodes[i].position;
        displacement[i].z = 0.5 * (t.xx * at.x * at.x + t.yy * at.y * at.y) + t.xy * at.x * at.y;
    }
    double energy = 0.0;
    double area = 0.0;
    for (size_t k = 0; k < system->triangle_count; k++) {
        const Triangle *triangle = &system->triangles[k];
        if (bs_length(system->nodes[triangle->corners[0]].position) < 0.0651) {
            energy += bs_triangle_element.bending(system, triangle, displacement, 1.0, NULL);
            area += area_of(system, triangle);
        }
    }
    bs_scene_destroy(scene);
    return energy / (area * plane_modulus * pow(thickness, 3) / 12.0 * isotropic(t));
}

START_TEST(uniform_curvature_stores_the_continuums_energy)
{
    /* Exact on a regular lattice. A disc's has six seams, which touch a third of these triangles.
     */
    ASSERT_WITHIN(bending_share(plate("'length': 0.2, 'width': 0.19"), tensors[_i]), 1.0, 1e-10);
    ASSERT_WITHIN(bending_share(plate("'radius': 0.1"), tensors[_i]), 1.0, 0.08);
}
END_TEST

START_TEST(beads_share_out_the_mass_and_the_area)
{
    Scene *scene = plate("'length': 0.13, 'width': 0.07");
    double mass = 0.0;
    double area = 0.0;
    for (size_t i = 0; i < scene->system.node_count; i++) {
        mass += scene->system.nodes[i].mass;
        area += scene->system.nodes[i].area.z;
    }
    ASSERT_RELATIVE(area, 0.13 * 0.07, 1e-12);
    ASSERT_RELATIVE(mass, 0.13 * 0.07 * thickness * METAL_DENSITY, 1e-12);
    bs_scene_destroy(scene);
}
END_TEST

static size_t count_hinges(const BeadSystem *system, HingeKind kind)
{
    size_t count = 0;
    for (size_t e = 0; e < system->edge_count; e++) {
        count += system->edges[e].hinge == kind;
    }
    return count;
}

START_TEST(corners_are_creases_and_membranes_have_no_hinges)
{
    static const struct {
        Specimen specimen;
        bool bare, gentle, creased;
    } cases[] = {{ROUND_MEMBRANE, true, false, false},
                 {FREE_DOME, true, true, false},
                 {CLAMPED_PLATE, false, true, false},
                 {CREASED_CAN, true, true, true},
                 {IRREGULAR_SHEET, true, false, false}};
    for (size_t c = 0; c < BS_COUNT_OF(cases); c++) {
        Scene *scene = specimen_create((int)cases[c].specimen);
        ck_assert_int_eq(count_hinges(&scene->system, BS_NO_HINGE) > 0, cases[c].bare);
        ck_assert_int_eq(count_hinges(&scene->system, BS_SMALL_ANGLE_HINGE) > 0, cases[c].gentle);
        ck_assert_int_eq(count_hinges(&scene->system, BS_EXACT_ANGLE_HINGE) > 0, cases[c].creased);
        bs_scene_destroy(scene);
    }
}
END_TEST

START_TEST(a_sphere_is_closed)
{
    Scene *scene = specimen_create(CLOSED_SPHERE);
    const BeadSystem *system = &scene->system;
    ck_assert_uint_eq(count_hinges(system, BS_NO_HINGE), 0);
    ck_assert_uint_eq(system->node_count + system->triangle_count, system->edge_count + 2);
    bs_scene_destroy(scene);
}
END_TEST

/* Upright faces give no hint of which way is up, so only their neighbours can turn them. */
static Scene *chute(const char *triangles)
{
    return scene_of("'instrument': {'type': 'network', 'beads': [{'position': [0, 0, 0]},"
                    "{'position': [0.01, 0, 0]}, {'position': [0, 0.01, 0]},"
                    "{'position': [0.01, 0.01, 0]}, {'position': [0, 0, 0.01]},"
                    "{'position': [0.01, 0, 0.01]}, {'position': [0.005, 0.01, 0.012]}],"
                    "'sheets': [{'triangles': [%s], 'thickness': 0.002}]}, 'play': []",
                    triangles);
}

START_TEST(winding_makes_no_difference)
{
    Scene *scenes[2] = {_i ? chute("[0, 1, 2], [1, 3, 2], [1, 0, 4], [1, 4, 5], [5, 4, 6]")
                           : specimen_irregular(false),
                        _i ? chute("[0, 2, 1], [1, 3, 2], [0, 1, 4], [1, 4, 5], [4, 5, 6]")
                           : specimen_irregular(true)};
    const Vec3 *displacement = field_random(scenes[0], 3e-4, 8);
    Vec3 *forces[2];
    Vec3 *areas[2];
    for (size_t s = 0; s < 2; s++) {
        forces[s] = field_zero(scenes[0]);
        areas[s] = field_zero(scenes[0]);
        bs_potential(&scenes[s]->system, displacement, forces[s]);
        for (size_t i = 0; i < scenes[s]->system.node_count; i++) {
            areas[s][i] = scenes[s]->system.nodes[i].area;
        }
    }
    ASSERT_WITHIN(field_distance(scenes[0], forces[0], forces[1]), 0.0,
                  1e-12 * field_size(scenes[0], forces[0]));
    ASSERT_WITHIN(field_distance(scenes[0], areas[0], areas[1]), 0.0,
                  1e-12 * field_size(scenes[0], areas[0]));
    bs_scene_destroy(scenes[0]);
    bs_scene_destroy(scenes[1]);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, uniform_strain_stores_the_continuums_energy, 0,
                        BS_COUNT_OF(tensors));
    tcase_add_loop_test(tests, uniform_curvature_stores_the_continuums_energy, 0,
                        BS_COUNT_OF(tensors));
    tcase_add_test(tests, beads_share_out_the_mass_and_the_area);
    tcase_add_test(tests, corners_are_creases_and_membranes_have_no_hinges);
    tcase_add_test(tests, a_sphere_is_closed);
    tcase_add_loop_test(tests, winding_makes_no_difference, 0, 2);
}
