/* Parts with no continuum, played as their own modes: against leapfrog, and when they are not. */
#include "solver/modal/modal.h"
#include "tests/support/json.h"
#include "tests/support/near.h"
#include "tests/support/rendering.h"
#include "tests/support/suite.h"

#define ROD(length, diameter)                                                                      \
    "'type': 'rod', 'path': [[0, 0, 0], [" length ", 0, 0]], 'diameter': " diameter ", " METAL
#define MOUNTS(dashpot)                                                                            \
    ", 'support': [{'at': 0.2, 'stiffness': 2e5, 'dashpot': " dashpot "}, "                        \
    "{'at': 0.8, 'stiffness': 2e5, 'dashpot': " dashpot "}]"
#define ASSEMBLY "'instrument': {'type': 'assembly', 'parts': ["
#define HEARD(at)                                                                                  \
    ", 'pickups': [{'type': 'contact', 'quantity': 'velocity', " at "}, "                          \
    "{'type': 'microphone', 'position': [0.05, 0.1, 0.3]}], 'render': {'duration': 0.04}"

#define STRUNG                                                                                     \
    ASSEMBLY "{'name': 'a', 'instrument': {" ROD("0.2", "0.01")                                    \
        MOUNTS("0") "}}, "                                                                         \
                    "{'name': 'b', 'position': [0.1, 0, 0.01], 'instrument': {'type': 'string', "  \
                    "'length': 0.2, "                                                              \
                    "'diameter': 4e-4, 'tension': 80, 'spacing': 0.01, " METAL "}}], "             \
                    "'joints': [{'from': {'part': 'b', 'at': 0}, 'to': {'part': 'a', 'at': 0.1}, " \
                    "'stiffness': 5e5}]}, 'play': [{'type': 'pluck', 'part': 'b', 'at': 0.2, "     \
                    "'amplitude': 0.001}]" HEARD("'part': 'a', 'at': 0")

static const struct {
    const char *preset;
    double hz; /* of a strong partial, roughly */
    size_t meshes;
} bodies[] = {
    /* On mounts with dashpots. */
    {"'instrument': {" ROD("0.2", "0.01") MOUNTS("20") "}, 'play': [{'at': 0.4}]" HEARD("'at': 0"),
     1105, 1},
    /* Carrying a string. */
    {STRUNG, 705, 1},
    /* Bouncing on a stop. */
    {ASSEMBLY "{'name': 'a', 'instrument': {" ROD(
         "0.08",
         "0.004") ", 'ends': ['clamped', 'free']}}"
                  "], 'joints': [{'type': 'contact', 'from': {'part': 'a', 'at': 0.3}, 'gap': "
                  "1e-5, "
                  "'direction': [0, 0, -1], 'stiffness': 1e8, 'friction': 0}]}, "
                  "'play': [{'type': 'pluck', 'part': 'a', 'at': 1, 'amplitude': 2e-4}]" HEARD(
                      "'part': 'a', 'at': 1"),
     438, 1},
    /* A tine that two joints clamp to a rod with other damping. */
    {ASSEMBLY "{'name': 'a', 'instrument': {" ROD(
         "0.1", "0.012") ", 'ends': ['clamped', 'free'], "
                         "'damping': {'sigma0': 50}}}, {'name': 'b', 'position': [0.09, 0, 0.01], "
                         "'instrument': {" ROD(
                             "0.06",
                             "0.003") ", 'support': 'none'}}], 'joints': [{'from': {'part': 'b', "
                                      "'at': 0}, "
                                      "'to': {'part': 'a', 'at': 0.9}, 'stiffness': 1e7}, {'from': "
                                      "{'part': 'b', 'at': 0.15}, "
                                      "'to': {'part': 'a', 'at': 0.99}, 'stiffness': 1e7}]}, "
                                      "'play': [{'type': 'pluck', 'part': 'b', 'at': 1, "
                                      "'amplitude': 5e-4}]" HEARD("'part': 'b', 'at': 1"),
     590, 2},
};

