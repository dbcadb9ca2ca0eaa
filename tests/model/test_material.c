/* Orthotropic constants: how they are read, completed and refused, and the laws that they give. */
#include "model/material.h"
#include "tests/support/rendering.h"
#include "tests/support/suite.h"
#include "tests/support/text.h"

#define PLATE                                                                                      \
    "'instrument': {'type': 'plate', 'length': 0.2, 'width': 0.1, 'thickness': 0.002,"             \
    "'spacing': 0.02, 'material': %s}"
#define MODULI "'density': 400, 'young': [1e10, 1e9, 5e8]"

static Material named(const char *name)
{
    return bs_material_named((size_t)bs_choice_index(bs_material_names, name));
}

static Material material_of(const char *text)
{
    Scene *scene = scene_of(PLATE, text);
    const Material material = scene->system.parts[0].continuum->material;
    bs_scene_destroy(scene);
    return material;
}

/* The strains under a unit stress along each axis, written from the constants' definitions. */
START_TEST(the_laws_invert_the_compliance)
{
    const Material material = bs_material_named((size_t)_i);
    const bool isotropic = bs_material_is_isotropic(&material);
    const double young = material.young;
    const double ratio = material.poisson;
    const Vec3 e = isotropic ? (Vec3){young, young, young} : material.orthotropy.young;
    const Vec3 nu = isotropic ? (Vec3){ratio, ratio, ratio} : material.orthotropy.poisson;
    const double strains[3][3] = {{1 / e.x, -nu.x / e.x, -nu.y / e.x},
                                  {-nu.x / e.x, 1 / e.y, -nu.z / e.y},
                                  {-nu.y / e.x, -nu.z / e.y, 1 / e.z}};
    double c[6][6];
    double q[3][3];
    bs_material_elasticity(&material, c);
    bs_material_plane_stress(&material, q);
    for (size_t i = 0; i < 3; i++) {
        for (size_t j = 0; j < 3; j++) {
            const double *strain = strains[j];
            ck_assert_double_eq_tol(c[i][0] * strain[0] + c[i][1] * strain[1] + c[i][2] * strain[2],
                                    i == j, 1e-12);
            if (i < 2 && j < 2) {
                ck_assert_double_eq_tol(q[i][0] * strain[0] + q[i][1] * strain[1], i == j, 1e-12);
            }
        }
    }
    ck_assert_double_eq(c[3][3], material.shear.z);
    ck_assert_double_eq(c[4][4], material.shear.y);
    ck_assert_double_eq(c[5][5], material.shear.x);
    ck_assert_double_eq(q[2][2], material.shear.x);
}
END_TEST

START_TEST(a_wood_has_a_grain_unless_it_is_given_one_modulus)
{
    const Material spruce = material_of("'spruce'");
    ck_assert(!bs_material_is_isotropic(&spruce));
    ck_assert_double_gt(spruce.young, 10 * spruce.orthotropy.young.y);
    const Material plain = material_of("{'name': 'spruce', 'young': 1e10, 'poisson': 0.25}");
    ck_assert(bs_material_is_isotropic(&plain));
    ck_assert_double_eq(plain.shear.z, 4e9);
    ck_assert_double_eq(plain.density, spruce.density);
}
END_TEST

START_TEST(a_wood_supplies_the_constants_left_out)
{
    const Material stiff = material_of("{'name': 'maple', 'young': [25.2e9, 2e9, 1e9]}");
    ck_assert_double_eq_tol(stiff.shear.x / named("maple").shear.x, 2, 1e-6);
    ck_assert_double_eq(stiff.poisson, named("maple").poisson);
    const Material changed = material_of("{'name': 'maple', 'poisson': 0.3}");
    ck_assert_double_eq(changed.orthotropy.poisson.z, 0.3);
    ck_assert_double_eq(changed.shear.x, named("maple").shear.x);
}
END_TEST

static const struct {
    const char *material, *message;
} refusals[] = {
    {"{" MODULI ", 'poisson': [0.3, 0.3, 0.3]}", "instrument.material.shear is missing"},
    {"{" MODULI ", 'shear': [7e8, 7e8, 5e7]}", "instrument.material.poisson is missing"},
    {"{'name': 'steel', 'shear': [7e8, 7e8, 5e7]}", "material.shear has three values"},
    {"{'name': 'spruce', 'young': 1e10, 'poisson': [0.3, 0.3, 0.3]}", "poisson has three values"},
    {"{'name': 'spruce', 'poisson': [0.3, 0.3, 1.5]}", "not positive definite"},
    {"{'name': 'spruce', 'poisson': [3, 3, 0.9]}", "not positive definite"},
    {"{'name': 'spruce', 'young': [1e10, 1e9]}", "instrument.material.young"},
};

START_TEST(bad_constants_are_refused)
{
    const Error error = scene_refusal(PLATE, refusals[_i].material);
    ASSERT_CONTAINS(error.message, refusals[_i].message);
    ck_assert_int_eq(error.status, BS_BAD_INPUT);
}
END_TEST

void add_tests(TCase *tests)
{
    int count = 0;
    while (bs_material_names[count].name) {
        count++;
    }
    tcase_add_loop_test(tests, the_laws_invert_the_compliance, 0, count);
    tcase_add_test(tests, a_wood_has_a_grain_unless_it_is_given_one_modulus);
    tcase_add_test(tests, a_wood_supplies_the_constants_left_out);
    tcase_add_loop_test(tests, bad_constants_are_refused, 0, BS_COUNT_OF(refusals));
}
