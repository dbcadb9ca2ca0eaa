#include "base/lapack.h"
#include "tests/support/suite.h"

#include <sched.h>

extern int openblas_get_num_threads(void) __attribute__((weak));

static int cores_at_first, cores_for_libraries;

static int count_cores(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof(cores), &cores) == 0 ? CPU_COUNT(&cores) : 0;
}

/* This file is linked first, so this runs before anything else of ours. */
static void look_first(void)
{
    cores_at_first = count_cores();
}

__attribute__((section(".preinit_array"), used)) static void (*const first)(void) = look_first;

/* This runs after the libraries' constructors, and before the program's others. */
__attribute__((constructor(101))) static void look_after_libraries(void)
{
    cores_for_libraries = count_cores();
}

START_TEST(libraries_start_with_one_core_and_the_program_with_all)
{
    Error error = {0};
    ck_assert(bs_lapack_prepare(&error));
    ck_assert_int_eq(cores_for_libraries, 1);
    ck_assert_int_eq(count_cores(), cores_at_first);
    ck_assert(!openblas_get_num_threads || openblas_get_num_threads() == 1);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, libraries_start_with_one_core_and_the_program_with_all);
}
