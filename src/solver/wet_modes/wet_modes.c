#include "solver/wet_modes/wet_modes.h"

#include "model/part_kind.h"
#include "model/rigid.h"
#include "solver/analysis/mode_matching.h"
#include "solver/analysis/mode_owners.h"
#include "solver/continuum/sheet_modes.h"
#include "solver/wet_modes/ritz_modes.h"

/* A mode is the air's own if the body has less than this share of its potential energy. */
static const double acoustic_share = 0.3;

/* Whether every part that bounds the air has a basis. */
static bool has_bases(PlayedBody body)
{
    const BeadSystem *system = body.whole->system;
    bool all = body.reduced != NULL;
    for (size_t p = 0; all && p < system->part_count; p++) {
        all = bs_sheet_plan_has(body.reduced->plan, p) ||
              !bs_part_bounds_air(system, &system->parts[p]);
    }
    return all;
}

static const AirModel *model_of_bases(PlayedBody body, const Modes *dry, double **rows,
                                      Arena *arena, Error *error)
{
    const SheetPlan *plan = body.reduced->plan;
    AirGroup *groups = BS_NEW(arena, AirGroup, plan->basis_count);
    size_t count = 0;
    for (size_t p = 0; groups && p < body.whole->system->part_count; p++) {
        if (bs_sheet_plan_has(plan, p)) {
            groups[count++] = bs_group_of_basis(plan, p);
        }
    }
    const AirModel *model = bs_arena_ok(arena, error)
                                ? bs_air_cache_model(body.air, body.whole, groups, count, error)
                                : NULL;
    *rows = BS_NEW(arena, double, model ? model->mode_count * dry->count : 0);
    double *amplitudes = BS_NEW(arena, double, 3 * body.reduced->body->system->node_count);
    for (size_t k = 0; model && !arena->failed && k < count * dry->count; k++) {
        const size_t g = k % count;
        bs_reduced_get(body.reduced, groups[g].part, dry->modes[k / count].shape, amplitudes);
        for (size_t m = 0; m < groups[g].count; m++) {
            (*rows)[(model->firsts[g] + m) * dry->count + k / count] = amplitudes[m];
        }
    }
    return model && bs_arena_ok(arena, error) ? model : NULL;
}

/* The dry modes are the model's own. */
static AirModel *model_of_beads(PlayedBody body, const Modes *dry, double **rows, Arena *arena,
                                Error *error)
{
    Modes beads = {.modes = bs_arena_copy(arena, dry->modes, dry->count, 0, sizeof(Mode)),
                   .count = dry->count};
    *rows = BS_NEW(arena, double, dry->count * dry->count);
    const bool ok = bs_arena_ok(arena, error) &&
                    (!body.reduced || bs_reduced_modes_expand(body.reduced, &beads, error));
    bs_arena_adopt(arena, &beads.arena);
    AirOptions options = body.air->options;
    for (size_t m = 0; ok && m < dry->count; m++) {
        (*rows)[m * dry->count + m] = 1.0;
        options.highest_hz = fmax(options.highest_hz, dry->modes[m].omega / (2.0 * M_PI));
    }
    const AirGroup group = {.count = dry->count, .modes = beads.modes};
    return ok ? bs_air_model_create(body.whole, &group, 1, options, error) : NULL;
}

/* The share of a wet mode's potential energy in the dry one at one of its places. */
static double share_of(const RitzMode *mode, const Modes *dry, size_t k)
{
    return mode->places[k] < dry->count
               ? pow(mode->shape[k] * dry->modes[mode->places[k]].omega / cabs(mode->root), 2)
               : 0.0;
}

static Mode describe(const RitzMode *found, const BeadSystem *system, const Modes *dry,
                     Arena *arena)
{
    Vec3 *shape = BS_NEW(arena, Vec3, system->node_count);
    double share = 0.0;
    double listed = 0.0;
    for (size_t k = 0; shape && k < found->count && found->places[k] < dry->count; k++) {
        const Mode *own = &dry->modes[found->places[k]];
        bs_mode_add(own, system, found->shape[k], shape);
        share += share_of(found, dry, k);
        listed += own->listed ? share_of(found, dry, k) : 0.0;
    }
    return (Mode){.omega = cabs(found->root),
                  .rate = fmax(-creal(found->root), 0.0),
                  .hz = cimag(found->root) / (2.0 * M_PI),
                  .listed = share < acoustic_share || listed > 0.5 * share,
                  .acoustic = share < acoustic_share,
                  .shape = shape};
}

