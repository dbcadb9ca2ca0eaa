/* Quadratic tetrahedra fill a surface, and hold its true volume however coarse they are. */
#include "base/folder.h"
#include "geometry/tetrahedra/slivers.h"
#include "geometry/tetrahedra/tetrahedra.h"
#include "geometry/triangle.h"
#include "tests/support/near.h"
#include "tests/support/shapes.h"
#include "tests/support/suite.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static Arena arena;

static void free_arena(void)
{
    bs_arena_free(&arena);
}

static const size_t edges[6][2] = {{0, 1}, {1, 2}, {0, 2}, {0, 3}, {1, 3}, {2, 3}};

/* The place in a cell at the barycentric coordinates (1 - x - y - z, x, y, z). */
static Vec3 place_in(const Tetrahedra *mesh, const size_t *cell, Vec3 at)
{
    const double weights[4] = {1.0 - at.x - at.y - at.z, at.x, at.y, at.z};
    Vec3 place = {0};
    for (size_t i = 0; i < 10; i++) {
        const double shape = i < 4 ? weights[i] * (2.0 * weights[i] - 1.0)
                                   : 4.0 * weights[edges[i - 4][0]] * weights[edges[i - 4][1]];
        place = bs_add_scaled(place, shape, mesh->points[cell[i]]);
    }
    return place;
}

/* Central differences are exact for a quadratic. */
static double jacobian(const Tetrahedra *mesh, const size_t *cell, Vec3 at)
{
    Vec3 slopes[3];
    for (size_t i = 0; i < 3; i++) {
        slopes[i] = bs_sub(place_in(mesh, cell, bs_add_scaled(at, 0.5, bs_axis(i))),
                           place_in(mesh, cell, bs_add_scaled(at, -0.5, bs_axis(i))));
    }
    return bs_dot(bs_cross(slopes[0], slopes[1]), slopes[2]);
}

/* This five-point rule is exact for a cubic. No Jacobian at its points may be negative. */
static double volume_of(const Tetrahedra *mesh)
{
    const double sixth = 1.0 / 6.0;
    const Vec3 places[5] = {{0.25, 0.25, 0.25},
                            {sixth, sixth, sixth},
                            {0.5, sixth, sixth},
                            {sixth, 0.5, sixth},
                            {sixth, sixth, 0.5}};
    double volume = 0.0, least = INFINITY;
    for (size_t i = 0; i < 5 * mesh->cell_count; i++) {
        const double value = jacobian(mesh, mesh->cells[i / 5], places[i % 5]);
        least = fmin(least, value);
        volume += value * (i % 5 == 0 ? -0.8 : 0.45) / 6.0;
    }
    ck_assert_double_gt(least, 0.0);
    return volume;
}

/* Also checks that every point belongs to a cell. */
static Tetrahedra filled(Surface surface, double spacing)
{
    Tetrahedra mesh;
    Error error;
    ck_assert_msg(bs_tetrahedra_create(&surface, spacing, &mesh, &arena, &error), "%s",
                  error.message);
    bool *used = BS_NEW(&arena, bool, mesh.point_count);
    for (size_t i = 0; i < 10 * mesh.cell_count; i++) {
        used[mesh.cells[i / 10][i % 10]] = true;
    }
    ck_assert_ptr_null(memchr(used, false, mesh.point_count));
    return mesh;
}

static void assert_refused(Surface surface, Status status, const char *message)
{
    Tetrahedra mesh;
    Error error;
    ck_assert(!bs_tetrahedra_create(&surface, 0.3, &mesh, &arena, &error));
    ck_assert_int_eq(error.status, status);
    ck_assert_msg(strstr(error.message, message), "%s", error.message);
}

static Surface cube(double x, double y, double z, double side)
{
    return box_surface((Vec3){x, y, z}, (Vec3){x + side, y + side, z + side}, &arena);
}

static Surface inside_out(Surface surface)
{
    for (size_t i = 0; i < surface.triangle_count; i++) {
        const size_t first = surface.triangles[i][0];
        surface.triangles[i][0] = surface.triangles[i][1];
        surface.triangles[i][1] = first;
    }
    return surface;
}

