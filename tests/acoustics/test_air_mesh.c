/* The air's coarse mesh keeps areas, volumes and holes, and is sealed where surfaces meet. */
#include "acoustics/air_mesh/meshing.h"
#include "base/lapack.h"
#include "base/random.h"
#include "geometry/triangle.h"
#include "tests/support/near.h"
#include "tests/support/shapes.h"
#include "tests/support/suite.h"

#include <string.h>

static Arena arena;

static void free_arena(void)
{
    bs_arena_free(&arena);
}

static Triangle triangle_of(const AirMesh *mesh, size_t index)
{
    const size_t *corners = mesh->triangles[index].corners;
    return (Triangle){mesh->points[corners[0]], mesh->points[corners[1]], mesh->points[corners[2]]};
}

/* Also checks that every triangle has area, that none repeats and that every unknown is used. */
static AirMesh mesh_of(const AirBody *bodies, size_t count, double spacing, size_t most)
{
    AirMesh mesh;
    Error error;
    ck_assert_msg(
        bs_air_bodies_mesh(&mesh, (AirBodies){bodies, count}, spacing, most, &arena, &error), "%s",
        error.message);
    size_t faults = 0;
    Vec3 *centres = BS_NEW(&arena, Vec3, mesh.triangle_count);
    for (size_t t = 0; t < mesh.triangle_count; t++) {
        faults += !(bs_triangle_quality(triangle_of(&mesh, t)) > 1e-5);
        centres[t] = bs_triangle_centre(triangle_of(&mesh, t));
        for (size_t other = 0; other < t; other++) {
            const Vec3 apart = bs_sub(centres[t], centres[other]);
            faults += bs_dot(apart, apart) < 1e-20;
        }
    }
    bool *used = BS_NEW(&arena, bool, mesh.unknown_count);
    for (size_t k = 0; k < mesh.term_count; k++) {
        used[mesh.terms[k].unknown] = true;
    }
    for (size_t u = 0; u < mesh.unknown_count; u++) {
        faults += !used[u];
    }
    ck_assert_uint_eq(faults, 0);
    ck_assert_uint_le(mesh.unknown_count, most);
    return mesh;
}

static double area_of(const AirMesh *mesh)
{
    double area = 0.0;
    for (size_t t = 0; t < mesh->triangle_count; t++) {
        area += bs_length(bs_triangle_area(triangle_of(mesh, t)));
    }
    return area;
}

/* The sum over the triangles of the squares of the jump's differences along their sides. Its null
 * vectors are the jumps that are constant on each triangle, as those of a sealed region are. */
static double *roughness_of(const AirMesh *mesh)
{
    const size_t size = mesh->unknown_count;
    double *matrix = BS_NEW(&arena, double, size *size);
    for (size_t t = 0; t < mesh->triangle_count; t++) {
        const JumpTerm *terms = mesh->terms + mesh->triangles[t].first_term;
        const size_t count = mesh->triangles[t].term_count;
        for (size_t k = 0; k < 3 * count * count; k++) {
            const JumpTerm *a = &terms[k / 3 / count], *b = &terms[k / 3 % count];
            matrix[a->unknown * size + b->unknown] += (a->values[k % 3] - a->values[(k + 1) % 3]) *
                                                      (b->values[k % 3] - b->values[(k + 1) % 3]);
        }
    }
    return matrix;
}

typedef struct {
    size_t count;
    double volume; /* if there is just one */
} Sealed;

/* The insides of solids count too. Cholesky's factor with pivoting shows the null vectors. */
static Sealed sealed_in(const AirMesh *mesh)
{
    const int size = (int)mesh->unknown_count;
    double *factor = roughness_of(mesh);
    lapack_int *order = BS_NEW(&arena, lapack_int, mesh->unknown_count), rank = 0;
    LAPACKE_dpstrf(LAPACK_COL_MAJOR, 'U', size, factor, size, order, &rank, 1e-8);
    Sealed sealed = {(size_t)(size - rank), 0.0};
    if (sealed.count != 1) {
        return sealed;
    }
    double *column = factor + (size_t)rank * mesh->unknown_count;
    cblas_dtrsv(CblasColMajor, CblasUpper, CblasNoTrans, CblasNonUnit, rank, factor, size, column,
                1);
    double *jump = BS_NEW(&arena, double, mesh->unknown_count);
    for (int i = 0; i < size; i++) {
        jump[order[i] - 1] = i < rank ? column[i] : -1.0;
    }
    for (size_t t = 0; t < mesh->triangle_count; t++) {
        const JumpTerm *terms = mesh->terms + mesh->triangles[t].first_term;
        for (size_t k = 0; k < mesh->triangles[t].term_count; k++) {
            sealed.volume += jump[terms[k].unknown] * terms[k].values[0] *
                             bs_triangle_side(triangle_of(mesh, t), mesh->points[0]) / 6.0;
        }
    }
    sealed.volume = fabs(sealed.volume);
    return sealed;
}

