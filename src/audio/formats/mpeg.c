/* An MPEG stream is a row of frames, each of which starts where the last one ends. They are walked
 * through once without decoding, to find gaps and where the audio ends. */
#include "audio/formats/mpeg.h"

#include <mpg123.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* Other bytes often pass for a frame or two, but not for this many in a row. */
    CONVINCING_RUN = 6,
    MOST_PADDING_BYTES = 1 << 20,
    BUFFER_BYTES = 1 << 14,
    BLOCK_SAMPLES = 4608,
};

struct Mpeg {
    mpg123_handle *handle;
    int64_t origin; /* the byte of the file that the library takes for its first */
    FileView view;  /* with positions counted from there */
    /* Between frames, the library reads one byte at a time. */
    unsigned char buffer[BUFFER_BYTES];
    int64_t buffer_start, buffer_end; /* positions in the file */
};

/* Frames in a row. */
typedef struct {
    int64_t start, end; /* bytes */
    int64_t frames;
    double seconds;
    MpegLayout layout;
    int layer;
} Run;

typedef struct {
    FileView file;
    int64_t stated_frames; /* by a Xing or Info header; 0 without one */
    Run audio;             /* the runs so far that are audio, as one */
} Survey;

static bool has_frame_at(FileView file, int64_t position)
{
    return bs_view_number(file, position, 2, true) >= 0xFFE0;
}

/* Its frames state no size, so that almost any bytes can pass for a run of them. */
static bool is_free_format(FileView file, const Run *run)
{
    return bs_view_number(file, run->start + 2, 1, true) < 0x10;
}

/* Files that were joined end to end have their tags between them. */
static bool has_tag_at(FileView file, int64_t position)
{
    return bs_view_has(file, position, "ID3") || bs_view_has(file, position, "TAG") ||
           bs_view_has(file, position, "APETAGEX") || bs_view_has(file, position, "LYRICSBEGIN");
}

bool bs_mpeg_starts(FileView file)
{
    return has_frame_at(file, file.position);
}

