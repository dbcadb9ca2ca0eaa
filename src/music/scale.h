/* The pitch of every key, in equal temperament or from a Scala file. */
#ifndef BS_MUSIC_SCALE_H
#define BS_MUSIC_SCALE_H

#include "music/midi.h"

typedef struct {
    double hz[BS_MIDI_KEYS];
} Scale;

Scale bs_scale_equal(double a4);

/* Successive keys take successive degrees, and key 60 is degree 0, at the pitch that it has in
 * equal temperament with that A4. A message starts with "line: ". */
bool bs_scale_parse(const char *text, double a4, Scale *scale, Error *error);

/* The same from a file, whose path starts the message. */
bool bs_scale_read(const char *path, double a4, Scale *scale, Error *error);

#endif
