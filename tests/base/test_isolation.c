/* Work in a child process under limits. */
#include "base/isolation.h"
#include "tests/support/suite.h"
#include "tests/support/text.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>

enum { COUNT = 100000 }; /* more than a pipe holds */

static bool count_up(const void *context, FILE *out, Error *error)
{
    (void)error;
    for (size_t i = 0; i < *(const size_t *)context; i++) {
        fwrite(&i, sizeof(i), 1, out);
    }
    return true;
}

START_TEST(all_the_bytes_come_back)
{
    const size_t count = _i ? COUNT : 0;
    Arena arena = {0};
    Error error = {0};
    size_t size = 1;
    const size_t *numbers = bs_isolation_run(&(IsolatedWork){"it", "retry", 5, &count, count_up},
                                             &size, &arena, &error);
    ck_assert_ptr_nonnull(numbers);
    ck_assert_uint_eq(size, count * sizeof(size_t));
    size_t wrong = 0;
    for (size_t i = 0; i < count; i++) {
        wrong += numbers[i] != i;
    }
    ck_assert_uint_eq(wrong, 0);
    bs_arena_free(&arena);
}
END_TEST

static const char *const messages[] = {"its own message", "the library gave up (",
                                       "gave no reason); retry", "did not finish in 1 s; retry"};

static bool misbehave(const void *context, FILE *out, Error *error)
{
    const int how = *(const int *)context;
    fputs("half a result", out);
    if (how == 1) {
        raise(SIGSEGV);
    } else if (how == 2) {
        _Exit(0);
    }
    for (volatile bool forever = how == 3; forever;) {
    }
    return BS_FAIL(error, BS_BAD_INPUT, "%s", messages[0]);
}

START_TEST(a_failure_a_crash_an_exit_and_a_hang_are_bad_input)
{
    Arena arena = {0};
    Error error = {0};
    size_t size = 0;
    ck_assert_ptr_null(bs_isolation_run(&(IsolatedWork){"the library", "retry", 1, &_i, misbehave},
                                        &size, &arena, &error));
    ck_assert_int_eq(error.status, BS_BAD_INPUT);
    ASSERT_CONTAINS(error.message, messages[_i]);
    ck_assert_int_eq(waitpid(-1, NULL, WNOHANG), -1);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, all_the_bytes_come_back, 0, 2);
    tcase_add_loop_test(tests, a_failure_a_crash_an_exit_and_a_hang_are_bad_input, 0,
                        BS_COUNT_OF(messages));
}
