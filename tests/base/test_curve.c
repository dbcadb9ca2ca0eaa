#include "base/curve.h"
#include "tests/support/near.h"
#include "tests/support/suite.h"

static Arena arena;

START_TEST(steps_that_change_nothing_are_left_out)
{
    Curve curve = {.initial = 1.0};
    bs_curve_step(&curve, 0.0, 2.0, &arena);
    bs_curve_step(&curve, 1.0, 2.0, &arena);
    bs_curve_step(&curve, 2.0, 5.0, &arena);
    bs_curve_step(&curve, 2.0, 2.0, &arena);
    ck_assert(bs_curve_equal(&curve, &(Curve){.initial = 2.0}));
    ck_assert(!bs_curve_leaves(&curve, 2.0));
    bs_curve_step(&curve, 3.0, 4.0, &arena);
    ck_assert(bs_curve_leaves(&curve, 2.0));
}
END_TEST

START_TEST(a_product_steps_where_either_curve_does)
{
    Curve a = {.initial = 1.0};
    Curve b = {.initial = 1.0};
    for (int n = 1; n <= 20; n++) {
        bs_curve_step(&a, 2.0 * n, n + 1.0, &arena);
        bs_curve_step(&b, 3.0 * n, n + 1.0, &arena);
    }
    const Curve product = bs_curve_product(&a, &b, &arena);
    for (int time = 0; time <= 40; time++) {
        ASSERT_WITHIN(bs_curve_at(&product, time),
                      (floor(time / 2.0) + 1.0) * (floor(time / 3.0) + 1.0), 0.0);
    }
    ASSERT_WITHIN(bs_curve_next_time(&product, 6.0), 8.0, 0.0);
    ck_assert(isinf(bs_curve_next_time(&product, 60.0)));
}
END_TEST

/* Half-way through the first move, the second is a quarter through, where 3x^2 - 2x^3 is 5/32. */
START_TEST(moves_that_overlap_add_up_in_any_part_of_the_curve)
{
    Change changes[] = {{0.0, 1.0, 1.0}, {2.0, 6.0, 9.0}, {3.0, 7.0, 5.0}, {8.0, 9.0, 0.0}};
    const Curve curve = {.changes = changes, .count = BS_COUNT_OF(changes)};
    ASSERT_WITHIN(bs_curve_at(&curve, 4.0), 1.0 + 8.0 / 2.0 - 4.0 * 5.0 / 32.0, 1e-15);
    const Curve part = bs_curve_between(&curve, 2.5, 5.0, &arena);
    ck_assert_uint_eq(part.count, 2);
    for (int n = 0; n <= 10; n++) {
        ASSERT_WITHIN(bs_curve_at(&part, 0.25 * n), bs_curve_at(&curve, 2.5 + 0.25 * n), 1e-15);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, steps_that_change_nothing_are_left_out);
    tcase_add_test(tests, a_product_steps_where_either_curve_does);
    tcase_add_test(tests, moves_that_overlap_add_up_in_any_part_of_the_curve);
}
