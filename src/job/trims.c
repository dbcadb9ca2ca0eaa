#include "job/trims.h"

#include "job/own_modes.h"
#include "job/solver_options.h"
#include "job/transposed_trims.h"
#include "model/part_kind.h"
#include "solver/run/engine_registry.h"

/* Own modes above the highest that is wanted, which keep it from being mistaken for them. */
enum { SPARE_MODES = 8 };

static bool is_played_as_modes(const TunedBody *body, const SheetPlan *plan, const DropPlan *drops,
                               size_t part)
{
    if (body->system->parts[part].drop) {
        return bs_drop_plan_floats(drops, part);
    }
    if (bs_sheet_plan_is_used(plan)) {
        return bs_sheet_plan_has(plan, part);
    }
    const EngineType *engine = bs_engine_type_at(body->preset->render.engine);
    return engine ? engine->linear : bs_engine_for(body->system, true) != NULL;
}

static void warn_of_part(const TunedBody *body, size_t rank, bool played)
{
    const Member member = bs_member_at(&body->preset->instrument, rank);
    const Trims trims = body->system->parts[rank].trims;
    char text[BS_MEMBER_PATH_SIZE];
    const char *path = bs_member_path(&member, text);
    if (trims.count > 0 && !played) {
        bs_warn(body->warnings, "%sinstrument.trim is not played, since %s", path,
                bs_engine_type_at(body->preset->render.engine)
                    ? "this engine plays the body as beads, which have no modes; use --engine auto"
                    : "the body can be played only as beads, which have no modes");
    }
    if (trims.count > 0 && body->needs_modal &&
        bs_part_is_unpinned(body->system, &body->system->parts[rank])) {
        bs_warn(body->warnings,
                "%sinstrument.trim is on a part that its joints hold, so the modal engine plays "
                "the whole body",
                path);
    }
    for (size_t t = 0; t < trims.count; t++) {
        if (trims.items[t].gain_count > body->preset->pickups.count) {
            bs_warn(body->warnings,
                    "%sinstrument.trim has %zu gains for mode %zu; expected at most %zu, one for "
                    "each pickup",
                    path, trims.items[t].gain_count, trims.items[t].first,
                    body->preset->pickups.count);
            break;
        }
    }
}

void bs_trims_keep_playable(const TunedBody *body, const SheetPlan *plan, const DropPlan *drops)
{
    for (size_t p = 0; p < body->system->part_count; p++) {
        Part *part = &body->system->parts[p];
        const bool played = is_played_as_modes(body, plan, drops, p);
        warn_of_part(body, p, played);
        part->trims = played ? part->trims : (Trims){0};
    }
}

bool bs_trims_prepare(const TunedBody *body, const SheetPlan *plan, Error *error)
{
    size_t highest = 0;
    for (size_t p = 0; p < body->system->part_count; p++) {
        const size_t last = bs_trims_last(body->system->parts[p].trims);
        highest = last > highest ? last : highest;
    }
    return highest == 0 || bs_trims_sample_own_modes(body, plan, highest, error);
}

/* A continuum's basis is the own modes. So are the beads' modes of a part that has no such basis,
 * unless they are found together with another part's. */
static bool needs_own_modes(const TunedBody *body, const SheetPlan *plan, size_t index, bool *needs,
                            Error *error)
{
    const Part *part = &body->system->parts[index];
    const bool apart = bs_sheet_plan_has_mesh(plan, index) || part->drop;
    *needs = false;
    if (!part->takes_trims || part->own_modes || (plan->basis_count > 0 && !apart)) {
        return true;
    }
    *needs = !apart && body->system->part_count > 1;
    return *needs || bs_own_modes_in_basis(body->system, index, needs, error);
}

bool bs_trims_sample_own_modes(const TunedBody *body, const SheetPlan *plan, size_t count,
                               Error *error)
{
    count =
        count + SPARE_MODES < BS_MOST_MATCHED_MODES ? count + SPARE_MODES : BS_MOST_MATCHED_MODES;
    const OwnModesRequest request = {
        .count = count, .top_hz = bs_preset_top_hz(body->preset), .shape_count = count};
    bool ok = true;
    for (size_t p = 0; ok && p < body->system->part_count; p++) {
        bool needs = false;
        ok = needs_own_modes(body, plan, p, &needs, error);
        OwnModes *own = ok && needs ? BS_NEW(body->arena, OwnModes, 1) : NULL;
        if (own && (ok = bs_own_modes_find(body->system, p, request, own, body->arena, error))) {
            body->system->parts[p].own_modes = &own->sampled;
        }
    }
    return ok && bs_arena_ok(body->arena, error);
}

static bool renumber_part(const BeadSystem *original, const BeadSystem *system, size_t part,
                          Modes *modes, Error *error)
{
    size_t highest = 0;
    for (const Mode *mode = modes->modes; mode < modes->modes + modes->count; mode++) {
        if (mode->owner.part == part && mode->owner.number > highest) {
            highest = mode->owner.number;
        }
    }
    if (highest == 0) {
        return true;
    }
    Arena scratch = {0};
    ModeOrigins origins;
    const bool ok = bs_mode_origins_find(original, system, part, 2 * highest + SPARE_MODES, 0,
                                         &origins, &scratch, error);
    for (Mode *mode = modes->modes; ok && mode < modes->modes + modes->count; mode++) {
        if (mode->owner.part == part && mode->owner.number > 0) {
            mode->owner.number = bs_mode_origin(&origins, mode->owner.number);
        }
    }
    bs_arena_free(&scratch);
    return ok;
}

bool bs_trims_renumber_owners(TunedBody *body, Modes *modes, Error *error)
{
    bool owned = false;
    for (size_t m = 0; m < modes->count; m++) {
        owned = owned || modes->modes[m].owner.number > 0;
    }
    bool ok = !owned || bs_tuned_body_find_original(body, error);
    for (size_t p = 0; ok && body->original && p < body->system->part_count; p++) {
        ok = renumber_part(body->original, body->system, p, modes, error);
    }
    return ok;
}
