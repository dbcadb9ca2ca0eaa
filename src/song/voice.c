#include "song/voice.h"

#include "audio/take_file.h"
#include "job/performance.h"

#include <errno.h>

/* A damper has done its work after this long, s. */
static const double damper_seconds = 1.5;

typedef struct {
    TraceRow *items;
    size_t count, capacity;
} Rows;

static bool take_row(void *context, const TraceRow *row, Error *error)
{
    Rows *rows = context;
    rows->count = row->time > 0.0 ? rows->count : 0;
    if (rows->count == rows->capacity) {
        TraceRow *items = reallocarray(rows->items, 2 * rows->capacity + 1024, sizeof(TraceRow));
        if (!items) {
            return BS_FAIL_MEMORY(error);
        }
        rows->items = items;
        rows->capacity = 2 * rows->capacity + 1024;
    }
    rows->items[rows->count++] = *row;
    return true;
}

static bool has_damper(const Scene *scene)
{
    return bs_place_given(&scene->preset.damper.at);
}

/* Whether it goes on for as long as the key is down. */
static bool is_held_on(const Tagged *event)
{
    return event->type == &bs_bow_event || event->type == &bs_scrape_event;
}

/* The notes up to a gap in which the body would have fallen 80 dB. A wrong guess loses nothing,
 * since a phrase rings on beneath the next. */
static size_t phrase_length(const Scene *scene, const SongNote *notes, size_t count)
{
    const double hz = scene->tuning.by ? scene->tuning.hz : 100.0;
    const double ring =
        4.0 / 3.0 * BS_T60_NEPERS / bs_system_decay(&scene->system, 2.0 * M_PI * hz);
    bool sustained = false;
    for (size_t e = 0; e < scene->events.count; e++) {
        sustained = sustained || is_held_on((const Tagged *)scene->events.items + e);
    }
    size_t length = 1;
    for (double held = 0.0; length < count; length++) {
        const SongNote *last = &notes[length - 1];
        held = fmax(held, last->end);
        if (notes[length].start > fmin((sustained ? held : last->start) + ring,
                                       has_damper(scene) ? held + damper_seconds : HUGE_VAL)) {
            break;
        }
    }
    return length;
}

/* On failure the arena is marked. */
static List events_of(const Scene *scene, const Voice *phrase, double start, Arena *arena)
{
    Tagged *events = BS_NEW(arena, Tagged, phrase->count * (scene->events.count + 1));
    EventSpec *dampers = BS_NEW(arena, EventSpec, phrase->count);
    size_t count = 0;
    double held = 0.0;
    uint64_t seed = 0;
    for (size_t n = 0; !arena->failed && n < phrase->count; n++) {
        const SongNote *note = &phrase->notes[n];
        const Variation variation = {.delay = note->start - start,
                                     .strength = bs_velocity_strength(note->velocity)};
        for (size_t e = 0; e < scene->events.count; e++) {
            events[count++] = bs_event_vary(
                &scene->preset, ((const Tagged *)scene->events.items)[e], variation, &seed, arena);
            if (is_held_on(&events[count - 1]) && !arena->failed) {
                ((EventSpec *)events[count - 1].spec)->duration =
                    fmax(note->end - note->start, 1e-3);
            }
        }
        held = fmax(held, note->end);
        const double next = n + 1 < phrase->count ? note[1].start : HUGE_VAL;
        if (has_damper(scene) && held < next && held - start < scene->cap) {
            dampers[n] = scene->preset.damper;
            dampers[n].time = held - start;
            dampers[n].duration = fmin(next - held, damper_seconds);
            dampers[n].direction = (Vec3){NAN, NAN, NAN};
            dampers[n].origin = BS_NONE;
            events[count++] = (Tagged){&bs_mute_event, &dampers[n]};
        }
    }
    return (List){events, count};
}

/* A phrase must start on both a frame and a row. Returns how many such instants a second has. */
static unsigned common_rate(unsigned sample_rate)
{
    unsigned rate = BS_ROW_RATE;
    while (BS_ROW_RATE % rate != 0 || sample_rate % rate != 0) {
        rate--;
    }
    return rate;
}

static bool play_phrase(Scene *scene, const Voice *phrase, double end, RenderOptions options,
                        FILE *out, Error *error)
{
    const unsigned rate = common_rate(scene->sample_rate);
    const size_t instant = (size_t)(phrase->notes[0].start * rate);
    const double start = (double)instant / rate;
    scene->cap = end - start;
    Arena arena = {0};
    Rows rows = {0};
    Render render = {0};
    options.rows = (RowSink){take_row, &rows};
    const bool ok = (phrase->count * (scene->events.count + 1) <= 2 * (size_t)BS_MAX_EVENTS ||
                     BS_FAIL(error, BS_BAD_INPUT,
                             "one body plays %zu notes without a rest; expected at most %d events",
                             phrase->count, BS_MAX_EVENTS)) &&
                    bs_scene_replay(scene, events_of(scene, phrase, start, &arena), error) &&
                    bs_arena_ok(&arena, error) && bs_render(scene, &options, &render, error);
    if (ok) {
        if (end != phrase->duration) {
            bs_take_fade(render.take, BS_FADE_SECONDS);
        }
        const PhraseHeader header = {instant * (scene->sample_rate / rate),
                                     instant * (BS_ROW_RATE / rate), rows.count};
        fwrite(&header, sizeof(header), 1, out);
        fwrite(rows.items, sizeof(TraceRow), rows.count, out);
        bs_take_save(render.take, out);
    }
    bs_render_free(&render);
    free(rows.items);
    bs_arena_free(&arena);
    return ok;
}

/* The preset's own duration is how long the last note may ring. */
static double end_of(const Voice *voice, double ring)
{
    return !isnan(voice->duration) ? voice->duration
           : isnan(ring)
               ? BS_MAX_SECONDS
               : fmin(fmax(voice->last_start + ring, voice->last_end + 0.3), BS_MAX_SECONDS);
}

bool bs_voice_play(const Voice *voice, const RenderOptions *options, FILE *out, Error *error)
{
    Scene *scene = bs_scene_create(&voice->source, error);
    if (!scene) {
        return false;
    }
    const double end = end_of(voice, scene->preset.render.duration);
    scene->preset.render.duration = NAN;
    const BeadSystem *system = &scene->system;
    VoiceReport report = {bs_system_beads(system),
                          bs_system_springs(system),
                          bs_system_hinges(system),
                          bs_system_limp_parts(system) > 0,
                          {0}};
    bool ok = true;
    for (size_t first = 0; ok && first < voice->count;) {
        Voice phrase = *voice;
        phrase.notes += first;
        phrase.count = phrase_length(scene, phrase.notes, voice->count - first);
        ObservedPart part = {options->observer, (double)first / (double)phrase.count,
                             (double)voice->count / (double)phrase.count};
        const RenderOptions raw = {.mastering = BS_RAW_MASTERING,
                                   .kernels = options->kernels,
                                   .threads = options->threads,
                                   .observer = {bs_observe_part, &part}};
        ok = play_phrase(scene, &phrase, end, raw, out, error);
        bs_warn_of_new(&report.warnings, &scene->warnings, "");
        first += phrase.count;
    }
    bs_scene_destroy(scene);
    fwrite(&(PhraseHeader){0}, sizeof(PhraseHeader), 1, out);
    fwrite(&report, sizeof(report), 1, out);
    return ok && ((fflush(out) == 0 && !ferror(out)) ||
                  BS_FAIL(error, BS_CANNOT_WRITE,
                          "cannot write a temporary file (%s); set TMPDIR to another folder",
                          strerror(errno)));
}