static AirBody sheet_of(Surface surface)
{
    return (AirBody){.surface = surface, .layers = 1};
}

static AirBody solid_of(Surface surface)
{
    return (AirBody){.surface = surface, .solid = true, .layers = 1};
}

static AirBody wall_of(const double (*profile)[2], size_t count, size_t around)
{
    ProfilePoint *points = BS_NEW(&arena, ProfilePoint, count);
    for (size_t i = 0; i < count; i++) {
        points[i] = (ProfilePoint){profile[i][0], profile[i][1], 0.0};
    }
    Wall *wall = BS_NEW(&arena, Wall, 1);
    *wall = (Wall){.surface = turned_surface(profile, count, around, &arena),
                   .profile = {points, count},
                   .axis = bs_axis(2)};
    return (AirBody){.surface = wall->surface, .wall = wall};
}

static AirBody ring_of(double inner, double outer, double z, size_t around)
{
    enum { RINGS = 6 };
    double profile[RINGS + 1][2];
    for (size_t i = 0; i <= RINGS; i++) {
        profile[i][0] = outer + (inner - outer) * (double)i / RINGS;
        profile[i][1] = z;
    }
    profile[RINGS][0] = inner;
    return sheet_of(turned_surface((const double(*)[2])profile, RINGS + 1, around, &arena));
}

static AirBody tube_of(double radius, double top, double bottom, size_t around)
{
    return wall_of((const double[][2]){{radius, bottom}, {radius, top}}, 2, around);
}

static AirBody cup_of(double radius, double depth, size_t around)
{
    return wall_of((const double[][2]){{0.0, -depth}, {radius, -depth}, {radius, 0.0}}, 3, around);
}

/* The faces of a box that look up, or else those that look sideways. */
static AirBody box_faces(Vec3 low, Vec3 high, bool top)
{
    Surface box = box_surface(low, high, &arena);
    size_t count = 0;
    for (size_t t = 0; t < box.triangle_count; t++) {
        const double up = bs_triangle_normal(bs_surface_triangle(&box, t)).z;
        if (top ? up > 0.5 : fabs(up) < 0.5) {
            memmove(box.triangles[count++], box.triangles[t], sizeof(box.triangles[0]));
        }
    }
    box.triangle_count = count;
    return sheet_of(box);
}

static AirBody moved(AirBody body, Vec3 turn, Vec3 shift)
{
    Vec3 *points = body.surface.points;
    for (size_t p = 0; p < body.surface.point_count; p++) {
        points[p] = bs_add(bs_add(points[p], bs_turn_change(points[p], turn)), shift);
    }
    if (body.wall) {
        Wall *wall = bs_arena_copy(&arena, body.wall, 1, 0, sizeof(Wall));
        wall->origin = bs_add(bs_add(wall->origin, bs_turn_change(wall->origin, turn)), shift);
        wall->axis = bs_add(wall->axis, bs_turn_change(wall->axis, turn));
        body.wall = wall;
    }
    return body;
}

static AirBody flipped(AirBody body)
{
    for (size_t t = 0; t < body.surface.triangle_count; t++) {
        size_t *corners = body.surface.triangles[t];
        const size_t first = corners[0];
        corners[0] = corners[1];
        corners[1] = first;
    }
    return body;
}

static double polygon_area(double radius, size_t sides)
{
    return 0.5 * (double)sides * radius * radius * sin(2.0 * M_PI / (double)sides);
}

static double between(uint64_t *state, double low, double high)
{
    return low + 0.5 * (high - low) * (1.0 + bs_random_signed(state));
}

