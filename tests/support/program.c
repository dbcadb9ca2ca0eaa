#include "tests/support/program.h"

#include <check.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_WORDS = 256, CANNOT_START = 127, KILLED_BY = 128 };

const char *repository_path(Scratch *scratch, const char *name)
{
    char path[PATH_MAX];
    ck_assert_msg(realpath(name, path), "cannot find %s; build, and test from the top folder",
                  name);
    return bs_arena_copy(&scratch->arena, path, strlen(path), 1, 1);
}

static void become_program(const char *folder, const char **argv, Launch launch, Process process)
{
    /* A shell starts background jobs with SIGINT ignored, and the program would inherit that. */
    signal(SIGINT, SIG_DFL);
    signal(SIGHUP, SIG_DFL);
    if (chdir(folder) == 0) {
        const int in = open(launch.input ? launch.input : "/dev/null", O_RDONLY);
        const int out = launch.output ? open(launch.output, O_WRONLY | O_CREAT | O_TRUNC, 0600)
                                      : fileno(process.out);
        if (dup2(in, STDIN_FILENO) >= 0 && dup2(out, STDOUT_FILENO) >= 0 &&
            dup2(fileno(process.err), STDERR_FILENO) >= 0) {
            execv(argv[0], (void *)argv);
        }
    }
    _exit(CANNOT_START);
}

static const char *program_path(Scratch *scratch)
{
    const char *program = getenv("BEADSYNTH");
    return repository_path(scratch, program ? program : "build/beadsynth");
}

Process program_start(Scratch *scratch, Launch launch)
{
    const char *argv[MAX_WORDS] = {launch.program ? launch.program : program_path(scratch)};
    for (size_t i = 0; launch.words[i]; i++) {
        ck_assert_uint_lt(i + 2, MAX_WORDS);
        argv[i + 1] = launch.words[i];
    }
    Process process = {.out = tmpfile(), .err = tmpfile()};
    ck_assert(process.out && process.err);
    process.pid = fork();
    if (process.pid == 0) {
        become_program(scratch->folder, argv, launch, process);
    }
    ck_assert_int_gt(process.pid, 0);
    return process;
}

/* SIGHUP tells, since Check's own handlers catch the others until the program is loaded. */
static bool catches_signals(pid_t pid)
{
    static const char key[] = "SigCgt:";
    char line[256];
    snprintf(line, sizeof line, "/proc/%d/status", pid);
    FILE *status = fopen(line, "r");
    ck_assert_ptr_nonnull(status);
    unsigned long long caught = 0;
    while (fgets(line, sizeof line, status)) {
        ck_assert_msg(!strstr(line, "(zombie)"), "it ended before the signal");
        if (strncmp(line, key, strlen(key)) == 0) {
            caught = strtoull(line + strlen(key), NULL, 16);
        }
    }
    fclose(status);
    return caught >> (SIGHUP - 1) & 1;
}

void program_signal(Process process, unsigned microseconds, int number)
{
    while (!catches_signals(process.pid)) {
        usleep(1000);
    }
    usleep(microseconds);
    kill(process.pid, number);
}

Outcome program_wait(Scratch *scratch, Process process)
{
    int status = 0;
    ck_assert_int_eq(waitpid(process.pid, &status, 0), process.pid);
    rewind(process.out);
    rewind(process.err);
    Outcome outcome = {.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0};
    outcome.status = outcome.signal ? KILLED_BY + outcome.signal : WEXITSTATUS(status);
    outcome.out = scratch_read_stream(scratch, process.out).data;
    outcome.err = scratch_read_stream(scratch, process.err).data;
    /* A sanitizer exits with 1, which a test could take for the status it expects. */
    ck_assert_msg(!strstr(outcome.err, "Sanitizer") && !strstr(outcome.err, "runtime error:"),
                  "%.2000s", outcome.err);
    return outcome;
}

Outcome program_run(Scratch *scratch, Launch launch)
{
    return program_wait(scratch, program_start(scratch, launch));
}

Outcome shell_run(Scratch *scratch, const char *script)
{
    const char *whole =
        bs_arena_print(&scratch->arena, "export BEADSYNTH=\"$1\" TOP=\"$2\"\n%s", script);
    return program_run(scratch, (Launch){.program = "/bin/sh",
                                         .words = WORDS("-euc", whole, "sh", program_path(scratch),
                                                        repository_path(scratch, "."))});
}
