/* Dropped parts, against theory and against their own beads. */
#include "model/mass.h"
#include "tests/support/near.h"
#include "tests/support/rendering.h"
#include "tests/support/suite.h"

#include <stdio.h>
#include <string.h>

#define ASSEMBLY "'instrument': {'type': 'assembly', 'parts': "

/* Two grams. The arguments are the part's other keys. */
#define BEAD                                                                                       \
    "{'name': 'bead', 'instrument': {'type': 'network', 'beads': [{'position': [0, 0, 0],"         \
    "'mass': 0.002}], 'damping': {'t60': [[100, 0.1], [5000, 0.02]]}}, %s}"
#define DISC                                                                                       \
    "{'name': 'disc', 'instrument': {'type': 'plate', " METAL ", 'radius': 0.02,"                  \
    "'thickness': 0.001, 'spacing': 0.005}, %s}"
#define TRAY                                                                                       \
    "{'name': 'tray', 'instrument': {'type': 'plate', " METAL ", 'radius': 0.05,"                  \
    "'thickness': 0.002, 'spacing': 0.008, 'edge': 'clamped'}}"
#define RISE "{'type': 'contact', 'part': 'bead', 'quantity': 'velocity', 'direction': [0, 0, 1]}"

static const double bead_mass = 0.002;

/* A floating frame, and beads. */
static const char *const engines[] = {"auto", "leapfrog"};

static Vec3 centre_of(const Rendering *rendering, size_t index)
{
    const BeadSystem *system = &rendering->scene->system;
    const Part *part = &system->parts[index];
    const Vec3 *beads = rendering_beads(rendering);
    Vec3 centre = {0};
    for (size_t i = part->first; i < part->first + part->count; i++) {
        centre = bs_add_scaled(centre, bs_mass_diagonal(system, i) / bs_part_mass(system, part),
                               beads[i]);
    }
    return centre;
}

static double time_of_end(const Rendering *rendering)
{
    const Scene *scene = rendering->scene;
    return scene->preset.render.duration +
           (double)(BS_PICKUP_LATENCY + BS_AUDIO_LOOKAHEAD * scene->oversampling) /
               scene->schedule.tick_rate;
}

/* Its damping would hold it to 7 cm/s if that acted on the fall. */
START_TEST(it_follows_a_parabola_however_it_is_damped)
{
    Rendering rendering =
        rendering_on(engines[_i], ASSEMBLY "[" BEAD "]}, 'render': {'duration': 0.2}",
                     "'velocity': [0.3, 0, 0.5]");
    const double time = time_of_end(&rendering);
    const Vec3 end = centre_of(&rendering, 0);
    ASSERT_RELATIVE(end.x, 0.3 * time, 2e-3);
    ASSERT_RELATIVE(end.z, 0.5 * time - 0.5 * BS_GRAVITY * time * time, 2e-3);
    ck_assert_uint_eq(rendering.scene->schedule.action_count, 0);
    ck_assert(bs_drop_plan_floats(&rendering.scene->drops, 0) == (_i == 0));
    ASSERT_WITHIN(rendering_imbalance(&rendering), 0.0, 1e-3);
    rendering_free(&rendering);
}
END_TEST

START_TEST(every_bounce_keeps_the_same_share_of_its_speed)
{
    Rendering rendering =
        rendering_on(engines[_i],
                     ASSEMBLY "[" BEAD "], 'floor': {'height': 0, 'restitution': 0.6}},"
                              "'pickups': [" RISE "], 'render': {'duration': 0.25}",
                     "'position': [0, 0, 0.01], 'velocity': [0, 0, 0]");
    const Wave rise = rendering_wave(&rendering, 0);
    double speed = sqrt(2.0 * BS_GRAVITY * 0.01);
    double time = speed / BS_GRAVITY;
    for (int bounce = 0; bounce < 3; bounce++) {
        speed *= 0.6;
        time += speed / BS_GRAVITY;
        ASSERT_WITHIN(wave_at(rise, time), 0.0, 0.015); /* at the top, within 1.5 ms */
        time += speed / BS_GRAVITY;
    }
    /* The bounces are a geometric series, which is over by 0.181 s. It then bears its weight. */
    ASSERT_WITHIN(wave_peak(wave_between(rise, 0.2, 0.24)), 0.0, 1e-6);
    ASSERT_RELATIVE(rendering_ledger(&rendering)->last.contact_force, bead_mass * BS_GRAVITY, 0.05);
    ASSERT_RELATIVE(rendering_ledger(&rendering)->last.dissipated, bead_mass * BS_GRAVITY * 0.01,
                    2e-3);
    rendering_free(&rendering);
}
END_TEST

