/* One body playing its notes of a song. Where it falls silent between notes, it is not computed: it
 * plays in phrases, each from rest. */
#ifndef BS_SONG_VOICE_H
#define BS_SONG_VOICE_H

#include "job/render.h"
#include "music/song.h"

typedef struct {
    Source source;
    SongNote *notes; /* in order of their start */
    size_t count;
    double last_start, last_end; /* of the whole song, s */
    double duration;             /* at which the song is cut, or NAN */
} Voice;

/* In a voice's file each is followed by its trace's rows and its take. The last has neither, and is
 * followed by the VoiceReport. */
typedef struct {
    size_t first_frame, first_row, row_count;
} PhraseHeader;

typedef struct {
    size_t beads, springs, hinges;
    bool limp;
    Warnings warnings;
} VoiceReport;

/* Of `options`, only the kernels, the threads and the observer count. */
bool bs_voice_play(const Voice *voice, const RenderOptions *options, FILE *out, Error *error);

#endif
