#include "base/note.h"

#include "base/arena.h"
#include "tests/support/suite.h"

#include <math.h>

static const struct {
    const char *name;
    double hz;
} notes[] = {
    {"A4", 440.0},    {"a3", 220.0},    {"C4", 261.626},    {"F#3", 184.997},
    {"f♯3", 184.997}, {"Bb2", 116.541}, {"BB2", 116.541},   {"B♭2", 116.541},
    {"b2", 123.471},  {"Cb4", 246.942}, {" G## 4 ", 440.0}, {"C-1", 8.176},
};

START_TEST(names_give_their_frequencies)
{
    double hz = 0.0;
    ck_assert(bs_note_parse(notes[_i].name, &hz));
    ck_assert_double_eq_tol(hz, notes[_i].hz, 1e-3); /* the table's last digit */
}
END_TEST

START_TEST(other_text_is_no_note)
{
    static const char *const texts[] = {"", "A", "H4", "440", "A4x", "A#", "A99", "A4.5"};
    for (size_t i = 0; i < BS_COUNT_OF(texts); i++) {
        double hz = 0.0;
        ck_assert_msg(!bs_note_parse(texts[i], &hz), "%s", texts[i]);
    }
}
END_TEST

START_TEST(nearest_note_inverts_parsing)
{
    for (int midi = 0; midi < 128; midi++) {
        char name[8];
        double cents = 0.0;
        double hz = 0.0;
        bs_note_nearest(bs_note_hz(midi - 0.3), name, &cents);
        ck_assert_double_eq_tol(cents, -30.0, 1e-9);
        ck_assert(bs_note_parse(name, &hz));
        ck_assert_double_eq(hz, bs_note_hz(midi));
    }
}
END_TEST

START_TEST(nearest_note_copes_with_any_number)
{
    const double frequencies[] = {277.2, 1.0, 0.0, -1.0, NAN, INFINITY};
    static const char *const expected[] = {"C#4", "C-4", "-", "-", "-", "-"};
    for (size_t i = 0; i < BS_COUNT_OF(frequencies); i++) {
        char name[8];
        double cents = NAN;
        bs_note_nearest(frequencies[i], name, &cents);
        ck_assert_str_eq(name, expected[i]);
        ck_assert_double_le(fabs(cents), 50.0);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, names_give_their_frequencies, 0, BS_COUNT_OF(notes));
    tcase_add_test(tests, other_text_is_no_note);
    tcase_add_test(tests, nearest_note_inverts_parsing);
    tcase_add_test(tests, nearest_note_copes_with_any_number);
}
