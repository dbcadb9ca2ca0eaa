#include "preset/document.h"
#include "preset/preset.h"
#include "preset/spec_path.h"
#include "tests/support/suite.h"

static const char text[] =
    "{\"instrument\": {\"type\": \"shell\", \"asymmetry\": 0.01,"
    "                  \"profile\": [[0, 0.5, 0.001], [0.2, 0.4, 0.002], [0.3, 0, 0.003]]},"
    " \"play\": [{\"type\": \"strike\", \"at\": [0.7, 20]}]}";

/* Each path, and its numbers as "path=value". */
static const char *const cases[][2] = {
    {"instrument.profile.1.2", "instrument.profile.1.2=0.002 "},
    {"Instrument.PROFILE[1].thickness", "instrument.profile.1.2=0.002 "},
    {"instrument.profile.*.r",
     "instrument.profile.0.0=0 instrument.profile.1.0=0.2 instrument.profile.2.0=0.3 "},
    {"instrument.asymmetry", "instrument.asymmetry.amount=0.01 "},
    {"play.0.at", "play.0.at.0=0.7 play.0.at.1=20 "},
    {"instrument.radius", ""},
    {"instrument.profile.3", ""},
    {"instrument.profile.1.2.0", ""},
    {"instrument.colour", ""},
};

START_TEST(a_path_finds_the_numbers_that_are_given)
{
    Arena arena = {0};
    Preset preset = {0};
    Error error;
    ck_assert(
        bs_document_read_text("text", text, NULL, 0, &bs_preset_param, &preset, &arena, &error));
    const List numbers = bs_spec_numbers(&bs_preset_param, &preset, cases[_i][0], &arena);
    const char *found = "";
    for (size_t n = 0; n < numbers.count; n++) {
        const SpecNumber *number = (const SpecNumber *)numbers.items + n;
        found = bs_arena_print(&arena, "%s%s=%g ", found, number->path, *number->value);
    }
    ck_assert_str_eq(found, cases[_i][1]);
    bs_arena_free(&arena);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_path_finds_the_numbers_that_are_given, 0, BS_COUNT_OF(cases));
}
