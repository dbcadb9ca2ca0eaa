#include "audio/sinusoids/recorded_stroke.h"

#include "audio/sinusoids/clipping.h"
#include "audio/sinusoids/hum.h"
#include "audio/sinusoids/onsets.h"
#include "audio/sinusoids/stroke_end.h"

#include <math.h>
#include <string.h>

static const double shortest_seconds = 0.05, longest_seconds = 12.0;
static const double alone_seconds = 0.8; /* a stroke needs this long, or less if it dies */
static const double least_peak = 1e-4;   /* of full scale; three steps of a 16-bit file */

/* As ratios of powers: an onset that counts as a stroke, against the loudest; how far a stroke must
 * rise above what still rings; and how far it must fall to have died. */
static const double weakest_stroke = 0.01, least_rise = 10.0, died = 1e-3;

static const char remedy[] = "record one stroke and let it ring";

static double seconds_of(const Sound *sound, size_t samples)
{
    return (double)samples / sound->rate;
}

/* Whether the first stroke is only the steady noise or hum that the file begins with. */
static bool is_lead_in(const Sound *sound, Onsets strokes)
{
    const Onset *first = strokes.items;
    if (strokes.count < 2 || first[1].power < 4.0 * first->power) {
        return false;
    }
    const size_t half = (first[1].sample - first->sample + 1) / 2;
    return bs_sound_power(sound, first[1].sample - half, half) >
           0.6 * bs_sound_power(sound, first->sample, half);
}

/* The onsets that are loud enough to be strokes. */
static Onsets list_strokes(const Sound *sound, Onsets onsets, Arena *arena)
{
    double loudest = 0.0;
    for (size_t i = 0; i < onsets.count; i++) {
        loudest = fmax(loudest, onsets.items[i].power);
    }
    Onsets strokes = {BS_NEW(arena, Onset, onsets.count), 0};
    for (size_t i = 0; strokes.items && i < onsets.count; i++) {
        if (onsets.items[i].power >= weakest_stroke * loudest) {
            strokes.items[strokes.count++] = onsets.items[i];
        }
    }
    return is_lead_in(sound, strokes) ? (Onsets){strokes.items + 1, strokes.count - 1} : strokes;
}

/* Whether several strokes follow too closely on one another, on average or most of them. */
static bool is_sequence(const Sound *sound, Onsets strokes)
{
    size_t close = 0;
    for (size_t i = 1; i < strokes.count; i++) {
        const size_t gap = strokes.items[i].sample - strokes.items[i - 1].sample;
        close += seconds_of(sound, gap) < alone_seconds;
    }
    const bool crowded = strokes.count >= 3 && seconds_of(sound, sound->length) <
                                                   1.25 * alone_seconds * (double)strokes.count;
    return crowded || (close >= 2 && 2 * close >= strokes.count - 1);
}

/* How long stroke number `i` rings alone, s; 0 if it does not for long enough. */
static double time_alone(const Sound *sound, Onsets strokes, size_t i)
{
    const Onset *stroke = &strokes.items[i];
    const size_t end = i + 1 < strokes.count ? stroke[1].sample : sound->length;
    const double seconds = seconds_of(sound, end - stroke->sample);
    if (strokes.count == 1) {
        return seconds;
    }
    const size_t frame = bs_sound_samples(sound, fmin(0.02, seconds));
    const bool dies = bs_sound_power(sound, end - frame, frame) < died * stroke->power;
    /* A much softer stroke that follows is a stray one, and not the next note. */
    const bool stray = i + 1 < strokes.count && stroke[1].power < 0.25 * stroke->power;
    const bool lasts = seconds >= (stray ? 0.4 : dies ? 0.6 : 1.0) * alone_seconds;
    return lasts && (i == 0 || stroke->rise >= least_rise) ? seconds : 0.0;
}

/* The stroke that is loudest and rings longest, or NULL if none rings alone. */
static const Onset *choose_stroke(const Sound *sound, Onsets strokes)
{
    const Onset *best = NULL;
    double best_merit = 0.0;
    for (size_t i = 0; i < strokes.count && !is_sequence(sound, strokes); i++) {
        const double merit =
            sqrt(strokes.items[i].power) * fmin(time_alone(sound, strokes, i), longest_seconds);
        if (merit > best_merit) {
            best_merit = merit;
            best = &strokes.items[i];
        }
    }
    return best;
}

/* From the chosen onset to the next that disturbs it, and back to the one before. */
static void cut_stroke(const Sound *whole, Onsets onsets, const Onset *chosen,
                       RecordedStroke *stroke)
{
    const size_t guard = bs_sound_samples(whole, 0.005);
    const size_t longest = chosen->sample + bs_sound_samples(whole, longest_seconds);
    size_t end = longest < whole->length ? longest : whole->length;
    for (size_t i = 0; i < onsets.count; i++) {
        const Onset *onset = &onsets.items[i];
        const bool disturbs = onset->power >= weakest_stroke * chosen->power || onset->rise > 4.0;
        if (onset->sample > chosen->sample + guard && onset->sample < end && disturbs) {
            end = onset->sample - guard;
        }
    }
    stroke->onset = seconds_of(whole, chosen->sample);
    stroke->sound = bs_sound_excerpt(whole, chosen->sample, end - chosen->sample);
    stroke->before = bs_sound_excerpt(whole, 0, chosen->sample);
}

