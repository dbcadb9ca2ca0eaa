#include "job/mode_list.h"

#include "job/own_modes.h"
#include "job/trims.h"
#include "model/part_kind.h"
#include "solver/pbd/elastic_proxy.h"
#include "solver/run/modal_energy.h"
#include "solver/wet_modes/wet_modes.h"

/* The plan that a scene's modes are found on. A chain or a cloth has an elastic stand-in. */
typedef struct {
    SheetPlan *plan;
    AirCache *air;
    BeadSystem system;
    Body proxy;
    SheetPlan proxy_plan;
    AirCache own_air;
} Analysis;

/* Whatever the result, finish must follow. */
static bool start(Analysis *analysis, Scene *scene, size_t count, Error *error)
{
    *analysis = (Analysis){
        .plan = &scene->sheets, .air = &scene->air, .own_air.options = scene->air.options};
    if (!bs_trims_sample_own_modes(&scene->tuned, &scene->sheets, count, error)) {
        return false;
    }
    if (bs_system_pbd_parts(&scene->system) == 0) {
        return true;
    }
    analysis->plan = &analysis->proxy_plan;
    analysis->air = &analysis->own_air;
    return bs_elastic_proxy_create(&scene->body, &analysis->system, &analysis->proxy, error) &&
           bs_sheet_plan_copy(analysis->plan, &scene->sheets, &analysis->proxy,
                              scene->sheets.options.top_hz, error);
}

static bool finish(Analysis *analysis, const Scene *scene, bool ok, Error *error)
{
    bs_air_cache_free(&analysis->own_air);
    bs_sheet_plan_free(&analysis->proxy_plan);
    bs_arena_free(&analysis->system.arena);
    if (!ok) {
        bs_error_prefix(error, "%s: ", scene->name);
    }
    return ok;
}

ListedMode bs_listed_mode(const Mode *mode)
{
    const bool owned = mode->owner.number > 0;
    return (ListedMode){.hz = mode->hz,
                        .rate = mode->rate,
                        .acoustic = mode->acoustic,
                        .part = owned ? mode->owner.part : BS_NONE,
                        .own = owned ? mode->owner.number : BS_NONE,
                        .share = owned ? mode->owner.share : 0.0};
}

static bool find_modes(const Analysis *analysis, size_t count, Modes *modes, Error *error)
{
    SheetPlan *plan = analysis->plan;
    ReducedBody reduced = {0};
    const PlayedBody body = {plan->body, plan->basis_count > 0 ? &reduced : NULL, analysis->air};
    const bool ok = (!body.reduced || bs_reduced_body_create(&reduced, plan, HUGE_VAL, 0, error)) &&
                    bs_played_modes_find(body, count, modes, error);
    bs_reduced_body_free(&reduced);
    return ok;
}

/* Bases end by themselves. */
static double played_top_hz(const Scene *scene)
{
    return scene->sheets.basis_count > 0
               ? HUGE_VAL
               : bs_system_modal_top(&scene->system, bs_preset_top_hz(&scene->preset));
}

bool bs_mode_list(Scene *scene, size_t count, ListedMode **modes, size_t *found, Arena *arena,
                  Error *error)
{
    Analysis analysis;
    Modes all = {0};
    *modes = BS_NEW(arena, ListedMode, count);
    *found = 0;
    const bool ok = start(&analysis, scene, count, error) && bs_arena_ok(arena, error) &&
                    find_modes(&analysis, count, &all, error) &&
                    bs_trims_renumber_owners(&scene->tuned, &all, error);
    for (size_t m = 0; ok && m < all.count && *found < count; m++) {
        if (all.modes[m].listed && all.modes[m].hz < played_top_hz(scene)) {
            (*modes)[(*found)++] = bs_listed_mode(&all.modes[m]);
        }
    }
    bs_arena_free(&all.arena);
    return finish(&analysis, scene, ok, error);
}

/* The scene's air is left as it is, since a command reports on what that has solved. */
bool bs_mode_list_with_energies(Scene *scene, size_t count, Modes *modes, double **energies,
                                Error *error)
{
    Analysis analysis;
    *modes = (Modes){0};
    const bool ok = start(&analysis, scene, count, error) &&
                    bs_modal_energies(analysis.plan, &analysis.own_air, &scene->schedule, count,
                                      modes, energies, error) &&
                    bs_trims_renumber_owners(&scene->tuned, modes, error);
    return finish(&analysis, scene, ok, error);
}

static bool count_in_basis(Scene *scene, size_t part, double hz, size_t *count, Error *error)
{
    const SheetBasis *basis = bs_sheet_plan_basis(&scene->sheets, part, HUGE_VAL, error);
    for (size_t m = 0; basis && m < basis->count; m++) {
        *count += basis->numbers[m] > 0 && basis->omegas[m] < 2.0 * M_PI * hz;
    }
    return basis != NULL;
}

bool bs_own_modes_below(Scene *scene, size_t part, double hz, size_t *count, Error *error)
{
    *count = 0;
    if (!scene->system.parts[part].takes_trims) {
        return true;
    }
    if (bs_sheet_plan_has(&scene->sheets, part)) {
        return count_in_basis(scene, part, hz, count, error);
    }
    Arena scratch = {0};
    OwnModes own;
    const OwnModesRequest request = {.count = BS_NONE, .top_hz = fmin(hz, played_top_hz(scene))};
    const bool ok = bs_own_modes_find(&scene->system, part, request, &own, &scratch, error);
    *count = own.count;
    bs_arena_free(&scratch);
    return ok;
}