START_TEST(rough_sphere_keeps_its_volume_and_is_meshed_alike_each_time)
{
    const AirBody sphere = solid_of(sphere_surface(0.1, M_PI, 40, &arena));
    uint64_t state = 1;
    for (size_t p = 0; p < sphere.surface.point_count; p++) {
        sphere.surface.points[p] =
            bs_scale(between(&state, 0.997, 1.003), sphere.surface.points[p]);
    }
    const AirMesh mesh = mesh_of(&sphere, 1, 0.03, 500), again = mesh_of(&sphere, 1, 0.03, 500);
    /* Points on the sphere would lose 3%. */
    ASSERT_RELATIVE(sealed_in(&mesh).volume, bs_surface_volume(&sphere.surface), 0.001);
    ASSERT_RELATIVE((double)mesh.unknown_count, 4.0 * M_PI * 0.01 / (0.866 * 0.03 * 0.03), 0.25);
    ck_assert_uint_eq(mesh.solid_count, 1);
    ck_assert_uint_eq(mesh.point_count, again.point_count);
    ck_assert_mem_eq(mesh.points, again.points, mesh.point_count * sizeof(Vec3));
}
END_TEST

START_TEST(thin_slab_keeps_its_faces_and_edges)
{
    const AirBody slab = solid_of(box_surface((Vec3){0}, (Vec3){0.4, 0.05, 0.002}, &arena));
    const AirMesh mesh = mesh_of(&slab, 1, 0.02, 300);
    ASSERT_RELATIVE(sealed_in(&mesh).volume, 0.4 * 0.05 * 0.002, 0.005);
    ASSERT_RELATIVE(area_of(&mesh), bs_surface_area(&slab.surface), 0.002);
}
END_TEST

START_TEST(egg_keeps_its_volume)
{
    enum { STEPS = 60 };
    double profile[STEPS + 1][2];
    for (size_t i = 0; i <= STEPS; i++) {
        profile[i][0] = i < STEPS ? 0.1 * sin(M_PI * (double)i / STEPS) : 0.0;
        profile[i][1] = 0.2 * cos(M_PI * (double)i / STEPS);
    }
    const AirBody egg = wall_of((const double(*)[2])profile, STEPS + 1, 48);
    const AirMesh mesh = mesh_of(&egg, 1, 0.1, 500);
    ASSERT_RELATIVE(sealed_in(&mesh).volume, fabs(bs_surface_volume(&egg.surface)), 0.001);
}
END_TEST

/* It is 40 radii long, and its radius is a fifth of the spacing. */
START_TEST(narrow_pipe_keeps_its_section)
{
    const double profile[][2] = {{0.0, 0.0}, {0.01, 0.0}, {0.01, 0.4}, {0.0, 0.4}};
    const AirBody pipe = wall_of(profile, 4, 48);
    const AirMesh mesh = mesh_of(&pipe, 1, 0.05, 500);
    ASSERT_RELATIVE(sealed_in(&mesh).volume, 0.4 * polygon_area(0.01, 48), 0.005);
    /* Eight sides round the same area are 2.7% longer than the circle. */
    ASSERT_RELATIVE(area_of(&mesh), 2.0 * M_PI * 0.01 * 0.41, 0.027);
}
END_TEST

START_TEST(small_vent_stays_open)
{
    const double radius = 0.002;
    const AirBody bodies[] = {ring_of(radius, 0.15, 0.0, 48), cup_of(0.15, 0.2, 64)};
    const AirMesh mesh = mesh_of(bodies, 2, 0.06, 500);
    ck_assert_uint_eq(sealed_in(&mesh).count, 0);
    size_t sides = 0;
    for (size_t p = 0; p < mesh.point_count; p++) {
        sides += fabs(bs_length(mesh.points[p]) - radius) < 0.06 * radius;
    }
    ck_assert_uint_ge(sides, 9);
}
END_TEST

START_TEST(gap_wider_than_the_tolerance_stays_open)
{
    const AirBody bodies[] = {ring_of(0.0, 0.1, _i ? 0.002 : 0.0003, 96), cup_of(0.1, 0.1, 96)};
    const AirMesh mesh = mesh_of(bodies, 2, 0.04, 500);
    ck_assert_uint_eq(sealed_in(&mesh).count, _i ? 0 : 1);
}
END_TEST

START_TEST(head_across_a_closed_shell_makes_two_rooms)
{
    const double can[][2] = {{0.0, -0.1}, {0.1, -0.1}, {0.1, 0.13}, {0.0, 0.13}};
    const AirBody bodies[] = {ring_of(0.0, 0.1, 0.0, 50), wall_of(can, 4, 64)};
    const AirMesh mesh = mesh_of(bodies, 2, 0.05, 500);
    ck_assert_uint_eq(sealed_in(&mesh).count, 2);
}
END_TEST