static double cluster_share(const RitzMode *mode, const Modes *dry, double omega)
{
    double share = 0.0;
    for (size_t k = 0; k < mode->count && mode->places[k] < dry->count; k++) {
        const bool same = bs_same_frequency(omega, dry->modes[mode->places[k]].omega);
        share += same ? share_of(mode, dry, k) : 0.0;
    }
    return share;
}

static double pitch_of(const RitzMode *modes, size_t count, const Modes *dry, double omega)
{
    double most = 0.0;
    for (size_t c = 0; c < count; c++) {
        most = fmax(most, cluster_share(&modes[c], dry, omega));
    }
    for (size_t c = 0; c < count && most > 0.0; c++) {
        if (cluster_share(&modes[c], dry, omega) >= 0.5 * most) {
            return cimag(modes[c].root) / (2.0 * M_PI);
        }
    }
    return 0.0;
}

/* Each dry mode's owner goes to the wet mode that has most of it. NULL if the arena has failed. */
static ModeOwner *pass_owners(const RitzMode *found, size_t count, const Modes *dry, Arena *arena)
{
    Matches matches = {0};
    for (size_t c = 0; c < count; c++) {
        for (size_t k = 0; k < found[c].count && found[c].places[k] < dry->count; k++) {
            const size_t place = found[c].places[k];
            bs_matches_add(&matches,
                           bs_match_by_energy(c, cabs(found[c].root), place,
                                              dry->modes[place].omega, share_of(&found[c], dry, k)),
                           arena);
        }
    }
    bs_matches_choose(&matches, arena);
    ModeOwner *owners = BS_NEW(arena, ModeOwner, count);
    for (size_t k = 0; owners && k < matches.count; k++) {
        const Match match = matches.items[k];
        owners[match.mode] = dry->modes[match.candidate].owner;
        owners[match.mode].share *= match.share;
    }
    return owners;
}

/* Rigid and overdamped modes stay as they are. One that bounces on the air is a wet mode as well.
 */
static bool list_modes(const BeadSystem *system, const Modes *dry, const RitzMode *found,
                       size_t count, Modes *wet, Error *error)
{
    wet->modes = BS_NEW(&wet->arena, Mode, dry->count + count);
    const ModeOwner *owners = pass_owners(found, count, dry, &wet->arena);
    size_t c = 0;
    for (size_t m = 0; !wet->arena.failed && m <= dry->count; m++) {
        const Mode *own = &dry->modes[m];
        if (m < dry->count && !own->rigid && own->hz > 0.0) {
            continue;
        }
        for (; c < count && (m == dry->count || (!own->rigid && cabs(found[c].root) < own->omega));
             c++) {
            const bool held =
                found[c].places[0] < dry->count && dry->modes[found[c].places[0]].rigid;
            if (!held || cabs(found[c].root) > 1.5 * BS_SUPPORT_OMEGA) {
                wet->modes[wet->count] = describe(&found[c], system, dry, &wet->arena);
                wet->modes[wet->count++].owner = owners[c];
            }
        }
        if (m < dry->count) {
            wet->modes[wet->count] = *own;
            wet->modes[wet->count++].shape =
                bs_arena_copy(&wet->arena, own->shape, system->node_count, 0, sizeof(Vec3));
        }
    }
    return bs_arena_ok(&wet->arena, error);
}

bool bs_wet_modes_from(PlayedBody body, const Modes *dry, Modes *wet, double *pitches, Error *error)
{
    *wet = (Modes){0};
    Arena scratch = {0};
    double *rows = NULL;
    AirModel *own = has_bases(body) ? NULL : model_of_beads(body, dry, &rows, &scratch, error);
    const AirModel *model =
        has_bases(body) ? model_of_bases(body, dry, &rows, &scratch, error) : own;
    const RitzProblem problem =
        model ? bs_ritz_project(model, dry, rows, &scratch) : (RitzProblem){0};
    size_t count = 0;
    const RitzMode *found = model && bs_arena_ok(&scratch, error)
                                ? bs_ritz_modes_find(&problem, &count, &scratch, error)
                                : NULL;
    const BeadSystem *system = body.reduced ? body.reduced->body->system : body.whole->system;
    const bool ok = found && list_modes(system, dry, found, count, wet, error);
    for (size_t m = 0; ok && pitches && m < dry->count; m++) {
        pitches[m] = pitch_of(found, count, dry, dry->modes[m].omega);
    }
    bs_air_model_destroy(own);
    bs_arena_free(&scratch);
    return ok;
}

