/* instrument.trim, against the values that are asked for, the list of modes and the rendered audio.
 */
#include "job/mode_list.h"
#include "tests/support/json.h"
#include "tests/support/near.h"
#include "tests/support/program.h"
#include "tests/support/rendering.h"
#include "tests/support/suite.h"
#include "tests/support/text.h"

/* Each is the keys of a preset, and takes the instrument's further keys as a string. */
#define DISC                                                                                       \
    "'instrument': {'type': 'plate', 'radius': 0.06, 'thickness': 0.002, 'spacing': 0.012, "       \
    "'damping': {'t60': [[1000, 4], [8000, 1]]}, " METAL "%s}"
#define BAR_KEYS                                                                                   \
    "'type': 'bar', 'width': 0.05, 'thickness': 0.005, 'spacing': 0.025, 'damping': {'sigma0': "   \
    "2}, " METAL
#define BAR "'instrument': {" BAR_KEYS ", 'length': 0.2%s}"
#define MOUNTED_BAR                                                                                \
    "'instrument': {" BAR_KEYS ", 'length': 0.2, 'support': [{'at': [0.224, 0.5], 'dashpot': "     \
    "1e-4, 'stiffness': 10}]%s}"
#define WIRE_KEYS                                                                                  \
    "'type': 'string', 'length': 0.3, 'diameter': 4e-4, 'spacing': 0.0125, 'damping': {'sigma0': " \
    "2}, " METAL
#define WIRE "'instrument': {" WIRE_KEYS ", 'tension': 100%s}"
#define JOINED_BARS                                                                                \
    "'instrument': {'type': 'assembly', 'lead': 'b', 'parts': [{'name': 'a', 'position': [0, 1, "  \
    "0], 'instrument': {" BAR_KEYS ", 'length': 0.25}}, {'name': 'b', 'instrument': {" BAR_KEYS    \
    ", 'length': 0.2%s}}], 'joints': [{'type': 'spring', 'from': {'part': 'a', 'at': [0, 0.5]}, "  \
    "'to': 'b', 'stiffness': "                                                                     \
    "1e3}]}"
#define DRUM                                                                                       \
    "'instrument': {'type': 'assembly', 'lead': 'a', 'parts': [{'name': 'a', 'instrument': "       \
    "{'type': "                                                                                    \
    "'membrane', 'radius': 0.08, 'thickness': 3e-4, 'tension': 2000, 'damping': {'sigma0': "       \
    "3}%s}}, "                                                                                     \
    "{'name': 'b', 'position': [0, 0, -0.1], 'instrument': {'type': 'membrane', 'radius': 0.08, "  \
    "'thickness': 2e-4, 'tension': 2000, 'damping': {'sigma0': 3}}}, {'name': 'c', 'instrument': " \
    "{'type': 'wall', 'radius': 0.08, 'height': 0.1}}]}"

#define MICROPHONE "{'type': 'microphone', 'position': [0.11, 0.03, 0.1]}"
#define CONTACT "{'type': 'contact', 'at': %s}"
#define TAP "'play': [{'type': 'force', 'at': %s, 'duration': 1e-4, 'peak': 0.1}]"
#define LOW_BAND "'render': {'duration': 0.1, 'bandwidth': 3000, 'quality': 'draft'}"

enum { LISTED = 8 };

typedef struct {
    const char *body, *engine, *place;
    bool air;
    size_t part, own;
    const char *played; /* the part's engine */
} Case;

static const Case cases[] = {
    {DISC, "auto", "[0.9, 0]", true, 0, 3, "continuum"},
    {DISC, "auto", "[0.9, 0]", false, 0, 1, "continuum"},
    {DISC, "modal", "[0.9, 0]", false, 0, 3, "modal"},
    {BAR, "auto", "[0.05, 0.5]", true, 0, 1, "modal"},
    {MOUNTED_BAR, "auto", "[0.05, 0.5]", false, 0, 1, "mesh"},
    {WIRE, "auto", "0.2", false, 0, 3, "modal"},
    {JOINED_BARS, "auto", "[0.05, 0.5]", false, 1, 1, "modal"},
    {DRUM, "auto", "[0.3, 0]", true, 0, 1, "continuum"},
};