START_TEST(cup_on_a_solid_is_sealed)
{
    const AirBody bodies[] = {
        solid_of(box_surface((Vec3){-0.1, -0.06, 0.0}, (Vec3){0.1, 0.06, 0.03}, &arena)),
        cup_of(0.04, 0.1, 40)};
    const AirMesh mesh = mesh_of(bodies, 2, 0.04, 500);
    ck_assert_uint_eq(sealed_in(&mesh).count, 2);
    ck_assert_uint_eq(mesh.solid_count, 1);
}
END_TEST

/* The flux when all the parts move along z. */
static double flux_upwards(const AirMesh *mesh)
{
    double flux = 0.0;
    for (size_t m = 0; m < mesh->motion_count; m++) {
        flux += mesh->motions[m].weight.z;
    }
    return flux;
}

START_TEST(coincident_sheets_move_one_surface)
{
    const AirBody one = ring_of(0.0, 0.1, 0.0, 48);
    const AirBody bodies[] = {one, flipped(ring_of(0.0, 0.1, 0.0, _i ? 37 : 48))};
    const AirMesh alone = mesh_of(&one, 1, 0.03, 500), both = mesh_of(bodies, 2, 0.03, 500);
    ASSERT_RELATIVE(area_of(&both), area_of(&alone), 0.01);
    ASSERT_RELATIVE(flux_upwards(&both), 2.0 * flux_upwards(&alone), 0.005);
}
END_TEST

START_TEST(baffle_gives_way_to_a_head_in_its_plane)
{
    const AirBody bodies[] = {ring_of(0.0, 0.1, 0.0, 48),
                              wall_of((const double[][2]){{0.0, 0.0}, {0.3, 0.0}}, 2, 64),
                              cup_of(0.1, 0.1, 56)};
    const AirMesh mesh = mesh_of(bodies, 3, 0.06, 500);
    ASSERT_RELATIVE(sealed_in(&mesh).volume, M_PI * 0.001, 0.01);
    ASSERT_RELATIVE(area_of(&mesh), M_PI * (0.09 + 0.02 + 0.01), 0.025);
}
END_TEST

START_TEST(what_is_inside_a_solid_is_left_out)
{
    const AirBody bodies[] = {
        ring_of(0.0, 0.03, 0.0, 24), solid_of(sphere_surface(0.05, M_PI, 8, &arena)),
        solid_of(box_surface((Vec3){-0.1, -0.1, -0.1}, (Vec3){0.1, 0.1, 0.1}, &arena))};
    const AirMesh mesh = mesh_of(bodies, 3, 0.05, 500);
    ck_assert_uint_eq(mesh.solid_count, 1);
    ASSERT_RELATIVE(area_of(&mesh), 0.24, 0.002);
}
END_TEST

START_TEST(a_face_inside_another_solid_moves_no_air)
{
    const AirBody bodies[] = {
        solid_of(box_surface((Vec3){-0.03, -0.03, -0.02}, (Vec3){0.03, 0.03, 0.05}, &arena)),
        solid_of(box_surface((Vec3){-0.1, -0.1, -0.05}, (Vec3){0.1, 0.1, 0.0}, &arena))};
    const AirMesh mesh = mesh_of(bodies, 2, 0.03, 500);
    double flux = 0.0;
    for (size_t m = 0; m < mesh.motion_count; m++) {
        flux +=
            mesh.triangles[mesh.motions[m].triangle].solid == 0 ? mesh.motions[m].weight.z : 0.0;
    }
    ASSERT_RELATIVE(flux, 0.06 * 0.06, 0.01);
}
END_TEST

/* Two heads on a shell, or two plates on a box's sides, either of which may overhang. */
static double random_vessel(AirBody bodies[3], uint64_t *state)
{
    const double radius = between(state, 0.05, 0.2), depth = radius * between(state, 0.2, 3.0);
    const double width = radius * between(state, 0.4, 1.0);
    const bool round = bs_random_signed(state) > -0.3;
    const size_t around = (size_t)between(state, 40.0, 80.0);
    for (size_t i = 0; i < 2; i++) {
        const double over = bs_random_signed(state) > 0.0 ? 0.0 : pow(10.0, between(state, -3, 0));
        const double z = 0.001 * width * bs_random_signed(state) - (i ? depth : 0.0);
        const Vec3 high = {radius * (1.0 + over), width + radius * over, z};
        bodies[i] = round ? ring_of(0.0, high.x, z, (size_t)between(state, 32.0, 80.0))
                          : box_faces((Vec3){-high.x, -high.y, z - 0.01}, high, true);
        bodies[i] = bs_random_signed(state) > 0.0 ? flipped(bodies[i]) : bodies[i];
    }
    bodies[2] = round
                    ? tube_of(radius, 0.0, -depth, around)
                    : box_faces((Vec3){-radius, -width, -depth}, (Vec3){radius, width, 0.0}, false);
    return depth * (round ? polygon_area(radius, around) : 4.0 * radius * width);
}

