/* Mending, held to the areas and volumes of boxes. */
#include "base/random.h"
#include "geometry/import/mend.h"
#include "geometry/triangle.h"
#include "tests/support/near.h"
#include "tests/support/soup.h"
#include "tests/support/suite.h"
#include "tests/support/text.h"

static const Box brick = {{1, 1, 1}, {2, 3, 4}};
static const double brick_volume = 6.0;
static const double brick_area = 22.0;

typedef struct {
    Arena arena;
    Surface surface;
    MendReport report;
    Error error;
} Trial;

static void begin(Trial *trial)
{
    *trial = (Trial){0};
    trial->surface = soup_create(&trial->arena);
}

static bool mend(Trial *trial, bool solid)
{
    return bs_surface_mend(&trial->surface, solid, &trial->report, &trial->arena, &trial->error);
}

/* A closed surface of one piece with no handle has V - E + F = 2, and E = 3 F / 2. */
static void end_as_solid(Trial *trial, double volume, size_t spheres)
{
    ck_assert_msg(mend(trial, true), "%s", trial->error.message);
    ASSERT_RELATIVE(bs_surface_volume(&trial->surface), volume, 1e-3);
    ck_assert_uint_eq(2 * trial->surface.point_count, trial->surface.triangle_count + 4 * spheres);
    bs_arena_free(&trial->arena);
}

static void end_refused(Trial *trial, bool solid, const char *cause, const char *place)
{
    ck_assert(!mend(trial, solid));
    ck_assert_int_eq(trial->error.status, BS_BAD_INPUT);
    ASSERT_CONTAINS(trial->error.message, cause);
    ASSERT_CONTAINS(trial->error.message, place);
    bs_arena_free(&trial->arena);
}

static void add_copy(Surface *soup, size_t t, bool flipped)
{
    const size_t *c = soup->triangles[t];
    soup_add(soup, soup->points[c[0]], soup->points[c[1 + flipped]], soup->points[c[2 - flipped]]);
}

START_TEST(flipped_repeated_and_shaken_faces_make_the_same_box)
{
    Trial trial;
    begin(&trial);
    Surface *soup = &trial.surface;
    soup_add_box(soup, brick, _i % 2 ? 7 : 1);
    uint64_t seed = (uint64_t)_i;
    for (size_t t = soup->triangle_count; t-- > 0;) {
        if (bs_random_signed(&seed) > 0.0) {
            add_copy(soup, t, bs_random_signed(&seed) > -0.5);
            if (bs_random_signed(&seed) > 0.0) {
                soup_remove(soup, t);
            }
        }
    }
    soup_add(soup, brick.low, brick.low, brick.high);
    for (size_t p = 0; p < soup->point_count; p++) {
        soup->points[p].x += (_i < 4 ? 1e-6 : 1e-4) * bs_random_signed(&seed);
    }
    end_as_solid(&trial, brick_volume, 1);
    ck_assert_uint_eq(trial.surface.triangle_count, _i % 2 ? 12 * 49 : 12);
    ck_assert_uint_eq(trial.report.holes + trial.report.specks, 0);
}
END_TEST

START_TEST(a_double_sided_box_is_one_box)
{
    Trial trial;
    begin(&trial);
    soup_add_box(&trial.surface, brick, 2);
    for (size_t t = trial.surface.triangle_count; t-- > 0;) {
        add_copy(&trial.surface, t, true);
    }
    end_as_solid(&trial, brick_volume, 1);
}
END_TEST

/* The lid is cut finer than the walls, with a gap. */
START_TEST(t_junctions_are_stitched)
{
    Trial trial;
    begin(&trial);
    soup_add_box(&trial.surface, brick, 2);
    trial.surface.triangle_count -= 8;
    soup_add_patch(&trial.surface, (Vec3){1, 1, 4.0001}, (Vec3){1, 0, 0}, (Vec3){0, 2, 0}, 5);
    end_as_solid(&trial, brick_volume, 1);
    ck_assert_uint_eq(trial.report.holes, 0);
}
END_TEST

START_TEST(a_sliver_is_taken_out_and_its_crack_closed)
{
    Trial trial;
    begin(&trial);
    const Vec3 corners[] = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {0.5, 0.5 + 1e-7, 0}};
    soup_add(&trial.surface, corners[0], corners[1], corners[2]);
    soup_add(&trial.surface, corners[0], corners[2], corners[4]);
    soup_add(&trial.surface, corners[0], corners[4], corners[3]);
    soup_add(&trial.surface, corners[4], corners[2], corners[3]);
    ck_assert(mend(&trial, false));
    ck_assert_uint_eq(trial.report.bodies, 1);
    ck_assert_uint_eq(trial.surface.triangle_count, 4);
    for (size_t t = 0; t < 4; t++) {
        ASSERT_WITHIN(bs_surface_triangle_area(&trial.surface, t).z, 0.25, 1e-6);
    }
    bs_arena_free(&trial.arena);
}
END_TEST

