/* Runs work in a child process under limits, so that a library which crashes, prints, exits or
 * never returns costs only an error. */
#ifndef BS_BASE_ISOLATION_H
#define BS_BASE_ISOLATION_H

#include "base/arena.h"

#include <stdio.h>

typedef struct {
    /* The subject of a message about a crash, such as "the mesh reader", and the remedy that ends
     * it, such as "export the file again". */
    const char *name, *remedy;
    unsigned cpu_seconds;
    const void *context;
    /* Runs in the child, which need free nothing. It writes its result to `out`, unchecked. What it
     * prints on the standard streams is discarded. */
    bool (*work)(const void *context, FILE *out, Error *error);
} IsolatedWork;

/* All that the work wrote, in `arena` and aligned for any type. NULL if the work failed, with its
 * own error, or if it crashed or passed its limit of time or 4 GiB of memory, with BS_BAD_INPUT. */
void *bs_isolation_run(const IsolatedWork *work, size_t *size, Arena *arena, Error *error);

#endif