START_TEST(random_vessels_are_sealed)
{
    uint64_t state = (uint64_t)_i;
    AirBody bodies[3];
    const double volume = random_vessel(bodies, &state);
    const Vec3 turn = bs_scale(_i % 2 ? 2.0 : 0.0, bs_random_vector(&state));
    for (size_t b = 0; b < 3; b++) {
        bodies[b] = moved(bodies[b], turn, (Vec3){0.3, 0.0, 0.0});
    }
    const AirMesh mesh = mesh_of(bodies, 3, 0.05, 400);
    const Sealed sealed = sealed_in(&mesh);
    ck_assert_uint_eq(sealed.count, 1);
    /* 1.5% of the volume is 13 cents in a Helmholtz resonance. */
    ASSERT_RELATIVE(sealed.volume, volume, 0.015);
}
END_TEST

/* Sizes and places come from a few values, so that bodies often touch or coincide, or nearly do. */
static AirBody random_body(uint64_t *state)
{
    const double size = 0.05 * (double)(1 + bs_random_bits(state) % 2);
    const size_t around = 8 * (2 + bs_random_bits(state) % 3);
    const Vec3 corner = {size, size, 0.0}, low = {-size, -size, -0.05};
    AirBody body;
    switch (bs_random_bits(state) % 6) {
    case 0:
        body = ring_of(bs_random_signed(state) > 0.0 ? 0.0 : 0.5 * size, size, 0.0, around);
        break;
    case 1:
        body = tube_of(size, 0.0, -0.05, around);
        break;
    case 2:
        body = cup_of(size, 0.05, around);
        break;
    case 3:
        body = box_faces(low, corner, bs_random_signed(state) > 0.0);
        break;
    case 4:
        body = solid_of(box_surface(low, corner, &arena));
        break;
    default:
        body = solid_of(sphere_surface(size, M_PI, 8, &arena));
    }
    const double disorder = bs_random_signed(state) > 0.0 ? 0.0 : pow(10.0, between(state, -4, 0));
    Vec3 shift = bs_scale(0.1 * disorder, bs_random_vector(state));
    shift.z += 0.05 * (double)(bs_random_bits(state) % 2);
    return moved(body, bs_scale(disorder, bs_random_vector(state)), shift);
}

START_TEST(random_heaps_give_sound_meshes)
{
    uint64_t state = (uint64_t)_i;
    AirBody bodies[4];
    const size_t count = 2 + (size_t)_i % 3;
    double area = 0.0, largest = 0.0;
    for (size_t b = 0; b < count; b++) {
        bodies[b] = random_body(&state);
        area += bs_surface_area(&bodies[b].surface);
        largest = fmax(largest, bodies[b].solid ? 0.0 : bs_surface_area(&bodies[b].surface));
    }
    const AirMesh mesh = mesh_of(bodies, count, 0.04, 500);
    ck_assert_double_le(area_of(&mesh), 1.1 * area);
    ck_assert_double_ge(area_of(&mesh), 0.9 * largest);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, NULL, free_arena);
    tcase_add_test(tests, rough_sphere_keeps_its_volume_and_is_meshed_alike_each_time);
    tcase_add_test(tests, thin_slab_keeps_its_faces_and_edges);
    tcase_add_test(tests, egg_keeps_its_volume);
    tcase_add_test(tests, narrow_pipe_keeps_its_section);
    tcase_add_test(tests, small_vent_stays_open);
    tcase_add_loop_test(tests, gap_wider_than_the_tolerance_stays_open, 0, 2);
    tcase_add_test(tests, head_across_a_closed_shell_makes_two_rooms);
    tcase_add_test(tests, cup_on_a_solid_is_sealed);
    tcase_add_loop_test(tests, coincident_sheets_move_one_surface, 0, 2);
    tcase_add_test(tests, baffle_gives_way_to_a_head_in_its_plane);
    tcase_add_test(tests, what_is_inside_a_solid_is_left_out);
    tcase_add_test(tests, a_face_inside_another_solid_moves_no_air);
    tcase_add_loop_test(tests, random_vessels_are_sealed, 0, 60);
    tcase_add_loop_test(tests, random_heaps_give_sound_meshes, 0, 100);
}
