/* A file is read twice: the onset and the channels to keep depend on all of it. */
#include "audio/analysis/recording.h"

#include "audio/reader.h"

#include <math.h>
#include <string.h>

static const double onset_fraction = 0.05;

typedef struct {
    double least, most;
    long double sum;
    double swing; /* the furthest from the mean */
} Tally;

/* Sets the number of frames, and `end` to just after the last that is not all zeros. */
static bool tally_frames(AudioReader *reader, Recording *recording, Tally *tallies, uint64_t *end,
                         Error *error)
{
    for (const double *frame = NULL; (frame = bs_audio_reader_next(reader)); recording->frames++) {
        for (size_t c = 0; c < recording->channels; c++) {
            Tally *tally = &tallies[c];
            if (!isfinite(frame[c])) {
                return BS_FAIL(error, BS_BAD_INPUT, "channel %zu is not a finite number at %.6g s",
                               c + 1, (double)recording->frames / reader->info.samplerate);
            }
            const bool first = recording->frames == 0;
            tally->least = first || frame[c] < tally->least ? frame[c] : tally->least;
            tally->most = first || frame[c] > tally->most ? frame[c] : tally->most;
            tally->sum += frame[c];
            *end = frame[c] != 0.0 ? recording->frames + 1 : *end;
        }
    }
    return bs_audio_reader_check(reader, error);
}

static ChannelLevels sum_up(Tally *tally, uint64_t frames)
{
    /* Clamping keeps rounding in the sum from giving a constant channel a swing. */
    const double mean =
        fmin(fmax((double)(tally->sum / (long double)frames), tally->least), tally->most);
    tally->swing = fmax(tally->most - mean, mean - tally->least);
    return (ChannelLevels){.peak = fmax(fabs(tally->least), fabs(tally->most)), .dc = mean};
}

/* What the first pass decides for the second. */
typedef struct {
    bool whole; /* whether the channels keep their order, and what precedes the onset is kept */
    size_t channels[BS_MAX_KEPT_CHANNELS];
    uint64_t end;
} Selection;

/* Selects the first channels or those with the largest swings, and overwrites their swings. */
static void select_channels(Recording *recording, Tally *tallies, Selection *selection)
{
    Sound *sound = &recording->sound;
    while (sound->channels < recording->channels && sound->channels < BS_MAX_KEPT_CHANNELS) {
        size_t loudest = selection->whole ? sound->channels : 0;
        for (size_t c = 1; !selection->whole && c < recording->channels; c++) {
            loudest = tallies[c].swing > tallies[loudest].swing ? c : loudest;
        }
        sound->scale = fmax(sound->scale, tallies[loudest].swing);
        tallies[loudest].swing = -1.0;
        selection->channels[sound->channels++] = loudest;
    }
}

static bool survey(AudioReader *reader, Recording *recording, Selection *selection, Arena *arena,
                   Error *error)
{
    recording->channels = (size_t)reader->info.channels;
    recording->sound.rate = reader->info.samplerate;
    recording->levels = BS_NEW(arena, ChannelLevels, recording->channels);
    Tally *tallies = BS_NEW(arena, Tally, recording->channels);
    if (!bs_arena_ok(arena, error) ||
        !tally_frames(reader, recording, tallies, &selection->end, error)) {
        return false;
    }
    for (size_t c = 0; c < recording->channels; c++) {
        recording->levels[c] = sum_up(&tallies[c], recording->frames);
    }
    select_channels(recording, tallies, selection);
    return true;
}

static double kept_sample(const Recording *recording, const double *frame, size_t channel)
{
    const double scale = recording->sound.scale;
    return frame[channel] / scale - recording->levels[channel].dc / scale;
}

static const double *find_onset(AudioReader *reader, Recording *recording,
                                const Selection *selection)
{
    for (const double *frame = NULL; (frame = bs_audio_reader_next(reader)); recording->onset++) {
        for (size_t c = 0; c < recording->sound.channels; c++) {
            if (fabs(kept_sample(recording, frame, selection->channels[c])) >= onset_fraction) {
                return frame;
            }
        }
    }
    return NULL;
}

static bool keep_sound(AudioReader *reader, Recording *recording, const Selection *selection,
                       Arena *arena, Error *error)
{
    Sound *sound = &recording->sound;
    const double *frame =
        selection->whole ? bs_audio_reader_next(reader) : find_onset(reader, recording, selection);
    const uint64_t rest = selection->end > recording->onset ? selection->end - recording->onset : 0;
    const size_t room = BS_MAX_KEPT_SAMPLES / sound->channels;
    recording->cut = rest > room;
    const size_t length = recording->cut ? room : (size_t)rest;
    for (size_t c = 0; c < sound->channels; c++) {
        sound->samples[c] = BS_NEW(arena, float, length);
    }
    if (!bs_arena_ok(arena, error)) {
        return false;
    }
    for (; frame && sound->length < length; frame = bs_audio_reader_next(reader), sound->length++) {
        for (size_t c = 0; c < sound->channels; c++) {
            sound->samples[c][sound->length] =
                (float)kept_sample(recording, frame, selection->channels[c]);
        }
    }
    return true;
}

static bool read_file(const char *path, bool whole, Recording *recording, Arena *arena,
                      Error *error)
{
    *recording = (Recording){0};
    AudioReader first = {0};
    AudioReader second = {0};
    Selection selection = {.whole = whole};
    FILE *stream = bs_audio_reader_open(path, error);
    bool ok = stream && bs_audio_reader_begin(&first, stream, arena, error) &&
              survey(&first, recording, &selection, arena, error);
    bs_audio_reader_end(&first);
    if (ok && recording->sound.scale > 0.0) {
        ok = bs_audio_reader_begin(&second, stream, arena, error) &&
             (second.info.channels == first.info.channels ||
              BS_FAIL(error, BS_BAD_INPUT, "it changed while it was being read")) &&
             keep_sound(&second, recording, &selection, arena, error);
    }
    bs_audio_reader_end(&second);
    if (stream) {
        fclose(stream);
    }
    if (!ok) {
        bs_error_prefix(error,
                        "cannot read %s: ", strcmp(path, "-") != 0 ? path : "standard input");
    }
    return ok;
}

bool bs_recording_read(const char *path, Recording *recording, Arena *arena, Error *error)
{
    return read_file(path, false, recording, arena, error);
}

bool bs_recording_read_whole(const char *path, Recording *recording, Arena *arena, Error *error)
{
    return read_file(path, true, recording, arena, error);
}

Sound bs_sound_excerpt(const Sound *sound, size_t start, size_t length)
{
    Sound excerpt = *sound;
    excerpt.length = length;
    for (size_t c = 0; start > 0 && c < sound->channels; c++) {
        excerpt.samples[c] += start;
    }
    return excerpt;
}

size_t bs_sound_samples(const Sound *sound, double seconds)
{
    return (size_t)fmin(round(seconds * sound->rate), (double)sound->length);
}
