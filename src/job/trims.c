#include "job/trims.h"

#include "job/own_modes.h"
#include "job/transposed_trims.h"
#include "job/tuned_body.h"
#include "model/part_kind.h"
#include "solver/run/engine_registry.h"

/* Own modes above the highest that is wanted, which keep it from being mistaken for them. */
enum { SPARE_MODES = 8 };

static bool is_played_as_modes(const Scene *scene, size_t part)
{
    if (scene->system.parts[part].drop) {
        return bs_drop_plan_floats(&scene->drops, part);
    }
    if (bs_sheet_plan_is_used(&scene->sheets)) {
        return bs_sheet_plan_has(&scene->sheets, part);
    }
    const EngineType *engine = bs_engine_type_at(scene->preset.render.engine);
    return engine ? engine->linear : bs_engine_for(&scene->system, true) != NULL;
}

static void warn_of_part(Scene *scene, size_t rank)
{
    const Member member = bs_member_at(&scene->preset.instrument, rank);
    const Trims trims = scene->system.parts[rank].trims;
    char text[BS_MEMBER_PATH_SIZE];
    const char *path = bs_member_path(&member, text);
    if (trims.count > 0 && !is_played_as_modes(scene, rank)) {
        bs_warn(&scene->warnings, "%sinstrument.trim is not played, since %s", path,
                bs_engine_type_at(scene->preset.render.engine)
                    ? "this engine plays the body as beads, which have no modes; use --engine auto"
                    : "the body can be played only as beads, which have no modes");
    }
    if (trims.count > 0 && scene->needs_modal &&
        bs_part_is_unpinned(&scene->system, &scene->system.parts[rank])) {
        bs_warn(&scene->warnings,
                "%sinstrument.trim is on a part that its joints hold, so the modal engine plays "
                "the whole body",
                path);
    }
    for (size_t t = 0; t < trims.count; t++) {
        if (trims.items[t].gain_count > scene->preset.pickups.count) {
            bs_warn(&scene->warnings,
                    "%sinstrument.trim has %zu gains for mode %zu; expected at most %zu, one for "
                    "each pickup",
                    path, trims.items[t].gain_count, trims.items[t].first,
                    scene->preset.pickups.count);
            break;
        }
    }
}

void bs_trims_keep_playable(Scene *scene)
{
    for (size_t p = 0; p < scene->system.part_count; p++) {
        Part *part = &scene->system.parts[p];
        warn_of_part(scene, p);
        part->trims = is_played_as_modes(scene, p) ? part->trims : (Trims){0};
    }
}

bool bs_trims_prepare(Scene *scene, Error *error)
{
    size_t highest = 0;
    for (size_t p = 0; p < scene->system.part_count; p++) {
        const size_t last = bs_trims_last(scene->system.parts[p].trims);
        highest = last > highest ? last : highest;
    }
    return highest == 0 || bs_trims_sample_own_modes(scene, highest, error);
}

/* A continuum's basis is the own modes. So are the beads' modes of a part that has no such basis,
 * unless they are found together with another part's. */
static bool needs_own_modes(const Scene *scene, size_t index, bool *needs, Error *error)
{
    const Part *part = &scene->system.parts[index];
    const SheetPlan *plan = &scene->sheets;
    const bool apart = bs_sheet_plan_has_mesh(plan, index) || part->drop;
    *needs = false;
    if (!part->takes_trims || part->own_modes || (plan->basis_count > 0 && !apart)) {
        return true;
    }
    *needs = !apart && scene->system.part_count > 1;
    return *needs || bs_own_modes_in_basis(&scene->system, index, needs, error);
}

bool bs_trims_sample_own_modes(Scene *scene, size_t count, Error *error)
{
    count =
        count + SPARE_MODES < BS_MOST_MATCHED_MODES ? count + SPARE_MODES : BS_MOST_MATCHED_MODES;
    const OwnModesRequest request = {
        .count = count, .top_hz = bs_preset_top_hz(&scene->preset), .shape_count = count};
    bool ok = true;
    for (size_t p = 0; ok && p < scene->system.part_count; p++) {
        bool needs = false;
        ok = needs_own_modes(scene, p, &needs, error);
        OwnModes *own = ok && needs ? BS_NEW(&scene->arena, OwnModes, 1) : NULL;
        if (own &&
            (ok = bs_own_modes_find(&scene->system, p, request, own, &scene->arena, error))) {
            scene->system.parts[p].own_modes = &own->sampled;
        }
    }
    return ok && bs_arena_ok(&scene->arena, error);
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

bool bs_trims_renumber_owners(Scene *scene, Modes *modes, Error *error)
{
    bool owned = false;
    for (size_t m = 0; m < modes->count; m++) {
        owned = owned || modes->modes[m].owner.number > 0;
    }
    const BeadSystem *original = NULL;
    bool ok = !owned || bs_tuned_body_original(scene, &original, error);
    for (size_t p = 0; ok && original && p < scene->system.part_count; p++) {
        ok = renumber_part(original, &scene->system, p, modes, error);
    }
    return ok;
}
