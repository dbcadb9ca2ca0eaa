/* A folder of a test's own. Anything that goes wrong here fails the test, and a failed test leaves
 * its folder behind to be looked at. Strings and bytes returned live as long as the Scratch. */
#ifndef BS_TESTS_SUPPORT_SCRATCH_H
#define BS_TESTS_SUPPORT_SCRATCH_H

#include "base/arena.h"

#include <stdio.h>

typedef struct {
    Arena arena;
    const char *folder; /* absolute */
} Scratch;

typedef struct {
    const char *data; /* followed by a zero byte, so text can be used as it is */
    size_t size;
} Bytes;

Scratch scratch_create(void);

/* Removes the folder with everything in it. */
void scratch_destroy(Scratch *scratch);

const char *scratch_path(Scratch *scratch, const char *name);

/* Both return the file's path. */
const char *scratch_write(Scratch *scratch, const char *name, const char *text);
const char *scratch_write_bytes(Scratch *scratch, const char *name, const void *data, size_t size);

Bytes scratch_read(Scratch *scratch, const char *name);

/* Reads `stream` to its end and closes it. */
Bytes scratch_read_stream(Scratch *scratch, FILE *stream);

/* The names in the folder, hidden ones too, sorted and joined by spaces. */
const char *scratch_list(Scratch *scratch);

bool same_bytes(Bytes a, Bytes b);

#endif
