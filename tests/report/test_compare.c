#include "report/compare.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"
#include "tests/support/text.h"

static Comparison *try_texts(const char *a, const char *b, double tolerance, Error *error)
{
    Scratch scratch = scratch_create();
    Comparison *comparison = bs_comparison_create(scratch_write(&scratch, "a.csv", a),
                                                  scratch_write(&scratch, "b.csv", b),
                                                  (Tolerance){tolerance, false}, error);
    scratch_destroy(&scratch);
    return comparison;
}

static Comparison *compare_texts(const char *a, const char *b, double tolerance)
{
    Error error = {0};
    Comparison *comparison = try_texts(a, b, tolerance, &error);
    ck_assert_msg(comparison, "%s", error.message);
    return comparison;
}

static bool same(const char *a, const char *b, double tolerance)
{
    Comparison *comparison = compare_texts(a, b, tolerance);
    const bool result = comparison->same;
    bs_comparison_destroy(comparison);
    return result;
}

START_TEST(finds_the_first_parting_and_the_largest_difference)
{
    /* The peak of 100 comes last, and only it makes the difference in row 0 tolerable. */
    Comparison *comparison =
        compare_texts("time,energy,work\n0,1,0\n1,1,0\n2,1,0\n3,100,0\n",
                      "time,energy,work\n0,1.5,0\n1,1,2\n2,4,0\n3,90,0\n", 0.01);
    ck_assert(!comparison->same && comparison->values_differ && !comparison->times_differ);
    ck_assert_str_eq(bs_trace_columns[comparison->first.column].name, "work");
    ck_assert_double_eq(comparison->first.time, 1.0);
    ck_assert_double_eq(comparison->first.values[0], 0.0);
    ck_assert_double_eq(comparison->first.values[1], 2.0);
    const ColumnComparison *energy = &comparison->columns[BS_TRACE_ENERGY];
    ck_assert(energy->differs);
    ck_assert_double_eq(energy->scale, 100.0);
    ck_assert_double_eq(energy->largest.time, 3.0);
    ck_assert_double_eq(bs_difference_size(&energy->largest), 10.0);
    bs_comparison_destroy(comparison);
}
END_TEST

START_TEST(joules_go_by_the_peak_energy_and_the_rest_by_their_own)
{
    const char *base = "time,energy,balance,max_stretch\n0,1,1e-12,1e-8\n";
    ck_assert(same(base, base, 0.0));
    ck_assert(same(base, "time,energy,balance,max_stretch\n0,1,-9e-7,1e-8\n", 1e-6));
    ck_assert(!same(base, "time,energy,balance,max_stretch\n0,1,2e-6,1e-8\n", 1e-6));
    ck_assert(!same(base, "time,energy,balance,max_stretch\n0,1,1e-12,1.00001e-8\n", 1e-6));
    ck_assert(same("time,work\n0,1\n", "time,work\n0,1.0000001\n", 1e-6));
    ck_assert(same("time,energy\n0,0\n", "time,energy\n0,0\n", 1e-6));
}
END_TEST

START_TEST(different_lengths_differ)
{
    Comparison *comparison =
        compare_texts("time,energy\n0,1\n", "time,energy\n0,1\n1,1\n2,1\n", 1.0);
    ck_assert(!comparison->same && !comparison->values_differ && !comparison->times_differ);
    ck_assert_uint_eq(comparison->rows[0], 1);
    ck_assert_uint_eq(comparison->rows[1], 3);
    ck_assert_double_eq(comparison->end_time[1], 2.0);
    bs_comparison_destroy(comparison);
}
END_TEST

START_TEST(different_times_differ_at_any_tolerance)
{
    Comparison *comparison =
        compare_texts("time,energy\n0,1\n0.001,1\n", "time,energy\n0,1\n0.00101,-5\n", 1.0);
    ck_assert(!comparison->same && comparison->times_differ && !comparison->values_differ);
    ck_assert_uint_eq(comparison->first_time.row, 1);
    ck_assert_double_eq(comparison->first_time.values[1], 0.00101);
    bs_comparison_destroy(comparison);
    ck_assert(same("time,energy\n12.345011337868481,1\n", "time,energy\n12.3450113,1\n", 0.0));
}
END_TEST

START_TEST(columns_of_one_trace_alone_are_listed_but_no_difference)
{
    Comparison *comparison =
        compare_texts("time,energy,dropped,note\n0,1,5,a\n", "time,Note,energy,x\n0,b,1,2\n", 0.0);
    ck_assert(comparison->same);
    ck_assert_uint_eq(comparison->skipped_count, 3);
    const SkippedColumn expected[] = {
        {"dropped", {true, false}}, {"note", {true, true}}, {"x", {false, true}}};
    for (size_t i = 0; i < 3; i++) {
        ck_assert_str_eq(comparison->skipped[i].name, expected[i].name);
        ck_assert_mem_eq(comparison->skipped[i].present, expected[i].present, 2 * sizeof(bool));
    }
    bs_comparison_destroy(comparison);
}
END_TEST

START_TEST(nothing_to_compare_is_an_error)
{
    Error error = {0};
    ck_assert_ptr_null(try_texts("time,energy\n0,1\n", "time,work\n0,1\n", 0.0, &error));
    ASSERT_CONTAINS(error.message, "share no column");
    ck_assert_ptr_null(try_texts("time,energy\n0,1\n", "time,energy\n", 0.0, &error));
    ASSERT_CONTAINS(error.message, "b.csv has a header but no rows");
    ck_assert_int_eq(error.status, BS_BAD_INPUT);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, finds_the_first_parting_and_the_largest_difference);
    tcase_add_test(tests, joules_go_by_the_peak_energy_and_the_rest_by_their_own);
    tcase_add_test(tests, different_lengths_differ);
    tcase_add_test(tests, different_times_differ_at_any_tolerance);
    tcase_add_test(tests, columns_of_one_trace_alone_are_listed_but_no_difference);
    tcase_add_test(tests, nothing_to_compare_is_an_error);
}