/* Somewhere among these speeds, the stride that a landing needs is on the edge between two. */
START_TEST(a_bounce_keeps_its_balance_at_any_speed)
{
    char place[80];
    snprintf(place, sizeof(place), "'position': [0, 0, 0.001], 'velocity': [0, 0, %g]",
             -0.2 * pow(1.2, _i));
    Rendering rendering = rendering_on(
        "auto", ASSEMBLY "[" BEAD "], 'floor': 0}, 'render': {'duration': 0.008}", place);
    ck_assert_double_gt(rendering_ledger(&rendering)->last.dissipated, 0.0);
    ASSERT_WITHIN(rendering_imbalance(&rendering), 0.0, 5e-4);
    rendering_free(&rendering);
}
END_TEST

/* Hertz's impact sinks to d = (5 m v^2 / 4 K)^(2/5), and lasts 2.943 d / v. */
START_TEST(a_landing_is_hertzs_impact)
{
    Rendering rendering =
        rendering_on("auto",
                     ASSEMBLY "[" BEAD "], 'floor': {'height': 0, 'stiffness': 1e7, 'loss': 0}},"
                              "'pickups': [{'type': 'contact', 'quantity': 'displacement',"
                              "'direction': [0, 0, 1]}], 'render': {'duration': 0.004}",
                     "'position': [0, 0, 0.002], 'velocity': [0, 0, -2]");
    const double speed = sqrt(4.0 + 2.0 * BS_GRAVITY * 0.002);
    const double depth = pow(1.25 * bead_mass * speed * speed / 1e7, 0.4);
    const Wave height = rendering_wave(&rendering, 0);
    ASSERT_RELATIVE(wave_peak(wave_between(height, 0.0, 0.002)) - 0.002, depth, 0.01);
    const double flight = 0.003 - (speed - 2.0) / BS_GRAVITY - 2.943 * depth / speed;
    ASSERT_WITHIN(wave_at(height, 0.003) + 0.002, (speed - 0.5 * BS_GRAVITY * flight) * flight,
                  0.01 * 2.943 * depth);
    rendering_free(&rendering);
}
END_TEST

/* A symmetric top's axis turns about its angular momentum L at L / I, for I about a diameter. */
START_TEST(a_spinning_disc_precesses_about_its_angular_momentum)
{
    Rendering rendering =
        rendering_on(engines[_i], ASSEMBLY "[" DISC "]}, 'render': {'duration': 0.03}",
                     "'velocity': [0, 0, 0], 'spin': [30, 0, 40]");
    const BeadSystem *system = &rendering.scene->system;
    const Vec3 *beads = rendering_beads(&rendering);
    const size_t *corners = system->panels[0].corners;
    const Vec3 axis = bs_unit(bs_cross(bs_sub(beads[corners[1]], beads[corners[0]]),
                                       bs_sub(beads[corners[2]], beads[corners[0]])));
    const Vec3 turn = bs_scale(time_of_end(&rendering), (Vec3){30.0, 0.0, 2.0 * 40.0});
    const Vec3 expected = bs_add(bs_axis(2), bs_turn_change(bs_axis(2), turn));
    ASSERT_WITHIN(bs_length(bs_sub(axis, expected)), 0.0, 5e-3);
    ASSERT_WITHIN(rendering_imbalance(&rendering), 0.0, 1e-3);
    rendering_free(&rendering);
}
END_TEST