static bool find_stroke(const char *name, const Sound *whole, RecordedStroke *stroke, Arena *arena,
                        Warnings *warnings, Error *error)
{
    Onsets onsets;
    if (!bs_onsets_find(whole, &onsets, arena, error)) {
        return false;
    }
    const Onsets strokes = list_strokes(whole, onsets, arena);
    if (!bs_arena_ok(arena, error)) {
        return false;
    }
    if (strokes.count == 0) {
        return BS_FAIL(error, BS_BAD_INPUT, "%s has no stroke in it; %s", name, remedy);
    }
    const Onset *chosen = choose_stroke(whole, strokes);
    if (!chosen) {
        return BS_FAIL(error, BS_BAD_INPUT,
                       "%s has %zu strokes in %.3g s, like a melody or a roll, and they do not "
                       "ring alone; cut out a single stroke, or %s",
                       name, strokes.count, seconds_of(whole, whole->length), remedy);
    }
    cut_stroke(whole, onsets, chosen, stroke);
    if (strokes.count > 1) {
        bs_warn(warnings,
                "%s has %zu strokes; the one at %.2f s is used. To use another, cut it out", name,
                strokes.count, stroke->onset);
    }
    return true;
}

static bool check_length(const char *name, const Sound *sound, Error *error)
{
    const double seconds = seconds_of(sound, sound->length);
    return seconds >= shortest_seconds ||
           BS_FAIL(error, BS_BAD_INPUT,
                   "%s is too short: its sound lasts %.0f ms, and at least %.0f ms are needed; %s",
                   name, 1e3 * seconds, 1e3 * shortest_seconds, remedy);
}

static bool check_clipping(const char *name, const RecordedStroke *stroke, Warnings *warnings,
                           Error *error)
{
    const Sound *sound = &stroke->sound;
    if (2.0 * stroke->clipped > seconds_of(sound, sound->length)) {
        return BS_FAIL(error, BS_BAD_INPUT,
                       "%s is clipped for %.3g s of the stroke's %.3g s; record it again with less "
                       "gain",
                       name, stroke->clipped, seconds_of(sound, sound->length));
    }
    if (stroke->clipped > 0.0) {
        bs_warn(warnings,
                "%s is clipped for the first %.3g s of the stroke, so its partials are measured "
                "from what follows; a recording with less gain would be better",
                name, stroke->clipped);
    }
    return true;
}

static bool check_decay(const char *name, const Sound *sound, Error *error)
{
    return bs_stroke_decays(sound) ||
           BS_FAIL(error, BS_BAD_INPUT,
                   "%s has no stroke that dies away, only noise, a steady tone or a roll; %s", name,
                   remedy);
}

/* Flat tops are looked for first, since subtracting hum bends them. A steady tone is refused before
 * it can be subtracted as hum. */
static bool finish_stroke(const char *name, RecordedStroke *stroke, Arena *arena,
                          Warnings *warnings, Error *error)
{
    Sound *sound = &stroke->sound;
    stroke->clipped = seconds_of(sound, bs_clipping_end(sound));
    return check_length(name, sound, error) && check_decay(name, sound, error) &&
           bs_hum_subtract(sound, &stroke->before, &stroke->hum, arena, error) &&
           bs_stroke_trim(sound, error) && check_length(name, sound, error) &&
           check_decay(name, sound, error) && check_clipping(name, stroke, warnings, error);
}

bool bs_recorded_stroke_read(const char *path, RecordedStroke *stroke, Arena *arena,
                             Warnings *warnings, Error *error)
{
    Recording recording;
    if (!bs_recording_read_whole(path, &recording, arena, error)) {
        return false;
    }
    const char *name = strcmp(path, "-") != 0 ? path : "standard input";
    const Sound *whole = &recording.sound;
    *stroke = (RecordedStroke){.file_channels = recording.channels};
    if (whole->scale < least_peak) {
        return BS_FAIL(error, BS_BAD_INPUT, "%s is silent; %s", name, remedy);
    }
    if (recording.cut) {
        bs_warn(warnings, "%s is long, and only its first %.0f s are searched for a stroke", name,
                seconds_of(whole, whole->length));
    }
    return check_length(name, whole, error) &&
           find_stroke(name, whole, stroke, arena, warnings, error) &&
           finish_stroke(name, stroke, arena, warnings, error);
}

bool bs_sound_of_audio(const AudioBuffer *audio, Sound *sound, Arena *arena, Error *error)
{
    Sound whole = {.rate = audio->sample_rate,
                   .channels = audio->channels < BS_MAX_KEPT_CHANNELS ? audio->channels
                                                                      : BS_MAX_KEPT_CHANNELS};
    float peak = 0.0F;
    for (size_t c = 0; c < whole.channels; c++) {
        whole.samples[c] = BS_NEW(arena, float, audio->frames);
        for (size_t i = 0; i < audio->frames; i++) {
            const float size = fabsf(audio->samples[i * audio->channels + c]);
            peak = size > peak ? size : peak;
        }
    }
    if (!bs_arena_ok(arena, error)) {
        return false;
    }
    whole.scale = peak;
    whole.length = peak > 0.0F ? audio->frames : 0;
    size_t near = whole.length;
    for (size_t c = 0; c < whole.channels; c++) {
        for (size_t i = 0; i < whole.length; i++) {
            whole.samples[c][i] = audio->samples[i * audio->channels + c] / peak;
            near = i < near && fabsf(whole.samples[c][i]) > 0.05F ? i : near;
        }
    }
    const size_t onset = whole.length > 0 ? bs_onset_place(&whole, near) : 0;
    *sound = bs_sound_excerpt(&whole, onset, whole.length - onset);
    return true;
}
