#include "music/song.h"

#include "base/infile.h"

#include <math.h>
#include <stdlib.h>

enum {
    SUSTAIN = 64,
    ALL_SOUND_OFF = 120,
    RESET_CONTROLLERS = 121,
    ALL_NOTES_OFF = 123,
    WHEEL_CENTRE = 64
};

typedef struct {
    SongNote *sounding[BS_MIDI_KEYS];
    unsigned fingers[BS_MIDI_KEYS]; /* A key may go down again before it has come up. */
    bool pedal;
} Channel;

static void end_note(Channel *channel, size_t key, double time)
{
    if (channel->sounding[key]) {
        channel->sounding[key]->end = time;
        channel->sounding[key] = NULL;
    }
}

static void control(Channel *channel, const MidiMessage *message)
{
    const uint8_t number = message->data[0];
    if (number == SUSTAIN || number == RESET_CONTROLLERS || number == ALL_SOUND_OFF) {
        channel->pedal = number == SUSTAIN && message->data[1] >= 64;
    }
    for (size_t key = 0; key < BS_MIDI_KEYS; key++) {
        channel->fingers[key] *= number != ALL_NOTES_OFF && number != ALL_SOUND_OFF;
        if (!channel->fingers[key] && !channel->pedal) {
            end_note(channel, key, message->time);
        }
    }
}

static bool starts_note(const MidiMessage *message)
{
    return message->kind == BS_NOTE_ON && message->data[1] > 0;
}

static void play(Song *song, Channel *channel, const MidiMessage *message)
{
    const uint8_t key = message->data[0];
    if (starts_note(message)) {
        end_note(channel, key, message->time);
        channel->fingers[key]++;
        channel->sounding[key] = &song->notes[song->count++];
        *channel->sounding[key] =
            (SongNote){message->time, HUGE_VAL, key, message->data[1], message->channel};
    } else if (message->kind == BS_NOTE_ON || message->kind == BS_NOTE_OFF) {
        channel->fingers[key] -= channel->fingers[key] > 0;
        if (!channel->fingers[key] && !channel->pedal) {
            end_note(channel, key, message->time);
        }
    } else if (message->kind == BS_CONTROL) {
        control(channel, message);
    } else if (message->kind == BS_PITCH_BEND) {
        song->bends = song->bends || message->data[1] != WHEEL_CENTRE;
    }
}

Song bs_song_of(List messages, Arena *arena)
{
    const MidiMessage *items = messages.items;
    size_t count = 0;
    for (size_t m = 0; m < messages.count; m++) {
        count += starts_note(&items[m]);
    }
    Song song = {.notes = BS_NEW(arena, SongNote, count)};
    Channel *channels = BS_NEW(arena, Channel, BS_MIDI_CHANNELS);
    for (size_t m = 0; !arena->failed && m < messages.count; m++) {
        play(&song, &channels[items[m].channel], &items[m]);
    }
    return song;
}

bool bs_song_read(const char *path, Song *song, Arena *arena, Error *error)
{
    Contents contents;
    Arena scratch = {0};
    List messages;
    bool ok =
        bs_infile_read(path, "a MIDI", &contents, error) &&
        bs_midi_read((const uint8_t *)contents.bytes, contents.size, &messages, &scratch, error);
    if (ok) {
        *song = bs_song_of(messages, arena);
        song->path = path;
        ok = bs_arena_ok(arena, error) &&
             ((song->count > 0 && song->count <= BS_MAX_NOTES) ||
              BS_FAIL(error, BS_BAD_INPUT, "it has %zu notes; expected 1 to %d", song->count,
                      BS_MAX_NOTES));
    }
    if (!ok) {
        bs_error_prefix(error, "%s: ", path);
    }
    bs_arena_free(&scratch);
    free(contents.bytes);
    return ok;
}
