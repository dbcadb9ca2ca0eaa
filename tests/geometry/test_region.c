/* A polygon with holes is covered exactly, and loops that make no region are refused. */
#include "base/random.h"
#include "geometry/remeshing/region.h"
#include "geometry/triangle.h"
#include "tests/support/near.h"
#include "tests/support/shapes.h"
#include "tests/support/suite.h"

#include <string.h>

#define LOOP(points)                                                                               \
    {                                                                                              \
        points, BS_COUNT_OF(points)                                                                \
    }

static Arena arena;

static void free_arena(void)
{
    bs_arena_free(&arena);
}

/* It runs clockwise, has a point in the middle of a side, and ends where it starts. */
static const Vec3 ell[] = {{0, 0, 0}, {0, 2, 0}, {1, 2, 0}, {1, 1, 0},
                           {2, 1, 0}, {2, 0, 0}, {1, 0, 0}, {0, 0, 0}};
static const Vec3 hole[] = {{0.3, 0.3, 0}, {0.7, 0.3, 0}, {0.7, 0.8, 0}, {0.3, 0.8, 0}};
static const Vec3 in_hole[] = {{0.4, 0.4, 0}, {0.6, 0.4, 0}, {0.5, 0.6, 0}};
static const Vec3 in_notch[] = {{1.4, 1.4, 0}, {1.6, 1.4, 0}, {1.5, 1.6, 0}};
static const Vec3 touching[] = {{0, 1, 0}, {0.5, 1, 0}, {0.5, 1.5, 0}};
static const Vec3 bow_tie[] = {{-1, -1, 0}, {1, 1, 0}, {1, -1, 0}, {-1, 1, 0}};
static const Vec3 line[] = {{0, 0, 0}, {1, 0, 0}, {2, 0, 0}};
static const Vec3 repeated[] = {{0, 0, 0}, {1, 0, 0}, {1, 0, 0}};

/* Also checks that every triangle faces +z. */
static Surface covered(const Loop *loops, size_t count, double spacing)
{
    Surface result;
    Error error;
    ck_assert_msg(bs_region_triangulate(loops, count, spacing, &result, &arena, &error), "%s",
                  error.message);
    double least = 1.0;
    for (size_t i = 0; i < result.triangle_count; i++) {
        least = fmin(least, bs_triangle_normal(bs_surface_triangle(&result, i)).z);
    }
    ASSERT_WITHIN(least, 1.0, 1e-12);
    return result;
}

START_TEST(concave_outline_with_a_hole_is_covered_exactly)
{
    const Surface result = covered((Loop[]){LOOP(ell), LOOP(hole)}, 2, 0.08);
    ASSERT_RELATIVE(bs_surface_area(&result), 2.8, 1e-12);
    ASSERT_RELATIVE(surface_spread(&result).mean, 0.08, 0.12);
    ck_assert_double_gt(surface_spread(&result).least_angle, 25.0);
    ck_assert(surface_has_point(&result, ell[3]) && surface_has_point(&result, hole[2]));
}
END_TEST

START_TEST(spacing_larger_than_the_outline_keeps_its_shape)
{
    const Surface result = covered((Loop[]){LOOP(ell), LOOP(hole)}, 2, 100.0);
    ASSERT_RELATIVE(bs_surface_area(&result), 2.8, 1e-12);
}
END_TEST

START_TEST(finely_drawn_circle_is_resampled)
{
    Vec3 points[2000];
    for (size_t i = 0; i < 2000; i++) {
        points[i] = (Vec3){cos(M_PI * (double)i / 1000.0), sin(M_PI * (double)i / 1000.0), 0.0};
    }
    const Surface result = covered((Loop[]){LOOP(points)}, 1, 0.1);
    /* Chords of 0.1 radians lose a sixth of its square. */
    ASSERT_RELATIVE(bs_surface_area(&result), M_PI * (1.0 - 0.01 / 6.0), 1e-3);
    ck_assert_double_gt(surface_spread(&result).shortest, 0.05);
}
END_TEST

START_TEST(jagged_star_keeps_its_area)
{
    Vec3 points[24];
    uint64_t seed = (uint64_t)_i;
    double area = 0.0;
    for (size_t i = 0; i < 24; i++) {
        const double radius = 1.0 + 0.5 * bs_random_signed(&seed), angle = M_PI * (double)i / 12.0;
        points[i] = (Vec3){radius * cos(angle), radius * sin(angle), 0.0};
    }
    for (size_t i = 0; i < 24; i++) {
        area += bs_cross(points[i], points[(i + 1) % 24]).z / 2.0;
    }
    const Surface result = covered((Loop[]){LOOP(points)}, 1, 0.1);
    ASSERT_RELATIVE(bs_surface_area(&result), area, 2e-3);
}
END_TEST

static const struct {
    Loop loops[3];
    size_t count;
    const char *message;
} refusals[] = {
    {{LOOP(bow_tie)}, 1, "cross or touch at [0, 0]"},
    {{LOOP(ell), LOOP(touching)}, 2, "cross or touch at [0, 1]"},
    {{LOOP(line)}, 1, "cross or touch at [1, 0]"},
    {{LOOP(ell), LOOP(in_notch)}, 2, "holes[0], at [1.5, 1.6], is outside the outline"},
    {{LOOP(ell), LOOP(hole), LOOP(in_hole)}, 3, "holes[1]"},
    {{LOOP(hole), LOOP(ell)}, 2, "holes[0]"},
    {{LOOP(repeated)}, 1, "the outline has fewer than three"},
};

START_TEST(loops_that_make_no_region_are_refused)
{
    Surface result;
    Error error;
    ck_assert(!bs_region_triangulate(refusals[_i].loops, refusals[_i].count, 0.1, &result, &arena,
                                     &error));
    ck_assert_int_eq(error.status, BS_BAD_INPUT);
    ck_assert_msg(strstr(error.message, refusals[_i].message), "%s", error.message);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, NULL, free_arena);
    tcase_add_test(tests, concave_outline_with_a_hole_is_covered_exactly);
    tcase_add_test(tests, spacing_larger_than_the_outline_keeps_its_shape);
    tcase_add_test(tests, finely_drawn_circle_is_resampled);
    tcase_add_loop_test(tests, jagged_star_keeps_its_area, 0, 6);
    tcase_add_loop_test(tests, loops_that_make_no_region_are_refused, 0, BS_COUNT_OF(refusals));
}
