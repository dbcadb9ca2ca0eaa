/* Contacts between parts, and with pegs and floors, against theory. */
#include "tests/support/near.h"
#include "tests/support/rendering.h"
#include "tests/support/suite.h"

/* Ten grams above the ground. The arguments are the contact's keys. */
#define RIVET                                                                                      \
    "'instrument': {'type': 'assembly', 'parts': [{'name': 'rivet', 'instrument':"                 \
    "{'type': 'network', 'beads': [{'position': [0, 0, 0], 'mass': 0.01}]}}],"                     \
    "'joints': [{'type': 'contact', 'from': 'rivet', %s}]}"

START_TEST(a_loose_part_starts_at_rest_under_its_weight)
{
    Rendering rendering =
        rendering_of(RIVET ", 'play': [], 'render': {'duration': 0.05}", "'stiffness': 1e7");
    ASSERT_RELATIVE(rendering_beads(&rendering)[0].z, -pow(0.01 * BS_GRAVITY / 1e7, 1.0 / 1.5),
                    1e-4);
    ASSERT_RELATIVE(rendering_ledger(&rendering)->last.contact_force, 0.01 * BS_GRAVITY, 1e-4);
    rendering_free(&rendering);
}
END_TEST

/* Hunt and Crossley's law gives back 1 - 2/3 loss v of a slow blow's speed. */
START_TEST(thrown_up_it_bounces_by_the_contact_law)
{
    Rendering rendering = rendering_of(
        RIVET ", 'play': [{'type': 'initial', 'velocity': [[0, 0, 0.5]]}],"
              "'pickups': [{'type': 'contact', 'quantity': 'velocity', 'direction': [0, 0, 1]}],"
              "'render': {'duration': 0.15}",
        "'stiffness': 1e8, 'loss': 0.1");
    const double flight = 2.0 * 0.5 / BS_GRAVITY;
    const double rebound =
        wave_at(rendering_wave(&rendering, 0), flight + 0.02) + 0.0198 * BS_GRAVITY;
    ASSERT_WITHIN(rebound / 0.5, 1.0 - 2.0 / 3.0 * 0.1 * 0.5, 0.005);
    ASSERT_WITHIN(rendering_imbalance(&rendering), 0.0, 1e-3);
    rendering_free(&rendering);
}
END_TEST

START_TEST(friction_stops_a_slide_where_coulomb_says)
{
    Rendering rendering =
        rendering_of(RIVET ", 'play': [{'type': 'initial', 'velocity': [[0.3, 0.4, 0]]}],"
                           "'render': {'duration': 0.2}",
                     "'friction': 0.4");
    const Vec3 end = rendering_beads(&rendering)[0];
    const double distance = 0.25 / (2.0 * 0.4 * BS_GRAVITY);
    ASSERT_RELATIVE(end.x, 0.6 * distance, 0.005);
    ASSERT_RELATIVE(end.y, 0.8 * distance, 0.005);
    ASSERT_RELATIVE(rendering_ledger(&rendering)->last.dissipated, 0.5 * 0.01 * 0.25, 1e-3);
    rendering_free(&rendering);
}
END_TEST

#define STRING                                                                                     \
    "'instrument': {'type': 'string', 'length': 0.5, 'diameter': 2e-4, 'linear_density': 0.001,"   \
    "'material': 'nylon', 'tension': 40, 'spacing': 0.005, 'damping': 'none'%s},"                  \
    "'play': [{'type': 'pluck', 'at': 0.5, 'amplitude': -5e-4}], 'render': {'duration': 0.06, "    \
    "'cfl': 0.14},"                                                                                \
    "'pickups': [{'type': 'contact', 'at': 0.5, 'quantity': 'displacement'}]"

/* Plucked up at its middle, a string that meets a flat obstacle half as far below repeats after
 * one and a half of its free periods (Cabannes). */
