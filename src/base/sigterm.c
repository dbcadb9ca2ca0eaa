#include "base/sigterm.h"

enum { WATCHER_STACK_BYTES = 1 << 18 };

/* Tells the watcher to stop. Nothing else in the program uses it. */
static const int stop_watching = SIGURG;

static sigset_t watched_signals(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, stop_watching);
    return signals;
}

static void *watch(void *argument)
{
    const SigtermGuard *guard = argument;
    const sigset_t signals = watched_signals();
    for (int number = 0; sigwait(&signals, &number) == 0 && number == SIGTERM;) {
        if (guard->action.sa_handler == SIG_DFL) {
            bs_signal_end_process(SIGTERM);
        } else if (guard->action.sa_handler != SIG_IGN) {
            guard->action.sa_handler(SIGTERM);
        }
    }
    return NULL;
}

void bs_sigterm_guard(SigtermGuard *guard)
{
    const sigset_t signals = watched_signals();
    pthread_sigmask(SIG_BLOCK, &signals, &guard->mask);
    sigaction(SIGTERM, NULL, &guard->action);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, WATCHER_STACK_BYTES);
    guard->watched = pthread_create(&guard->watcher, &attributes, watch, guard) == 0;
    pthread_attr_destroy(&attributes);
}

void bs_sigterm_release(SigtermGuard *guard)
{
    if (guard->watched) {
        pthread_kill(guard->watcher, stop_watching);
        pthread_join(guard->watcher, NULL);
    }
    sigaction(SIGTERM, &guard->action, NULL);
    pthread_sigmask(SIG_SETMASK, &guard->mask, NULL);
}

void bs_signal_end_process(int number)
{
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    signal(number, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &only, NULL);
    raise(number);
}
