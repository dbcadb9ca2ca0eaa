/* How far apart two audio files are. */
#ifndef BS_AUDIO_LIKENESS_H
#define BS_AUDIO_LIKENESS_H

#include "base/error.h"

typedef struct {
    bool same_layout; /* in channels and rate; if not, nothing else is set */
    size_t frames[2];
    /* The largest difference, and where it is, s. The first is of samples, beyond one step of an
     * integer format, over the peak; the second of the level in 100 ms, over its peak. */
    struct {
        double share, time;
    } samples, level;
} Likeness;

/* Compares as much as both have. Failures are BS_BAD_INPUT and name the file. */
bool bs_likeness_measure(const char *const paths[2], Likeness *likeness, Error *error);

#endif
