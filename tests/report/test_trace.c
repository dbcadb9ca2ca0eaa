#include "report/trace_reader.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"
#include "tests/support/text.h"

/* One trace of two rows, as various programs save it. */
static const char *const spellings[] = {
    "time,energy\n0,1.5\n0.001,-2.5e-07\n",
    "time,energy\n0,1.5\n0.001,-2.5e-07",
    "\xEF\xBB\xBFtime,energy\r\n0,1.5\r\n0.001,-2.5E-07\r\n",
    "time,energy\r0,1.5\r0.001,-2.5e-07\r",
    "time;energy\n0;1,5\n0,001;-2,50E-07\n",
    "time\tenergy\n0\t1,5\n0,001\t-2,5e-7\n",
    "\"time\",\"energy\"\n\"0\",\"1,5\"\n\"0,001\",\"-2,5e-7\"\n",
    " Energy , TIME \n 1.5 , 0 \n-2.5e-07, 0.001\n",
    "\n;;\ntime;energy;\n\n0;1,5;\n;;\n0,001;-2,5e-7;\n;;\n\n",
    "sep=;\ntime;energy\n0;1,5\n0,001;-2,5e-7\n",
    ",time,\"a;b;c;d;e\",energy\n1,0,\"say \"\"hi\"\",\nthen\",1.5\n,,note\n2,0.001,,-2.5e-7,x\n",
};

static void assert_same_row(const TraceRow *row, const TraceRow *expected)
{
    for (size_t column = 0; column < BS_TRACE_COLUMNS; column++) {
        ck_assert_double_eq(bs_trace_get(row, column), bs_trace_get(expected, column));
    }
}

static void assert_two_rows(const char *path)
{
    Error error = {0};
    TraceReader *reader = bs_trace_reader_create(path, &error);
    ck_assert_msg(reader, "%s", error.message);
    const TraceRow expected[] = {{.energy = 1.5}, {.time = 0.001, .energy = -2.5e-7}};
    for (size_t i = 0; i <= 2; i++) {
        TraceRow row;
        bool found = false;
        ck_assert_msg(bs_trace_reader_next(reader, &row, &found, &error), "%s", error.message);
        ck_assert(found == (i < 2));
        if (i < 2) {
            assert_same_row(&row, &expected[i]);
        }
    }
    bs_trace_reader_destroy(reader);
}

static void assert_refused(const char *path, const char *message)
{
    Error error = {0};
    TraceReader *reader = bs_trace_reader_create(path, &error);
    TraceRow row;
    bool found = true;
    while (reader && bs_trace_reader_next(reader, &row, &found, &error)) {
        ck_assert_msg(found, "no failure, but expected %s", message);
    }
    ck_assert_int_eq(error.status, BS_BAD_INPUT);
    ASSERT_CONTAINS(error.message, message);
    bs_trace_reader_destroy(reader);
}

START_TEST(a_written_trace_reads_back_exactly)
{
    Scratch scratch = scratch_create();
    const TraceRow written = {0.1, 2.0, 3.0, 4.0, -0x1p-1074, 6.0, 7.0, 1.0 / 3.0, 9.0, 1.5};
    const char *path = scratch_path(&scratch, "a.csv");
    FILE *stream = fopen(path, "w");
    bs_trace_write_header(stream, true);
    bs_trace_write_row(stream, &written, true);
    fclose(stream);
    ck_assert_str_eq(
        scratch_read(&scratch, "a.csv").data,
        "time,energy,dissipated,work,balance,max_stretch,contact_force,dropped,constrained,"
        "radiated\n"
        "0.10000000000000001,2,3,4,-4.9406564584124654e-324,6,7,0.33333333333333331,9,1.5\n");
    Error error = {0};
    TraceReader *reader = bs_trace_reader_create(path, &error);
    TraceRow row;
    bool found = false;
    ck_assert(bs_trace_reader_next(reader, &row, &found, &error) && found);
    assert_same_row(&row, &written);
    bs_trace_reader_destroy(reader);
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(reads_what_spreadsheets_save)
{
    Scratch scratch = scratch_create();
    assert_two_rows(scratch_write(&scratch, "a.csv", spellings[_i]));
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(reads_utf16_of_either_order)
{
    const char *text = "time\tenergy\r\n0\t1,5\r\n0,001\t-2,5E-07\r\n";
    const size_t low = (size_t)_i;
    unsigned char bytes[128] = {0};
    bytes[low] = 0xFF;
    bytes[1 - low] = 0xFE;
    for (size_t i = 0; text[i]; i++) {
        bytes[2 + 2 * i + low] = (unsigned char)text[i];
    }
    Scratch scratch = scratch_create();
    assert_two_rows(scratch_write_bytes(&scratch, "a.csv", bytes, 2 + 2 * strlen(text)));
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(errors_name_the_file_and_line)
{
    static const char *const cases[][2] = {
        {"", "a.csv is empty"},
        {"{\"instrument\": 1}\n", "a.csv:1: no column is named time"},
        {"\ntime,energy,Energy\n", "a.csv:2: two columns are named energy"},
        {"time,energy\r\n0,1\r\n\r\n1\r\n", "a.csv:4: energy is missing"},
        {"time,energy\n0,#VALUE!\n", "a.csv:2: energy is \"#VALUE!\""},
        {"Take 3\nPr\xfc"
         "fung\ntime,energy\n0,1\n",
         "a.csv: line 2 is not UTF-8"},
        {"time,energy\n0,nan\n", "a.csv:2: energy is \"nan\""},
        {"time;energy\n0;1.234,5\n", "a.csv:2: energy is \"1.234,5\""},
        {"time,energy,note\n0,1,\"a\nb\"\n1,x\n", "a.csv:4: energy is \"x\""},
        {"time,energy\n0,1\n1,\"2\n2,3\n", "a.csv:3: a quotation mark is never closed"},
    };
    Scratch scratch = scratch_create();
    for (size_t i = 0; i < BS_COUNT_OF(cases); i++) {
        assert_refused(scratch_write(&scratch, "a.csv", cases[i][0]), cases[i][1]);
    }
    assert_refused(scratch_write_bytes(&scratch, "a.wav", "RIFF\0\0", 6),
                   "a.wav: line 1 has a zero byte, so this is not text");
    assert_refused(scratch_path(&scratch, "none.csv"), "none.csv: No such file");
    assert_refused(scratch.folder, "Is a directory");
    char *huge = BS_NEW(&scratch.arena, char, 100001);
    memset(huge, 'x', 100000);
    assert_refused(scratch_write(&scratch, "a.csv", huge), "a.csv:1: the row is too long");
    memset(huge, ',', 2000);
    assert_refused(scratch_write_bytes(&scratch, "a.csv", huge, 2001), "a.csv:1: too many columns");
    scratch_destroy(&scratch);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_written_trace_reads_back_exactly);
    tcase_add_loop_test(tests, reads_what_spreadsheets_save, 0, BS_COUNT_OF(spellings));
    tcase_add_loop_test(tests, reads_utf16_of_either_order, 0, 2);
    tcase_add_test(tests, errors_name_the_file_and_line);
}
