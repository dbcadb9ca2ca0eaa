#include "base/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* Each holder removes the file, so whoever waited on it must start again with a new one. */
static bool was_removed(const Lock *lock)
{
    struct stat opened;
    struct stat named;
    return fstat(lock->descriptor, &opened) != 0 || lstat(lock->path, &named) != 0 ||
           opened.st_ino != named.st_ino;
}

bool bs_lock_take(Lock *lock, const char *path, Error *error)
{
    if (snprintf(lock->path, sizeof lock->path, "%s", path) >= PATH_MAX) {
        return true;
    }
    while (!lock->held) {
        lock->descriptor = open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, DEFFILEMODE);
        if (lock->descriptor < 0) {
            return true;
        }
        const int cause = flock(lock->descriptor, LOCK_EX) == 0 ? 0 : errno;
        if (cause == EINTR) {
            close(lock->descriptor);
            return BS_FAIL(error, BS_INTERRUPTED, "interrupted");
        }
        lock->held = cause != 0 || !was_removed(lock);
        if (!lock->held) {
            close(lock->descriptor);
        }
    }
    return true;
}

void bs_lock_release(Lock *lock)
{
    if (lock->held) {
        unlink(lock->path);
        close(lock->descriptor);
        lock->held = false;
    }
}
