/* Runs the built program, $BEADSYNTH or else build/beadsynth, inside a scratch folder. */
#ifndef BS_TESTS_SUPPORT_PROGRAM_H
#define BS_TESTS_SUPPORT_PROGRAM_H

#include "tests/support/scratch.h"

#include <sys/types.h>

typedef struct {
    const char *const *words; /* the arguments, ending with NULL */
    const char *input;        /* a file in the folder to be standard input, or NULL for none */
    const char *output;       /* a path to take standard output instead of `out`, or NULL */
    const char *program;      /* an absolute path to run instead, or NULL */
} Launch;

typedef struct {
    pid_t pid;
    FILE *out, *err;
} Process;

typedef struct {
    int status;            /* 128 plus the signal's number if one ended it, as a shell has it */
    int signal;            /* that signal, or 0 */
    const char *out, *err; /* live as long as the Scratch */
} Outcome;

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* RUN(&scratch, "compare", "a.csv", "b.csv") */
#define RUN(scratch, ...) program_run(scratch, (Launch){.words = WORDS(__VA_ARGS__)})

Outcome program_run(Scratch *scratch, Launch launch);

/* The two halves of program_run, for a test that acts in between. */
Process program_start(Scratch *scratch, Launch launch);
Outcome program_wait(Scratch *scratch, Process process);

/* Sends a signal `microseconds` after the program has begun to catch them, however slow its start.
 */
void program_signal(Process process, unsigned microseconds, int number);

/* Runs a script with `sh -eu`. In it, $BEADSYNTH is the program and $TOP the repository. */
Outcome shell_run(Scratch *scratch, const char *script);

/* The absolute path of a file in the repository, such as "presets/gong.json". */
const char *repository_path(Scratch *scratch, const char *name);

#endif
