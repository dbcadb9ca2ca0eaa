#include "job/tuned_body.h"

#include "base/lapack.h"
#include "job/solver_options.h"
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

static bool read_preset(TunedBody *body, Error *error)
{
    if (!bs_source_read(body->source, body->preset, body->arena, error)) {
        return false;
    }
    if (body->needs_modal) {
        body->preset->render.engine = bs_choice_index(bs_engine_names, "modal");
    }
    return bs_source_check_note(body->source, body->preset, body->warnings, error) &&
           bs_source_load_parts(body->source, body->preset, body->arena, body->warnings, error);
}

/* Leapfrog plays no trims, so it is tuned without them. */
static bool tune(TunedBody *body, const TuneRequest *request, Error *error)
{
    const Tagged *instrument = &body->preset->instrument;
    const PartTrims trims = get_trims(instrument);
    if (bs_engine_type_at(body->preset->render.engine) == &bs_leapfrog_engine) {
        set_trims(instrument, &(PartTrims){0});
    }
    const bool ok = bs_tune(instrument, request, body->tuning, body->arena, body->warnings, error);
    set_trims(instrument, &trims);
    return ok;
}

static bool build(TunedBody *body, Error *error)
{
    const Preset *preset = body->preset;
    const Instrument *instrument = bs_instrument_of(&preset->instrument);
    void *spec = preset->instrument.spec;
    TuneRequest request = bs_preset_tune_request(preset, body->source->note);
    request.sheets.kept_as_beads = body->kept_as_beads;
    if (tune(body, &request, error) &&
        instrument->complete(spec, request.quality, body->arena, error) &&
        bs_instrument_build(instrument, spec, request.air, body->system, body->warnings, error)) {
        return true;
    }
    bs_error_prefix(error, "%s: ", bs_source_name(body->source));
    return false;
}

bool bs_tuned_body_find_original(TunedBody *body, Error *error)
{
    if (!body->retuned || body->original) {
        return true;
    }
    Source source = *body->source;
    source.note = 0.0;
    Preset preset;
    Tuning tuning;
    Warnings ignored_warnings = {0};
    TunedBody own = {.source = &source,
                     .preset = &preset,
                     .tuning = &tuning,
                     .system = BS_NEW(body->arena, BeadSystem, 1),
                     .arena = body->arena,
                     .warnings = &ignored_warnings};
    if (!own.system) {
        return BS_FAIL_MEMORY(error);
    }
    const bool ok = read_preset(&own, error) && build(&own, error);
    bs_arena_adopt(body->arena, &own.system->arena);
    body->original = ok ? own.system : NULL;
    return ok;
}

/* Starts again from the source, with these trims. */
static bool rebuild(TunedBody *body, const PartTrims *trims, Error *error)
{
    bs_arena_free(&body->system->arena);
    *body->warnings = (Warnings){0};
    if (!read_preset(body, error)) {
        return false;
    }
    set_trims(&body->preset->instrument, trims);
    return build(body, error);
}

/* A part that joints have unpinned has no basis in which its own modes appear. They do appear among
 * the modes of the whole body. */
static bool needs_modal_engine(const TunedBody *body)
{
    const BeadSystem *system = body->system;
    bool found = false;
    for (const Part *part = system->parts; part < system->parts + system->part_count; part++) {
        found = found || (part->trims.count > 0 && bs_part_is_unpinned(system, part));
    }
    return found && !bs_engine_type_at(body->preset->render.engine) &&
           !bs_modal_engine.cannot_follow(system);
}

/* Carries the trims that are given to the system as it has been built. */
static bool transpose(TunedBody *body, const PartTrims *given, PartTrims *transposed,
                      bool *reordered, Error *error)
{
    if (!bs_tuned_body_find_original(body, error)) {
        return false;
    }
    *transposed = *given;
    for (size_t p = 0; p < body->system->part_count; p++) {
        if (given->lists[p].count > 0 &&
            !(bs_trims_transpose(body->original, body->system, p, given->lists[p],
                                 &transposed->lists[p], reordered, body->arena, error) &&
              bs_trim_specs_resolve(transposed->lists[p], &body->system->parts[p].trims,
                                    body->arena, error))) {
            bs_error_prefix(error, "%s: ", bs_source_name(body->source));
            return false;
        }
    }
    set_trims(&body->preset->instrument, transposed);
    return true;
}

/* The body has been tuned with its trims as they are given. If the modes have changed places, the
 * wrong ones may have counted towards the note, so it is tuned again. */
static bool follow_note(TunedBody *body, const PartTrims *given, Error *error)
{
    PartTrims transposed;
    bool reordered = false;
    return transpose(body, given, &transposed, &reordered, error) &&
           (!reordered || (rebuild(body, &transposed, error) &&
                           transpose(body, given, &transposed, &reordered, error)));
}

/* On a set of strings a note only chooses the course. */
static bool is_retuned(const Preset *preset, double note)
{
    const size_t lead = bs_tune_lead(&preset->instrument);
    const Tagged own = bs_member_at(&preset->instrument, lead == BS_NONE ? 0 : lead).instrument;
    return note > 0.0 && !bs_instrument_of(&own)->tuner.has_all_notes &&
           !bs_same_frequency(note, bs_preset_note(preset));
}

bool bs_tuned_body_build(TunedBody *body, Error *error)
{
    if (!read_preset(body, error) || !bs_lapack_prepare(error)) {
        return false;
    }
    body->retuned = is_retuned(body->preset, body->source->note);
    const PartTrims given = get_trims(&body->preset->instrument);
    if (!build(body, error)) {
        return false;
    }
    body->needs_modal = needs_modal_engine(body);
    return (!body->needs_modal || rebuild(body, &given, error)) &&
           (!body->retuned || !bs_system_is_trimmed(body->system) ||
            follow_note(body, &given, error));
}
