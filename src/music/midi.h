/* Reads Standard MIDI Files of types 0 and 1, bare or wrapped in RIFF. */
#ifndef BS_MUSIC_MIDI_H
#define BS_MUSIC_MIDI_H

#include "base/param.h"

enum { BS_MIDI_KEYS = 128, BS_MIDI_CHANNELS = 16, BS_MAX_MIDI_MESSAGES = 4000000 };

typedef enum {
    BS_NOTE_OFF = 0x8,
    BS_NOTE_ON = 0x9,
    BS_CONTROL = 0xB,
    BS_PITCH_BEND = 0xE
} MidiKind;

typedef struct {
    double time;  /* s */
    uint8_t kind; /* the status byte's upper half: a MidiKind, or another */
    uint8_t channel, data[2];
} MidiMessage;

/* `messages` receives the channel messages of all tracks, in order of time, and then of the file.
 * Failures are BS_BAD_INPUT, and leave the file's name for the caller to add. */
bool bs_midi_read(const uint8_t *bytes, size_t size, List *messages, Arena *arena, Error *error);

#endif
