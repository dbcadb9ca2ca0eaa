#include "base/cpu_quota.h"
#include "tests/support/program.h"
#include "tests/support/suite.h"

#include <math.h>

/* In `script`, "v2 FOLDER TEXT" and "v1 FOLDER QUOTA" each make a group. */
static const struct {
    const char *membership, *script;
    double cores;
} layouts[] = {
    {"0::/", "v2 . '150000 100000'", 1.5},
    {"0::/", "v2 . 'max 100000'", HUGE_VAL},
    {"0::/", "v2 . ''", HUGE_VAL},
    {"0::/", "", HUGE_VAL},
    {"no colons", "v2 . '150000 100000'", HUGE_VAL},
    /* The least of the groups above counts, and no other. */
    {"0::/pod/a:b c/job",
     "v2 pod '800 100'; v2 'pod/a:b c' '300 100'; v2 'pod/a:b c/job' 'max 100'; v2 job '1 100'",
     3.0},
    {"0::/pod/job", "v2 pod '800 100'; v2 pod/job '50 100'; v2 pod/job/child '1 100'", 0.5},
    {"4:cpuset:/other\n3:cpu,cpuacct:/pod/job\n0::/",
     "v1 . -1; v1 pod 100000; v1 pod/job -1; v1 other 1000", 2.0},
    {"3:cpuacct,cpu:/job", "v1 . -1; v1 job -1", HUGE_VAL},
    /* Only the container's own group is mounted. */
    {"3:cpu,cpuacct:/docker/1f", "v1 . 200000", 4.0},
    {"3:cpu:/docker/1f/job", "v1 . 200000; v1 job 50000", 1.0},
};

START_TEST(the_quota_is_the_least_of_the_groups_that_hold_the_process)
{
    Scratch scratch = scratch_create();
    const char *script = bs_arena_print(
        &scratch.arena,
        "mkdir -p proc/self sys/fs/cgroup; echo '%s' >proc/self/cgroup; cd sys/fs/cgroup\n"
        "v2() { mkdir -p \"$1\"; echo \"$2\" >\"$1/cpu.max\"; }\n"
        "v1() { mkdir -p cpu/$1; echo $2 >cpu/$1/cpu.cfs_quota_us;"
        "       echo 50000 >cpu/$1/cpu.cfs_period_us; }\n%s",
        layouts[_i].membership, layouts[_i].script);
    ck_assert_int_eq(shell_run(&scratch, script).status, 0);
    const double cores = bs_cpu_quota(scratch.folder);
    ck_assert_msg(cores == layouts[_i].cores, "%g cores", cores);
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(a_system_without_control_groups_has_no_quota)
{
    Scratch scratch = scratch_create();
    ck_assert(isinf(bs_cpu_quota(scratch.folder)));
    scratch_destroy(&scratch);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_quota_is_the_least_of_the_groups_that_hold_the_process, 0,
                        (int)BS_COUNT_OF(layouts));
    tcase_add_test(tests, a_system_without_control_groups_has_no_quota);
}