START_TEST(box_is_filled_alike_each_time_and_leaves_no_files)
{
    Error error;
    const char *folder = bs_temporary_folder(&arena, &error);
    setenv("TMPDIR", folder, 1);
    const Tetrahedra mesh = filled(cube(0, 0, 0, 1), 0.2), again = filled(cube(0, 0, 0, 1), 0.2);
    ck_assert_int_eq(rmdir(folder), 0);
    ASSERT_RELATIVE(volume_of(&mesh), 1.0, 1e-12);
    ck_assert_uint_eq(mesh.point_count, again.point_count);
    ck_assert_mem_eq(mesh.points, again.points, mesh.point_count * sizeof(Vec3));
}
END_TEST

START_TEST(coarse_ball_keeps_its_volume)
{
    const Surface ball = sphere_surface(1.0, M_PI, 40, &arena);
    const Tetrahedra mesh = filled(ball, 0.6);
    /* With flat faces it would lack about a tenth. */
    ASSERT_RELATIVE(volume_of(&mesh), bs_surface_volume(&ball), 4e-3);
    ck_assert_uint_lt(mesh.point_count, 700);
}
END_TEST

START_TEST(wall_far_thinner_than_the_spacing_keeps_its_volume)
{
    static const double cup[][2] = {{0, 0}, {1, 0}, {1, 1}, {0.98, 1}, {0.98, 0.02}, {0, 0.02}};
    const Surface surface = turned_surface(cup, BS_COUNT_OF(cup), 256, &arena);
    const Tetrahedra mesh = filled(surface, 0.25);
    ASSERT_RELATIVE(volume_of(&mesh), bs_surface_volume(&surface), 3e-3);
    ck_assert_uint_lt(mesh.point_count, 8000);
}
END_TEST

START_TEST(faces_of_a_thin_wall_have_their_corners_opposite_each_other)
{
    const Surface outer = sphere_surface(1.0, M_PI, 24, &arena);
    const Surface inner = inside_out(sphere_surface(0.97, M_PI, 24, &arena));
    const Tetrahedra mesh = filled(joined_surfaces(outer, inner, &arena), 0.3);
    size_t in_prisms = 0;
    for (size_t i = 0; i < mesh.cell_count; i++) {
        double shortest = INFINITY;
        for (size_t e = 0; e < 6; e++) {
            shortest = fmin(shortest, bs_distance(mesh.points[mesh.cells[i][edges[e][0]]],
                                                  mesh.points[mesh.cells[i][edges[e][1]]]));
        }
        /* Each third of a prism has an edge that runs straight through the wall. */
        in_prisms += shortest < 1.2 * 0.03;
    }
    ck_assert_double_gt((double)in_prisms, 0.95 * (double)mesh.cell_count);
}
END_TEST

START_TEST(wire_thinner_than_the_spacing_keeps_its_volume)
{
    static const double wire[][2] = {{0, 0}, {0.05, 0}, {0.05, 2}, {0, 2}};
    const Surface surface = turned_surface(wire, BS_COUNT_OF(wire), 64, &arena);
    const Tetrahedra mesh = filled(surface, 0.15);
    ASSERT_RELATIVE(volume_of(&mesh), bs_surface_volume(&surface), 3e-3);
}
END_TEST

START_TEST(sliver_is_raised_by_a_small_move)
{
    Vec3 points[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 1e-6}, {0, 0, -1}};
    size_t cells[][10] = {{0, 1, 2, 3}, {0, 2, 1, 4}};
    Error error;
    ck_assert(bs_slivers_remove(&(Tetrahedra){points, cells, 5, 2}, &error));
    const Triangle base = {points[0], points[1], points[2]};
    ASSERT_WITHIN(bs_triangle_side(base, points[3]), 0.04, 0.02);
    ASSERT_WITHIN(bs_distance(points[3], (Vec3){1, 1, 0}), 0.0, 0.03);
}
END_TEST

