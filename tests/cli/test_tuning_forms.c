/* The ways in which a preset can ask for a pitch, seen through `beadsynth modes`. */
#include "tests/support/json.h"
#include "tests/support/suite.h"
#include "tests/support/text.h"

#include <math.h>

typedef struct {
    const char *keys; /* all but one, with ' for " */
    const char *lacking;
} Unfinished;

static const Unfinished bodies[] = {
    {"'type': 'string', 'length': 0.6, 'diameter': 5e-4", "tension"},
    {"'type': 'string', 'diameter': 5e-4, 'tension': 80", "length"},
    {"'type': 'string', 'length': 0.6, 'tension': 80", "diameter"},
    {"'type': 'membrane', 'thickness': 2e-4, 'tension': 2000", "radius"},
    {"'type': 'membrane', 'radius': 0.15, 'tension': 2000", "thickness"},
    {"'type': 'plate', 'radius': 0.1", "thickness"},
    {"'type': 'plate', 'length': 0.1, 'thickness': 0.002", "width"},
    {"'type': 'bar', 'width': 0.04, 'thickness': 0.01", "length"},
    {"'type': 'bar', 'length': 0.4, 'width': 0.04", "thickness"},
    {"'type': 'shell', 'radius': 0.1, 'rise': 0.02", "thickness"},
};

static Outcome list_modes(Scratch *scratch, const char *keys, const char *set)
{
    char text[400];
    snprintf(text, sizeof text, "{'instrument': {%s}}", keys);
    for (char *quote = text; (quote = strchr(quote, '\''));) {
        *quote = '"';
    }
    scratch_write(scratch, "body.json", text);
    return RUN(scratch, "modes", "body.json", "--quality", "draft", "--count", "4", "--json",
               "--set", set);
}

/* The search stops within a twentieth of a cent, and the air's shift is known to a fifth. */
static void assert_mode_at(const cJSON *json, const char *path, double hz)
{
    ck_assert_double_eq_tol(1200.0 * log2(json_number(json, path) / hz), 0.0, 0.25);
}

START_TEST(the_key_that_is_solved_for_may_be_left_out)
{
    Scratch scratch = scratch_create();
    char set[100];
    snprintf(set, sizeof set, "instrument.tune={\"note\": \"A3\", \"by\": \"%s\"}",
             bodies[_i].lacking);
    cJSON *json = json_of(list_modes(&scratch, bodies[_i].keys, set));
    assert_mode_at(json, "modes.0.hz", 220.0);
    ck_assert_str_eq(json_text(json, "tune.by"), bodies[_i].lacking);
    cJSON_Delete(json);
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(without_tuning_that_key_is_missed)
{
    Scratch scratch = scratch_create();
    const Outcome outcome = list_modes(&scratch, bodies[_i].keys, "name=untuned");
    char message[100];
    snprintf(message, sizeof message, "instrument.%s is missing", bodies[_i].lacking);
    ck_assert_int_eq(outcome.status, 2);
    ASSERT_CONTAINS(outcome.err, message);
    scratch_destroy(&scratch);
}
END_TEST

static const char *const second_partial_at_440[] = {
    "instrument.tune={\"note\": 440, \"mode\": 2}",
    "instrument.tune={\"note\": \"0.44 kHz\", \"mode\": 2, \"by\": \"TENSION\"}",
    "instrument.tune={\"note\": \"a3\", \"mode\": 2, \"ratio\": 2}",
};

START_TEST(mode_counts_a_pair_once)
{
    Scratch scratch = scratch_create();
    cJSON *json = json_of(list_modes(&scratch, bodies[0].keys, second_partial_at_440[_i]));
    assert_mode_at(json, "modes.2.hz", 440.0);
    cJSON_Delete(json);
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(partials_are_shaped_while_the_thickness_is_found)
{
    Scratch scratch = scratch_create();
    cJSON *json = json_of(list_modes(
        &scratch, "'type': 'bar', 'length': 0.38, 'width': 0.05",
        "instrument.tune={\"note\": \"A3\", \"by\": \"thickness\", \"partials\": [1, 4, 10]}"));
    assert_mode_at(json, "modes.0.hz", 220.0);
    /* Half a cent. */
    ck_assert_double_eq_tol(json_number(json, "tune.partials.0") / 4.0, 1.0, 3e-4);
    ck_assert_double_eq_tol(json_number(json, "tune.partials.1") / 10.0, 1.0, 3e-4);
    cJSON_Delete(json);
    scratch_destroy(&scratch);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_key_that_is_solved_for_may_be_left_out, 0, BS_COUNT_OF(bodies));
    tcase_add_loop_test(tests, without_tuning_that_key_is_missed, 0, BS_COUNT_OF(bodies));
    tcase_add_loop_test(tests, mode_counts_a_pair_once, 0, BS_COUNT_OF(second_partial_at_440));
    tcase_add_test(tests, partials_are_shaped_while_the_thickness_is_found);
}