/* The first channel is a microphone, and the second a contact pickup. */
static Rendering play(const Case *chosen, const char *keys)
{
    char body[2000];
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
    snprintf(body, sizeof(body), chosen->body, keys);
#pragma GCC diagnostic pop
    return rendering_on(chosen->engine,
                        "'air': %s, %s, " TAP ", 'pickups': [" MICROPHONE ", " CONTACT
                        "], " LOW_BAND,
                        chosen->air ? "true" : "false", body, chosen->place, chosen->place);
}

static ListedMode owned_by(Scene *scene, size_t part, size_t own)
{
    Arena arena = {0};
    Error error;
    ListedMode *modes = NULL;
    size_t count = 0;
    ck_assert_msg(bs_mode_list(scene, LISTED, &modes, &count, &arena, &error), "%s", error.message);
    ListedMode found = {0};
    for (size_t m = 0; m < count; m++) {
        if (modes[m].part == part && modes[m].own == own) {
            ck_assert_double_eq(found.hz, 0.0);
            found = modes[m];
        }
    }
    bs_arena_free(&arena);
    ck_assert_msg(found.hz > 0.0, "no listed mode is mode %zu of part %zu", own, part);
    return found;
}

static Wave ringing(const Rendering *rendering, size_t channel)
{
    return wave_between(rendering_wave(rendering, channel), 0.01, 0.1);
}

static const char *played_as(const Rendering *rendering, size_t part)
{
    const SheetPlan *plan = &rendering->render.scene->sheets;
    if (bs_sheet_plan_has(plan, part)) {
        return plan->parts[part].mesh ? "mesh" : "continuum";
    }
    const Handover *handover = bs_simulation_handover(rendering->render.simulation);
    return handover->first->linear && handover->record_count == 0 ? "modal" : "beads";
}

START_TEST(a_mode_sounds_as_it_is_trimmed)
{
    const Case *chosen = &cases[_i];
    char keys[2][200];
    for (size_t k = 0; k < 2; k++) {
        snprintf(keys[k], sizeof(keys[k]), ", 'trim': [{'mode': %zu, 'cents': -150, 't60': 0.8%s}]",
                 chosen->own, k ? ", 'gain': [-12, 6]" : "");
    }
    Rendering plain = play(chosen, ", 'trim': [{'mode': 100000, 'cents': 5}]");
    Rendering moved = play(chosen, keys[0]);
    Rendering scaled = play(chosen, keys[1]);
    ck_assert_str_eq(played_as(&moved, chosen->part), chosen->played);
    const ListedMode before = owned_by(plain.scene, chosen->part, chosen->own);
    const ListedMode after = owned_by(moved.scene, chosen->part, chosen->own);
    /* To first order, a mode moves by the share of its stiffness that is trimmed. The air in the
     * drum has some of that, and also steps its networks a little out of tune. */
    const bool coupled = before.share < 0.95;
    ASSERT_WITHIN(1200.0 * log2(after.hz / before.hz), -150.0 * (coupled ? before.share : 1.0),
                  coupled ? 15.0 : 1.0);
    ASSERT_RELATIVE(after.rate, BS_T60_NEPERS / 0.8, 0.01);
    ASSERT_CENTS(wave_pitch(ringing(&moved, 1), after.hz, 0.02), after.hz, coupled ? 3.0 : 0.3);
    ASSERT_RELATIVE(wave_decay(ringing(&moved, 1), after.hz), after.rate, 0.02);
    for (size_t channel = 0; channel < 2; channel++) {
        const double ratio = cabs(wave_tone(ringing(&scaled, channel), after.hz) /
                                  wave_tone(ringing(&moved, channel), after.hz));
        ASSERT_WITHIN(20.0 * log10(ratio), channel ? 6.0 : -12.0, 0.05);
    }
    ck_assert_double_lt(rendering_imbalance(&moved), 1e-3);
    ASSERT_RELATIVE(rendering_ledger(&scaled)->last.dissipated,
                    rendering_ledger(&moved)->last.dissipated, 1e-6);
    rendering_free(&plain);
    rendering_free(&moved);
    rendering_free(&scaled);
}
END_TEST

