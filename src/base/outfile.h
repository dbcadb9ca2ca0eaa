/* An output that replaces its target only when it is complete. Every failure is BS_CANNOT_WRITE,
 * with the path and the cause, except for running out of memory and for a signal. */
#ifndef BS_BASE_OUTFILE_H
#define BS_BASE_OUTFILE_H

#include "base/error.h"

#include <stdio.h>

typedef struct OutFile OutFile;

/* Returns an empty output for `path`, or NULL with `error` set. Symbolic links are followed, and a
 * file that is replaced keeps its permissions. A stream (see bs_path_is_stream) is written to and
 * never replaced; a pipe receives nothing before the commit. */
OutFile *bs_outfile_create(const char *path, Error *error);

/* Drops what was written, unless it was committed. */
void bs_outfile_destroy(OutFile *file);

/* Where to write. It can always seek, it belongs to `file`, and it is gone after the commit.
 * Writes need no checks of their own: the first failure is remembered. */
FILE *bs_outfile_stream(OutFile *file);

/* Writes all that the file `source` holds. */
bool bs_outfile_append_file(OutFile *file, const char *source, Error *error);

/* False, with `error` set, if a write has failed so far. Cheap; lets a long job stop early. */
bool bs_outfile_ok(const OutFile *file, Error *error);

/* Puts the files in place, skipping NULL entries. All are flushed and checked before any target
 * is touched, and they are replaced in their order. Processes take turns at that, so two commits
 * never interleave. Afterwards, whatever the result, the files can only be destroyed. */
bool bs_outfiles_commit(OutFile *const *files, size_t count, Error *error);

/* Commits one file and destroys it, if `complete`, and otherwise only destroys it. */
bool bs_outfile_close(OutFile *file, bool complete, Error *error);

/* Whether two paths lead to one file, or would once it is created. */
bool bs_same_file(const char *a, const char *b);

/* Whether `path` is a device, a pipe or an open descriptor such as /dev/stdout: something that
 * cannot be replaced, and beside which no other file belongs. */
bool bs_path_is_stream(const char *path);

#endif
