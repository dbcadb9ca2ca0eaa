/* Plates with an outline or holes, against closed forms and the spectral engine's round bodies. */
#include "tests/support/json.h"
#include "tests/support/near.h"
#include "tests/support/rendering.h"
#include "tests/support/suite.h"
#include "tests/support/text.h"

enum { MODES = 4 };

typedef struct {
    double hz[MODES];
} Lowest;

static Lowest lowest_of(const char *keys)
{
    Scratch scratch = scratch_create();
    preset_write(
        &scratch, "a.json",
        "'instrument': {%s, 'damping': 'none'}, 'play': [], 'render': {'quality': 'draft'}", keys);
    cJSON *json = json_of(RUN(&scratch, "modes", "a.json", "--count", "4", "--json"));
    Lowest lowest;
    for (int m = 0; m < MODES; m++) {
        lowest.hz[m] = json_number(cJSON_GetArrayItem(json_at(json, "modes"), m), "hz");
    }
    cJSON_Delete(json);
    scratch_destroy(&scratch);
    return lowest;
}

#define PLATE "'type': 'plate', " METAL
#define ROUND "'outline': [[0.1, 0], [0, 0.1], [-0.1, 0], [0, -0.1]], 'smooth': true"
#define HOLE "'radius': 0.1, 'holes': [{'centre': [0, 0], 'radius': 0.03}]"
#define RING(thickness)                                                                            \
    "'type': 'shell', " METAL ", 'profile': [[0.03, 0, " thickness "], [0.1, 0, " thickness "]]"

/* The second of each pair has a basis from three-dimensional elasticity. At 8 mm the first is a
 * thick plate, and thin-plate theory would be about 40 cents sharp. */
static const char *const twins[][2] = {
    {PLATE ", " ROUND ", 'thickness': 0.001", PLATE ", 'radius': 0.1, 'thickness': 0.001"},
    {PLATE ", " ROUND ", 'thickness': 0.008", PLATE ", 'radius': 0.1, 'thickness': 0.008"},
    {PLATE ", " HOLE ", 'thickness': 0.001, 'edge': 'clamped', 'spacing': 0.005",
     RING("0.001") ", 'edge': 'clamped'"},
    {PLATE ", " HOLE ", 'thickness': 0.008, 'edge': 'clamped'",
     RING("0.008") ", 'edge': 'clamped'"},
    {PLATE ", " HOLE ", 'thickness': 0.008, 'edge': 'pinned'", RING("0.008") ", 'edge': 'pinned'"},
};

START_TEST(round_outlines_sound_as_turned_ones)
{
    const Lowest cut = lowest_of(twins[_i][0]);
    const Lowest turned = lowest_of(twins[_i][1]);
    for (size_t m = 0; m < MODES; m++) {
        ASSERT_CENTS(cut.hz[m], turned.hz[m], 10.0);
    }
}
END_TEST

/* A pinned polygon has the modes of a membrane. Those of an equilateral triangle of side a have
 * k^2 = (4 pi / 3 a)^2 (m^2 + m n + n^2). */
START_TEST(a_pinned_triangle)
{
    const Lowest lowest = lowest_of(PLATE ", 'outline': [[0, 0], [0.15, 0.2598076], [0.3, 0]],"
                                          "'thickness': 0.001, 'edge': 'pinned'");
    const double constant =
        0.001 * sqrt(METAL_YOUNG / (12.0 * METAL_DENSITY * (1.0 - METAL_POISSON * METAL_POISSON)));
    const double sums[MODES] = {3.0, 7.0, 7.0, 12.0};
    for (size_t m = 0; m < MODES; m++) {
        ASSERT_CENTS(lowest.hz[m], pow(4.0 * M_PI / 0.9, 2) * sums[m] * constant / (2.0 * M_PI),
                     15.0);
    }
}
END_TEST

/* With no Poisson effect, a strip's bending is a beam's. Euler and Bernoulli's has beta L = 4.730,
 * and Timoshenko's lowers omega^2 by (r / L)^2 (49.48 + 12.30 E / (kappa G)), with r^2 = h^2 / 12.
 * Here that is 33 cents with the grain. Its shear across the grain must play no part. */
START_TEST(a_wooden_strip_shears_along_its_grain)
{
    const Lowest lowest = lowest_of(
        "'type': 'plate', 'outline': [[0, 0], [0.3, 0], [0.3, 0.03], [0, 0.03]], 'thickness': "
        "0.012,"
        "'material': {'young': [1e10, 1e9, 5e8], 'shear': [7e8, 6e8, 3e8], 'poisson': [0, 0, 0],"
        "'density': 400}");
    const double gyration = 0.012 / sqrt(12.0);
    const double thin = pow(4.73004 / 0.3, 2) * gyration * sqrt(1e10 / 400.0) / (2.0 * M_PI);
    const double loss = pow(gyration / 0.3, 2) * (49.48 + 12.30 * 1e10 / 5e8);
    ASSERT_CENTS(lowest.hz[0], thin / sqrt(1.0 + loss), 2.0);
}
END_TEST

