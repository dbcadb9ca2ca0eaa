/* Keeps SIGTERM working during a call into a library that puts in a handler of its own, as METIS
 * does. The signal is blocked meanwhile, and a thread waits for it and does what it would have
 * done. Every other thread of the process must have it blocked for good. */
#ifndef BS_BASE_SIGTERM_H
#define BS_BASE_SIGTERM_H

#include <pthread.h>
#include <signal.h>
#include <stdbool.h>

typedef struct {
    struct sigaction action; /* as the caller had them */
    sigset_t mask;
    pthread_t watcher;
    bool watched; /* If no thread can be had, the signal waits for bs_sigterm_release. */
} SigtermGuard;

/* The program's own handler, if it has one, must be of the kind that takes one argument. */
void bs_sigterm_guard(SigtermGuard *guard);

/* Puts back the handler, with its flags, and the mask. */
void bs_sigterm_release(SigtermGuard *guard);

/* Ends the process by a signal, whatever its handler is and even if it is blocked. A signal handler
 * may call this. */
void bs_signal_end_process(int number);

#endif
