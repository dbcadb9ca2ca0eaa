/* A file is read twice: the onset and the channels to keep depend on all of it. */
#include "audio/recording.h"

#include <errno.h>
#include <math.h>
#include <sndfile.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BLOCK_SAMPLES = 1 << 16, LARGEST_PIPED_GIB = 4 };
static const double onset_fraction = 0.05;

static bool fail_system(Error *error)
{
    return BS_FAIL(error, BS_BAD_INPUT, "%s", strerror(errno));
}

static bool copy_pipe(FILE *pipe, FILE *copy, Error *error)
{
    char bytes[BUFSIZ];
    uint64_t total = 0;
    for (size_t size = 0; (size = fread(bytes, 1, sizeof bytes, pipe)) > 0;) {
        total += size;
        if (total > (uint64_t)LARGEST_PIPED_GIB << 30U) {
            return BS_FAIL(error, BS_BAD_INPUT, "a pipe may carry %d GiB at most; use a file",
                           LARGEST_PIPED_GIB);
        }
        if (fwrite(bytes, 1, size, copy) != size) {
            break;
        }
    }
    if (ferror(copy) || fflush(copy) != 0) {
        return BS_FAIL(error, BS_CANNOT_WRITE, "no temporary copy could be written: %s",
                       strerror(errno));
    }
    return !ferror(pipe) || fail_system(error);
}

/* A stream that can be read again: the file itself, or a copy of what a pipe carries. */
static FILE *open_seekable(const char *path, Error *error)
{
    FILE *file = strcmp(path, "-") == 0 ? fdopen(dup(STDIN_FILENO), "rb") : fopen(path, "rb");
    if (!file) {
        fail_system(error);
        return NULL;
    }
    if (lseek(fileno(file), 0, SEEK_CUR) >= 0) {
        return file;
    }
    FILE *copy = tmpfile();
    const bool ok = copy ? copy_pipe(file, copy, error) : fail_system(error);
    fclose(file);
    if (copy && !ok) {
        fclose(copy);
    }
    return ok ? copy : NULL;
}

/* One reading of the file from its start. Not every format can seek, so each opens it anew. */
typedef struct {
    SNDFILE *file;
    SF_INFO info;
    double *block;
    size_t count, next; /* frames in `block` */
} Pass;

static bool begin_pass(Pass *pass, FILE *stream, Arena *arena, Error *error)
{
    struct stat status;
    if (fstat(fileno(stream), &status) != 0 || lseek(fileno(stream), 0, SEEK_SET) != 0) {
        return fail_system(error);
    }
    if (S_ISDIR(status.st_mode) || status.st_size == 0) {
        return BS_FAIL(error, BS_BAD_INPUT, "it is %s",
                       S_ISDIR(status.st_mode) ? "a folder" : "empty");
    }
    /* libsndfile closes the descriptor when it fails, whatever it is told, so it gets its own. */
    pass->file = sf_open_fd(dup(fileno(stream)), SFM_READ, &pass->info, SF_TRUE);
    if (!pass->file) {
        return BS_FAIL(error, BS_BAD_INPUT, "%s Expected audio such as WAV, AIFF, FLAC or Ogg",
                       sf_strerror(NULL));
    }
    pass->block = BS_NEW(arena, double, BLOCK_SAMPLES);
    return bs_arena_ok(arena, error);
}

static void end_pass(Pass *pass)
{
    if (pass->file) {
        sf_close(pass->file);
    }
}

/* A sample for each channel, or NULL at the end. The length in the header is not trusted. */
static const double *next_frame(Pass *pass)
{
    if (pass->next == pass->count) {
        const sf_count_t count =
            sf_readf_double(pass->file, pass->block, BLOCK_SAMPLES / pass->info.channels);
        pass->count = count > 0 ? (size_t)count : 0;
        pass->next = 0;
    }
    return pass->count > 0 ? pass->block + pass->next++ * (size_t)pass->info.channels : NULL;
}

typedef struct {
    double least, most;
    long double sum;
    double swing; /* the furthest from the mean */
} Tally;

/* Sets the number of frames, and `end` to just after the last that is not all zeros. */
static bool tally_frames(Pass *pass, Recording *recording, Tally *tallies, uint64_t *end,
                         Error *error)
{
    for (const double *frame = NULL; (frame = next_frame(pass)); recording->frames++) {
        for (size_t c = 0; c < recording->channels; c++) {
            Tally *tally = &tallies[c];
            if (!isfinite(frame[c])) {
                return BS_FAIL(error, BS_BAD_INPUT, "channel %zu is not a finite number at %.6g s",
                               c + 1, (double)recording->frames / pass->info.samplerate);
            }
            const bool first = recording->frames == 0;
            tally->least = first || frame[c] < tally->least ? frame[c] : tally->least;
            tally->most = first || frame[c] > tally->most ? frame[c] : tally->most;
            tally->sum += frame[c];
            *end = frame[c] != 0.0 ? recording->frames + 1 : *end;
        }
    }
    if (sf_error(pass->file) != SF_ERR_NO_ERROR) {
        return BS_FAIL(error, BS_BAD_INPUT, "it is damaged: %s", sf_strerror(pass->file));
    }
    return recording->frames > 0 || BS_FAIL(error, BS_BAD_INPUT, "it holds no samples");
}

