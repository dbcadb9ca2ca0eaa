#include "base/outfile.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"
#include "tests/support/text.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static OutFile *draft(const char *path, const char *text)
{
    Error error = {0};
    OutFile *file = bs_outfile_create(path, &error);
    ck_assert_msg(file, "%s", error.message);
    fputs(text, bs_outfile_stream(file));
    return file;
}

static void commit(OutFile *file)
{
    Error error = {0};
    OutFile *const files[] = {NULL, file};
    ck_assert_msg(bs_outfiles_commit(files, 2, &error), "%s", error.message);
    bs_outfile_destroy(file);
}

static void assert_refused(const char *path, const char *cause)
{
    Error error = {0};
    ck_assert_ptr_null(bs_outfile_create(path, &error));
    ck_assert_int_eq(error.status, BS_CANNOT_WRITE);
    ASSERT_CONTAINS(error.message, path);
    ASSERT_CONTAINS(error.message, cause);
}

static struct stat status_of(const char *path)
{
    struct stat status;
    ck_assert_int_eq(lstat(path, &status), 0);
    return status;
}

static bool has_nameless_files(const char *folder)
{
    const int descriptor = open(folder, O_TMPFILE | O_WRONLY, 0600);
    return descriptor >= 0 && close(descriptor) == 0 && access("/proc/self/fd", X_OK) == 0;
}

