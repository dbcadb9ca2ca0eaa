/* Maps a finished library's samples to keys and velocities, as an SFZ instrument. */
#ifndef BS_BATCH_SFZ_H
#define BS_BATCH_SFZ_H

#include "batch/keyboard.h"

/* Samples that failed are left out. */
bool bs_sfz_write(const char *path, const Batch *batch, const Keyboard *keyboard, Error *error);

typedef enum {
    BS_SFZ_INTACT,    /* it is as it was written, by its own checksum */
    BS_SFZ_UNCHECKED, /* it has no checksum, and just the form that release 0.1 wrote */
    BS_SFZ_EDITED,
    BS_SFZ_FOREIGN, /* or it cannot be read */
} SfzState;

SfzState bs_sfz_state(const char *path);

#endif