static ChannelLevels sum_up(Tally *tally, uint64_t frames)
{
    /* Clamping keeps rounding in the sum from giving a constant channel a swing. */
    const double mean = fmin(fmax((double)(tally->sum / frames), tally->least), tally->most);
    tally->swing = fmax(tally->most - mean, mean - tally->least);
    return (ChannelLevels){.peak = fmax(fabs(tally->least), fabs(tally->most)), .dc = mean};
}

/* What the first pass decides for the second. */
typedef struct {
    size_t channels[BS_MAX_KEPT_CHANNELS];
    uint64_t end;
} Selection;

/* Uses up the swings. */
static void select_loudest(Recording *recording, Tally *tallies, Selection *selection)
{
    Sound *sound = &recording->sound;
    while (sound->channels < recording->channels && sound->channels < BS_MAX_KEPT_CHANNELS) {
        size_t loudest = 0;
        for (size_t c = 1; c < recording->channels; c++) {
            loudest = tallies[c].swing > tallies[loudest].swing ? c : loudest;
        }
        sound->scale = fmax(sound->scale, tallies[loudest].swing);
        tallies[loudest].swing = -1.0;
        selection->channels[sound->channels++] = loudest;
    }
}

static bool survey(Pass *pass, Recording *recording, Selection *selection, Arena *arena,
                   Error *error)
{
    recording->channels = (size_t)pass->info.channels;
    recording->sound.rate = pass->info.samplerate;
    recording->levels = BS_NEW(arena, ChannelLevels, recording->channels);
    Tally *tallies = BS_NEW(arena, Tally, recording->channels);
    if (!bs_arena_ok(arena, error) ||
        !tally_frames(pass, recording, tallies, &selection->end, error)) {
        return false;
    }
    for (size_t c = 0; c < recording->channels; c++) {
        recording->levels[c] = sum_up(&tallies[c], recording->frames);
    }
    select_loudest(recording, tallies, selection);
    return true;
}

static double kept_sample(const Recording *recording, const double *frame, size_t channel)
{
    const double scale = recording->sound.scale;
    return frame[channel] / scale - recording->levels[channel].dc / scale;
}

static const double *find_onset(Pass *pass, Recording *recording, const Selection *selection)
{
    for (const double *frame = NULL; (frame = next_frame(pass)); recording->onset++) {
        for (size_t c = 0; c < recording->sound.channels; c++) {
            if (fabs(kept_sample(recording, frame, selection->channels[c])) >= onset_fraction) {
                return frame;
            }
        }
    }
    return NULL;
}

static bool keep_sound(Pass *pass, Recording *recording, const Selection *selection, Arena *arena,
                       Error *error)
{
    Sound *sound = &recording->sound;
    const double *frame = find_onset(pass, recording, selection);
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
    for (; frame && sound->length < length; frame = next_frame(pass), sound->length++) {
        for (size_t c = 0; c < sound->channels; c++) {
            sound->samples[c][sound->length] =
                (float)kept_sample(recording, frame, selection->channels[c]);
        }
    }
    return true;
}

bool bs_recording_read(const char *path, Recording *recording, Arena *arena, Error *error)
{
    *recording = (Recording){0};
    Pass first = {0};
    Pass second = {0};
    Selection selection = {0};
    FILE *stream = open_seekable(path, error);
    bool ok = stream && begin_pass(&first, stream, arena, error) &&
              survey(&first, recording, &selection, arena, error);
    end_pass(&first);
    if (ok && recording->sound.scale > 0.0) {
        ok = begin_pass(&second, stream, arena, error) &&
             (second.info.channels == first.info.channels ||
              BS_FAIL(error, BS_BAD_INPUT, "it changed while it was being read")) &&
             keep_sound(&second, recording, &selection, arena, error);
    }
    end_pass(&second);
    if (stream) {
        fclose(stream);
    }
    if (!ok) {
        bs_error_prefix(error,
                        "cannot read %s: ", strcmp(path, "-") != 0 ? path : "standard input");
    }
    return ok;
}

size_t bs_sound_samples(const Sound *sound, double seconds)
{
    return (size_t)fmin(round(seconds * sound->rate), (double)sound->length);
}