/* Triangles 30 and 56 touch at one point. */
START_TEST(small_holes_are_filled_and_scraps_dropped)
{
    Trial trial;
    begin(&trial);
    Surface *soup = &trial.surface;
    soup_add_box(soup, brick, 12);
    const size_t missing[] = {1500, 901, 900, 56, 30};
    for (size_t i = 0; i < BS_COUNT_OF(missing); i++) {
        soup_remove(soup, missing[i]);
    }
    soup_add(soup, (Vec3){5, 5, 5}, (Vec3){5.01, 5, 5}, (Vec3){5, 5.01, 5});
    soup_add(soup, soup->points[0], soup->points[1], (Vec3){0.9, 0.9, 1});
    end_as_solid(&trial, brick_volume, 1);
    ck_assert_uint_eq(trial.report.holes, 4);
    ck_assert_uint_eq(trial.report.specks, 1);
    ASSERT_WITHIN(trial.report.speck.z, 5.0, 1e-9);
}
END_TEST

START_TEST(a_cavity_faces_inwards_and_what_is_in_it_outwards)
{
    Trial trial;
    begin(&trial);
    soup_add_box(&trial.surface, (Box){{1.1, 1.5, 2}, {1.9, 2.5, 3}}, 1);
    soup_add_box(&trial.surface, brick, 1);
    soup_add_box(&trial.surface, (Box){{1.2, 2, 2.2}, {1.7, 2.4, 2.7}}, 1);
    end_as_solid(&trial, brick_volume - 0.8 + 0.1, 3);
    ck_assert_uint_eq(trial.report.bodies, 2);
}
END_TEST

/* A mirrored neighbour has the other diagonal in the wall. */
START_TEST(objects_that_meet_face_to_face_become_one)
{
    Trial trial;
    begin(&trial);
    soup_add_box(&trial.surface, brick, 2);
    soup_add_box(&trial.surface, _i ? (Box){{2, 3, 1}, {4, 1, 4}} : (Box){{2, 1, 1}, {4, 3, 4}}, 2);
    end_as_solid(&trial, 3.0 * brick_volume, 1);
    ck_assert_uint_eq(trial.report.bodies, 1);
}
END_TEST

/* Each adds this much volume to the brick. */
static const struct {
    Box box;
    double volume;
} neighbours[] = {
    {{{1.5, 1.5, 2}, {3, 2.5, 3}}, 1.0},   /* sunk into it */
    {{{2, 1.5, 2}, {3, 2.5, 3}}, 1.0},     /* standing on it */
    {{{0, 1.5, 2}, {3, 2.5, 3}}, 2.0},     /* through it */
    {{{2, 1, 1}, {3, 2, 4}}, 3.0},         /* flush, and sharing an edge */
    {{{1, 1, 1}, {3, 2, 4}}, 3.0},         /* overlapping and flush */
    {{{1.2, 1.5, 2}, {1.7, 2.5, 4}}, 0.0}, /* buried up to its top */
};

START_TEST(objects_that_overlap_become_one)
{
    Trial trial;
    begin(&trial);
    soup_add_box(&trial.surface, brick, _i % 2 ? 3 : 1);
    soup_add_box(&trial.surface, neighbours[_i / 2].box, 1);
    end_as_solid(&trial, brick_volume + neighbours[_i / 2].volume, 1);
    ck_assert_uint_eq(trial.report.bodies, 1);
    ck_assert_uint_eq(trial.report.holes, 0);
}
END_TEST

/* A plane through the centre of a cube halves it, however the cube is turned. */
START_TEST(a_turned_cube_is_united_with_what_it_is_half_sunk_in)
{
    Trial trial;
    begin(&trial);
    Surface *soup = &trial.surface;
    soup_add_box(soup, (Box){{-0.25, -0.25, -0.25}, {0.25, 0.25, 0.25}}, 1 + (size_t)_i % 5);
    uint64_t seed = (uint64_t)_i;
    Vec3 turn = {0};
    for (size_t axis = 0; axis < 3; axis++) {
        turn = bs_add_scaled(turn, 2.0 * bs_random_signed(&seed), bs_axis(axis));
    }
    for (Vec3 *point = soup->points; point < soup->points + soup->point_count; point++) {
        *point = bs_add(bs_add(*point, bs_turn_change(*point, turn)), (Vec3){2, 2.1, 2.3});
    }
    soup_add_box(soup, brick, 1 + (size_t)_i % 7);
    end_as_solid(&trial, brick_volume + 0.0625, 1);
}
END_TEST