/* The air alone would take these modes down far sooner: the disc's one by one, and the drum's in
 * its networks. */
START_TEST(a_mode_may_ring_longer_than_its_radiation_allows)
{
    const Case *chosen = &cases[_i ? BS_COUNT_OF(cases) - 1 : 0];
    Rendering plain = play(chosen, "");
    Rendering slow = play(chosen, ", 'trim': [{'mode': 1, 'last': 100000, 't60': 20}]");
    const ListedMode mode = owned_by(slow.scene, 0, chosen->own);
    ASSERT_RELATIVE(mode.rate, BS_T60_NEPERS / 20.0, 0.02);
    ASSERT_RELATIVE(wave_decay(ringing(&slow, 1), mode.hz), mode.rate, 0.1);
    const Entry *last = &rendering_ledger(&slow)->last;
    ck_assert_double_gt(last->radiated, 0.0);
    ck_assert_double_le(last->radiated, last->dissipated);
    ck_assert_double_lt(last->radiated, rendering_ledger(&plain)->last.radiated);
    ck_assert_double_lt(rendering_imbalance(&slow), 1e-3);
    rendering_free(&plain);
    rendering_free(&slow);
}
END_TEST

START_TEST(a_strings_vertical_polarisation_is_the_first_of_a_pair)
{
    static const Case wire = {WIRE, "auto", "0.2", false, 0, 1, "modal"};
    Rendering one = play(&wire, ", 'trim': [{'mode': 2, 'cents': 100}]");
    Rendering both =
        play(&wire, ", 'trim': [{'mode': 1, 'cents': -200}, {'mode': 2, 'cents': 100}]");
    const double raised = owned_by(one.scene, 0, 2).hz;
    ASSERT_CENTS(owned_by(one.scene, 0, 1).hz, raised, 1e-3);
    const double lowered = owned_by(both.scene, 0, 1).hz;
    ASSERT_CENTS(lowered, raised / exp2(0.25), 0.01);
    ck_assert_double_lt(cabs(wave_tone(ringing(&both, 1), raised)),
                        1e-3 * cabs(wave_tone(ringing(&both, 1), lowered)));
    rendering_free(&one);
    rendering_free(&both);
}
END_TEST

static Scene *scene_at(double note, const char *instrument)
{
    char *text = preset_text("'instrument': {%s}, 'render': {'quality': 'draft'}", instrument);
    Error error;
    Scene *scene = bs_scene_create(&(Source){.name = "test", .text = text, .note = note}, &error);
    ck_assert_msg(scene, "%s", error.message);
    free(text);
    return scene;
}

/* A bar's bending goes as the inverse square of its length, and its twisting as the inverse. So the
 * second bending mode, at 2.76 times the first, is over the first twisting one in the short bar and
 * under it in the long. */
