/* Walls: their shapes, their place in an assembly, and those that a cavity joint puts up. */
#include "geometry/import/mending.h"
#include "tests/support/near.h"
#include "tests/support/program.h"
#include "tests/support/rendering.h"
#include "tests/support/suite.h"
#include "tests/support/text.h"

#define FILM "'type': 'membrane', 'thickness': 2e-4, 'tension': 2000, 'spacing': 0.02"
#define PART(name, z, keys)                                                                        \
    "{'name': '" name "', 'position': [0, 0, " #z "], 'instrument': {" keys "}}"
#define ROUND(name, z) PART(name, z, FILM ", 'radius': 0.1")
#define SQUARE(name, z) PART(name, z, FILM ", 'length': 0.2, 'width': 0.2")
#define WALL(keys) PART("a wall", 0, "'type': 'wall', " keys)
#define ASSEMBLY(parts) "'instrument': {'type': 'assembly', 'parts': [" parts "]}"
#define JOINED(parts, joint)                                                                       \
    "'instrument': {'type': 'assembly', 'parts': [" parts "], 'joints': [" joint "]}"
#define BOX "'outline': [[-0.1, -0.1], [0.1, -0.1], [0.1, 0.1], [-0.1, 0.1]], 'height': 0.3"
#define TUBE "'radius': 0.1, 'height': 0.3"

static double area_of(const Surface *surface)
{
    double area = 0.0;
    for (size_t t = 0; t < surface->triangle_count; t++) {
        const double own = bs_length(bs_surface_triangle_area(surface, t));
        ck_assert_double_gt(own, 1e-12);
        area += own;
    }
    return area;
}

/* The length of the sides that no other runs back along. It is that of the rims if the triangles
 * share their corners and all face one way. */
static double rims_of(const Surface *surface)
{
    double length = 0.0;
    for (size_t side = 0; side < 3 * surface->triangle_count; side++) {
        const size_t from = bs_side_corner(surface, side, 0);
        const size_t to = bs_side_corner(surface, side, 1);
        bool shared = false;
        for (size_t other = 0; !shared && other < 3 * surface->triangle_count; other++) {
            shared = bs_side_corner(surface, other, 0) == to &&
                     bs_side_corner(surface, other, 1) == from;
        }
        length += shared ? 0.0 : bs_length(bs_sub(surface->points[to], surface->points[from]));
    }
    return length;
}

#define VENTS                                                                                      \
    "'vents': [{'centre': [1, 0, -0.1], 'radius': 0.03}, {'centre': [0.1, 0.01, -0.2], 'radius': " \
    "0.02}]"
#define VENT_AREA (M_PI * 0.0013)
#define VENT_RIMS (M_PI * 0.1)

static const struct {
    const char *keys;
    double area, rims;
} shapes[] = {
    {TUBE, M_PI * 0.06, M_PI * 0.4},
    {TUBE ", 'bottom': true, " VENTS, M_PI * 0.07 - VENT_AREA, M_PI * 0.2 + VENT_RIMS},
    {"'profile': [[0, 0], [0.3, -0.4]]", M_PI * 0.15, M_PI * 0.6},
    {"'profile': [[0, 1], [0.3, 0.9]], 'height': 0.4", M_PI * 0.15, M_PI * 0.6},
    {"'profile': [[0.1, 0], [0.2, 0], [0.2, -0.1], [0.1, -0.1], [0.1, 0]]", M_PI * 0.12, 0.0},
    {"'profile': [[1, 0], [0.924, -0.383], [0.707, -0.707], [0.383, -0.924], [0, -1]], 'smooth': "
     "true",
     2.0 * M_PI, 2.0 * M_PI},
    {BOX, 0.24, 1.6},
    {BOX ", 'bottom': true, " VENTS, 0.28 - VENT_AREA, 0.8 + VENT_RIMS},
    {"'outline': [[0, 0], [0, 2], [1, 2], [1, 1], [2, 1], [2, 0], [0, 0]], 'height': 1, 'bottom': "
     "true",
     11.0, 8.0},
};

START_TEST(a_wall_has_the_area_and_the_rims_of_its_shape)
{
    Scene *scene = scene_of(IN_AIR ASSEMBLY(ROUND("head", 5) "," WALL("%s")), shapes[_i].keys);
    ck_assert_uint_eq(scene->system.wall_count, 1);
    const Surface *surface = &scene->system.walls[0].surface;
    ASSERT_RELATIVE(area_of(surface), shapes[_i].area, 2e-3);
    ASSERT_RELATIVE(rims_of(surface), shapes[_i].rims, 2e-3);
    bs_scene_destroy(scene);
}
END_TEST

