/* Mutual exclusion between processes, by flock(2) on a file that exists only while it is held.
 * A lock ends with its process, however that ends. */
#ifndef BS_BASE_LOCK_H
#define BS_BASE_LOCK_H

#include "base/error.h"

#include <limits.h>

/* Starts as {0}. */
typedef struct {
    bool held;
    int descriptor;
    char path[PATH_MAX];
} Lock;

/* Waits until no other process holds `path`. Fails, with BS_INTERRUPTED, only if a signal ends the
 * wait. Where the file system gives no lock, the caller goes on without one. */
bool bs_lock_take(Lock *lock, const char *path, Error *error);

/* Does nothing if it is not held. */
void bs_lock_release(Lock *lock);

#endif