static int64_t least(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static ssize_t read_bytes(void *context, void *bytes, size_t count)
{
    Mpeg *mpeg = context;
    const int64_t at = mpeg->origin + mpeg->view.position;
    if (at < mpeg->buffer_start || at >= mpeg->buffer_end) {
        FileView file = {mpeg->view.descriptor, mpeg->origin + mpeg->view.length, at};
        if (bs_view_read(&file, mpeg->buffer, BUFFER_BYTES) < 0) {
            return -1;
        }
        mpeg->buffer_start = at;
        mpeg->buffer_end = file.position;
    }
    const int64_t size = least((int64_t)count, mpeg->buffer_end - at);
    memcpy(bytes, mpeg->buffer + (at - mpeg->buffer_start), (size_t)size);
    mpeg->view.position += size;
    return size;
}

static off_t seek_bytes(void *context, off_t offset, int whence)
{
    return bs_view_seek(&((Mpeg *)context)->view, offset, whence);
}

/* Starts the library afresh, on these bytes of the file alone. */
static bool restart(Mpeg *mpeg, int64_t start, int64_t end)
{
    mpg123_close(mpeg->handle);
    mpeg->origin = start;
    mpeg->view = (FileView){.descriptor = mpeg->view.descriptor, .length = end - start};
    mpeg->buffer_start = mpeg->buffer_end = 0;
    return mpg123_open_handle(mpeg->handle, mpeg) == MPG123_OK;
}

static Mpeg *create(FileView file)
{
    Mpeg *mpeg = calloc(1, sizeof(*mpeg));
    mpg123_handle *handle = mpeg ? mpg123_new(NULL, NULL) : NULL;
    if (!handle) {
        free(mpeg);
        return NULL;
    }
    mpeg->handle = handle;
    mpeg->view = file;
    mpg123_param(handle, MPG123_ADD_FLAGS,
                 MPG123_QUIET | MPG123_FORCE_FLOAT | MPG123_GAPLESS | MPG123_SKIP_ID3V2, 0.0);
    mpg123_param(handle, MPG123_RESYNC_LIMIT, -1, 0.0);
    mpg123_replace_reader_handle(handle, read_bytes, seek_bytes, NULL);
    return mpeg;
}

/* A run of one frame, or of none at the end of the file. */
static Run next_frame(mpg123_handle *handle)
{
    const int result = mpg123_framebyframe_next(handle);
    struct mpg123_frameinfo info;
    if ((result != MPG123_OK && result != MPG123_NEW_FORMAT) ||
        mpg123_info(handle, &info) != MPG123_OK) {
        return (Run){0};
    }
    const int64_t start = mpg123_framepos(handle);
    return (Run){.start = start,
                 .end = start + info.framesize,
                 .frames = 1,
                 .seconds = mpg123_tpf(handle),
                 .layout = {(int)info.rate, info.mode == MPG123_M_MONO ? 1 : 2},
                 .layer = info.layer};
}

static bool same_layout(const Run *a, const Run *b)
{
    return a->layout.rate == b->layout.rate && a->layout.channels == b->layout.channels;
}

static void extend(Run *run, const Run *more)
{
    run->end = more->end;
    run->frames += more->frames;
    run->seconds += more->seconds;
}

static bool is_audio(const Survey *survey, const Run *run)
{
    const bool convincing = run->frames >= CONVINCING_RUN;
    if (survey->audio.frames > 0) {
        return convincing && run->layer == survey->audio.layer;
    }
    if (survey->stated_frames > 0) {
        return true;
    }
    /* Quiet samples with no header pass for frames of layer I, even for long runs of them. */
    if (run->start == survey->file.position) {
        return run->layer > 1 ? run->frames > 1 : run->end - run->start > survey->file.length / 2;
    }
    return convincing && run->layer > 1 && !is_free_format(survey->file, run);
}

static bool add_run(Survey *survey, const Run *run, Error *error)
{
    Run *audio = &survey->audio;
    if (audio->frames == 0) {
        *audio = *run;
        return true;
    }
    if (run->start != audio->end && !has_tag_at(survey->file, audio->end)) {
        return BS_FAIL(error, BS_BAD_INPUT, "it is damaged: its frames break off at %.4g s",
                       audio->seconds);
    }
    if (!same_layout(audio, run)) {
        return BS_FAIL(error, BS_BAD_INPUT,
                       "its rate or channels change at %.4g s; convert it to WAV", audio->seconds);
    }
    extend(audio, run);
    return true;
}

static bool walk_frames(mpg123_handle *handle, Survey *survey, Error *error)
{
    Run frame = next_frame(handle);
    /* With no stated length and no file size to guess from, the library counts what it has read. */
    mpg123_set_filesize(handle, -1);
    const int64_t known_frames = frame.frames > 0 ? mpg123_framelength(handle) : 0;
    survey->stated_frames = known_frames > 1 ? known_frames : 0;
    const int64_t latest_start = survey->file.position + MOST_PADDING_BYTES;
    while (frame.frames > 0 && (survey->audio.frames > 0 || frame.start <= latest_start)) {
        Run run = frame;
        for (frame = next_frame(handle);
             frame.frames > 0 && frame.start == run.end && same_layout(&frame, &run);
             frame = next_frame(handle)) {
            extend(&run, &frame);
        }
        if (is_audio(survey, &run) && !add_run(survey, &run, error)) {
            return false;
        }
    }
    return true;
}

static bool check_end(const Survey *survey, Error *error)
{
    const Run *audio = &survey->audio;
    /* Some encoders count the frame that holds the Xing header, which has no sound. */
    if (audio->frames + 1 < survey->stated_frames) {
        return BS_FAIL(error, BS_BAD_INPUT,
                       "it is cut short or damaged: it holds %.4g s of the %.4g s that it states",
                       audio->seconds,
                       audio->seconds * (double)survey->stated_frames / (double)audio->frames);
    }
    return audio->frames == survey->stated_frames || !has_frame_at(survey->file, audio->end) ||
           BS_FAIL(error, BS_BAD_INPUT, "it is cut short: it ends inside a frame, at %.4g s",
                   audio->seconds);
}

bool bs_mpeg_open(FileView file, Mpeg **mpeg, MpegLayout *layout, Error *error)
{
    Survey survey = {.file = file};
    *mpeg = create(file);
    bool ok = ((*mpeg && restart(*mpeg, 0, file.length)) || BS_FAIL_MEMORY(error)) &&
              walk_frames((*mpeg)->handle, &survey, error);
    const bool found = ok && survey.audio.frames > 0;
    if (found) {
        *layout = survey.audio.layout;
        /* A Xing header comes before the audio, and says how much of it the encoder added. */
        const int64_t start = survey.stated_frames > 0 ? 0 : survey.audio.start;
        ok = check_end(&survey, error) &&
             (restart(*mpeg, start, survey.audio.end) || BS_FAIL_MEMORY(error));
    }
    if (!ok || !found) {
        bs_mpeg_destroy(*mpeg);
        *mpeg = NULL;
    }
    return ok;
}

void bs_mpeg_destroy(Mpeg *mpeg)
{
    if (mpeg) {
        mpg123_delete(mpeg->handle);
        free(mpeg);
    }
}

bool bs_mpeg_read(Mpeg *mpeg, double *samples, size_t *count, Error *error)
{
    float block[BLOCK_SAMPLES];
    const size_t wanted = *count < BLOCK_SAMPLES ? *count : BLOCK_SAMPLES;
    size_t bytes = 0;
    int result = MPG123_NEW_FORMAT;
    while (result == MPG123_NEW_FORMAT && bytes == 0) {
        result = mpg123_read(mpeg->handle, block, wanted * sizeof(float), &bytes);
    }
    *count = bytes / sizeof(float);
    for (size_t i = 0; i < *count; i++) {
        samples[i] = block[i];
    }
    return result != MPG123_ERR ||
           BS_FAIL(error, BS_BAD_INPUT, "it is damaged: %s", mpg123_strerror(mpeg->handle));
}
