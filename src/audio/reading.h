/* Reads an audio file frame by frame. Errors give the cause alone, for the caller to name the file.
 */
#ifndef BS_AUDIO_READING_H
#define BS_AUDIO_READING_H

#include "base/arena.h"

#include <sndfile.h>
#include <stdio.h>

/* A stream that can be read again: the file itself, or a copy of what a pipe or "-" carries. */
FILE *bs_reading_open(const char *path, Error *error);

/* One reading of the file from its start. Not every format can seek, so each opens it anew. */
typedef struct {
    SNDFILE *file;
    SF_INFO info;
    double *block;
    size_t count, next; /* frames in `block` */
} Reading;

/* `pass` starts as {0}. Whatever the result, bs_reading_end must follow. */
bool bs_reading_begin(Reading *pass, FILE *stream, Arena *arena, Error *error);
void bs_reading_end(Reading *pass);

/* A sample for each channel, or NULL at the end. The length in the header is not trusted. */
const double *bs_reading_next(Reading *pass);

/* At the end, after so many frames: fails if the file was damaged or held none. */
bool bs_reading_check(const Reading *pass, uint64_t frames, Error *error);

#endif
