#include "base/sigterm.h"
#include "base/team.h"
#include "cli/options/interrupt.h"
#include "solver/sparse/factor.h"
#include "tests/support/rendering.h"
#include "tests/support/suite.h"

#include <stdatomic.h>
#include <unistd.h>

static atomic_int handled;

static void count_signal(int number)
{
    handled += number == SIGTERM;
}

static void library_handler(int number)
{
    _exit(number);
}

static struct sigaction current_action(void)
{
    struct sigaction action;
    sigaction(SIGTERM, NULL, &action);
    return action;
}

static void signal_inside_library(SigtermGuard *guard)
{
    bs_sigterm_guard(guard);
    signal(SIGTERM, library_handler);
    kill(getpid(), SIGTERM);
}

START_TEST(by_default_the_signal_ends_the_process_before_the_library_returns)
{
    signal(SIGTERM, SIG_DFL);
    SigtermGuard guard;
    signal_inside_library(&guard);
    sleep(60);
}
END_TEST

START_TEST(a_caught_signal_ends_it_too_once_patience_runs_out)
{
    bs_interrupt_catch();
    SigtermGuard guard;
    signal_inside_library(&guard);
    /* Waits for the alarm to be set, and rings it early. */
    while (alarm(0) == 0) {
        usleep(1000);
    }
    ck_assert(bs_interrupted());
    raise(SIGALRM);
}
END_TEST

START_TEST(an_ignored_signal_stays_ignored)
{
    signal(SIGTERM, SIG_IGN);
    SigtermGuard guard;
    signal_inside_library(&guard);
    bs_sigterm_release(&guard);
    ck_assert(current_action().sa_handler == SIG_IGN);
}
END_TEST

static void note_mask(void *context, size_t member, size_t size)
{
    sigset_t mask;
    pthread_sigmask(SIG_BLOCK, NULL, &mask);
    ((int *)context)[member] = size > 1 ? sigismember(&mask, SIGTERM) : -1;
}

START_TEST(a_team_leaves_the_signal_to_its_caller)
{
    int blocked[3] = {-1, -1, -1};
    Team *team = bs_team_create(3);
    bs_team_run(team, note_mask, blocked);
    bs_team_destroy(team);
    ck_assert(blocked[0] == 0 && blocked[1] == 1 && blocked[2] == 1);
}
END_TEST

/* Sends the signal as soon as METIS has put in its handler, unless told to stop first. */
typedef struct {
    atomic_bool stop, sent;
} Sender;

static void *send_during_ordering(void *argument)
{
    Sender *sender = argument;
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    while (!sender->stop && current_action().sa_handler == count_signal) {
        usleep(200);
    }
    sender->sent = !sender->stop && kill(getpid(), SIGTERM) == 0;
    return NULL;
}

static double factor_entries(const Scene *scene)
{
    Error error = {0};
    Factor *factor =
        bs_factor_create(&scene->system, &scene->body.stiffness, BS_MANY_SOLVES, &error);
    ck_assert_ptr_nonnull(factor);
    const double entries = bs_factor_work(factor).entries;
    bs_factor_destroy(factor);
    return entries;
}

START_TEST(the_sparse_ordering_neither_swallows_the_signal_nor_is_changed_by_it)
{
    Scene *scene = scene_of("'instrument': {'type': 'membrane', 'radius': 0.2, 'tension': 2000,"
                            "'thickness': 2e-4, 'spacing': 0.008}");
    sigaction(SIGTERM, &(struct sigaction){.sa_handler = count_signal}, NULL);
    const int flags = current_action().sa_flags;
    const double undisturbed = factor_entries(scene);
    Sender sender = {0};
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, send_during_ordering, &sender), 0);
    for (int round = 0; round < 100 && !sender.sent; round++) {
        ck_assert_double_eq(factor_entries(scene), undisturbed);
    }
    sender.stop = true;
    pthread_join(thread, NULL);
    ck_assert_int_eq(handled, sender.sent);
    ck_assert(current_action().sa_handler == count_signal);
    ck_assert_int_eq(current_action().sa_flags, flags);
    bs_scene_destroy(scene);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test_raise_signal(
        tests, by_default_the_signal_ends_the_process_before_the_library_returns, SIGTERM);
    tcase_add_test_raise_signal(tests, a_caught_signal_ends_it_too_once_patience_runs_out, SIGTERM);
    tcase_add_test(tests, an_ignored_signal_stays_ignored);
    tcase_add_test(tests, a_team_leaves_the_signal_to_its_caller);
    tcase_add_test(tests, the_sparse_ordering_neither_swallows_the_signal_nor_is_changed_by_it);
}
