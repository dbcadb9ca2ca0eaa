/* Modal analysis and tuning in air. */
#include "model/rigid.h"
#include "solver/wet_modes/wet_modes.h"
#include "tests/support/near.h"
#include "tests/support/rendering.h"
#include "tests/support/suite.h"
#include "tests/support/text.h"

#define DRAFT ", 'render': {'quality': 'draft', 'sample_rate': 8000}"
#define FILM "'type': 'membrane', 'radius': 0.15, 'thickness': 2.5e-4, "
#define HEAD FILM "'tension': 3000, 'damping': "
#define PART(name, z, keys)                                                                        \
    "{'name': '" name "', 'position': [0, 0, " #z "], 'instrument': {" keys "}}"
#define ASSEMBLY(parts) "'type': 'assembly', 'parts': [" parts "]"

enum { COUNT = 12 };

typedef struct {
    Mode at[COUNT]; /* without their shapes */
    double tuned_hz;
} Listed;

static Listed modes_of(const char *engine, const char *instrument)
{
    Scene *scene = scene_on(engine, IN_AIR "'instrument': {%s}" DRAFT, instrument);
    ReducedBody reduced = {0};
    const bool based = scene->sheets.basis_count > 0;
    Modes modes;
    Error error;
    ck_assert(!based || bs_reduced_body_create(&reduced, &scene->sheets, HUGE_VAL, 0, &error));
    ck_assert(bs_played_modes_find((PlayedBody){&scene->body, based ? &reduced : NULL, &scene->air},
                                   COUNT, &modes, &error));
    Listed listed = {.tuned_hz = scene->tuning.hz};
    for (size_t m = 0; m < COUNT; m++) {
        listed.at[m] = *bs_modes_numbered(&modes, m + 1);
    }
    bs_arena_free(&modes.arena);
    bs_reduced_body_free(&reduced);
    bs_scene_destroy(scene);
    return listed;
}

START_TEST(radiation_adds_to_the_bodys_own_loss_and_is_part_of_a_measured_one)
{
    const Listed bare = modes_of("auto", HEAD "'none'");
    const Listed own = modes_of("auto", HEAD "{'sigma0': 2}");
    const Listed measured = modes_of("auto", HEAD "{'t60': [[100, 3.4539]]}");
    size_t faster = 0;
    for (size_t m = 0; m < COUNT; m++) {
        ASSERT_RELATIVE(own.at[m].rate, bare.at[m].rate + 2.0, 0.02);
        ASSERT_RELATIVE(measured.at[m].rate, fmax(bare.at[m].rate, 2.0), 0.02);
        faster += bare.at[m].rate > 2.0;
    }
    ck_assert(faster > 0 && faster < COUNT);
}
END_TEST

/* Under a heavy lid, the air has the modes of a closed cylinder: a half wave along it, and the pair
 * at the first zero of J1'. The boundary layers lower them by a few cents. */
START_TEST(the_air_in_a_can_is_listed_as_its_own)
{
    const Listed listed =
        modes_of("auto", ASSEMBLY(PART("lid", 0,
                                       "'type': 'plate', " METAL
                                       ", 'radius': 0.15, 'thickness': 0.008, 'edge': "
                                       "'clamped'") "," PART("can", 0,
                                                             "'type': 'wall', 'profile': "
                                                             "[[0.15, 0], [0.15, -0.4], "
                                                             "[0, -0.4]]")));
    const double across = 1.841184 * BS_SOUND_SPEED / (2.0 * M_PI * 0.15);
    const double expected[] = {BS_SOUND_SPEED / 0.8, across, across};
    for (size_t m = 0; m < BS_COUNT_OF(expected); m++) {
        ck_assert(listed.at[m].acoustic);
        ASSERT_CENTS(listed.at[m].hz, expected[m], 4.0);
    }
    size_t lids = 0;
    for (size_t m = 0; m < COUNT; m++) {
        lids += !listed.at[m].acoustic;
    }
    ck_assert_uint_eq(lids, 1);
}
END_TEST

