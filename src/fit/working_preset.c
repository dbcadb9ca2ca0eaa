#include "fit/working_preset.h"

#include "audio/sinusoids/recorded_stroke.h"
#include "fit/cents.h"
#include "preset/lead_path.h"
#include "preset/write.h"
#include "tune/resonator.h"

/* A render runs this much longer than is asked for, s, since sound takes time to arrive. */
static const double travel_time = 0.02;

static bool allowed(const WorkingPreset *working, Error *error)
{
    return bs_observer_allows(working->trials.observer, 0.0, NAN) ||
           BS_FAIL(error, BS_INTERRUPTED, "interrupted");
}

bool bs_working_source(const WorkingPreset *working, const Preset *preset, Source *source,
                       Arena *arena, Error *error)
{
    *source = (Source){.name = working->source.name,
                       .path = working->source.path,
                       .text = bs_document_text(&bs_preset_param, preset, arena)};
    return bs_arena_ok(arena, error) && allowed(working, error);
}

Scene *bs_working_scene(const WorkingPreset *working, const Preset *preset, Error *error)
{
    Arena scratch = {0};
    Source source;
    Scene *scene = bs_working_source(working, preset, &source, &scratch, error)
                       ? bs_scene_create(&source, error)
                       : NULL;
    bs_arena_free(&scratch);
    return scene;
}

Tagged *bs_first_stroke(const Scene *scene)
{
    Tagged *event = scene->events.items;
    while (((const EventSpec *)event->spec)->origin != 0) {
        event++;
    }
    return event;
}

bool bs_working_render(const WorkingPreset *working, Scene *scene, double seconds, Sound *sound,
                       Arena *arena, Error *error)
{
    scene->preset.render.duration = bs_working_stroke(working)->time + seconds + travel_time;
    const RenderOptions options = {.mastering = BS_RAW_MASTERING,
                                   .kernels = working->trials.kernels,
                                   .observer = working->trials.observer};
    Render render = {0};
    const bool ok = bs_scene_replay(scene, (List){bs_first_stroke(scene), 1}, error) &&
                    bs_render(scene, &options, &render, error) &&
                    bs_sound_of_audio(render.audio, sound, arena, error);
    bs_render_free(&render);
    if (ok) {
        sound->length = bs_sound_samples(sound, seconds);
    }
    return ok && (sound->length > 0 ||
                  BS_FAIL(error, BS_BAD_INPUT,
                          "%s makes no sound; expected a stroke that its pickups hear",
                          bs_source_name(&working->source)));
}

static bool check_stroke(WorkingPreset *working, Error *error)
{
    const Preset *preset = &working->preset;
    const Tagged *first = preset->play.items;
    const char *kind = preset->play.count > 0 ? first->type->key : NULL;
    if (!kind || (strcmp(kind, "strike") != 0 && strcmp(kind, "pluck") != 0)) {
        return BS_FAIL(error, BS_BAD_INPUT,
                       "%s: play.0 is %s%s; a fit expects a strike or a pluck, so give it one with "
                       "--set play=null, or start from another preset",
                       bs_source_name(&working->source), kind ? "of type " : "missing",
                       kind ? kind : "");
    }
    if (!bs_member_find(&preset->instrument, bs_working_stroke(working)->at.part, &working->struck,
                        error)) {
        return false;
    }
    const Tagged part = bs_member_at(&preset->instrument, working->struck).instrument;
    return bs_instrument_of(&part)->fitter.freedoms ||
           BS_FAIL(error, BS_BAD_INPUT,
                   "%s: the part that is played is of type %s, which cannot be fitted; expected "
                   "one string, or a membrane, bar, rod, plate, shell or mesh",
                   bs_source_name(&working->source), part.type->key);
}

/* Takes back what was resolved but must go on following the dimensions, and an earlier fit's trims.
 */
static void release(WorkingPreset *working)
{
    for (size_t rank = 0; rank < bs_member_count(&working->preset.instrument); rank++) {
        const Member member = bs_member_at(&working->preset.instrument, rank);
        const void *written = bs_member_at(&working->written.instrument, rank).instrument.spec;
        if (bs_instrument_of(&member.instrument)->has_body) {
            BodySpec *body = member.instrument.spec;
            body->spacing = isnan(((const BodySpec *)written)->spacing) ? NAN : body->spacing;
            body->trim = bs_working_fits(working, rank) ? (List){0} : body->trim;
        }
    }
}

