/* A piece of music as the notes that are played. */
#ifndef BS_MUSIC_SONG_H
#define BS_MUSIC_SONG_H

#include "music/midi.h"

enum { BS_DRUM_CHANNEL = 9, BS_MAX_NOTES = 1000000 };

typedef struct {
    double start; /* s */
    double end;   /* when its key and its channel's sustain pedal are both up; infinite if never */
    uint8_t key, velocity, channel;
} SongNote;

typedef struct {
    const char *path;
    SongNote *notes; /* in order of their start */
    size_t count;
    bool bends; /* whether the pitch wheel is moved */
} Song;

/* On failure the arena is marked. */
Song bs_song_of(List messages, Arena *arena);

/* Reads a MIDI file, which must have notes. The message starts with `path`. */
bool bs_song_read(const char *path, Song *song, Arena *arena, Error *error);

#endif
