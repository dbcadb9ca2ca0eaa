/* Tells what a system exclusive (SysEx) message would do to the sound. */
#ifndef BS_MUSIC_SYSEX_H
#define BS_MUSIC_SYSEX_H

#include <stddef.h>
#include <stdint.h>

typedef enum {
    BS_SYSEX_NOTHING, /* a request, a display's text, or a setting at its usual value */
    BS_SYSEX_RESET,   /* of General MIDI, GS or XG */
    BS_SYSEX_TUNING,
    BS_SYSEX_VOLUME,
    BS_SYSEX_OTHER,
} SysexKind;

/* `bytes` are those after the status byte, F0. */
SysexKind bs_sysex_kind(const uint8_t *bytes, size_t size);

#endif
