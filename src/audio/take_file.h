/* Keeps a finished take exactly, for this program to read back. */
#ifndef BS_AUDIO_TAKE_FILE_H
#define BS_AUDIO_TAKE_FILE_H

#include "audio/take.h"

#include <stdio.h>

/* A failed write shows in the stream's error flag. */
void bs_take_save(const Take *take, FILE *stream);

/* Returns NULL with `error` set on failure. */
Take *bs_take_load(FILE *stream, Error *error);

#endif