/* Friction has no moment about the floor, so a wheel that is thrown without spin ends up rolling at
 * 1 / (1 + I / m r^2) of its speed: two thirds, for a disc. Its rim is a polygon, which hops. */
START_TEST(a_sliding_disc_ends_up_rolling)
{
    Rendering rendering = rendering_on(
        "auto", ASSEMBLY "[{'name': 'disc', 'position': [0, 0, 0.02051], 'rotation': [90, 0, 0],"
                         "'velocity': [0.3, 0, 0], 'instrument': {'type': 'plate', " METAL ","
                         "'radius': 0.02, 'thickness': 0.001, 'spacing': 0.0015}}],"
                         "'floor': {'height': 0, 'friction': 0.5}}, 'pickups': [{'type': 'contact',"
                         "'at': [0, 0], 'quantity': 'displacement', 'direction': [1, 0, 0]}],"
                         "'render': {'duration': 0.07}");
    const Wave travel = rendering_wave(&rendering, 0);
    ASSERT_RELATIVE((wave_at(travel, 0.06) - wave_at(travel, 0.04)) / 0.02, 0.2, 0.02);
    rendering_free(&rendering);
}
END_TEST

#define BEAD_ON_TRAY                                                                               \
    ASSEMBLY "[" BEAD "," TRAY                                                                     \
             "], 'joints': [{'type': 'contact', 'from': 'bead', 'to': 'tray'}]},"                  \
             "'pickups': [" RISE ", {'type': 'microphone', 'position': [0, 0, 0.3]}],"

START_TEST(a_plate_in_its_basis_is_landed_on_as_its_beads_are)
{
    Rendering renderings[2];
    for (size_t e = 0; e < 2; e++) {
        renderings[e] = rendering_on(engines[e], BEAD_ON_TRAY "'render': {'duration': 0.02}",
                                     "'position': [0.013, 0.004, 0.003], 'velocity': [0, 0, -1]");
        /* It meets the plate's face, 1 mm over its middle, at 1.98 ms. */
        ck_assert_double_lt(wave_at(rendering_wave(&renderings[e], 0), 0.0019), -1.0);
        ck_assert_double_gt(wave_at(rendering_wave(&renderings[e], 0), 0.0022), 0.4);
        ASSERT_WITHIN(rendering_imbalance(&renderings[e]), 0.0, 1e-3);
    }
    ck_assert(bs_sheet_plan_has(&renderings[0].scene->sheets, 1));
    ASSERT_RELATIVE(wave_at(rendering_wave(&renderings[0], 0), 0.005),
                    wave_at(rendering_wave(&renderings[1], 0), 0.005), 0.05);
    ASSERT_RELATIVE(wave_rms(rendering_wave(&renderings[0], 1)),
                    wave_rms(rendering_wave(&renderings[1], 1)), 0.15);
    rendering_free(&renderings[0]);
    rendering_free(&renderings[1]);
}
END_TEST

START_TEST(a_fast_bead_does_not_pass_through_and_a_slow_one_falls_off_the_edge)
{
    Rendering fast = rendering_on("auto", BEAD_ON_TRAY "'render': {'duration': 0.004}",
                                  "'position': [0.02, 0, 0.05], 'velocity': [0, 0, -40]");
    ck_assert_double_gt(centre_of(&fast, 0).z, 0.01);
    Rendering slow = rendering_on("auto", BEAD_ON_TRAY "'render': {'duration': 0.1}",
                                  "'position': [0.04, 0, 0.001], 'velocity': [0.5, 0, 0]");
    /* It slides 10 mm against a friction of 0.3, and leaves at 0.437 m/s after 21.3 ms. */
    const double flight = time_of_end(&slow) - 0.0213;
    ASSERT_RELATIVE(centre_of(&slow, 0).x, 0.05 + 0.437 * flight, 0.02);
    ASSERT_RELATIVE(centre_of(&slow, 0).z, 0.001 - 0.5 * BS_GRAVITY * flight * flight, 0.05);
    rendering_free(&fast);
    rendering_free(&slow);
}
END_TEST