START_TEST(a_floor_changes_a_strings_period)
{
    Rendering rendering = rendering_of(
        STRING, ", 'floor': {'height': -3.5e-4, 'stiffness': 1e9, 'loss': 0, 'friction': 0}");
    const Wave wave = rendering_wave(&rendering, 0);
    ck_assert_double_lt(wave_at(wave, 0.005), 0.75 * 5e-4);
    ASSERT_RELATIVE(wave_at(wave, 0.0075), 5e-4, 0.15);
    ASSERT_WITHIN(rendering_imbalance(&rendering), 0.0, 1e-3);
    rendering_free(&rendering);
}
END_TEST

START_TEST(a_fret_buzzes_only_if_the_string_reaches_it)
{
    Rendering open = rendering_of(STRING, ", 'pegs': [{'at': 0.2, 'gap': 6e-4, 'radius': 0.01}]");
    Rendering clear = rendering_of(STRING, ", 'pegs': [{'at': 0.2, 'gap': 3e-4, 'radius': 0.01}]");
    Rendering buzzing =
        rendering_of(STRING, ", 'pegs': [{'at': 0.2, 'gap': 1e-4, 'radius': 0.01}]");
    ASSERT_WITHIN(wave_distance(rendering_wave(&open, 0), rendering_wave(&clear, 0)), 0.0, 5e-6);
    ck_assert_double_gt(wave_distance(rendering_wave(&open, 0), rendering_wave(&buzzing, 0)), 1e-4);
    ck_assert_double_gt(rendering_ledger(&buzzing)->last.dissipated, 0.0);
    ASSERT_WITHIN(rendering_imbalance(&buzzing), 0.0, 1e-3);
    rendering_free(&open);
    rendering_free(&clear);
    rendering_free(&buzzing);
}
END_TEST

/* A drum head sags under a load that lands on its middle. One that lay there from the start is part
 * of its shape at rest. */
START_TEST(a_chain_lands_on_a_sheet_and_weighs_on_it)
{
    Rendering rendering = rendering_of(
        "'instrument': {'type': 'assembly', 'parts': ["
        "{'name': 'chain', 'instrument': {'type': 'chain', 'length': 0.04, 'links': 4,"
        "'mass': 0.02, 'ends': ['free', 'free'], 'damping': 1, 'settle': %s,"
        "'route': [[-0.02, 0, 0.006], [0.021, 0, 0.006]]}},"
        "{'name': 'head', 'instrument': {'type': 'membrane', 'radius': 0.15, 'material': 'mylar',"
        "'thickness': 2e-4, 'tension': 2000, 'spacing': 0.02, 'damping': {'sigma0': 140}}}],"
        "'joints': [{'type': 'contact', 'from': 'chain', 'to': 'head', 'stiffness': 1e7,"
        "'loss': 20}]}, 'play': [], 'render': {'duration': %g},"
        "'pickups': [{'type': 'contact', 'part': 'head', 'at': [0.5, 90], 'quantity': "
        "'displacement'}]",
        _i ? "true" : "false", _i ? 0.02 : 0.5);
    const Vec3 *beads = rendering_beads(&rendering);
    for (size_t i = 0; i <= 4; i++) {
        ASSERT_WITHIN(beads[i].z, 0.0025, 1e-4);
    }
    const BeadSystem *system = &rendering.scene->system;
    for (size_t i = 5; i < system->node_count; i++) {
        const double radius = hypot(beads[i].x, beads[i].y);
        if (radius > 0.06 && radius < 0.12) {
            const double sag = 0.02 * BS_GRAVITY / (2.0 * M_PI * 2000.0) * log(0.15 / radius);
            ASSERT_WITHIN(beads[i].z, _i ? 0.0 : -sag, (_i ? 0.001 : 0.06) * sag);
        }
    }
    ASSERT_WITHIN(bs_ledger_error(rendering_ledger(&rendering)), 0.0, 1e-2);
    rendering_free(&rendering);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_loose_part_starts_at_rest_under_its_weight);
    tcase_add_test(tests, thrown_up_it_bounces_by_the_contact_law);
    tcase_add_test(tests, friction_stops_a_slide_where_coulomb_says);
    tcase_add_test(tests, a_floor_changes_a_strings_period);
    tcase_add_test(tests, a_fret_buzzes_only_if_the_string_reaches_it);
    tcase_add_loop_test(tests, a_chain_lands_on_a_sheet_and_weighs_on_it, 0, 2);
}
