/* Bytes, as editors save them, to UTF-8. */
#ifndef BS_PRESET_ENCODING_H
#define BS_PRESET_ENCODING_H

#include "base/error.h"

/* Decodes UTF-16 of either byte order, UTF-8, or failing those Windows-1252, and drops any
 * byte-order mark. Returns a string to free(), or NULL with the cause in `error`. */
char *bs_encoding_decode(const char *bytes, size_t size, Error *error);

/* The same for all of a file. `path` and `kind` are as for bs_infile_read. */
char *bs_encoding_read(const char *path, const char *kind, Error *error);

#endif
