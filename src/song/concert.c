#include "song/concert.h"

#include "audio/sound_file.h"
#include "base/folder.h"
#include "base/note.h"
#include "base/runner.h"

#include <unistd.h>

/* The outermost bodies sit this far from the centre, if they are two octaves or more apart. */
static const double widest_pan = 0.7;

typedef struct {
    Voice voice;
    unsigned key;
    FILE *file;
    bool played;
} Seat;

typedef struct {
    Arena arena;
    Seat seats[BS_MIDI_KEYS];
    size_t count, mixed;
    bool pitched;
    RenderOptions options;
    Concert *concert;
} Stage;

/* General MIDI keeps a channel for drums, whose keys are no pitches. */
static bool plays_drums_too(const Song *song)
{
    size_t drums = 0;
    for (size_t n = 0; n < song->count; n++) {
        drums += song->notes[n].channel == BS_DRUM_CHANNEL;
    }
    return drums > 0 && drums < song->count;
}

/* Returns a voice of all the notes that are to be played. On failure the arena is marked. */
static Voice choose_notes(Stage *stage, const Song *song, double duration)
{
    Warnings *warnings = &stage->concert->report.warnings;
    const bool skips_drums = stage->pitched && plays_drums_too(song);
    if (skips_drums) {
        bs_warn(warnings, "%s: channel 10 is for drums, and was left out", song->path);
    }
    if (song->bends && stage->pitched) {
        bs_warn(warnings, "%s: the pitch wheel is ignored", song->path);
    }
    Voice all = {.notes = BS_NEW(&stage->arena, SongNote, song->count), .duration = duration};
    for (const SongNote *note = song->notes; all.notes && note < song->notes + song->count;
         note++) {
        if (!(note->start + 1e-3 >= duration) &&
            !(skips_drums && note->channel == BS_DRUM_CHANNEL)) {
            all.notes[all.count++] = *note;
            all.last_start = note->start;
            all.last_end = fmax(all.last_end, isfinite(note->end) ? note->end : 0.0);
        }
    }
    return all;
}

static bool take_seat(Stage *stage, const Voice *all, unsigned key, double hz, Error *error)
{
    Seat seat = {.voice = *all, .key = key};
    if (stage->pitched) {
        seat.voice.source.note = hz;
        seat.voice.count = 0;
        for (size_t n = 0; n < all->count; n++) {
            seat.voice.count += all->notes[n].key == key;
        }
        SongNote *next = seat.voice.notes = BS_NEW(&stage->arena, SongNote, seat.voice.count);
        for (size_t n = 0; next && n < all->count; n++) {
            if (all->notes[n].key == key) {
                *next++ = all->notes[n];
            }
        }
    }
    if (!bs_arena_ok(&stage->arena, error) || seat.voice.count == 0) {
        return !stage->arena.failed;
    }
    const int descriptor = bs_temporary_file(error);
    seat.file = descriptor < 0 ? NULL : fdopen(descriptor, "w+");
    stage->seats[stage->count] = seat;
    stage->count += seat.file != NULL;
    return descriptor >= 0 && (seat.file || BS_FAIL_MEMORY(error));
}

static bool set_stage(Stage *stage, const Source *source, const Programme *programme,
                      double duration, Error *error)
{
    Voice all = choose_notes(stage, &programme->song, duration);
    all.source = *source;
    stage->concert->notes = all.count;
    bool ok =
        bs_arena_ok(&stage->arena, error) &&
        (all.count > 0 || BS_FAIL(error, BS_BAD_INPUT,
                                  "%s: no note starts in the first %g s; use a longer --duration",
                                  programme->song.path, duration)) &&
        (all.last_start + 1e-3 < BS_MAX_SECONDS ||
         BS_FAIL(
             error, BS_BAD_INPUT,
             "%s: its last note is at %.6g s; expected at most %d s, so set --duration or split it",
             programme->song.path, all.last_start, BS_MAX_SECONDS));
    for (unsigned key = 0; ok && key < (stage->pitched ? BS_MIDI_KEYS : 1); key++) {
        ok = take_seat(stage, &all, key, programme->scale.hz[key], error);
    }
    stage->concert->bodies = stage->count;
    return ok;
}

static bool play_voice(void *context, size_t index, Observer observer, Error *error)
{
    const Stage *stage = context;
    RenderOptions options = stage->options;
    options.observer = observer;
    return bs_voice_play(&stage->seats[index].voice, &options, stage->seats[index].file, error);
}

