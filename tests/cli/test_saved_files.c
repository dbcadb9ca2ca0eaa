/* Presets and traces as people and their programs save them. */
#include "tests/support/program.h"
#include "tests/support/suite.h"
#include "tests/support/synthetic.h"
#include "tests/support/text.h"

#include <math.h>

static const char clean[] = "{\n"
                            "\"name\": \"Cloche f\u00eal\u00e9e\",\n"
                            "\"instrument\": {\"type\": \"string\", \"length\": 0.65,\n"
                            "\"diameter\": \"0.5 mm\", \"tension\": 80.5},\n"
                            "\"render\": {\"duration\": 0.05}\n"
                            "}\n";

/* Each makes `in` from clean.json, and may set up the render. */
static const char *const savings[] = {
    "{ printf '\\357\\273\\277'; cat clean.json; } >\"$in\"",
    "iconv -f UTF-8 -t UTF-16 clean.json >\"$in\"",
    "{ printf '\\376\\377'; iconv -f UTF-8 -t UTF-16BE clean.json; } >\"$in\"",
    "sed 's/$/\\r/' clean.json >\"$in\"",
    "sed 's|$| // a note|; 1s|^|/* by me */|' clean.json >\"$in\"",
    "sed 's/80.5}/80.5,}/; s/0.05}/0.05},/' clean.json >\"$in\"",
    "tr a-z A-Z <clean.json >\"$in\"",
    "sed 's/\"\\([a-z0-9. ]*\\)\"/\" \\1 \"/g' clean.json >\"$in\"",
    "sed 's/: \\([0-9.]\\{1,\\}\\)/: \"\\1\"/g' clean.json >\"$in\"",
    "sed '1s/{/{\"$schema\": \"preset.schema.json\",/' clean.json >\"$in\"",
    ("mkdir '\u00e9t\u00e9 \u97f3'; in='\u00e9t\u00e9 \u97f3/f\u00eal\u00e9e.json'; "
     "cp clean.json \"$in\""),
    ("cp clean.json \"$in\"; localedef -i de_DE -f ISO-8859-1 ./de_DE || true;"
     "export LOCPATH=\"$PWD\" LC_ALL=de_DE LANG=de_DE"),
};

static Outcome after_a_clean_render(Scratch *scratch, const char *before, const char *after)
{
    scratch_write(scratch, "clean.json", clean);
    return shell_run(scratch, bs_arena_print(&scratch->arena,
                                             "\"$BEADSYNTH\" render clean.json a.wav --quiet\n"
                                             "in=saved\n%s\n%s",
                                             before, after));
}

START_TEST(a_preset_gives_the_bytes_of_the_clean_one)
{
    Scratch scratch = scratch_create();
    const Outcome outcome = after_a_clean_render(&scratch, savings[_i],
                                                 "\"$BEADSYNTH\" render \"$in\" b.wav --quiet\n"
                                                 "cmp a.wav b.wav; cmp a.energy.csv b.energy.csv");
    ck_assert_msg(outcome.status == 0, "%s%s", outcome.out, outcome.err);
    scratch_destroy(&scratch);
}
END_TEST

/* Each is a filter on clean.json, and a part of the message. */
static const char *const doubts[][2] = {
    {"sed 's/0.5 mm/1,5 mm/'", "comma"},
    {"sed 's/80.5/80,5/'", "comma"},
    {"sed 's/\"string\"/\u201cstring\u201d/'", "quot"},
    {"iconv -f UTF-8 -t CP1252", "saved: line 2 is not UTF-8"},
    {"iconv -f UTF-8 -t UTF-16BE", "UTF-16 without a byte-order mark"},
};

START_TEST(what_is_ambiguous_is_named)
{
    Scratch scratch = scratch_create();
    const Outcome outcome = after_a_clean_render(
        &scratch, bs_arena_print(&scratch.arena, "%s <clean.json >saved", doubts[_i][0]),
        "\"$BEADSYNTH\" render saved b.wav");
    ck_assert_int_eq(outcome.status, 2);
    ASSERT_CONTAINS(outcome.err, doubts[_i][1]);
    scratch_destroy(&scratch);
}
END_TEST

/* Each is a filter on a trace. */
static const char *const spreadsheets[] = {
    "tr ',.' ';,' | sed 's/$/\\r/'",
    "sed 's/[^,]*/\"&\"/g; s/\\./,/g'",
    "awk -F , -v OFS=, '{ print $9, $8, $7, $6, $5, $4, $3, $2, $1; print \",,,,,,,,\" }'",
    "{ echo 'Take 3, soft'; echo 'Time;12:30'; echo; tr ',.' ';,'; }",
    "sed '1s/max_stretch/Max Stretch/' | tr , '\\t' | iconv -t UTF-16",
};

START_TEST(a_trace_still_compares_in_every_column)
{
    Scratch scratch = scratch_create();
    const Outcome outcome = after_a_clean_render(
        &scratch, bs_arena_print(&scratch.arena, "(%s) <a.energy.csv >saved", spreadsheets[_i]),
        "\"$BEADSYNTH\" compare a.energy.csv saved --tolerance 0");
    ck_assert_msg(outcome.status == 0 && !strstr(outcome.out, "Not compared"), "%s%s", outcome.out,
                  outcome.err);
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(audio_that_is_not_finite_is_the_same_as_nothing)
{
    Scratch scratch = scratch_create();
    ck_assert_int_eq(shell_run(&scratch, "mkdir a b").status, 0);
    signal_write_samples(&scratch, "a/x.wav", (Signal){0}, (const double[]){0.1, 0.2}, 2);
    signal_write_samples(&scratch, "b/x.wav", (Signal){0}, (const double[]){0.1, NAN}, 2);
    const Outcome outcome = RUN(&scratch, "compare", "a", "b");
    ck_assert_int_ne(outcome.status, 0);
    ASSERT_CONTAINS(outcome.out, "not finite");
    scratch_destroy(&scratch);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_preset_gives_the_bytes_of_the_clean_one, 0, BS_COUNT_OF(savings));
    tcase_add_loop_test(tests, what_is_ambiguous_is_named, 0, BS_COUNT_OF(doubts));
    tcase_add_loop_test(tests, a_trace_still_compares_in_every_column, 0,
                        BS_COUNT_OF(spreadsheets));
    tcase_add_test(tests, audio_that_is_not_finite_is_the_same_as_nothing);
}
