#include "solver/loading/stepped_modes.h"

#include "model/mass.h"
#include "model/part_kind.h"
#include "solver/engine/cost.h"

#include <string.h>

/* The share of the time of leapfrog's steps that may go to modes beyond the fewest. */
static const double cost_share = 0.08;
/* Modes that are closer than this, relatively, may be found as any mixture of one another. */
static const double least_gap = 1e-3;
/* A mode with less of its mass in the sheets and solids does not move the air. */
static const double least_share = 1e-8;

/* So many more are found than are wanted, to end at a gap. */
enum { SPARE_MODES = 6 };

typedef struct CachedModes {
    const BeadSystem *whole;
    size_t wanted;
    Subsystem subsystem;
    SteppedModes modes;
    struct CachedModes *next;
} CachedModes;

bool bs_stepped_air_acts(const EngineContext *context)
{
    const BeadSystem *system = context->body->system;
    bool acts = false;
    for (size_t p = 0; context->method->air && p < system->part_count; p++) {
        acts = acts || bs_part_bounds_air(system, &system->parts[p]);
    }
    return acts;
}

/* How many elastic modes are worth their cost beside leapfrog's steps. */
static size_t mode_budget(const EngineContext *context)
{
    const BeadSystem *system = context->body->system;
    const Method *method = context->method;
    const double steps =
        ldexp(bs_cost_leapfrog(system, 0, method->timing), -(int)method->refinements);
    const double tick_rate = context->schedule->tick_rate;
    size_t count = BS_FEWEST_STEPPED_MODES;
    const double most = bs_cost_bead_air(system, count, tick_rate) + cost_share * steps;
    while (count < BS_MOST_STEPPED_MODES &&
           bs_cost_bead_air(system, count + BS_BLOCK, tick_rate) <= most) {
        count += BS_BLOCK;
    }
    return count;
}

double bs_stepped_air_cost(const EngineContext *context)
{
    if (!bs_stepped_air_acts(context)) {
        return 0.0;
    }
    const size_t count = mode_budget(context);
    const double tick_rate = context->schedule->tick_rate;
    return bs_cost_bead_air(context->body->system, count, tick_rate) +
           bs_cost_networks(count, tick_rate);
}

static bool moves_air(const BeadSystem *system, const Mode *mode)
{
    double share = 0.0;
    for (const Part *part = system->parts; part < system->parts + system->part_count; part++) {
        if (bs_part_bounds_air(system, part)) {
            share += bs_part_mass_product(system, part, mode->shape, mode->shape);
        }
    }
    return share > least_share;
}

/* Leaves out the highest modes, down to a gap under `limit` if the search went beyond that. */
static size_t count_to_gap(const Modes *modes, size_t limit, double top_hz)
{
    size_t count = modes->count < limit ? modes->count : limit;
    for (; count > 0 && !modes->modes[count - 1].rigid; count--) {
        const double next = count < modes->count ? modes->modes[count].omega : 2.0 * M_PI * top_hz;
        if (next > (1.0 + least_gap) * modes->modes[count - 1].omega) {
            break;
        }
    }
    return count;
}

static bool search(CachedModes *kept, const EngineContext *context, Arena *arena, Error *error)
{
    const BeadSystem *system = context->body->system;
    const double top_hz = context->method->top_hz;
    Modes all;
    const bool ok = bs_modes_find(context->body, kept->wanted + SPARE_MODES, top_hz, &all, error);
    bs_arena_adopt(arena, &all.arena);
    if (!ok) {
        return false;
    }
    const size_t found = count_to_gap(&all, kept->wanted, top_hz);
    Mode *sorted = BS_NEW(arena, Mode, found);
    size_t count = 0;
    for (size_t k = 0; sorted && k < 2 * found; k++) {
        if (moves_air(system, &all.modes[k % found]) == (k < found)) {
            sorted[count++] = all.modes[k % found];
            kept->modes.group.count += k < found;
        }
    }
    kept->modes.group.modes = sorted;
    kept->modes.group.stepped = true;
    kept->modes.found = found;
    return bs_arena_ok(arena, error);
}

/* An engine's own subsystem does not last as long as the model that is made with it. */
static bool copy_subsystem(CachedModes *kept, const Subsystem *subsystem, Arena *arena,
                           Error *error)
{
    const size_t count = subsystem->whole->part_count;
    bool *parts = BS_NEW(arena, bool, count);
    for (size_t p = 0; parts && p < count; p++) {
        parts[p] = subsystem->parts[p] != BS_NONE;
    }
    const bool ok = bs_arena_ok(arena, error) &&
                    bs_subsystem_create(&kept->subsystem, subsystem->whole, parts, error);
    bs_arena_adopt(arena, &kept->subsystem.system.arena);
    kept->modes.group.subsystem = &kept->subsystem;
    return ok;
}

static bool has_parts(const CachedModes *kept, const Subsystem *subsystem)
{
    const Subsystem *own = kept->modes.group.subsystem;
    return own && subsystem
               ? memcmp(own->parts, subsystem->parts, own->whole->part_count * sizeof(size_t)) == 0
               : own == subsystem;
}

bool bs_stepped_modes_find(SteppedModes *modes, const EngineContext *context,
                           const Subsystem *subsystem, size_t wanted, Error *error)
{
    *modes = (SteppedModes){0};
    if (!bs_stepped_air_acts(context)) {
        return true;
    }
    AirCache *cache = context->method->air;
    const BeadSystem *whole = subsystem ? subsystem->whole : context->body->system;
    CachedModes *kept = cache->stepped;
    while (kept &&
           !(kept->whole == whole && kept->wanted == wanted && has_parts(kept, subsystem))) {
        kept = kept->next;
    }
    if (!kept) {
        kept = BS_NEW(&cache->arena, CachedModes, 1);
        if (!bs_arena_ok(&cache->arena, error)) {
            return false;
        }
        *kept = (CachedModes){.whole = whole, .wanted = wanted, .next = cache->stepped};
        if ((subsystem && !copy_subsystem(kept, subsystem, &cache->arena, error)) ||
            !search(kept, context, &cache->arena, error)) {
            return false;
        }
        cache->stepped = kept;
    }
    *modes = kept->modes;
    return true;
}

bool bs_stepped_air_model(const EngineContext *context, SteppedModes *modes, AirModel **model,
                          Error *error)
{
    *model = NULL;
    if (!bs_stepped_modes_find(modes, context, NULL, mode_budget(context), error)) {
        return false;
    }
    if (modes->group.count > 0) {
        *model = bs_air_cache_model(context->method->air, context->body, &modes->group, 1, error);
    }
    return modes->group.count == 0 || *model != NULL;
}
