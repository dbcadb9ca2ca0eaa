/* What `show` prints must behave as the preset that it came from. */
#include "tests/support/json.h"
#include "tests/support/near.h"
#include "tests/support/rendering.h"
#include "tests/support/suite.h"
#include "tests/support/text.h"

#define SMALL "--quality draft --set instrument.spacing="

/* The preset, the options of `show`, and those that come later. */
static const char *const cases[][3] = {
    {"church-bell", SMALL "0.2", "--note B5"},
    {"tubular-bell", SMALL "0.05", "--note F5"},
    {"steel-string", "", "--quality draft --note E2"},
    {"piano-string", "--quality draft", "--set play.0.mallet.name=felt"},
    {"marimba", SMALL "0.02 --note C3", ""},
    {"marimba", SMALL "0.02 --note C3 --set instrument.width=0.05", "--note E5"},
    {"nylon-string", "--quality draft --set instrument.damping.t60.1.1=2.5", "--note B4"},
    {"bare.json", "--quality high", "--quality draft --note A2 --set instrument.material=gut"},
};

START_TEST(later_options_change_it_as_they_change_the_original)
{
    Scratch scratch = scratch_create();
    preset_write(&scratch, "bare.json",
                 "'instrument': {'type': 'string', 'tension': 60, 'diameter': 5e-4,"
                 "'tune': {'note': 'A3', 'by': 'length'}}");
    char script[1024];
    snprintf(script, sizeof script,
             "\"$BEADSYNTH\" show %s %s >shown.json &&"
             "\"$BEADSYNTH\" render %s a.wav %s %s --duration 0.01 &&"
             "\"$BEADSYNTH\" render shown.json b.wav %s --duration 0.01 && cmp a.wav b.wav",
             cases[_i][0], cases[_i][1], cases[_i][0], cases[_i][1], cases[_i][2], cases[_i][2]);
    const Outcome outcome = shell_run(&scratch, script);
    ck_assert_msg(outcome.status == 0, "%s%s", outcome.out, outcome.err);
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(resolved_has_the_value_found_in_place_of_tune)
{
    Scratch scratch = scratch_create();
    cJSON *checked = json_of(RUN(&scratch, "modes", "steel-string", "--count", "1", "--json"));
    cJSON *shown = json_of(RUN(&scratch, "show", "steel-string", "--resolved"));
    const cJSON *instrument = json_at(shown, "instrument");
    ASSERT_WITHIN(json_at(instrument, "tension")->valuedouble,
                  json_at(json_at(checked, "tune"), "value")->valuedouble, 0.0);
    ASSERT_RELATIVE(json_at(instrument, "spacing")->valuedouble, 0.645 / 128.0, 1e-3);
    ck_assert(!cJSON_HasObjectItem(instrument, "tune"));
    cJSON_Delete(checked);
    cJSON_Delete(shown);
    scratch_destroy(&scratch);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, later_options_change_it_as_they_change_the_original, 0,
                        BS_COUNT_OF(cases));
    tcase_add_test(tests, resolved_has_the_value_found_in_place_of_tune);
}
