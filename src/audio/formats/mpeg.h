/* Decodes MP3 and the other layers of MPEG audio. Wraps libmpg123, which libsndfile uses too; but
 * libsndfile refuses a file that starts with padding, stops at a guessed length where no Xing
 * header states one, and passes over damage. */
#ifndef BS_AUDIO_FORMATS_MPEG_H
#define BS_AUDIO_FORMATS_MPEG_H

#include "audio/formats/file_view.h"
#include "base/error.h"

typedef struct Mpeg Mpeg;

typedef struct {
    int rate; /* Hz */
    int channels;
} MpegLayout;

/* Whether a frame seems to start at the view's position. */
bool bs_mpeg_starts(FileView file);

/* Fails if the file is MPEG audio that is cut or damaged. If it is no MPEG audio, this succeeds and
 * `mpeg` receives NULL. The descriptor must outlive the result. */
bool bs_mpeg_open(FileView file, Mpeg **mpeg, MpegLayout *layout, Error *error);
void bs_mpeg_destroy(Mpeg *mpeg);

/* Decodes up to `count` interleaved samples, and sets it to how many there were: 0 at the end. */
bool bs_mpeg_read(Mpeg *mpeg, double *samples, size_t *count, Error *error);

#endif