START_TEST(cavity_stays_empty_and_each_piece_is_filled)
{
    const Surface hollow =
        joined_surfaces(cube(0, 0, 0, 1), inside_out(cube(0.1, 0.1, 0.1, 0.8)), &arena);
    const Surface rattle = joined_surfaces(hollow, cube(0.3, 0.3, 0.3, 0.4), &arena);
    const Tetrahedra mesh = filled(joined_surfaces(rattle, cube(2, 0, 0, 0.5), &arena), 0.25);
    ASSERT_RELATIVE(volume_of(&mesh), 1.0 - 0.512 + 0.064 + 0.125, 1e-9);
}
END_TEST

START_TEST(spacing_is_found_for_a_count_of_points)
{
    const Surface slab = box_surface((Vec3){0}, (Vec3){1.0, 0.6, _i == 0 ? 0.5 : 0.01}, &arena);
    Tetrahedra mesh;
    Error error;
    double spacing = 0.0;
    ck_assert(bs_tetrahedra_create_with_count(&slab, 3000, &spacing, &mesh, &arena, &error));
    ASSERT_RELATIVE((double)mesh.point_count, 3000.0, 0.15);
    ck_assert_uint_eq(filled(slab, spacing).point_count, mesh.point_count);
}
END_TEST

START_TEST(surface_that_passes_through_itself_is_refused_with_the_place)
{
    /* The profile crosses itself on the circle of radius 1.25 at a height of 0.25. */
    static const double looped[][2] = {{1, 0}, {2, 1}, {2, -0.5}, {1, 0.5}, {1, 0}};
    const Surface surface = inside_out(turned_surface(looped, 5, 64, &arena));
    Tetrahedra mesh;
    Error error;
    ck_assert(!bs_tetrahedra_create(&surface, 0.4, &mesh, &arena, &error));
    ck_assert_int_eq(error.status, BS_BAD_INPUT);
    ck_assert_msg(strstr(error.message, "passes through itself at ["), "%s", error.message);
    char *rest = strchr(error.message, '[');
    const double x = strtod(rest + 1, &rest), y = strtod(rest + 1, &rest);
    ASSERT_WITHIN(hypot(x, y), 1.25, 0.02);
    ASSERT_WITHIN(strtod(rest + 1, NULL), 0.25, 0.02);
}
END_TEST

START_TEST(shallow_crossing_is_parted)
{
    const Surface ball = sphere_surface(1.0, M_PI, 16, &arena);
    const Surface other = sphere_surface(1.0, M_PI, 16, &arena);
    for (size_t i = 0; i < other.point_count; i++) {
        other.points[i].x += 1.95;
    }
    const Tetrahedra mesh = filled(joined_surfaces(ball, other, &arena), 0.3);
    ASSERT_RELATIVE(volume_of(&mesh), 2.0 * bs_surface_volume(&ball), 0.01);
}
END_TEST

START_TEST(what_cannot_be_filled_is_refused)
{
    assert_refused(inside_out(cube(0, 0, 0, 1)), BS_BAD_INPUT, "encloses no volume");
    assert_refused(cube(0, 0, 0, 100), BS_BAD_INPUT, "use a larger spacing");
    setenv("PATH", "/nonexistent", 1);
    assert_refused(cube(0, 0, 0, 1), BS_SIMULATION_FAILED, "install the package tetgen");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, NULL, free_arena);
    tcase_add_test(tests, box_is_filled_alike_each_time_and_leaves_no_files);
    tcase_add_test(tests, coarse_ball_keeps_its_volume);
    tcase_add_test(tests, wall_far_thinner_than_the_spacing_keeps_its_volume);
    tcase_add_test(tests, faces_of_a_thin_wall_have_their_corners_opposite_each_other);
    tcase_add_test(tests, wire_thinner_than_the_spacing_keeps_its_volume);
    tcase_add_test(tests, sliver_is_raised_by_a_small_move);
    tcase_add_test(tests, cavity_stays_empty_and_each_piece_is_filled);
    tcase_add_loop_test(tests, spacing_is_found_for_a_count_of_points, 0, 2);
    tcase_add_test(tests, surface_that_passes_through_itself_is_refused_with_the_place);
    tcase_add_test(tests, shallow_crossing_is_parted);
    tcase_add_test(tests, what_cannot_be_filled_is_refused);
}