START_TEST(two_dropped_parts_keep_their_momentum)
{
    Rendering rendering = rendering_on(
        engines[_i],
        ASSEMBLY "[" BEAD "," DISC "], 'joints': [{'type': 'contact', 'from': 'disc',"
                 "'to': 'bead'}]}, 'render': {'duration': 0.01}",
        "'position': [0.01, 0, 0.003], 'velocity': [0, 0, -1]", "'velocity': [0, 0, 0]");
    const double time = time_of_end(&rendering);
    const double fall = 0.5 * BS_GRAVITY * time * time;
    const double mass = bs_part_mass(&rendering.scene->system, &rendering.scene->system.parts[1]);
    const double pushed = mass * (centre_of(&rendering, 1).z + fall);
    ck_assert_double_lt(pushed, -0.5 * bead_mass * time);
    ASSERT_RELATIVE(bead_mass * (centre_of(&rendering, 0).z - 0.003 + fall) + pushed,
                    -bead_mass * time, 5e-3);
    ASSERT_WITHIN(rendering_imbalance(&rendering), 0.0, 1e-3);
    rendering_free(&rendering);
}
END_TEST

START_TEST(a_part_that_lies_still_is_woken_by_another)
{
    Rendering rendering = rendering_on(
        "auto",
        ASSEMBLY "[" BEAD "," DISC
                 "], 'floor': {'height': 0, 'friction': 0}, 'joints': [{'type': 'contact', 'from': "
                 "'bead', 'to': 'disc', 'friction': 1}]}, 'render': {'duration': 0.09}",
        "'position': [-0.08, 0, 0.0324], 'velocity': [1, 0, 0]",
        "'position': [0, 0, 0.0005], 'velocity': [0, 0, 0]");
    /* The bead lands on its middle at 80 ms, and friction takes them to about one speed. */
    const double mass = bs_part_mass(&rendering.scene->system, &rendering.scene->system.parts[1]);
    ASSERT_RELATIVE(centre_of(&rendering, 1).x,
                    bead_mass / (bead_mass + mass) * (time_of_end(&rendering) - 0.08), 0.5);
    ASSERT_RELATIVE(bead_mass * (centre_of(&rendering, 0).x + 0.08) +
                        mass * centre_of(&rendering, 1).x,
                    bead_mass * time_of_end(&rendering), 1e-3);
    ASSERT_WITHIN(rendering_imbalance(&rendering), 0.0, 1e-3);
    rendering_free(&rendering);
}
END_TEST

START_TEST(a_floating_frame_bounces_and_rings_as_its_beads_do)
{
    Rendering renderings[2];
    double tones[2];
    for (size_t e = 0; e < 2; e++) {
        renderings[e] = rendering_on(
            engines[e],
            ASSEMBLY
            "[" DISC "], 'floor': {'height': 0, 'stiffness': 2e8}}, 'pickups': [{'type':"
            "'microphone', 'position': [0.05, 0.03, 0.05]}], 'render': {'duration': 0.012}",
            "'position': [0, 0, 0.016], 'rotation': [50, 0, 0], 'velocity': [0, 0, -0.3]");
        const double hz = renderings[0].scene->drops.parts[0].modes[0].omega / (2.0 * M_PI);
        tones[e] =
            cabs(wave_tone(wave_between(rendering_wave(&renderings[e], 0), 0.003, 0.011), hz));
        ASSERT_WITHIN(rendering_imbalance(&renderings[e]), 0.0, 1e-3);
    }
    ASSERT_RELATIVE(tones[0], tones[1], 0.1);
    ASSERT_RELATIVE(wave_peak(rendering_wave(&renderings[0], 0)),
                    wave_peak(rendering_wave(&renderings[1], 0)), 0.1);
    ASSERT_WITHIN(bs_length(bs_sub(centre_of(&renderings[0], 0), centre_of(&renderings[1], 0))),
                  0.0, 0.02 * 0.3 * 0.012);
    rendering_free(&renderings[0]);
    rendering_free(&renderings[1]);
}
END_TEST