/* A mass on the spring rho c^2 / depth, which the soft support damps. */
START_TEST(a_loose_lid_bounces_on_the_air)
{
    const Listed listed = modes_of(
        _i == 0 ? "auto" : "modal",
        ASSEMBLY(PART("lid", 0,
                      "'type': 'plate', " METAL ", 'radius': 0.1, 'thickness': 0.003, 'damping': "
                      "'none'") "," PART("can", 0,
                                         "'type': 'wall', 'profile': [[0.1, "
                                         "0], [0.1, -0.05], [0, -0.05]]")));
    const double omega = BS_SOUND_SPEED * sqrt(BS_AIR_DENSITY / (0.05 * METAL_DENSITY * 0.003));
    ASSERT_CENTS(listed.at[0].omega, omega, 6.0);
    ASSERT_RELATIVE(listed.at[0].rate, BS_SUPPORT_DAMPING_RATIO * BS_SUPPORT_OMEGA, 0.03);
}
END_TEST

START_TEST(parts_that_are_far_apart_keep_their_own_pitch)
{
    const Listed alone = modes_of("auto", HEAD "'none'");
    const Listed apart =
        modes_of("auto", ASSEMBLY(PART("a", 0, HEAD "'none'") "," PART("b", 5, HEAD "'none'")));
    for (size_t m = 0; m < COUNT; m++) {
        ASSERT_CENTS(apart.at[m].hz, alone.at[m / 2].hz, 1.0);
    }
}
END_TEST

static const struct {
    const char *engine, *instrument;
    size_t mode; /* the one that is tuned, from 0 */
    double hz;
} tuned[] = {
    {"auto", FILM "'tune': 120", 0, 120.0},
    {"auto",
     "'type': 'membrane', 'radius': 0.15, 'tension': 2000, 'tune': {'note': 220, 'by': "
     "'thickness'}",
     0, 220.0},
    {"modal", FILM "'spacing': 0.025, 'tune': 120", 0, 120.0},
    {"auto",
     "'type': 'plate', 'material': 'spruce', 'length': 0.2, 'width': 0.1, 'thickness': 0.001, "
     "'edge': 'pinned', 'tune': 200",
     0, 200.0},
    {"auto",
     ASSEMBLY(PART("head", 0, FILM "'tune': {'note': 260, 'mode': 2}") "," PART(
         "kettle", 0, "'type': 'wall', 'profile': [[0.15, 0], [0.12, -0.25], [0, -0.35]]")),
     1, 260.0},
};

START_TEST(a_body_is_tuned_to_its_note_in_the_air)
{
    const Listed listed = modes_of(tuned[_i].engine, tuned[_i].instrument);
    ASSERT_CENTS(listed.at[tuned[_i].mode].hz, tuned[_i].hz, 1.0);
    ASSERT_CENTS(listed.tuned_hz, tuned[_i].hz, 0.5);
}
END_TEST

/* However thin the head, the air's own mass holds it under about 400 Hz. */
START_TEST(a_note_that_the_air_rules_out_is_refused)
{
    const Error error =
        scene_refusal(IN_AIR "'instrument': {'type': 'membrane', 'radius': 0.15, 'tension': 900, "
                             "'tune': {'note': 700, 'by': 'thickness'}}" DRAFT);
    ASSERT_CONTAINS(error.message, "cannot reach in air");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_note_that_the_air_rules_out_is_refused);
    tcase_add_test(tests, radiation_adds_to_the_bodys_own_loss_and_is_part_of_a_measured_one);
    tcase_add_test(tests, the_air_in_a_can_is_listed_as_its_own);
    tcase_add_loop_test(tests, a_loose_lid_bounces_on_the_air, 0, 2);
    tcase_add_test(tests, parts_that_are_far_apart_keep_their_own_pitch);
    tcase_add_loop_test(tests, a_body_is_tuned_to_its_note_in_the_air, 0, BS_COUNT_OF(tuned));
}