START_TEST(a_wall_is_placed_and_turned)
{
    Scene *scene = scene_of(
        IN_AIR ASSEMBLY(ROUND("head", 0) ", {'name': 'a', 'position': [1, 2, 3], 'rotation': [0, "
                                         "90, 0], 'instrument': {'type': 'wall', " TUBE "}}"));
    const Wall *wall = scene->system.walls;
    ck_assert_double_eq(wall->axis.x, 1.0);
    ck_assert_double_eq(wall->origin.y, 2.0);
    const Box box = bs_box_round(wall->surface.points, wall->surface.point_count);
    ASSERT_WITHIN(bs_length(bs_sub(box.low, (Vec3){0.7, 1.9, 2.9})), 0.0, 1e-12);
    ASSERT_WITHIN(bs_length(bs_sub(box.high, (Vec3){1.0, 2.1, 3.1})), 0.0, 1e-12);
    bs_scene_destroy(scene);
}
END_TEST

START_TEST(a_wall_is_read_from_a_file_and_stretched)
{
    Scratch scratch = scratch_create();
    const char *path = scratch_write(&scratch, "wall.obj",
                                     "v 0 0 0\nv 100 0 0\nv 100 0 -50\nv 0 0 -50\nf 1 2 3 4\n");
    Scene *scene = scene_of(
        IN_AIR ASSEMBLY(ROUND("head", 1) "," WALL("'file': '%s', 'unit': 'mm', 'height': 0.2")),
        path);
    ASSERT_RELATIVE(area_of(&scene->system.walls[0].surface), 0.02, 1e-6);
    bs_scene_destroy(scene);
    scratch_destroy(&scratch);
}
END_TEST

/* The wall's name comes first, and no event or pickup names a part. */
START_TEST(a_wall_in_a_vacuum_changes_no_sample)
{
#define PLAYED ", 'play': [{'at': [0.3, 0]}], 'render': {'duration': 0.02}"
    Rendering alone = rendering_of(ASSEMBLY(ROUND("head", 0)) PLAYED);
    Rendering walled =
        rendering_of(ASSEMBLY(WALL("'radius': 0.1, 'tune': 'A3'") "," ROUND("head", 0)) PLAYED);
    ck_assert_uint_eq(walled.scene->system.wall_count, 0);
    ck_assert_double_gt(wave_peak(rendering_wave(&alone, 0)), 0.0);
    ck_assert_double_eq(wave_distance(rendering_wave(&alone, 0), rendering_wave(&walled, 0)), 0.0);
    rendering_free(&alone);
    rendering_free(&walled);
}
END_TEST

#define WITH(keys) ASSEMBLY(ROUND("head", 0) "," WALL(keys))

static const struct {
    const char *preset, *message;
} refusals[] = {
    {"'instrument': {'type': 'wall', " TUBE "}", "instrument has nothing but a wall"},
    {ASSEMBLY(WALL(TUBE)), "instrument has nothing but a wall"},
    {WITH("'height': 1"), "instrument.parts.1.instrument.profile is missing"},
    {WITH("'radius': 1"), "instrument.parts.1.instrument.height is missing"},
    {WITH(BOX ", 'radius': 1"), "instrument.radius and instrument.outline are both given"},
    {WITH(TUBE ", 'unit': 'mm'"), "instrument.unit does not go with instrument.radius"},
    {WITH("'profile': [[0, 0], [1, 0]], 'tune': 100"), "instrument.tune is given for a flat wall"},
    {WITH("'profile': [[1, 0], [0, -1], [1, -2]]"), "instrument.profile.1 has r = 0"},
    {WITH("'outline': [[0, 0], [2, 2], [2, 0], [0, 1]], 'height': 1"), "instrument.outline: "},
    {WITH(TUBE ", 'vents': [{'centre': [1, 0, -0.01], 'radius': 0.02}]"),
     "vents.0.radius is 0.02 m; expected under 0.0099 m"},
    {WITH(BOX ", 'vents': [{'centre': [1, 0, -0.1], 'radius': 0.02}, {'centre': [1, 0, -0.13], "
              "'radius': 0.02}]"),
     "vents.1 meets vents.0"},
    {WITH(TUBE) ", 'play': [{'part': 'a wall'}]",
     "play.0.part is \"a wall\", a wall, which only the air meets; expected one of head"},
    {WITH(TUBE) ", 'pickups': [{'part': 'a wall'}]", "pickups.0.part is \"a wall\", a wall"},
    {WITH(TUBE) ", 'pickups': [{'type': 'microphone', 'position': [0, 0, 1], 'part': 'a wall'}]",
     "pickups.0.part is \"a wall\", a wall"},
    {JOINED(ROUND("head", 0) "," WALL(TUBE),
            "{'from': {'part': 'head', 'at': [0, 0]}, 'to': 'a wall'}"),
     "joints.0.to.part is \"a wall\", a wall"},
    {JOINED(ROUND("head", 0) "," WALL(TUBE), "{'type': 'cavity', 'parts': ['head', 'a wall']}"),
     "joints.0.parts.1 is \"a wall\", a wall"},
    {ASSEMBLY(ROUND("head",
                    0) ", {'name': 'w', 'velocity': [0, 0, 0], 'instrument': {'type': 'wall', " TUBE
                       "}}"),
     "parts.1.velocity is given for a wall"},
    {"'instrument': {'type': 'assembly', 'lead': 'hed', 'parts': [" ROUND("head", 0) "]}",
     "instrument.lead is \"hed\"; expected one of head"},
};