START_TEST(trims_stay_on_their_modes_when_those_cross)
{
#define TUNED_BAR                                                                                  \
    "'type': 'bar', 'width': 0.05, 'thickness': 0.005, 'tune': 1000, 'damping': 'none', " METAL
    static const double notes[] = {0.0, 250.0};
    double twisting[2];
    for (size_t k = 0; k < 2; k++) {
        Scene *plain = scene_at(notes[k], TUNED_BAR);
        Scene *trimmed =
            scene_at(notes[k], TUNED_BAR ", 'trim': [{'mode': 3, 'cents': 50, 't60': 2}]");
        const ListedMode second = owned_by(trimmed, 0, 3);
        const double note = k ? 250.0 : 1000.0;
        ASSERT_RELATIVE(owned_by(plain, 0, 3).hz / note, 2.76, 0.01);
        ASSERT_CENTS(second.hz, owned_by(plain, 0, 3).hz * exp2(50.0 / 1200.0), 0.1);
        /* With no damping, Q is kept. */
        ASSERT_RELATIVE(second.rate, BS_T60_NEPERS / 2.0 * note / 1000.0, 0.01);
        twisting[k] = owned_by(trimmed, 0, 2).hz / second.hz;
        ck_assert_double_eq(owned_by(trimmed, 0, 2).rate, 0.0);
        bs_scene_destroy(plain);
        bs_scene_destroy(trimmed);
    }
    ck_assert_double_lt(twisting[0], 1.0);
    ck_assert_double_gt(twisting[1], 1.0);
}
END_TEST

#define TUNED_WIRE                                                                                 \
    "'type': 'string', 'length': 0.3, 'diameter': 4e-4, 'tune': 400, 'damping': {'sigma0': 1, "    \
    "'sigma1': 1e-7}, 'trim': [{'mode': 1, 'cents': 30, 't60': 5}]"

START_TEST(the_note_includes_its_trim_and_the_decay_follows_the_damping)
{
    const double note = _i ? 600.0 : 400.0;
    Scene *scene = scene_at(_i ? note : 0.0, TUNED_WIRE);
    const ListedMode first = owned_by(scene, 0, 1);
    ASSERT_CENTS(first.hz, note, 0.1);
    ASSERT_CENTS(owned_by(scene, 0, 3).hz, 2.0 * note / exp2(30.0 / 1200.0), 3.0);
    const double curve =
        (1.0 + 1e-7 * pow(2.0 * M_PI * note, 2)) / (1.0 + 1e-7 * pow(2.0 * M_PI * 400.0, 2));
    ASSERT_RELATIVE(first.rate, curve * BS_T60_NEPERS / 5.0, 1e-3);
    ck_assert(_i || !scene->tuned.original);
    bs_scene_destroy(scene);
}
END_TEST

/* What `show` prints for a note has that note for its own. */
START_TEST(show_carries_the_trims_to_its_note)
{
    Scratch scratch = scratch_create();
    preset_write(&scratch, "a.json", "'instrument': {" TUNED_WIRE "}");
    const Outcome outcome =
        shell_run(&scratch, "$BEADSYNTH show a.json --note 600 >b.json; $BEADSYNTH modes b.json "
                            "--count 1 | tail -n 1; $BEADSYNTH modes a.json --note 600 --count 1 | "
                            "tail -n 1");
    ck_assert_int_eq(outcome.status, 0);
    const size_t half = strlen(outcome.out) / 2;
    ASSERT_CONTAINS(outcome.out, "D5");
    ck_assert_msg(strncmp(outcome.out, outcome.out + half, half) == 0, "%s", outcome.out);
    scratch_destroy(&scratch);
}
END_TEST

