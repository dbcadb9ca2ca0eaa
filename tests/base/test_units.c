#include "base/units.h"

#include "tests/support/suite.h"
#include "tests/support/text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const struct {
    const char *text;
    Unit unit;
    double value;
} quantities[] = {
    {"1.2 mm", BS_METRE, 0.0012},
    {" 1.2MM ", BS_METRE, 0.0012},
    {"1.2\u00a0mm", BS_METRE, 0.0012},
    {"0.0012", BS_METRE, 0.0012},
    {"12e2 µm", BS_METRE, 0.0012},
    {"+.5 cm", BS_METRE, 0.005},
    {"7 in", BS_METRE, 0.1778},
    {"2 ft", BS_METRE, 0.6096},
    {"3 cm²", BS_SQUARE_METRE, 3e-4},
    {"25 g", BS_KILOGRAM, 0.025},
    {"2 lb", BS_KILOGRAM, 0.90718474},
    {"5 ms", BS_SECOND, 0.005},
    {"2 Min", BS_SECOND, 120.0},
    {"44.1 KHZ", BS_HERTZ, 44100.0},
    {"2 MHz", BS_HERTZ, 2e6},
    {"2 mHz", BS_HERTZ, 2e-3},
    {"a4", BS_PITCH, 440.0},
    {"2 kHz", BS_PITCH, 2000.0},
    {"2 1/s", BS_PER_SECOND, 2.0},
    {"10 kgf", BS_NEWTON, 98.0665},
    {"1 lbf", BS_NEWTON, 4.4482216152605},
    {"110 GPa", BS_PASCAL, 110e9},
    {"70 mpa", BS_PASCAL, 70e6},
    {"1 psi", BS_PASCAL, 6894.75729316836},
    {"3.141592653589793 rad", BS_DEGREE, 180.0},
    {"30°", BS_DEGREE, 30.0},
    {"\u22126 dB", BS_DECIBEL, -6.0},
    {"36 km/h", BS_METRE_PER_SECOND, 10.0},
    {"1 s/mm", BS_SECOND_PER_METRE, 1000.0},
    {"7 N / mm", BS_NEWTON_PER_METRE, 7000.0},
    {"2 N*s/m", BS_NEWTON_SECOND_PER_METRE, 2.0},
    {"2 N·s/m", BS_NEWTON_SECOND_PER_METRE, 2.0},
    {"6.1 g/m", BS_KILOGRAM_PER_METRE, 0.0061},
    {"7.85 g/cm^3", BS_KILOGRAM_PER_CUBIC_METRE, 7850.0},
    {"33.3%", BS_PLAIN, 0.333},
};

START_TEST(quantities_give_exactly_their_si_value)
{
    double value = 0.0;
    Error error;
    const bool ok = bs_units_parse(quantities[_i].text, quantities[_i].unit, &value, &error);
    ck_assert_msg(ok, "%s: %s", quantities[_i].text, error.message);
    ck_assert_msg(value == quantities[_i].value, "%s is %.17g", quantities[_i].text, value);
}
END_TEST

static const struct {
    const char *text;
    Unit unit;
    const char *cause;
} refusals[] = {
    {"10 kg", BS_METRE, "kg measures mass; use m, cm, mm"},
    {"1 mm", BS_PLAIN, "mm measures length; use a plain number"},
    {"1,5 mm", BS_METRE, "a comma in a number is ambiguous"},
    {"1 Mm", BS_METRE, "m is milli and M is mega"},
    {"1 Mg", BS_KILOGRAM, "m is milli and M is mega"},
    {"1 mPa", BS_PASCAL, "m is milli and M is mega"},
    {"1 mhz", BS_HERTZ, "m is milli and M is mega"},
    {"1 mn", BS_NEWTON, "m is milli and M is mega"},
    {"1 furlong", BS_METRE, "the unit is unknown"},
    {"0x10", BS_PLAIN, "the unit is unknown"},
    {"", BS_METRE, "not a number"},
    {"nan", BS_METRE, "not a number"},
    {"A4", BS_HERTZ, "not a number"},
    {"F#", BS_PITCH, "a note with its octave"},
    {"1e99999999999999999999 km", BS_METRE, "too large"},
};

START_TEST(refusals_name_their_cause)
{
    double value = 0.0;
    Error error;
    ck_assert(!bs_units_parse(refusals[_i].text, refusals[_i].unit, &value, &error));
    ASSERT_CONTAINS(error.message, refusals[_i].cause);
}
END_TEST

START_TEST(every_unit_reads_its_own_symbol)
{
    for (int unit = BS_PLAIN; unit <= BS_KILOGRAM_PER_CUBIC_METRE; unit++) {
        char text[BS_NUMBER_TEXT_SIZE];
        snprintf(text, sizeof text, "3 %s", bs_units_symbol((Unit)unit));
        double value = 0.0;
        Error error;
        ck_assert_msg(bs_units_parse(text, (Unit)unit, &value, &error), "%s", text);
        ck_assert_double_eq(value, 3.0);
    }
}
END_TEST

START_TEST(numbers_are_written_with_the_fewest_digits)
{
    static const char *const texts[] = {
        "0",    "-40",    "0.0012",  "48000",    "1000000",
        "1e-5", "1.1e11", "-2.5e-7", "12345678", "0.30000000000000004"};
    for (size_t i = 0; i < BS_COUNT_OF(texts); i++) {
        char text[BS_NUMBER_TEXT_SIZE];
        ck_assert_str_eq(bs_units_format(strtod(texts[i], NULL), text), texts[i]);
    }
}
END_TEST

START_TEST(written_numbers_read_back_exactly)
{
    for (int i = -1000; i < 1000; i++) {
        const double value = ldexp(sin(i), i);
        char text[BS_NUMBER_TEXT_SIZE];
        ck_assert_double_eq(strtod(bs_units_format(value, text), NULL), value);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, quantities_give_exactly_their_si_value, 0, BS_COUNT_OF(quantities));
    tcase_add_loop_test(tests, refusals_name_their_cause, 0, BS_COUNT_OF(refusals));
    tcase_add_test(tests, every_unit_reads_its_own_symbol);
    tcase_add_test(tests, numbers_are_written_with_the_fewest_digits);
    tcase_add_test(tests, written_numbers_read_back_exactly);
}
