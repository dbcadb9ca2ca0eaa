#include "base/suggest.h"

#include "base/arena.h"
#include "tests/support/suite.h"

#include <string.h>

static const char *const names[] = {"steel", "stick", "length", "thickness", "at", "sample_rate"};

static const char *const guesses[][2] = {
    {"stele", "steel"},
    {"STEEL", "steel"},
    {"stik", "stick"},
    {"lenght", "length"},
    {"thiknes", "thickness"},
    {"thick", "thickness"},
    {"sample rate", "sample_rate"},
    {"att", "at"},
    {"granite", NULL},
    {"x", NULL},
    {"st", NULL},
    {"", NULL},
};

START_TEST(suggests_only_what_is_near)
{
    ck_assert_pstr_eq(bs_suggest(guesses[_i][0], names, BS_COUNT_OF(names)), guesses[_i][1]);
}
END_TEST

START_TEST(long_words_and_empty_lists_have_no_suggestion)
{
    char word[500] = "";
    memset(word, 's', sizeof word - 1);
    ck_assert_ptr_null(bs_suggest(word, names, BS_COUNT_OF(names)));
    ck_assert_ptr_null(bs_suggest("steel", NULL, 0));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, suggests_only_what_is_near, 0, BS_COUNT_OF(guesses));
    tcase_add_test(tests, long_words_and_empty_lists_have_no_suggestion);
}