/* Keeps the modes up to the last that is wanted, and none over `omega`. */
static void keep_lowest(Modes *modes, size_t wanted, double omega)
{
    size_t count = 0;
    for (size_t listed = 0;
         count < modes->count && listed < wanted && modes->modes[count].omega <= omega; count++) {
        listed += modes->modes[count].listed;
    }
    modes->count = count;
}

/* How many more modes must be found, since trims may bring higher ones under those that are wanted.
 */
static size_t spare_for_trims(const BeadSystem *system, size_t wanted)
{
    size_t highest = 0;
    for (const Part *part = system->parts; part < system->parts + system->part_count; part++) {
        size_t last = 0;
        for (size_t t = 0; t < part->trims.count; t++) {
            last = part->trims.items[t].pitch != 1.0 ? part->trims.items[t].last : last;
        }
        highest += last;
    }
    const double beyond = fmin((double)highest - (double)wanted, 2.0 * (double)wanted + 8.0);
    return highest == 0 ? 0 : 2 + (size_t)fmax(beyond, 0.0);
}

static bool find_dry_modes(PlayedBody body, size_t wanted, Modes *dry, Error *error)
{
    if (body.reduced) {
        return bs_reduced_modes_find(body.reduced, wanted, dry, error);
    }
    const BeadSystem *system = body.whole->system;
    return bs_modes_find(body.whole, wanted + spare_for_trims(system, wanted), HUGE_VAL, dry,
                         error) &&
           bs_modes_trim(system, dry, HUGE_VAL, error);
}

/* Modes that are alike in pitch and decay come in any order, so their owners are put in theirs. */
static void sort_owners(Modes *modes)
{
    for (size_t m = 1; m < modes->count; m++) {
        Mode *pair = modes->modes + m - 1;
        if (bs_same_frequency(pair[0].omega, pair[1].omega) &&
            fabs(pair[0].rate - pair[1].rate) <= 1e-3 * pair[0].rate &&
            pair[0].owner.part == pair[1].owner.part && pair[1].owner.number > 0 &&
            pair[0].owner.number > pair[1].owner.number) {
            const ModeOwner first = pair[0].owner;
            pair[0].owner = pair[1].owner;
            pair[1].owner = first;
        }
    }
}

/* A sheet is light enough for the air to mix its modes, and to change their order. */
bool bs_played_modes_find(PlayedBody body, size_t wanted, Modes *modes, Error *error)
{
    const BeadSystem *system = body.whole->system;
    bool loaded = false;
    for (size_t p = 0; system->air && p < system->part_count; p++) {
        loaded = loaded || bs_part_kind(system, &system->parts[p]) != BS_BEAD_PART ||
                 bs_part_bounds_air(system, &system->parts[p]);
    }
    const size_t spare = !loaded                                   ? 0
                         : bs_system_is_all(system, BS_STIFF_PART) ? 2
                                                                   : 100 + wanted / 4;
    Modes dry = {0};
    bool ok = find_dry_modes(body, wanted + spare, &dry, error);
    *modes = dry;
    double top_omega = HUGE_VAL;
    if (ok && loaded && dry.count > 0) {
        ok = bs_wet_modes_from(body, &dry, modes, NULL, error);
        const bool all = !bs_modes_numbered(&dry, wanted + spare);
        top_omega = all ? HUGE_VAL : dry.modes[dry.count - 1].omega;
        bs_arena_free(&dry.arena);
    }
    ok = ok && (!body.reduced || bs_reduced_modes_find_owners(body.reduced, modes, error));
    sort_owners(modes);
    keep_lowest(modes, wanted, top_omega);
    return ok;
}