START_TEST(a_part_sounds_as_it_does_on_leapfrog)
{
    Rendering modes = rendering_on("auto", "%s", bodies[_i].preset);
    Rendering beads = rendering_of("%s", bodies[_i].preset);
    ck_assert_uint_eq(modes.render.scene->sheets.mesh_count, bodies[_i].meshes);
    const double hz = wave_pitch(rendering_wave(&beads, 0), bodies[_i].hz, 0.1);
    ASSERT_CENTS(wave_pitch(rendering_wave(&modes, 0), hz, 0.1), hz, 1.5);
    ASSERT_RELATIVE(cabs(wave_tone(rendering_wave(&modes, 0), hz)),
                    cabs(wave_tone(rendering_wave(&beads, 0), hz)), 0.03);
    /* A microphone is exact only for a mode that rings at its own frequency. */
    ASSERT_RELATIVE(cabs(wave_tone(rendering_wave(&modes, 1), hz)),
                    cabs(wave_tone(rendering_wave(&beads, 1), hz)), 0.1);
    ASSERT_RELATIVE(rendering_ledger(&modes)->most_stretched.max_stretch,
                    rendering_ledger(&beads)->most_stretched.max_stretch, 0.2);
    ck_assert_double_lt(rendering_imbalance(&modes), 1e-3);
    rendering_free(&modes);
    rendering_free(&beads);
}
END_TEST

/* A stubby rod has few modes in the band, so the rest give much of the way under a hard mallet. */
START_TEST(a_mallet_feels_the_modes_that_are_left_out)
{
    const char *preset = "'instrument': {" ROD("0.05", "0.012")
        MOUNTS("1") "}, 'play': [{'at': "
                    "0.5, 'speed': 0.5, 'mallet': {'mass': 0.02, 'stiffness': 3e10}}], "
                    "'render': {'duration': 0.002}";
    Rendering modes = rendering_on("auto", "%s", preset);
    Rendering beads = rendering_of("%s", preset);
    ck_assert_uint_eq(modes.render.scene->sheets.mesh_count, 1);
    ASSERT_RELATIVE(rendering_strike(&modes, 0).contact_time,
                    rendering_strike(&beads, 0).contact_time, 0.03);
    rendering_free(&modes);
    rendering_free(&beads);
}
END_TEST

/* Each bounce is sensitive to the last, so only the first few are compared. */
START_TEST(a_chain_lands_on_a_bar_as_it_does_on_leapfrog)
{
    const char *preset = ASSEMBLY
        "{'name': 'a', 'instrument': {'type': 'rod', 'path': [[0, 0, 0], [0.1, 0, 0]], 'width': "
        "0.03, 'thickness': 0.005, 'ends': ['clamped', 'free'], " METAL "}}, "
        "{'name': 'b', 'instrument': {'type': 'chain', 'length': 0.03, 'links': 3, 'mass': 0.005, "
        "'diameter': 0.005, 'ends': ['free', 'free'], 'route': [[0.06, 0, 0.0052], [0.09, 0, "
        "0.0062]]}}], 'joints': [{'type': 'contact', 'from': 'b', 'to': 'a', 'stiffness': 1e9}]}, "
        "'play': [], 'pickups': [{'part': 'a', 'at': 1, 'quantity': 'velocity'}], "
        "'render': {'duration': 0.02}";
    Rendering modes = rendering_on("auto", "%s", preset);
    Rendering beads = rendering_of("%s", preset);
    ck_assert_uint_eq(modes.render.scene->sheets.mesh_count, 1);
    ck_assert_double_gt(wave_rms(rendering_wave(&beads, 0)), 1e-4);
    ASSERT_RELATIVE(wave_rms(rendering_wave(&modes, 0)), wave_rms(rendering_wave(&beads, 0)), 0.05);
    ck_assert_double_lt(rendering_imbalance(&modes), 1e-2);
    rendering_free(&modes);
    rendering_free(&beads);
}
END_TEST

