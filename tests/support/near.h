/* Assertions on numbers that show both when they fail. A NaN is near nothing. */
#ifndef BS_TESTS_SUPPORT_NEAR_H
#define BS_TESTS_SUPPORT_NEAR_H

#include <check.h>
#include <math.h>

/* Each argument is evaluated once. */
#define ASSERT_WITHIN(value, expected, margin)                                                     \
    do {                                                                                           \
        const double near_value = (value);                                                         \
        const double near_expected = (expected);                                                   \
        const double near_margin = (margin);                                                       \
        ck_assert_msg(fabs(near_value - near_expected) <= near_margin,                             \
                      "%s is %.10g; expected %.10g within %.3g", #value, near_value,               \
                      near_expected, near_margin);                                                 \
    } while (0)

#define ASSERT_RELATIVE(value, expected, fraction)                                                 \
    ASSERT_WITHIN(value, expected, fabs(near_expected) * (fraction))

#define ASSERT_CENTS(hz, expected, cents)                                                          \
    ASSERT_WITHIN(1200.0 * log2((hz) / (expected)), 0.0, cents)

#endif