/* A slit 2 mm wide leaves a tongue in a clamped plate. No cell may turn inside out at its tips. */
START_TEST(a_slit_is_meshed_at_any_spacing)
{
    static const char *const keys =
        PLATE ", 'outline': [[0, 0], [0.2, 0], [0.2, 0.1], [0, 0.1]], 'holes': [[[0.03, 0.03],"
              "[0.13, 0.03], [0.13, 0.07], [0.03, 0.07], [0.03, 0.068], [0.128, 0.068],"
              "[0.128, 0.032], [0.03, 0.032]]], 'edge': 'clamped', 'thickness': 0.004";
    Arena arena = {0};
    const Lowest coarse = lowest_of(bs_arena_print(&arena, "%s, 'spacing': 0.00351", keys));
    const Lowest fine = lowest_of(bs_arena_print(&arena, "%s, 'spacing': 0.00222", keys));
    ASSERT_CENTS(coarse.hz[0], fine.hz[0], 10.0);
    bs_arena_free(&arena);
}
END_TEST

static const char *const tunings[] = {
    PLATE ", 'outline': [[0, 0], [0.2, 0], [0.15, 0.1], [0, 0.12]], 'thickness': 0.001,"
          "'spacing': 0.012, 'tune': 220",
    PLATE ", 'length': 0.2, 'width': 0.1, 'holes': [[[0.02, 0], [0.05, 0], [0.03, 0.03]]],"
          "'thickness': 0.005, 'spacing': 0.012, 'tune': {'note': 220, 'by': 'length'}",
};

START_TEST(tuning_finds_the_note)
{
    ASSERT_CENTS(lowest_of(tunings[_i]).hz[0], 220.0, 0.5);
}
END_TEST

START_TEST(places_are_fractions_of_the_bounds)
{
    Scene *scene = scene_of("'instrument': {" PLATE ", 'outline': [[1, 2], [1.4, 2], [1, 2.2]],"
                            "'thickness': 0.001, 'spacing': 0.02}, 'play': [],"
                            "'pickups': [{'at': [0.25, 0.5]}]");
    const Port *port = scene->schedule.probes[0].port;
    Vec3 place = {0};
    for (size_t i = 0; i < port->count; i++) {
        place =
            bs_add_scaled(place, port->weights[i].z, scene->system.nodes[port->nodes[i]].position);
    }
    ASSERT_WITHIN(bs_length(bs_sub(place, (Vec3){1.1, 2.1, 0.0})), 0.0, 1e-9);
    bs_scene_destroy(scene);
}
END_TEST

static const char *const refusals[][2] = {
    {ROUND ", 'radius': 0.1", "instrument.outline and instrument.radius are both given"},
    {"'outline': [[0, 0], [0.1, 0], [0.2, 0]], 'smooth': true",
     "instrument.outline encloses 0 m^2"},
    {"'outline': [[0, 0], [0.2, 0], [0, 0.1], [0.1, 0.1]]", "cross or touch at"},
    {"'radius': 0.1, 'holes': [{'centre': [0.1, 0], 'radius': 0.03}]", "cross or touch at"},
    {"'radius': 0.1, 'holes': [{'centre': [0.3, 0], 'radius': 0.03}]", "is outside the outline"},
    {ROUND ", 'spacing': 1e-5", "use a larger spacing"},
};

START_TEST(bad_shapes_are_refused)
{
    const Error error =
        scene_refusal("'instrument': {" PLATE ", 'thickness': 0.001, %s}", refusals[_i][0]);
    ck_assert_int_eq(error.status, BS_BAD_INPUT);
    ASSERT_CONTAINS(error.message, refusals[_i][1]);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, round_outlines_sound_as_turned_ones, 0, BS_COUNT_OF(twins));
    tcase_add_test(tests, a_pinned_triangle);
    tcase_add_test(tests, a_wooden_strip_shears_along_its_grain);
    tcase_add_test(tests, a_slit_is_meshed_at_any_spacing);
    tcase_add_loop_test(tests, tuning_finds_the_note, 0, BS_COUNT_OF(tunings));
    tcase_add_test(tests, places_are_fractions_of_the_bounds);
    tcase_add_loop_test(tests, bad_shapes_are_refused, 0, BS_COUNT_OF(refusals));
}
