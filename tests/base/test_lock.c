/* Locks, and the commits that take turns by them. */
#include "base/lock.h"
#include "base/outfile.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static void assert_child_succeeds(void)
{
    int status = -1;
    ck_assert_int_gt(wait(&status), 0);
    ck_assert_int_eq(status, 0);
}

/* Making the folder fails if another process is between the same two lines. */
static bool take_turns(const char *path, const char *folder)
{
    bool alone = true;
    for (int turn = 0; alone && turn < 50; turn++) {
        Lock lock = {0};
        Error error;
        alone = bs_lock_take(&lock, path, &error) && mkdir(folder, 0700) == 0 && usleep(50) == 0 &&
                rmdir(folder) == 0;
        bs_lock_release(&lock);
    }
    return alone;
}

START_TEST(one_process_holds_it_at_a_time_and_no_file_is_left)
{
    Scratch scratch = scratch_create();
    const char *path = scratch_write(&scratch, "lock", ""); /* as a killed holder leaves it */
    const char *folder = scratch_path(&scratch, "inside");
    for (int p = 0; p < 4; p++) {
        if (fork() == 0) {
            _exit(!take_turns(path, folder));
        }
    }
    for (int p = 0; p < 4; p++) {
        assert_child_succeeds();
    }
    ck_assert_str_eq(scratch_list(&scratch), "");
    scratch_destroy(&scratch);
}
END_TEST

static bool commit_both(const char *const paths[2])
{
    Error error;
    OutFile *const files[] = {bs_outfile_create(paths[0], &error),
                              bs_outfile_create(paths[1], &error)};
    return files[0] && files[1] && bs_outfiles_commit(files, 2, &error);
}

/* The lock stands for another run that is half way through its commit, in either folder. */
START_TEST(a_commit_waits_for_every_folder_that_it_writes_to)
{
    Scratch scratch = scratch_create();
    ck_assert_int_eq(mkdir(scratch_path(&scratch, "traces"), 0700), 0);
    const char *const paths[] = {scratch_path(&scratch, "a.wav"),
                                 scratch_path(&scratch, "traces/a.csv")};
    Lock lock = {0};
    Error error;
    ck_assert(bs_lock_take(
        &lock, scratch_path(&scratch, _i ? "traces/.beadsynth-lock" : ".beadsynth-lock"), &error));
    if (fork() == 0) {
        close(lock.descriptor);
        _exit(!commit_both(paths));
    }
    usleep(200000);
    ck_assert(access(paths[0], F_OK) != 0 && access(paths[1], F_OK) != 0);
    bs_lock_release(&lock);
    assert_child_succeeds();
    ck_assert_str_eq(scratch_list(&scratch), "a.wav traces");
    scratch_destroy(&scratch);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, one_process_holds_it_at_a_time_and_no_file_is_left);
    tcase_add_loop_test(tests, a_commit_waits_for_every_folder_that_it_writes_to, 0, 2);
}
