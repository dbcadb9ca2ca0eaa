/* Bytes to MIDI messages, and those to notes. */
#include "music/song.h"
#include "tests/fuzz/fuzz.h"

#include <math.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena arena = {0};
    Error error = {0};
    List messages = {0};
    if (accepted(bs_midi_read(data, size, &messages, &arena, &error), &error)) {
        const Song song = bs_song_of(messages, &arena);
        double last = 0.0;
        for (size_t n = 0; n < song.count; n++) {
            const SongNote *note = &song.notes[n];
            require(isfinite(note->start) && note->start >= last && note->end >= note->start,
                    "notes are in order");
            require(note->key < BS_MIDI_KEYS && note->channel < BS_MIDI_CHANNELS &&
                        note->velocity > 0,
                    "a note can be played");
            last = note->start;
        }
    }
    bs_arena_free(&arena);
    return 0;
}