static bool has_polar_places(const Scene *scene, size_t rank)
{
    const Tagged own = bs_member_at(&scene->preset.instrument, rank).instrument;
    const BeadSystem *alone = scene->system.parts[rank].alone;
    return bs_instrument_of(&own)->place_of(own.spec, alone ? alone : &scene->system, 0).polar;
}

bool bs_working_start(WorkingPreset *working, const Source *source, TrialOptions trials,
                      Error *error)
{
    *working = (WorkingPreset){.source = *source, .trials = trials, .wall_cents = NAN};
    Arena *arena = &working->arena;
    Scene *scene = bs_source_read_whole(source, &working->written, arena, error)
                       ? bs_scene_create(source, error)
                       : NULL;
    Source resolved;
    Warnings ignored = {0};
    const bool ok = scene && bs_working_source(working, &scene->preset, &resolved, arena, error) &&
                    bs_source_read(&resolved, &working->preset, arena, error) &&
                    bs_source_load_parts(&resolved, &working->preset, arena, &ignored, error) &&
                    check_stroke(working, error);
    if (ok) {
        working->preset.by_note = NULL;
        working->pitched = bs_preset_is_pitched(&working->written);
        working->wall_cents = source->note == 0.0 ? 0.0 : NAN;
        working->polar = has_polar_places(scene, working->struck);
        release(working);
    }
    bs_scene_destroy(scene);
    return ok;
}

bool bs_working_fits(const WorkingPreset *working, size_t rank)
{
    const Tagged *instrument = &working->preset.instrument;
    return bs_member_at(instrument, rank).instrument.type ==
           bs_member_at(instrument, working->struck).instrument.type;
}

List bs_preset_numbers(Preset *preset, const char *path, Arena *arena)
{
    const size_t usual = bs_member_usual(&preset->instrument);
    const Member lead = bs_member_at(&preset->instrument, bs_member_default(&preset->instrument));
    const size_t index = usual != BS_NONE && lead.name ? lead.index : BS_NONE;
    return bs_spec_numbers(&bs_preset_param, preset, bs_lead_path(path, index, arena), arena);
}

const char *bs_member_prefix(const Preset *preset, size_t rank, Arena *arena)
{
    const Member member = bs_member_at(&preset->instrument, rank);
    char path[BS_MEMBER_PATH_SIZE];
    return bs_arena_print(arena, "%sinstrument", bs_member_path(&member, path));
}

/* The `tune` that the start gives a member, if that is a tuned wall. */
static const WallTune *wall_tune(const WorkingPreset *working, size_t rank)
{
    const Member member = bs_member_at(&working->written.instrument, rank);
    const WallSpec *wall = member.instrument.spec;
    return bs_member_is_wall(&member) && !isnan(wall->tune.note) ? &wall->tune : NULL;
}

static WallSpec *wall_at(const Preset *preset, size_t rank)
{
    return bs_member_at(&preset->instrument, rank).instrument.spec;
}

static void give_wall_notes(WorkingPreset *working, double cents)
{
    for (size_t rank = 0; rank < bs_member_count(&working->preset.instrument); rank++) {
        const WallTune *tune = wall_tune(working, rank);
        if (tune) {
            WallSpec *wall = wall_at(&working->preset, rank);
            wall->tune =
                (WallTune){bs_round_digits(tune->note * bs_ratio_of(cents), 6), tune->ratio};
            wall->height = NAN;
        }
    }
}

void bs_working_release_walls(WorkingPreset *working)
{
    if (!isnan(working->wall_cents)) {
        give_wall_notes(working, working->wall_cents);
    }
}

bool bs_working_tune_walls(WorkingPreset *working, double cents, Error *error)
{
    if (!bs_resonators_wanted(&working->written.instrument)) {
        return true;
    }
    const size_t members = bs_member_count(&working->preset.instrument);
    double heights[BS_MAX_PARTS] = {0};
    for (size_t rank = 0; rank < members; rank++) {
        heights[rank] = wall_tune(working, rank) ? wall_at(&working->preset, rank)->height : 0.0;
    }
    give_wall_notes(working, cents);
    Scene *scene = bs_working_scene(working, &working->preset, error);
    for (size_t rank = 0; rank < members; rank++) {
        if (wall_tune(working, rank)) {
            WallSpec *wall = wall_at(&working->preset, rank);
            wall->tune = (WallTune){NAN, NAN};
            wall->height = scene ? wall_at(&scene->preset, rank)->height : heights[rank];
        }
    }
    working->wall_cents = scene ? cents : NAN;
    const bool ok = scene || error->status == BS_BAD_INPUT;
    bs_scene_destroy(scene);
    return ok;
}