static const char *label_of(Stage *stage, const Seat *seat)
{
    char name[8];
    return stage->pitched ? bs_arena_print(&stage->arena, "at %s: ", bs_key_name(seat->key, name))
                          : "";
}

static double pan_of(const Stage *stage, const Seat *seat)
{
    const double low = stage->seats[0].key;
    const double high = stage->seats[stage->count - 1].key;
    return stage->pitched ? widest_pan * (2.0 * seat->key - low - high) / fmax(high - low, 24.0)
                          : (double)NAN;
}

/* Voices are added in the order of their keys, however they finish, so the sum's bytes are fixed.
 */
static bool mix_voices(void *context, size_t index, const Error *failure, Error *error)
{
    Stage *stage = context;
    if (failure) {
        return BS_FAIL(error, failure->status, "%s%s", label_of(stage, &stage->seats[index]),
                       failure->message);
    }
    stage->seats[index].played = true;
    for (; stage->mixed < stage->count && stage->seats[stage->mixed].played; stage->mixed++) {
        const Seat *seat = &stage->seats[stage->mixed];
        VoiceReport report;
        rewind(seat->file);
        if (!bs_mix_add(&stage->concert->mix, seat->file, pan_of(stage, seat), &report, error)) {
            return false;
        }
        VoiceReport *total = &stage->concert->report;
        total->beads += report.beads;
        total->springs += report.springs;
        total->hinges += report.hinges;
        total->limp = total->limp || report.limp;
        bs_warn_of_new(&total->warnings, &report.warnings, label_of(stage, seat));
        (void)!ftruncate(fileno(seat->file), 0); /* Only to free the disk sooner. */
    }
    return true;
}

static bool write_files(Concert *concert, OutFile *const files[2], const RenderOptions *options,
                        Error *error)
{
    const Mix *mix = &concert->mix;
    if (!bs_take_master(mix->take, &options->mastering, &concert->figures.gain_db,
                        &concert->report.warnings, error) ||
        (files[0] && !bs_sound_file_write(files[0], options->paths.audio, mix->take,
                                          &options->mastering, error))) {
        return false;
    }
    if (files[1]) {
        bs_trace_write_header(bs_outfile_stream(files[1]), concert->report.limp);
        for (size_t r = 0; r < mix->row_count; r++) {
            bs_trace_write_row(bs_outfile_stream(files[1]), &mix->rows[r], concert->report.limp);
        }
    }
    return bs_outfiles_commit(files, 2, error);
}

static bool open_files(const Source *source, const Song *song, const RenderOptions *options,
                       const Preset *preset, OutFile *files[2], Error *error)
{
    const char *const paths[] = {options->paths.audio, options->paths.trace};
    bool ok = bs_outputs_check_preset(&options->paths, preset, source->path, error) &&
              bs_outputs_check(&options->paths, song->path, error) &&
              (!paths[0] || bs_sound_file_check(paths[0], options->mastering.bits,
                                                preset->pickups.items ? preset->pickups.count : 2,
                                                (unsigned)preset->render.sample_rate, error));
    for (size_t f = 0; ok && f < 2; f++) {
        files[f] = paths[f] ? bs_outfile_create(paths[f], error) : NULL;
        ok = files[f] || !paths[f];
    }
    return ok;
}

bool bs_concert_play(const Source *source, const Programme *programme, const RenderOptions *options,
                     Concert *concert, Error *error)
{
    *concert = (Concert){0};
    Stage stage = {.options = *options, .concert = concert};
    Preset preset;
    OutFile *files[2] = {NULL, NULL};
    bool ok = bs_source_read(source, &preset, &stage.arena, error) &&
              open_files(source, &programme->song, options, &preset, files, error);
    if (ok) {
        const double duration = programme->timed ? preset.render.duration : (double)NAN;
        stage.pitched = source->note == 0.0 && bs_preset_is_pitched(&preset);
        stage.options.mastering.seed = preset.render.seed;
        ok = set_stage(&stage, source, programme, duration, error);
        stage.options.threads =
            !options->threads && stage.count > 1 && programme->jobs > 1 ? 1 : options->threads;
        ok = ok &&
             bs_runner_run(&(Crew){programme->jobs, options->observer},
                           &(Tasks){stage.count, &stage, play_voice, mix_voices}, error) &&
             bs_mix_finish(&concert->mix, duration, &concert->figures, error) &&
             write_files(concert, files, &stage.options, error);
    }
    for (size_t s = 0; s < stage.count; s++) {
        fclose(stage.seats[s].file);
    }
    bs_outfile_destroy(files[0]);
    bs_outfile_destroy(files[1]);
    bs_arena_free(&stage.arena);
    return ok;
}