/* The longer bar is the lower, and the weak spring hardly mixes them. */
START_TEST(modes_names_each_owner)
{
    Scratch scratch = scratch_create();
    preset_write(&scratch, "a.json", JOINED_BARS, "");
    cJSON *json = cJSON_Parse(RUN(&scratch, "modes", "a.json", "--count", "8", "--json").out);
    const cJSON *mode = NULL;
    char firsts[3] = "";
    cJSON_ArrayForEach (mode, json_at(json, "modes")) {
        if (cJSON_GetNumberValue(json_at(mode, "own_mode")) == 1.0 && strlen(firsts) < 2) {
            firsts[strlen(firsts)] = json_text(mode, "part")[0];
            ck_assert_double_gt(json_number(mode, "share"), 0.99);
        }
    }
    ck_assert_str_eq(firsts, "ab");
    cJSON_Delete(json);
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(own_modes_are_counted_as_they_are_listed)
{
    Scene *scene = _i ? scene_on("auto", WIRE, "") : scene_on("auto", DISC, "");
    size_t count = 0;
    Error error;
    ck_assert(bs_own_modes_below(scene, 0, 1.01 * owned_by(scene, 0, 4).hz, &count, &error));
    ck_assert_uint_eq(count, _i ? 4 : 5);
    bs_scene_destroy(scene);
}
END_TEST

START_TEST(a_dropped_part_keeps_its_trims)
{
    double levels[2];
    for (size_t k = 0; k < 2; k++) {
        Rendering rendering = rendering_on(
            "auto",
            "'instrument': {'type': 'assembly', 'floor': {'height': -0.006}, 'parts': [{'name': "
            "'a', 'velocity': [0, 0, -0.5], 'rotation': [0, 0.2, 0], 'instrument': {" BAR_KEYS
            ", 'length': 0.2, 'trim': [{'mode': 1, 'cents': 200, 'gain': %d}]}}]}, 'pickups': "
            "[" MICROPHONE "], 'render': {'duration': 0.03, 'quality': 'draft'}",
            k ? -20 : 0);
        const double hz = owned_by(rendering.scene, 0, 1).hz;
        const Wave wave = wave_between(rendering_wave(&rendering, 0), 0.01, 0.03);
        ASSERT_CENTS(wave_pitch(wave, hz, 0.05), hz, 5.0);
        levels[k] = cabs(wave_tone(wave, hz));
        rendering_free(&rendering);
    }
    ASSERT_RELATIVE(levels[1], 0.1 * levels[0], 0.02);
}
END_TEST

#define RAISED ", 'trim': [{'mode': 1, 'cents': 100}]"

START_TEST(a_bend_moves_a_trimmed_mode_by_its_interval)
{
    Rendering rendering = rendering_on("auto",
                                       WIRE ", 'play': [{'type': 'bend', 'cents': 200}, {'type': "
                                            "'pluck', 'amplitude': 1e-5, 'time': 0.01}], " LOW_BAND,
                                       RAISED);
    const double hz = owned_by(rendering.scene, 0, 1).hz * exp2(200.0 / 1200.0);
    const Wave wave = wave_between(rendering_wave(&rendering, 0), 0.04, 0.1);
    ASSERT_CENTS(wave_pitch(wave, hz, 0.1), hz, 0.5);
    ck_assert_double_lt(rendering_imbalance(&rendering), 1e-3);
    rendering_free(&rendering);
}
END_TEST

START_TEST(leapfrog_warns_and_plays_the_body_untrimmed)
{
    static const Case wire = {
        "'instrument': {" WIRE_KEYS ", 'tune': 500%s}", "leapfrog", "0.2", false, 0, 1, "beads"};
    Rendering plain = play(&wire, "");
    Rendering trimmed = play(&wire, RAISED);
    ck_assert(scene_warning(trimmed.scene, "instrument.trim is not played"));
    ck_assert_double_eq(wave_distance(rendering_wave(&plain, 1), rendering_wave(&trimmed, 1)), 0.0);
    rendering_free(&plain);
    rendering_free(&trimmed);
}
END_TEST

START_TEST(a_stroke_that_outgrows_the_modes_draws_a_warning)
{
    static const char *const bodies[] = {
        WIRE_KEYS ", 'tension': 100",
        "'type': 'plate', 'length': 0.15, 'width': 0.1, 'thickness': 5e-4, 'edge': 'clamped'"};
    const bool hard = _i % 2;
    Rendering rendering = rendering_on("auto",
                                       "'instrument': {%s" RAISED "}, 'play': [{'type': 'force', "
                                       "'duration': 0.002, 'peak': %g}], " LOW_BAND,
                                       bodies[_i / 2], hard ? 20.0 : 0.01);
    ck_assert_str_ne(played_as(&rendering, 0), "beads");
    ck_assert_int_eq(scene_warning(rendering.scene, "for the sake of its trims") != NULL, hard);
    rendering_free(&rendering);
}
END_TEST

START_TEST(a_string_on_a_joint_is_trimmed_among_the_whole_bodys_modes)
{
    Scene *scene =
        scene_on("auto", "'instrument': {'type': 'assembly', 'parts': [{'name': 'a', "
                         "'instrument': {" WIRE_KEYS ", 'tune': 500" RAISED "}}, {'name': 'b', "
                         "'instrument': {" BAR_KEYS ", 'length': 0.1}}], 'joints': [{'type': "
                         "'spring', 'from': {'part': 'a', 'at': 0}, 'to': 'b', 'stiffness': "
                         "1e6}]}, 'play': [{'part': 'a'}], 'pickups': [" MICROPHONE "], " LOW_BAND);
    ck_assert(scene_warning(scene, "the modal engine plays the whole body"));
    ASSERT_CENTS(owned_by(scene, 0, 1).hz, 500.0, 0.5);
    ASSERT_CENTS(owned_by(scene, 0, 3).hz, 1000.0 / exp2(100.0 / 1200.0), 15.0);
    bs_scene_destroy(scene);
}
END_TEST

static const struct {
    const char *instrument, *message;
} faults[] = {
    {WIRE_KEYS ", 'tension': 9, 'trim': [{'mode': 2, 'last': 5}, {'mode': 1}, {'mode': 4}]",
     "instrument.trim.2 names mode 4, as trim.0 does"},
    {WIRE_KEYS ", 'tension': 9, 'trim': [{'mode': 3, 'last': 2}]", "instrument.trim.0.last is 2"},
    {WIRE_KEYS ", 'tension': 9, 'trim': [{'cents': 3}]", "instrument.trim.0.mode"},
    {WIRE_KEYS ", 'tension': 9, 'trim': [{'mode': 0}]", "instrument.trim.0.mode"},
    {WIRE_KEYS ", 'tension': 9, 'trim': [{'mode': 1, 'cents': 1201}]", "instrument.trim.0.cents"},
    {WIRE_KEYS ", 'tension': 9, 'trim': [{'mode': 1, 't60': 0}]", "instrument.trim.0.t60"},
    {"'type': 'chain', 'trim': [{'mode': 1}]", "it belongs to type string"},
    {"'type': 'strings', 'courses': [{'note': 'A3', 'length': 0.5, 'diameter': 4e-4}], 'trim': "
     "[{'mode': 1}]",
     "instrument.trim is given for a set of strings"},
};

START_TEST(a_bad_trim_is_refused)
{
    ASSERT_CONTAINS(scene_refusal("'instrument': {%s}", faults[_i].instrument).message,
                    faults[_i].message);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_mode_sounds_as_it_is_trimmed, 0, BS_COUNT_OF(cases));
    tcase_add_loop_test(tests, a_mode_may_ring_longer_than_its_radiation_allows, 0, 2);
    tcase_add_test(tests, a_strings_vertical_polarisation_is_the_first_of_a_pair);
    tcase_add_test(tests, trims_stay_on_their_modes_when_those_cross);
    tcase_add_loop_test(tests, the_note_includes_its_trim_and_the_decay_follows_the_damping, 0, 2);
    tcase_add_test(tests, show_carries_the_trims_to_its_note);
    tcase_add_loop_test(tests, own_modes_are_counted_as_they_are_listed, 0, 2);
    tcase_add_test(tests, modes_names_each_owner);
    tcase_add_test(tests, a_dropped_part_keeps_its_trims);
    tcase_add_test(tests, a_bend_moves_a_trimmed_mode_by_its_interval);
    tcase_add_test(tests, leapfrog_warns_and_plays_the_body_untrimmed);
    tcase_add_loop_test(tests, a_stroke_that_outgrows_the_modes_draws_a_warning, 0, 4);
    tcase_add_test(tests, a_string_on_a_joint_is_trimmed_among_the_whole_bodys_modes);
    tcase_add_loop_test(tests, a_bad_trim_is_refused, 0, BS_COUNT_OF(faults));
}
