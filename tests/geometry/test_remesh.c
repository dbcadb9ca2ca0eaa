/* Remeshing keeps the shape, and gives triangles of the size asked for, with no slivers. */
#include "base/random.h"
#include "geometry/remeshing/half_edges.h"
#include "geometry/remeshing/remesh.h"
#include "tests/support/near.h"
#include "tests/support/shapes.h"
#include "tests/support/suite.h"

#include <string.h>

static Arena arena;

static void free_arena(void)
{
    bs_arena_free(&arena);
}

/* Also checks that the result is an oriented manifold. */
static Surface remeshed(Surface surface, double spacing)
{
    Surface result;
    Error error;
    HalfEdgeMesh mesh;
    ck_assert_msg(bs_surface_remesh(&surface, spacing, &result, &arena, &error), "%s",
                  error.message);
    ck_assert_msg(bs_half_edges_build(&mesh, &result, &error), "%s", error.message);
    bs_half_edges_free(&mesh);
    return result;
}

static void assert_no_slivers(const Surface *surface, double spacing)
{
    const Spread spread = surface_spread(surface);
    ck_assert_double_gt(spread.shortest, 0.2 * spacing);
    ck_assert_double_lt(spread.longest, 1.6 * spacing);
    ck_assert_double_gt(spread.least_angle, 15.0);
}

START_TEST(box_keeps_its_faces_and_corners)
{
    const Surface box = box_surface((Vec3){0}, (Vec3){1.0, 0.7, 0.4}, &arena);
    const Surface result = remeshed(box, 0.07);
    ASSERT_RELATIVE(bs_surface_volume(&result), 0.28, 1e-12);
    ASSERT_RELATIVE(bs_surface_area(&result), 2.76, 1e-12);
    for (size_t i = 0; i < box.point_count; i++) {
        ck_assert(surface_has_point(&result, box.points[i]));
    }
    ASSERT_RELATIVE(surface_spread(&result).mean, 0.07, 0.12);
    ck_assert_double_gt(surface_spread(&result).least_angle, 25.0);
}
END_TEST

START_TEST(fans_of_slivers_become_even_triangles_on_the_surface)
{
    static const double can[][2] = {{0, 0}, {1, 0}, {1, 2}};
    const Surface result = remeshed(turned_surface(can, 3, 500, &arena), 0.15);
    assert_no_slivers(&result, 0.15);
    ASSERT_RELATIVE(bs_surface_area(&result), 5.0 * M_PI, 0.003);
    for (size_t i = 0; i < result.point_count; i++) {
        const Vec3 p = result.points[i];
        /* The original's facets lie up to 2e-5 inside the circle. */
        ASSERT_WITHIN(fmin(fabs(p.z), fabs(hypot(p.x, p.y) - 1.0)), 0.0, 2e-5);
    }
}
END_TEST

START_TEST(shallow_fold_is_kept)
{
    Vec3 points[] = {{-1, 0, 0.1}, {0, 0, 0}, {1, 0, 0.1}, {-1, 1, 0.1}, {0, 1, 0}, {1, 1, 0.1}};
    size_t triangles[][3] = {{0, 1, 4}, {0, 4, 3}, {1, 2, 5}, {1, 5, 4}};
    const Surface result = remeshed((Surface){points, triangles, 6, 4}, 0.11);
    ASSERT_RELATIVE(bs_surface_area(&result), 2.0 * sqrt(1.01), 1e-12);
}
END_TEST

START_TEST(tight_curve_gets_smaller_triangles)
{
    const Surface result = remeshed(sphere_surface(0.2, M_PI, 24, &arena), 0.1);
    /* A turn of 0.3 radians on this radius is an edge of 0.06. */
    ASSERT_WITHIN(surface_spread(&result).mean, 0.055, 0.01);
}
END_TEST

START_TEST(tiny_chamfer_and_pinhole_leave_no_tiny_edges)
{
    static const double pan[][2] = {{0.002, 0}, {0.99, 0}, {1, 0.01}, {1, 0.5}};
    const Surface result = remeshed(turned_surface(pan, 4, 96, &arena), 0.15);
    assert_no_slivers(&result, 0.15);
    ASSERT_RELATIVE(bs_surface_area(&result), 2.0 * M_PI, 0.015);
}
END_TEST

START_TEST(strip_narrower_than_the_spacing_keeps_its_length)
{
    Vec3 points[] = {{0, 0, 0}, {1, 0, 0}, {1, 0.01, 0}, {0, 0.01, 0}};
    size_t triangles[][3] = {{0, 1, 2}, {0, 2, 3}};
    const Surface result = remeshed((Surface){points, triangles, 4, 2}, 0.05);
    ASSERT_RELATIVE(bs_surface_area(&result), 0.01, 0.05);
}
END_TEST

START_TEST(noisy_scan_is_remeshed_alike_each_time)
{
    const Surface bowl = sphere_surface(1.0, M_PI / 2.0, 50, &arena);
    uint64_t seed = 1;
    for (size_t i = 0; i < bowl.point_count; i++) {
        bowl.points[i] = bs_scale(1.0 + 0.003 * bs_random_signed(&seed), bowl.points[i]);
    }
    const Surface result = remeshed(bowl, 0.15), again = remeshed(bowl, 0.15);
    assert_no_slivers(&result, 0.15);
    ASSERT_RELATIVE(surface_spread(&result).mean, 0.15, 0.2);
    ASSERT_RELATIVE(bs_surface_area(&result), 2.0 * M_PI, 0.01);
    ck_assert_uint_eq(result.point_count, again.point_count);
    ck_assert_mem_eq(result.points, again.points, result.point_count * sizeof(Vec3));
}
END_TEST

START_TEST(bad_surface_or_spacing_is_refused)
{
    const Surface box = box_surface((Vec3){0}, (Vec3){1, 1, 1}, &arena);
    Surface result;
    Error error;
    ck_assert(!bs_surface_remesh(&box, 1e-4, &result, &arena, &error));
    ck_assert_ptr_nonnull(strstr(error.message, "use a larger spacing"));
    box.triangles[0][1] = 3;
    box.triangles[0][2] = 2;
    ck_assert(!bs_surface_remesh(&box, 0.5, &result, &arena, &error));
    ck_assert_int_eq(error.status, BS_BAD_INPUT);
    ck_assert_ptr_nonnull(strstr(error.message, "turns over at [0, 0, 0]"));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, NULL, free_arena);
    tcase_add_test(tests, box_keeps_its_faces_and_corners);
    tcase_add_test(tests, fans_of_slivers_become_even_triangles_on_the_surface);
    tcase_add_test(tests, shallow_fold_is_kept);
    tcase_add_test(tests, tight_curve_gets_smaller_triangles);
    tcase_add_test(tests, tiny_chamfer_and_pinhole_leave_no_tiny_edges);
    tcase_add_test(tests, strip_narrower_than_the_spacing_keeps_its_length);
    tcase_add_test(tests, noisy_scan_is_remeshed_alike_each_time);
    tcase_add_test(tests, bad_surface_or_spacing_is_refused);
}
