#include "tests/support/program.h"
#include "tests/support/suite.h"
#include "tests/support/text.h"

static Scratch with_traces(void)
{
    Scratch scratch = scratch_create();
    scratch_write(&scratch, "a.csv", "time,energy,work\n0,2,0\n0.001,1,0\n");
    scratch_write(&scratch, "sheet.csv", "Energy;Time\r\n2;0\r\n1;0,001\r\n");
    scratch_write(&scratch, "changed.csv", "time,energy,work\n0,2,0\n0.001,1.5,0\n");
    scratch_write(&scratch, "coarse.csv", "time,energy,work\n0,2,0\n0.002,1,0\n0.004,1,0\n");
    return scratch;
}

START_TEST(the_same_exits_0)
{
    Scratch scratch = with_traces();
    const Outcome same = RUN(&scratch, "compare", "a.csv", "sheet.csv");
    ck_assert_int_eq(same.status, 0);
    ASSERT_CONTAINS(same.out, "the same within 1e-06, over 2 rows");
    ASSERT_CONTAINS(same.out, "work, which only a.csv has");
    const Launch piped = {.words = WORDS("compare", "-", "a.csv"), .input = "a.csv"};
    ck_assert_int_eq(program_run(&scratch, piped).status, 0);
    ck_assert_int_eq(RUN(&scratch, "compare", "a.csv", "changed.csv", "--tolerance=0.25").status,
                     0);
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(a_difference_exits_1_and_says_where)
{
    Scratch scratch = with_traces();
    const Outcome changed = RUN(&scratch, "compare", "a.csv", "changed.csv");
    ck_assert_int_eq(changed.status, 1);
    ck_assert_str_eq(changed.err, "");
    ASSERT_CONTAINS(changed.out, "first part at 0.001 s, in energy");
    ASSERT_CONTAINS(changed.out, "1.5 J in changed.csv");
    const Outcome coarse = RUN(&scratch, "compare", "a.csv", "coarse.csv");
    ck_assert_int_eq(coarse.status, 1);
    ASSERT_CONTAINS(coarse.out, "row 1 is at 0.001 s in a.csv but 0.002 s in coarse.csv");
    ASSERT_CONTAINS(coarse.out, "2 rows to 0.001 s in a.csv, 3 rows to 0.004 s in coarse.csv");
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(json_holds_the_same_facts)
{
    Scratch scratch = with_traces();
    const Outcome json = RUN(&scratch, "compare", "--json", "a.csv", "changed.csv");
    ck_assert_int_eq(json.status, 1);
    ASSERT_CONTAINS(json.out, "{\n  \"same\": false,");
    ASSERT_CONTAINS(json.out, "\"column\": \"energy\",\n    \"a\": 1,\n    \"b\": 1.5\n");
    ASSERT_CONTAINS(json.out, "\"largest_difference\": 0.5,\n      \"relative\": 0.25,");
    ASSERT_CONTAINS(json.out, "\"time_mismatch\": null");
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(bad_input_exits_2)
{
    Scratch scratch = with_traces();
    const Outcome missing = RUN(&scratch, "compare", "a.csv", "none.csv");
    ck_assert_int_eq(missing.status, 2);
    ck_assert_str_eq(missing.err, "beadsynth: cannot read none.csv: No such file or directory\n");
    ck_assert_int_eq(RUN(&scratch, "compare", "a.csv").status, 2);
    ck_assert_int_eq(RUN(&scratch, "compare", "-", "-").status, 2);
    ck_assert_int_eq(RUN(&scratch, "compare", "a.csv", "a.csv", "--tolerance", "-1").status, 2);
    scratch_destroy(&scratch);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_same_exits_0);
    tcase_add_test(tests, a_difference_exits_1_and_says_where);
    tcase_add_test(tests, json_holds_the_same_facts);
    tcase_add_test(tests, bad_input_exits_2);
}