#define STRUCK                                                                                     \
    "]}, 'play': [{'type': 'strike', 'at': [0, 0], 'mallet': 'wood', 'speed': 0.2}],"              \
    "'pickups': [{'type': 'microphone', 'position': [0, 0, 1], 'baffle': false}],"                 \
    "'render': {'duration': 0.02}"

START_TEST(a_part_that_has_hardly_moved_sounds_as_one_that_is_not_dropped)
{
    Rendering still = rendering_on("leapfrog", ASSEMBLY
                                   "[{'name': 'disc', 'instrument': {'type': 'plate', " METAL ","
                                   "'radius': 0.02, 'thickness': 0.001, 'spacing': 0.005,"
                                   "'support': 'none'}}" STRUCK);
    Rendering falling =
        rendering_on(engines[_i], ASSEMBLY "[" DISC STRUCK, "'velocity': [0, 0, 0]");
    const Wave expected = wave_between(rendering_wave(&still, 0), 0.0, 0.0035);
    ASSERT_WITHIN(wave_distance(wave_between(rendering_wave(&falling, 0), 0.0, 0.0035), expected),
                  0.0, 0.15 * wave_peak(expected));
    ASSERT_WITHIN(rendering_imbalance(&falling), 0.0, 1e-3);
    rendering_free(&still);
    rendering_free(&falling);
}
END_TEST

#define RINGING                                                                                    \
    "]}, 'play': [{'type': 'initial', 'mode': 3, 'amplitude': 1e-6}], 'pickups': [{'type':"        \
    "'microphone', 'position': [0, 0, 2]}], 'render': {'duration': 0.04}"

/* The mode with one nodal circle is heard from 45 degrees, and not in the disc's plane. */
START_TEST(a_microphone_hears_the_doppler_shift_and_the_turn)
{
    Rendering still = rendering_on("auto", ASSEMBLY "[" DISC RINGING,
                                   "'rotation': [45, 0, 0], 'velocity': [0, 0, 0.2]");
    const double hz = still.scene->drops.parts[0].modes[2].omega / (2.0 * M_PI);
    const double level = wave_rms(wave_between(rendering_wave(&still, 0), 0.024, 0.026));
    Rendering flying = rendering_on(engines[_i], ASSEMBLY "[" DISC RINGING,
                                    "'rotation': [45, 0, 0], 'velocity': [0, 0, 10.2]");
    ASSERT_CENTS(wave_pitch(wave_between(rendering_wave(&flying, 0), 0.01, 0.035), hz, 0.05),
                 hz / (1.0 - 10.0 / BS_SOUND_SPEED), 3.0);
    /* What arrives at 25 ms left at 19.2 ms, when the disc had turned edge on. */
    Rendering turning =
        rendering_on(engines[_i], ASSEMBLY "[" DISC RINGING,
                     "'rotation': [45, 0, 0], 'velocity': [0, 0, 0.2], 'spin': [41, 0, 0]");
    ck_assert_double_lt(wave_rms(wave_between(rendering_wave(&turning, 0), 0.024, 0.026)),
                        0.3 * level);
    rendering_free(&still);
    rendering_free(&flying);
    rendering_free(&turning);
}
END_TEST

/* A landing at this speed makes several pascals there. */
START_TEST(a_flight_is_silent)
{
    Rendering rendering =
        rendering_on(engines[_i],
                     ASSEMBLY "[" DISC "]}, 'pickups': [{'type': 'microphone', 'position': [0, 0, "
                              "0.3]}], 'render': {'duration': 0.01}",
                     "'velocity': [0, 0, -2], 'spin': [20, 0, 0]");
    ASSERT_WITHIN(wave_peak(rendering_wave(&rendering, 0)), 0.0, 2e-3);
    rendering_free(&rendering);
}
END_TEST

START_TEST(a_render_without_a_duration_waits_for_the_landing)
{
    Rendering rendering =
        rendering_on("auto", ASSEMBLY "[" BEAD "], 'floor': {'height': 0, 'restitution': 0.1}}",
                     "'position': [0, 0, 1], 'velocity': [0, 0, 0]");
    const double seconds = bs_render_figures(&rendering.render).duration;
    ck_assert(seconds > 0.55 && seconds < 1.0);
    rendering_free(&rendering);
}
END_TEST

