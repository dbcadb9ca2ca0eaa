/* Text as a quantity of every kind, and its two lines as a pair. */
#include "base/units.h"
#include "tests/fuzz/fuzz.h"

#include <math.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena arena = {0};
    char *second = text_of(data, size, &arena);
    const char *first = strsep(&second, "\n");
    for (Unit unit = 0; unit < bs_units_count(); unit++) {
        Error error = {0};
        double value = 0.0;
        if (accepted(bs_units_parse(first, unit, &value, &error), &error)) {
            char text[BS_NUMBER_TEXT_SIZE];
            double again = 0.0;
            require(isfinite(value), "a quantity is finite");
            require(bs_units_parse(bs_units_format(value, text), unit, &again, &error) &&
                        again == value,
                    "its digits read back exactly");
        }
    }
    double values[2];
    Unit unit = BS_PLAIN;
    if (second && bs_units_parse_pair(first, second, values, &unit)) {
        require(isfinite(values[0]) && isfinite(values[1]), "a pair is finite");
    }
    bs_arena_free(&arena);
    return 0;
}
