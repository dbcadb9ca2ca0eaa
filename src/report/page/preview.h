/* The sound that a page plays: a bounded copy of the audio, in a form that any browser accepts. */
#ifndef BS_REPORT_PAGE_PREVIEW_H
#define BS_REPORT_PAGE_PREVIEW_H

#include "audio/analysis/recording.h"
#include "audio/buffer.h"
#include "report/page/page.h"

/* A minute of stereo at 48 kHz. */
enum { BS_PREVIEW_SAMPLES = 60 * 2 * 48000 };

/* Writes the first two channels of a finished buffer as 16 bits that peak at -1 dB, cut off at
 * BS_PREVIEW_SAMPLES. A rate of 88.2 kHz or more is divided down. */
bool bs_preview_write(const AudioBuffer *audio, Page *page, Error *error);

/* The same for the first `seconds` of a sound that was analysed, up to a minute. All are brought to
 * 48 kHz, so that they can be compared. The scripts find it by `name`. */
bool bs_preview_write_sound(const Sound *sound, const char *name, double seconds, Page *page,
                            Error *error);

#endif
