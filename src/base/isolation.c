#include "base/isolation.h"

#include "base/platform.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* A child that is blocked uses no processor time, so an alarm ends it after this many times its
 * limit. */
enum { WALL_SECONDS_PER_CPU_SECOND = 30 };

static const rlim_t most_memory = (rlim_t)4 << 30;

/* In memory that the child shares with its parent. */
typedef struct {
    bool returned, succeeded;
    Error error;
} Outcome;

typedef struct {
    char *bytes;
    size_t size, capacity;
} Received;

static const struct rlimit *lowered(struct rlimit *limit, rlim_t most)
{
    limit->rlim_cur = most < limit->rlim_cur ? most : limit->rlim_cur;
    return limit;
}

/* A process that holds more than the limit already, as under a sanitizer, is left without one. */
static void limit_memory(void)
{
    struct rlimit before;
    getrlimit(RLIMIT_DATA, &before);
    struct rlimit limit = before;
    setrlimit(RLIMIT_DATA, lowered(&limit, most_memory));
    void *page = mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (page == MAP_FAILED) {
        setrlimit(RLIMIT_DATA, &before);
    }
}

static void confine(unsigned cpu_seconds)
{
    static const int fatal[] = {SIGXCPU, SIGALRM, SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
    sigset_t signals;
    sigemptyset(&signals);
    for (size_t i = 0; i < BS_COUNT_OF(fatal); i++) {
        signal(fatal[i], SIG_DFL);
        sigaddset(&signals, fatal[i]);
    }
    sigprocmask(SIG_UNBLOCK, &signals, NULL);
    const int nowhere = open("/dev/null", O_RDWR);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        dup2(nowhere, stream);
    }
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    struct rlimit limit;
    getrlimit(RLIMIT_CPU, &limit);
    setrlimit(RLIMIT_CPU, lowered(&limit, cpu_seconds));
    limit_memory();
    alarm(WALL_SECONDS_PER_CPU_SECOND * cpu_seconds);
}

static _Noreturn void be_child(const IsolatedWork *work, pid_t parent, int descriptor,
                               Outcome *outcome)
{
    /* The pipe may have taken the number of a standard stream that was closed. */
    FILE *out = fdopen(fcntl(descriptor, F_DUPFD, STDERR_FILENO + 1), "wb");
    confine(work->cpu_seconds);
    if (out && bs_platform_end_with_parent(parent)) {
        outcome->succeeded = work->work(work->context, out, &outcome->error);
        outcome->returned = fflush(out) == 0 && !ferror(out);
    }
    _exit(0);
}

/* Only the signals that stop the program interrupt a read. */
static bool receive(int descriptor, Received *received, Error *error)
{
    for (ssize_t count = 1; count > 0; received->size += (size_t)count) {
        if (received->size == received->capacity) {
            received->capacity = received->capacity ? 2 * received->capacity : 1 << 16;
            char *grown = realloc(received->bytes, received->capacity);
            if (!grown) {
                return BS_FAIL_MEMORY(error);
            }
            received->bytes = grown;
        }
        count =
            read(descriptor, received->bytes + received->size, received->capacity - received->size);
        if (count < 0) {
            return BS_FAIL(error, BS_INTERRUPTED, "interrupted");
        }
    }
    return true;
}

static bool judge(const IsolatedWork *work, const Outcome *outcome, int status, Error *error)
{
    if (outcome->returned) {
        *error = outcome->succeeded ? *error : outcome->error;
        return outcome->succeeded;
    }
    const int number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    if (number == SIGXCPU || number == SIGALRM) {
        return BS_FAIL(error, BS_BAD_INPUT, "%s did not finish in %u s; %s", work->name,
                       work->cpu_seconds, work->remedy);
    }
    return BS_FAIL(error, BS_BAD_INPUT, "%s gave up (%s); %s", work->name,
                   number ? strsignal(number) : "it gave no reason", work->remedy);
}

static bool fail_to_start(const IsolatedWork *work, Error *error)
{
    return BS_FAIL(error, BS_SIMULATION_FAILED, "cannot start %s: %s", work->name, strerror(errno));
}

static bool supervise(const IsolatedWork *work, Outcome *outcome, Received *received, Error *error)
{
    int ends[2];
    if (pipe(ends) != 0) {
        return fail_to_start(work, error);
    }
    const pid_t parent = getpid();
    const pid_t child = fork();
    if (child == 0) {
        close(ends[0]);
        be_child(work, parent, ends[1], outcome);
    }
    bool ok = child > 0 || fail_to_start(work, error);
    close(ends[1]);
    ok = ok && receive(ends[0], received, error);
    close(ends[0]);
    if (child > 0 && !ok) {
        kill(child, SIGKILL);
    }
    int status = 0;
    while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    return ok && judge(work, outcome, status, error);
}

void *bs_isolation_run(const IsolatedWork *work, size_t *size, Arena *arena, Error *error)
{
    Outcome *outcome =
        mmap(NULL, sizeof(Outcome), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (outcome == MAP_FAILED) {
        (void)BS_FAIL_MEMORY(error);
        return NULL;
    }
    Received received = {0};
    void *bytes = NULL;
    if (supervise(work, outcome, &received, error)) {
        *size = received.size;
        bytes = bs_arena_copy(arena, received.bytes, received.size, 1, 1);
        (void)bs_arena_ok(arena, error);
    }
    free(received.bytes);
    munmap(outcome, sizeof(Outcome));
    return bytes;
}