#define WIRE(keys, joints)                                                                         \
    ASSEMBLY "{'name': 'a', 'instrument': {" ROD("0.2", "0.002") keys                              \
        "}}], 'joints': [" joints                                                                  \
        "]}, 'play': [{'type': 'pluck', 'part': 'a', 'at': 0.5, 'amplitude': %g}], "               \
        "'pickups': [{'part': 'a', 'at': 0.5}], 'render': {'duration': 0.003}"
#define CLAMPED ", 'ends': ['clamped', 'clamped']"

static bool plays_modes(const Rendering *rendering)
{
    return rendering->render.scene->sheets.mesh_count > 0 ||
           bs_simulation_handover(rendering->render.simulation)->first == &bs_modal_engine;
}

/* A clamped beam is sharp by 0.022 times the square of its swing over its radius of gyration, which
 * here is 3 cents at 0.14 mm. The dashpot keeps the second from the modal engine. */
START_TEST(a_wire_goes_to_its_beads_at_three_cents)
{
    for (size_t hard = 0; hard < 2; hard++) {
        const double swing = hard ? 2e-4 : 1e-4;
        Rendering rendering =
            _i == 0
                ? rendering_on("auto", WIRE(CLAMPED, ""), swing)
                : rendering_on("auto",
                               WIRE(CLAMPED, "{'from': {'part': 'a', 'at': 0.3}, 'dashpot': 0.01}"),
                               swing);
        ck_assert_int_eq(plays_modes(&rendering), !hard);
        rendering_free(&rendering);
    }
}
END_TEST

/* Its free end draws in, so that it bends a hundred times as far without stretching. However short
 * the render, and though a bow brings no known energy, it is not stepped. */
START_TEST(a_cantilever_stays_on_its_modes)
{
    Rendering rendering = rendering_on(
        "auto",
        "'instrument': {" ROD("0.08", "0.002") ", 'ends': ['clamped', 'free']}, 'play': [%s], "
                                               "'render': {'duration': 0.01}",
        _i ? "{'type': 'bow', 'at': 0.9, 'duration': 0.01}"
           : "{'type': 'pluck', 'at': 1, 'amplitude': 0.002}");
    const Handover *handover = bs_simulation_handover(rendering.render.simulation);
    ck_assert_ptr_eq(handover->first, &bs_modal_engine);
    ck_assert_uint_eq(handover->record_count, 0);
    rendering_free(&rendering);
}
END_TEST

START_TEST(the_report_names_the_parts_modes)
{
    Scratch scratch = scratch_create();
    preset_write(&scratch, "in.json", STRUNG);
    cJSON *json =
        json_of(RUN(&scratch, "render", "in.json", "out.wav", "--duration", "0.01", "--json"));
    ck_assert_str_eq(json_text(json, "engine"), "auto");
    ck_assert_str_eq(json_text(json, "parts.0.engine"), "modal");
    /* Six on the mounts, six pairs that bend it, two that twist it and one that stretches it. */
    ck_assert_double_eq(json_number(json, "parts.0.modes"), 21.0);
    ASSERT_WITHIN(json_number(json, "parts.0.bandwidth"), 20000.0, 1e-6);
    ck_assert_str_eq(json_text(json, "parts.1.engine"), "leapfrog");
    cJSON_Delete(json);
    ck_assert_int_eq(RUN(&scratch, "check", "in.json", "--engine", "spectral").status, 2);
    scratch_destroy(&scratch);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_part_sounds_as_it_does_on_leapfrog, 0, BS_COUNT_OF(bodies));
    tcase_add_test(tests, a_mallet_feels_the_modes_that_are_left_out);
    tcase_add_test(tests, a_chain_lands_on_a_bar_as_it_does_on_leapfrog);
    tcase_add_loop_test(tests, a_wire_goes_to_its_beads_at_three_cents, 0, 2);
    tcase_add_loop_test(tests, a_cantilever_stays_on_its_modes, 0, 2);
    tcase_add_test(tests, the_report_names_the_parts_modes);
}