START_TEST(an_open_box_is_a_sheet_that_faces_outwards_and_no_solid)
{
    Trial trial;
    begin(&trial);
    soup_add_box(&trial.surface, (Box){{2, 1, 1}, {1, 3, 4}}, 1); /* inside out */
    trial.surface.triangle_count -= 2;
    ck_assert(mend(&trial, false));
    ASSERT_RELATIVE(bs_surface_area(&trial.surface), brick_area - 2.0, 1e-12);
    ASSERT_RELATIVE(bs_surface_triangle_area(&trial.surface, 9).z, -1.0, 1e-12);
    end_refused(&trial, true, "instrument.thickness", ", 4]");
}
END_TEST

START_TEST(a_flat_sheet_faces_up_and_keeps_all_but_pinholes)
{
    Trial trial;
    begin(&trial);
    soup_add_patch(&trial.surface, (Vec3){0, 0, -3}, bs_axis(1), bs_axis(0), 40);
    for (size_t t = 2030; t-- > 2020;) {
        soup_remove(&trial.surface, t);
    }
    soup_remove(&trial.surface, 500);
    ck_assert(mend(&trial, false));
    ASSERT_RELATIVE(bs_surface_area(&trial.surface), 1.0 - 10.0 / 3200.0, 1e-12);
    ck_assert_double_gt(bs_surface_triangle_area(&trial.surface, 0).z, 0.0);
    bs_arena_free(&trial.arena);
}
END_TEST

START_TEST(three_sheets_on_one_edge_are_refused)
{
    Trial trial;
    begin(&trial);
    const Vec3 ways[] = {{1, 0, 0}, {-1, 0, 0}, {0, 0, 1}};
    for (size_t i = 0; i < BS_COUNT_OF(ways); i++) {
        soup_add_patch(&trial.surface, (Vec3){7, 0, 0}, (Vec3){0, 2, 0}, ways[i], 1);
    }
    end_refused(&trial, false, "more than two faces", "[7, 1, 0]");
}
END_TEST

static Vec3 on_moebius_strip(size_t step, double across)
{
    const double angle = (double)step * M_PI / 6.0;
    const double radius = 3.0 + across * cos(angle / 2.0);
    return (Vec3){radius * cos(angle), radius * sin(angle), across * sin(angle / 2.0)};
}

START_TEST(a_one_sided_strip_is_refused)
{
    Trial trial;
    begin(&trial);
    for (size_t i = 0; i < 12; i++) {
        const Vec3 start = on_moebius_strip(i, -1.0);
        const Vec3 end = on_moebius_strip(i + 1, 1.0);
        soup_add(&trial.surface, start, on_moebius_strip(i + 1, -1.0), end);
        soup_add(&trial.surface, start, end, on_moebius_strip(i, 1.0));
    }
    end_refused(&trial, false, "only one side", "at [");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, flipped_repeated_and_shaken_faces_make_the_same_box, 0, 8);
    tcase_add_test(tests, a_double_sided_box_is_one_box);
    tcase_add_test(tests, t_junctions_are_stitched);
    tcase_add_test(tests, a_sliver_is_taken_out_and_its_crack_closed);
    tcase_add_test(tests, small_holes_are_filled_and_scraps_dropped);
    tcase_add_test(tests, a_cavity_faces_inwards_and_what_is_in_it_outwards);
    tcase_add_loop_test(tests, objects_that_meet_face_to_face_become_one, 0, 2);
    tcase_add_loop_test(tests, objects_that_overlap_become_one, 0, 2 * BS_COUNT_OF(neighbours));
    tcase_add_loop_test(tests, a_turned_cube_is_united_with_what_it_is_half_sunk_in, 0, 12);
    tcase_add_test(tests, an_open_box_is_a_sheet_that_faces_outwards_and_no_solid);
    tcase_add_test(tests, a_flat_sheet_faces_up_and_keeps_all_but_pinholes);
    tcase_add_test(tests, three_sheets_on_one_edge_are_refused);
    tcase_add_test(tests, a_one_sided_strip_is_refused);
}
