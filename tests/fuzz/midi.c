/* Bytes to MIDI messages, and those to the notes that a preset plays. */
#include "song/arrangement.h"
#include "tests/fuzz/fuzz.h"

#include <math.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena arena = {0};
    Error error = {0};
    List messages = {0};
    if (accepted(bs_midi_read(data, size, &messages, &arena, &error), &error)) {
        Song song = bs_song_of(messages, &arena);
        double last = 0.0;
        for (size_t n = 0; n < song.count; n++) {
            const SongNote *note = &song.notes[n];
            require(isfinite(note->start) && note->start >= last && note->end >= note->start,
                    "notes are in order");
            require(note->key < BS_MIDI_KEYS && note->velocity > 0, "a note can be played");
            last = note->start;
        }
        static Warnings warnings;
        warnings.count = 0;
        song.path = "song.mid";
        const Scale scale = bs_scale_equal(440.0);
        const Abilities abilities = {.pitched = true, .bowed = size % 2, .pans = true};
        const Arrangement all = bs_arrange(&song, &scale, abilities, NAN, &arena, &warnings);
        for (const PlayedNote *note = all.notes; note < all.notes + all.count; note++) {
            const ChannelGroup *group = &all.groups[note->group];
            require(note->silenced > note->start && note->silenced >= note->end && note->hz > 0.0,
                    "a note is heard");
            require(bs_curve_at(&group->gain, note->start) > -1e-9 &&
                        fabs(bs_curve_at(&group->pan, note->start)) < 1.0 + 1e-9 &&
                        bs_curve_at(&group->bow_speed, note->start) < 1.0 + 1e-9,
                    "its controls are in range");
        }
    }
    bs_arena_free(&arena);
    return 0;
}
