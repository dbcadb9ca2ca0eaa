/* Choosing the channels and tracks of a MIDI file whose notes are played. */
#ifndef BS_MUSIC_SELECTION_H
#define BS_MUSIC_SELECTION_H

#include "music/midi.h"

enum { BS_MAX_TRACKS = 65535 };

/* Each is a list such as "1,3-5", counted from 1, or NULL for all. A channel's number stands for
 * that channel on every port. */
typedef struct {
    const char *channels, *tracks;
} Selection;

/* Takes out the notes that are not selected, and keeps every other message. If the file has notes
 * and none is left, it fails, and says where they are. */
bool bs_selection_apply(const Selection *selection, List *messages, Error *error);

#endif
