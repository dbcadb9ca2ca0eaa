/* The time of day, for progress and reports. No result may depend on it. */
#ifndef BS_BASE_CLOCK_H
#define BS_BASE_CLOCK_H

#include <time.h>

/* Seconds from some fixed moment. */
static inline double bs_clock(void)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

#endif