START_TEST(replaces_only_at_the_commit_and_keeps_permissions)
{
    Scratch scratch = scratch_create();
    const char *path = scratch_write(&scratch, "out", "old");
    ck_assert_int_eq(chmod(path, 0640), 0);
    OutFile *file = draft(path, "new");
    fflush(bs_outfile_stream(file));
    ck_assert_str_eq(scratch_read(&scratch, "out").data, "old");
    commit(file);
    ck_assert_str_eq(scratch_read(&scratch, "out").data, "new");
    ck_assert_uint_eq(status_of(path).st_mode & 0777, 0640);
    ck_assert_str_eq(scratch_list(&scratch), "out");
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(a_new_file_follows_the_umask)
{
    Scratch scratch = scratch_create();
    const mode_t before = umask(0022);
    commit(draft(scratch_path(&scratch, "out"), "new"));
    umask(before);
    ck_assert_uint_eq(status_of(scratch_path(&scratch, "out")).st_mode & 0777, 0644);
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(an_uncommitted_file_leaves_nothing)
{
    Scratch scratch = scratch_create();
    bs_outfile_destroy(draft(scratch_write(&scratch, "out", "old"), "new"));
    bs_outfile_destroy(draft(scratch_path(&scratch, "other"), "new"));
    bs_outfile_destroy(NULL);
    ck_assert_str_eq(scratch_read(&scratch, "out").data, "old");
    ck_assert_str_eq(scratch_list(&scratch), "out");
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(a_killed_process_leaves_nothing)
{
    Scratch scratch = scratch_create();
    const char *path = scratch_write(&scratch, "out", "old");
    const pid_t child = fork();
    if (child == 0) {
        fflush(bs_outfile_stream(draft(path, "new")));
        raise(SIGKILL);
    }
    int status = 0;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert(WIFSIGNALED(status));
    ck_assert_str_eq(scratch_read(&scratch, "out").data, "old");
    if (has_nameless_files(scratch.folder)) {
        ck_assert_str_eq(scratch_list(&scratch), "out");
    }
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(one_failure_keeps_every_target)
{
    Scratch scratch = scratch_create();
    OutFile *files[] = {draft(scratch_write(&scratch, "a", "old a"), "new"),
                        draft(scratch_write(&scratch, "b", "old b"), "")};
    fprintf(bs_outfile_stream(files[1]), "%2000s", "");
    struct rlimit before;
    ck_assert_int_eq(getrlimit(RLIMIT_FSIZE, &before), 0);
    signal(SIGXFSZ, SIG_IGN);
    Error error = {0};
    /* Check logs to a file, so nothing is asserted while the limit holds. */
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, before.rlim_max});
    const bool committed = bs_outfiles_commit(files, 2, &error);
    setrlimit(RLIMIT_FSIZE, &before);
    ck_assert(!committed);
    ck_assert_int_eq(error.status, BS_CANNOT_WRITE);
    ASSERT_CONTAINS(error.message, "/b: File too large");
    bs_outfile_destroy(files[0]);
    bs_outfile_destroy(files[1]);
    ck_assert_str_eq(scratch_read(&scratch, "a").data, "old a");
    ck_assert_str_eq(scratch_read(&scratch, "b").data, "old b");
    ck_assert_str_eq(scratch_list(&scratch), "a b");
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(a_full_device_shows_before_the_commit)
{
    OutFile *file = draft("/dev/full", "");
    Error error = {0};
    ck_assert(bs_outfile_ok(file, &error));
    fprintf(bs_outfile_stream(file), "%100000s", "");
    ck_assert(!bs_outfile_ok(file, &error));
    ck_assert_str_eq(error.message, "cannot write /dev/full: No space left on device");
    bs_outfile_destroy(file);
}
END_TEST

START_TEST(of_two_writers_the_last_wins_whole)
{
    Scratch scratch = scratch_create();
    OutFile *first = draft(scratch_path(&scratch, "out"), "the first and longer");
    OutFile *second = draft(scratch_path(&scratch, "out"), "second");
    commit(first);
    commit(second);
    ck_assert_str_eq(scratch_read(&scratch, "out").data, "second");
    ck_assert_str_eq(scratch_list(&scratch), "out");
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(links_are_followed_even_to_nothing)
{
    Scratch scratch = scratch_create();
    const char *link = scratch_path(&scratch, "link");
    ck_assert_int_eq(symlink("middle", link), 0);
    ck_assert_int_eq(symlink(scratch_path(&scratch, "real"), scratch_path(&scratch, "middle")), 0);
    commit(draft(link, "first"));
    commit(draft(link, "second"));
    ck_assert(S_ISLNK(status_of(link).st_mode));
    ck_assert_str_eq(scratch_read(&scratch, "real").data, "second");
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(a_pipe_gets_the_finished_bytes_and_stays_a_pipe)
{
    Scratch scratch = scratch_create();
    const char *path = scratch_path(&scratch, "pipe");
    ck_assert_int_eq(mkfifo(path, 0600), 0);
    FILE *reader = fdopen(open(path, O_RDONLY | O_NONBLOCK), "r");
    bs_outfile_destroy(draft(path, "dropped"));
    OutFile *file = draft(path, "???? body");
    ck_assert_int_eq(fseek(bs_outfile_stream(file), 0, SEEK_SET), 0);
    fputs("head", bs_outfile_stream(file));
    commit(file);
    ck_assert_str_eq(scratch_read_stream(&scratch, reader).data, "head body");
    ck_assert(S_ISFIFO(status_of(path).st_mode));
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(a_closed_pipe_is_named)
{
    Scratch scratch = scratch_create();
    const char *path = scratch_path(&scratch, "pipe");
    ck_assert_int_eq(mkfifo(path, 0600), 0);
    const int reader = open(path, O_RDONLY | O_NONBLOCK);
    OutFile *file = draft(path, "text");
    close(reader);
    signal(SIGPIPE, SIG_IGN);
    Error error = {0};
    ck_assert(!bs_outfiles_commit(&file, 1, &error));
    ASSERT_CONTAINS(error.message, "the reader closed the pipe");
    bs_outfile_destroy(file);
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(an_open_descriptor_is_written_through)
{
    Scratch scratch = scratch_create();
    FILE *held = fopen(scratch_write(&scratch, "out", ""), "r+");
    ck_assert_ptr_nonnull(held);
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", fileno(held));
    ck_assert(bs_path_is_stream(path));
    commit(draft(path, "text"));
    ck_assert_str_eq(scratch_read_stream(&scratch, held).data, "text");
    ck_assert(bs_path_is_stream("/dev/null"));
    ck_assert(!bs_path_is_stream(scratch_path(&scratch, "out")));
    ck_assert(!bs_path_is_stream(scratch_path(&scratch, "missing")));
    ck_assert(!bs_path_is_stream(scratch.folder));
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(impossible_targets_are_refused_at_once)
{
    Scratch scratch = scratch_create();
    assert_refused(scratch_path(&scratch, "missing/out"), "folder does not exist");
    assert_refused(scratch.folder, "Is a directory");
    assert_refused("", "empty");
    ck_assert_int_eq(symlink("loop", scratch_path(&scratch, "loop")), 0);
    assert_refused(scratch_path(&scratch, "loop"), "symbolic links");
    char long_name[300] = "";
    memset(long_name, 'x', sizeof long_name - 1);
    assert_refused(scratch_path(&scratch, long_name), "too long");
    const char *locked = scratch_write(&scratch, "locked", "old");
    assert_refused(scratch_path(&scratch, "locked/out"), "Not a directory");
    ck_assert_int_eq(chmod(locked, 0444), 0);
    if (access(locked, W_OK) != 0) { /* Nothing is locked to root. */
        assert_refused(locked, "Permission denied");
    }
    scratch_destroy(&scratch);
}
END_TEST

START_TEST(spellings_of_one_file_are_the_same)
{
    Scratch scratch = scratch_create();
    const char *old = scratch_write(&scratch, "old", "");
    const char *fresh = scratch_path(&scratch, "fresh");
    ck_assert_int_eq(mkdir(scratch_path(&scratch, "sub"), 0700), 0);
    ck_assert_int_eq(link(old, scratch_path(&scratch, "hard")), 0);
    ck_assert_int_eq(symlink("../fresh", scratch_path(&scratch, "sub/soft")), 0);
    ck_assert(bs_same_file(old, scratch_path(&scratch, "hard")));
    ck_assert(bs_same_file(fresh, scratch_path(&scratch, "sub/.././fresh")));
    ck_assert(bs_same_file(fresh, scratch_path(&scratch, "sub/soft")));
    ck_assert(bs_same_file("not-there", "./not-there"));
    ck_assert(!bs_same_file(fresh, old));
    ck_assert(!bs_same_file(fresh, scratch_path(&scratch, "sub/fresh")));
    scratch_destroy(&scratch);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, replaces_only_at_the_commit_and_keeps_permissions);
    tcase_add_test(tests, a_new_file_follows_the_umask);
    tcase_add_test(tests, an_uncommitted_file_leaves_nothing);
    tcase_add_test(tests, a_killed_process_leaves_nothing);
    tcase_add_test(tests, one_failure_keeps_every_target);
    tcase_add_test(tests, a_full_device_shows_before_the_commit);
    tcase_add_test(tests, of_two_writers_the_last_wins_whole);
    tcase_add_test(tests, links_are_followed_even_to_nothing);
    tcase_add_test(tests, a_pipe_gets_the_finished_bytes_and_stays_a_pipe);
    tcase_add_test(tests, a_closed_pipe_is_named);
    tcase_add_test(tests, an_open_descriptor_is_written_through);
    tcase_add_test(tests, impossible_targets_are_refused_at_once);
    tcase_add_test(tests, spellings_of_one_file_are_the_same);
}
