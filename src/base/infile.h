/* Reads a whole input file. */
#ifndef BS_BASE_INFILE_H
#define BS_BASE_INFILE_H

#include "base/error.h"

enum { BS_MAX_INPUT_BYTES = 64 << 20 };

typedef struct {
    char *bytes; /* with a zero after them; to free(), whatever the result */
    size_t size;
} Contents;

/* `path` is a file or "-" for standard input, and `kind` what it should be, such as "a preset". The
 * message leaves the path for the caller to add. */
bool bs_infile_read(const char *path, const char *kind, Contents *contents, Error *error);

/* The same with another limit on its size, in bytes. */
bool bs_infile_read_up_to(const char *path, const char *kind, size_t most, Contents *contents,
                          Error *error);

#endif