START_TEST(a_bad_wall_is_refused)
{
    const Error error = scene_refusal("%s", refusals[_i].preset);
    ck_assert_int_eq(error.status, BS_BAD_INPUT);
    ASSERT_CONTAINS(error.message, refusals[_i].message);
}
END_TEST

#define BETWEEN "{'type': 'cavity', 'parts': ['a', 'b']}"
#define BEHIND(volume) "{'type': 'cavity', 'parts': ['a'], 'volume': " #volume "}"

/* The area and the volume are those of the last wall. */
static const struct {
    const char *preset;
    size_t walls, springs;
    bool turned;
    double area, volume;
} cavities[] = {
    {JOINED(ROUND("a", 0) "," ROUND("b", -0.3), BETWEEN), 1, 0, true, M_PI * 0.06, M_PI * 0.003},
    {JOINED(ROUND("a", 0) "," ROUND("b", 0.01), BETWEEN), 1, 0, true, M_PI * 0.002, M_PI * 1e-4},
    {JOINED(SQUARE("a", 0) "," SQUARE("b", -0.3), BETWEEN), 1, 0, false, 0.24, 0.012},
    {JOINED(ROUND("a", 0), BEHIND(0.003)), 1, 0, true, M_PI * 0.01 + 0.06, 0.003},
    {JOINED(ROUND("a", 0), BEHIND(5)), 1, 0, true, M_PI * 0.05, 5.0},
    {JOINED(SQUARE("a", 0), BEHIND(0.004)), 1, 0, false, 0.12, 0.004},
    /* Walls enclose these already. */
    {JOINED(ROUND("a", 0) "," ROUND("b", -0.3) "," WALL(TUBE), BETWEEN), 1, 0, true, M_PI * 0.06,
     0.0},
    {JOINED(SQUARE("a", 0) "," WALL(BOX ", 'bottom': true"), BEHIND(0.02)), 1, 0, false, 0.28,
     0.02},
    /* A can would lie along the open tube, or cross the other sheet. */
    {JOINED(ROUND("a", 0) "," WALL("'radius': 0.1, 'height': 0.1"), BEHIND(0.003)), 1, 1, true,
     M_PI * 0.02, 0.0},
    {JOINED(ROUND("a", 0) "," SQUARE("b", -0.03), BEHIND(0.003)), 0, 1, false, 0.0, 0.0},
};

START_TEST(a_cavity_in_air_is_a_wall_or_a_spring_and_never_both)
{
    Scene *scene = scene_of(IN_AIR "%s", cavities[_i].preset);
    const BeadSystem *system = &scene->system;
    ck_assert_uint_eq(system->wall_count, cavities[_i].walls);
    ck_assert_uint_eq(system->support_count, cavities[_i].springs);
    if (system->wall_count > 0) {
        ck_assert_int_eq(system->walls[0].profile.count > 0, cavities[_i].turned);
        ASSERT_RELATIVE(area_of(&system->walls[0].surface), cavities[_i].area, 0.01);
        ASSERT_RELATIVE(system->walls[0].volume, cavities[_i].volume, 0.01);
    }
    bs_scene_destroy(scene);
}
END_TEST

START_TEST(a_key_that_an_assembly_lacks_is_its_leads)
{
    Scratch scratch = scratch_create();
    preset_write(
        &scratch, "drum.json",
        "'instrument': {'type': 'assembly', 'lead': 'b', 'parts': [" ROUND("a", 0) "," ROUND(
            "b", -0.1) "]},"
                       "'play': [{'at': [0.2, 0]}], 'by_note': {'instrument.radius': [[100, 0.2], "
                       "[400, 0.05]]}");
    const Outcome outcome = shell_run(
        &scratch,
        "show() { \"$BEADSYNTH\" show \"$@\"; }\n"
        "show drum.json --set instrument.radius=0.07 >short.json\n"
        "show drum.json --set instrument.parts.1.instrument.radius=0.07 | cmp - short.json\n"
        "show short.json --note 200 --resolved");
    ck_assert_msg(outcome.status == 0, "%s", outcome.err);
    const char *lead = strstr(outcome.out, "\"name\": \"b\"");
    ASSERT_CONTAINS(lead, "\"radius\": 0.07");
    ck_assert_ptr_null(strstr(lead, "\"tension\": 2000"));
    ASSERT_CONTAINS(outcome.out, "\"tension\": 2000");
    scratch_destroy(&scratch);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_wall_has_the_area_and_the_rims_of_its_shape, 0,
                        BS_COUNT_OF(shapes));
    tcase_add_test(tests, a_wall_is_placed_and_turned);
    tcase_add_test(tests, a_wall_is_read_from_a_file_and_stretched);
    tcase_add_test(tests, a_wall_in_a_vacuum_changes_no_sample);
    tcase_add_loop_test(tests, a_bad_wall_is_refused, 0, BS_COUNT_OF(refusals));
    tcase_add_loop_test(tests, a_cavity_in_air_is_a_wall_or_a_spring_and_never_both, 0,
                        BS_COUNT_OF(cavities));
    tcase_add_test(tests, a_key_that_an_assembly_lacks_is_its_leads);
}