START_TEST(a_chain_is_thrown_onto_the_floor)
{
    Rendering rendering = rendering_of(
        ASSEMBLY "[{'name': 'chain', 'position': [0, 0, 0.01], 'velocity': [0, 1, 0], 'instrument':"
                 "{'type': 'chain', 'length': 0.1, 'links': 5, 'diameter': 0.002, 'damping': 0,"
                 "'ends': ['free', 'free'], 'route': [[0, 0, 0], [0.1, 0, 0]]}}],"
                 "'floor': {'height': 0, 'friction': 0}}, 'render': {'duration': 0.1}");
    ASSERT_RELATIVE(centre_of(&rendering, 0).y, time_of_end(&rendering), 0.02);
    ASSERT_WITHIN(centre_of(&rendering, 0).z, 0.001, 1e-4);
    rendering_free(&rendering);
}
END_TEST

static const char *const refusals[][2] = {
    {"[{'name': 'p', 'velocity': [0, 0, 0], 'instrument': {'type': 'plate', 'radius': 0.02,"
     "'thickness': 0.001, 'spacing': 0.005, 'edge': 'clamped'}}]",
     "parts.0.velocity is given for a part that is held"},
    {"[{'name': 'p', 'velocity': [0, 0, 0], 'instrument': {'type': 'plate', 'radius': 0.02,"
     "'thickness': 0.001, 'spacing': 0.005}}], 'floor': 0",
     "starts 0.5 mm inside the floor"},
    {"[" TRAY "], 'floor': -1", "nothing can land on it"},
    {"[" TRAY "], 'floor': {'friction': 1}", "floor.height is missing"},
    {"[" TRAY "], 'joints': [{'type': 'contact', 'from': {'part': 'tray', 'at': [0, 0]},"
     "'restitution': 0.5}]",
     "joints.0.restitution is given"},
};

START_TEST(what_cannot_be_dropped_is_refused)
{
    const Error error = scene_refusal(ASSEMBLY "%s}", refusals[_i][0]);
    ck_assert_int_eq(error.status, BS_BAD_INPUT);
    ck_assert_msg(strstr(error.message, refusals[_i][1]), "%s", error.message);
}
END_TEST

void add_tests(TCase *tests)
{
    const int both = BS_COUNT_OF(engines);
    tcase_add_loop_test(tests, it_follows_a_parabola_however_it_is_damped, 0, both);
    tcase_add_loop_test(tests, every_bounce_keeps_the_same_share_of_its_speed, 0, both);
    tcase_add_loop_test(tests, a_bounce_keeps_its_balance_at_any_speed, 0, 20);
    tcase_add_test(tests, a_landing_is_hertzs_impact);
    tcase_add_loop_test(tests, a_spinning_disc_precesses_about_its_angular_momentum, 0, both);
    tcase_add_test(tests, a_sliding_disc_ends_up_rolling);
    tcase_add_test(tests, a_plate_in_its_basis_is_landed_on_as_its_beads_are);
    tcase_add_test(tests, a_fast_bead_does_not_pass_through_and_a_slow_one_falls_off_the_edge);
    tcase_add_loop_test(tests, two_dropped_parts_keep_their_momentum, 0, both);
    tcase_add_test(tests, a_part_that_lies_still_is_woken_by_another);
    tcase_add_test(tests, a_floating_frame_bounces_and_rings_as_its_beads_do);
    tcase_add_loop_test(tests, a_part_that_has_hardly_moved_sounds_as_one_that_is_not_dropped, 0,
                        both);
    tcase_add_loop_test(tests, a_microphone_hears_the_doppler_shift_and_the_turn, 0, both);
    tcase_add_loop_test(tests, a_flight_is_silent, 0, both);
    tcase_add_test(tests, a_render_without_a_duration_waits_for_the_landing);
    tcase_add_test(tests, a_chain_is_thrown_onto_the_floor);
    tcase_add_loop_test(tests, what_cannot_be_dropped_is_refused, 0, BS_COUNT_OF(refusals));
}
