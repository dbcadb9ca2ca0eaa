#include "job/tuned_body.h"

#include "base/lapack.h"
#include "job/transposed_trims.h"
#include "model/part_kind.h"
#include "solver/leapfrog/leapfrog.h"
#include "solver/modal/modal.h"
#include "solver/run/engine_registry.h"

/* A list of TrimSpec for each part. */
typedef struct {
    List lists[BS_MAX_PARTS];
} PartTrims;

/* NULL if the part can have none. */
static List *trims_in(const Tagged *instrument, size_t rank)
{
    const Tagged own = bs_member_at(instrument, rank).instrument;
    return bs_instrument_of(&own)->has_body ? &((BodySpec *)own.spec)->trim : NULL;
}

static PartTrims get_trims(const Tagged *instrument)
{
    PartTrims trims = {0};
    for (size_t p = 0; p < bs_member_part_count(instrument); p++) {
        const List *own = trims_in(instrument, p);
        trims.lists[p] = own ? *own : (List){0};
    }
    return trims;
}

static void set_trims(const Tagged *instrument, const PartTrims *trims)
{
    for (size_t p = 0; p < bs_member_part_count(instrument); p++) {
        List *own = trims_in(instrument, p);
        if (own) {
            *own = trims->lists[p];
        }
    }
}

void bs_trims_copy(const Tagged *to, const Tagged *from)
{
    const PartTrims trims = get_trims(from);
    set_trims(to, &trims);
}

static bool read_preset(Scene *scene, Error *error)
{
    if (!bs_source_read(&scene->source, &scene->preset, &scene->arena, error)) {
        return false;
    }
    if (scene->needs_modal) {
        scene->preset.render.engine = bs_choice_index(bs_engine_names, "modal");
    }
    return bs_source_check_note(&scene->source, &scene->preset, &scene->warnings, error) &&
           bs_source_load_parts(&scene->source, &scene->preset, &scene->arena, &scene->warnings,
                                error);
}

/* Leapfrog plays no trims, so it is tuned without them. */
static bool tune(Scene *scene, const TuneRequest *request, Error *error)
{
    const Tagged *instrument = &scene->preset.instrument;
    const PartTrims trims = get_trims(instrument);
    if (bs_engine_type_at(scene->preset.render.engine) == &bs_leapfrog_engine) {
        set_trims(instrument, &(PartTrims){0});
    }
    const bool ok =
        bs_tune(instrument, request, &scene->tuning, &scene->arena, &scene->warnings, error);
    set_trims(instrument, &trims);
    return ok;
}

static bool build(Scene *scene, Error *error)
{
    const Preset *preset = &scene->preset;
    const Instrument *instrument = bs_instrument_of(&preset->instrument);
    void *spec = preset->instrument.spec;
    TuneRequest request = bs_preset_tune_request(preset, scene->source.note);
    request.sheets.kept_as_beads = scene->kept_as_beads;
    if (tune(scene, &request, error) &&
        instrument->complete(spec, request.quality, &scene->arena, error) &&
        bs_instrument_build(instrument, spec, request.air, &scene->system, &scene->warnings,
                            error)) {
        return true;
    }
    bs_error_prefix(error, "%s: ", scene->name);
    return false;
}

bool bs_tuned_body_original(Scene *scene, const BeadSystem **original, Error *error)
{
    if (scene->retuned && !scene->original) {
        Scene *made = scene->original = BS_NEW(&scene->arena, Scene, 1);
        if (!made) {
            return BS_FAIL_MEMORY(error);
        }
        made->name = scene->name;
        made->source = scene->source;
        made->source.note = 0.0;
        const bool ok = read_preset(made, error) && build(made, error);
        bs_arena_adopt(&scene->arena, &made->arena);
        bs_arena_adopt(&scene->arena, &made->system.arena);
        if (!ok) {
            scene->original = NULL;
            return false;
        }
    }
    *original = scene->original ? &scene->original->system : NULL;
    return true;
}

/* Starts again from the source, with these trims. */
static bool rebuild(Scene *scene, const PartTrims *trims, Error *error)
{
    bs_arena_free(&scene->system.arena);
    scene->warnings = (Warnings){0};
    if (!read_preset(scene, error)) {
        return false;
    }
    set_trims(&scene->preset.instrument, trims);
    return build(scene, error);
}

/* A part that joints have unpinned has no basis in which its own modes appear. They do appear among
 * the modes of the whole body. */
static bool needs_modal_engine(const Scene *scene)
{
    const BeadSystem *system = &scene->system;
    bool found = false;
    for (const Part *part = system->parts; part < system->parts + system->part_count; part++) {
        found = found || (part->trims.count > 0 && bs_part_is_unpinned(system, part));
    }
    return found && !bs_engine_type_at(scene->preset.render.engine) &&
           !bs_modal_engine.cannot_follow(system);
}

/* Carries the trims that are given to the system as it has been built. */
static bool transpose(Scene *scene, const PartTrims *given, PartTrims *transposed, bool *reordered,
                      Error *error)
{
    const BeadSystem *original = NULL;
    if (!bs_tuned_body_original(scene, &original, error)) {
        return false;
    }
    *transposed = *given;
    for (size_t p = 0; p < scene->system.part_count; p++) {
        if (given->lists[p].count > 0 &&
            !(bs_trims_transpose(original, &scene->system, p, given->lists[p],
                                 &transposed->lists[p], reordered, &scene->arena, error) &&
              bs_trim_specs_resolve(transposed->lists[p], &scene->system.parts[p].trims,
                                    &scene->arena, error))) {
            bs_error_prefix(error, "%s: ", scene->name);
            return false;
        }
    }
    set_trims(&scene->preset.instrument, transposed);
    return true;
}

/* The body has been tuned with its trims as they are given. If the modes have changed places, the
 * wrong ones may have counted towards the note, so it is tuned again. */
static bool follow_note(Scene *scene, const PartTrims *given, Error *error)
{
    PartTrims transposed;
    bool reordered = false;
    return transpose(scene, given, &transposed, &reordered, error) &&
           (!reordered || (rebuild(scene, &transposed, error) &&
                           transpose(scene, given, &transposed, &reordered, error)));
}

/* On a set of strings a note only chooses the course. */
static bool is_retuned(const Preset *preset, double note)
{
    const size_t lead = bs_tune_lead(&preset->instrument);
    const Tagged own = bs_member_at(&preset->instrument, lead == BS_NONE ? 0 : lead).instrument;
    return note > 0.0 && !bs_instrument_of(&own)->tuner.has_all_notes &&
           !bs_same_frequency(note, bs_preset_note(preset));
}

bool bs_tuned_body_build(Scene *scene, Error *error)
{
    if (!read_preset(scene, error) || !bs_lapack_prepare(error)) {
        return false;
    }
    scene->retuned = is_retuned(&scene->preset, scene->source.note);
    const PartTrims given = get_trims(&scene->preset.instrument);
    if (!build(scene, error)) {
        return false;
    }
    scene->needs_modal = needs_modal_engine(scene);
    return (!scene->needs_modal || rebuild(scene, &given, error)) &&
           (!scene->retuned || !bs_system_is_trimmed(&scene->system) ||
            follow_note(scene, &given, error));
}
