#include "solver/drop/dropped_part.h"

#include "model/mass.h"
#include "solver/analysis/mode_owners.h"
#include "solver/analysis/statics.h"

/* A frame's cost grows with its modes. Those past this count only give way statically. */
enum { MOST_MODES = 400 };

/* If all of a landing's energy went into the lowest mode, a part in a floating frame could bend by
 * this share of its radius, and a sheet by this many thicknesses. A landing leaves a mode a small
 * share of that energy, so the real motion is several times less. */
static const double most_bend = 0.2;
static const double most_thicknesses = 3.0;

DroppedPart bs_dropped_part(const BeadSystem *system, size_t index, double lowest)
{
    const Part *part = &system->parts[index];
    DroppedPart dropped = {.system = system,
                           .part = part,
                           .index = index,
                           .rigid = bs_rigid_motions(system, part),
                           .mass = bs_part_mass(system, part)};
    double swirl = 0.0;
    for (size_t i = part->first; i < part->first + part->count; i++) {
        const Vec3 arm = bs_dropped_arm(&dropped, i);
        dropped.radius = fmax(dropped.radius, bs_length(arm));
        swirl = fmax(swirl, bs_length(bs_cross(part->drop->spin, arm)));
    }
    const double fall = fmax(dropped.rigid.centre.z - lowest, 0.0);
    dropped.speed =
        sqrt(bs_dot(part->drop->velocity, part->drop->velocity) + 2.0 * BS_GRAVITY * fall) + swirl;
    return dropped;
}

static bool is_joined(const BeadSystem *system, size_t index)
{
    const Part *part = &system->parts[index];
    bool found = false;
    for (size_t s = 0; s < system->support_count; s++) {
        found = found || bs_port_touches(&system->supports[s].port, part);
    }
    for (size_t c = 0; c < system->contact_count; c++) {
        found = found || bs_port_touches(&system->contacts[c].ports[0], part);
    }
    return found;
}

static double reach_of(const Mode *mode, size_t count)
{
    double reach = 0.0;
    for (size_t i = 0; i < count; i++) {
        reach = fmax(reach, bs_length(mode->shape[i]));
    }
    return reach;
}

/* A part with more rigid modes than rigid motions is a mechanism, which folds. */
static bool is_stiff(const DroppedPart *dropped, const BeadSystem *alone, const Modes *modes)
{
    double limit = most_bend * dropped->radius;
    if (alone->panel_count > 0 && !dropped->part->solid) {
        double thickness = 0.0;
        for (size_t i = 0; i < alone->node_count; i++) {
            thickness = fmax(thickness, 2.0 * alone->nodes[i].radius);
        }
        limit = thickness > 0.0 ? fmin(limit, most_thicknesses * thickness) : limit;
    }
    const size_t first = dropped->rigid.count;
    if (modes->count <= first) {
        return true;
    }
    const Mode *lowest = &modes->modes[first];
    return !lowest->rigid && sqrt(dropped->mass) * dropped->speed *
                                     reach_of(lowest, alone->node_count) / lowest->omega <=
                                 limit;
}

/* `air` is a model of the elastic modes, or NULL. */
static void keep_modes(DroppedPart *dropped, const Modes *modes, const AirModel *air, Arena *arena)
{
    const size_t first = dropped->rigid.count;
    const size_t count = modes->count > first ? modes->count - first : 0;
    const size_t nodes = dropped->part->count;
    dropped->mode_count = count;
    dropped->modes = BS_NEW(arena, FrameMode, count);
    dropped->shapes = BS_NEW(arena, Vec3, count * nodes);
    for (size_t m = 0; m < count && !arena->failed; m++) {
        const Mode *mode = &modes->modes[first + m];
        const ModeLoading loading =
            air ? bs_air_loading_alone(air, m) : (ModeLoading){.scale = 1.0};
        const double omega =
            mode->hz > 0.0 ? hypot(2.0 * M_PI * mode->hz, mode->rate) : mode->omega;
        const double rate = fmax(0.0, mode->rate + loading.rate);
        dropped->modes[m] =
            (FrameMode){.omega = loading.scale * omega,
                        .rate = rate,
                        .radiated = rate > 0.0 ? fmin(loading.radiation / rate, 1.0) : 0.0,
                        .scale = loading.scale,
                        .reach = loading.scale * reach_of(mode, nodes),
                        .trim = mode->trim};
        for (size_t i = 0; i < nodes; i++) {
            dropped->shapes[i * count + m] = bs_scale(loading.scale, mode->shape[i]);
        }
        dropped->top_omega = count == MOST_MODES ? mode->omega : dropped->top_omega;
    }
}

static bool load_modes(DroppedPart *dropped, const Body *alone, const Modes *modes,
                       AirOptions options, Arena *arena, Error *error)
{
    const size_t first = dropped->rigid.count;
    AirModel *air = NULL;
    if (dropped->system->air && modes->count > first) {
        const AirGroup group = {.count = modes->count - first, .modes = modes->modes + first};
        air = bs_air_model_create(alone, &group, 1, options, error);
        if (!air) {
            return false;
        }
    }
    keep_modes(dropped, modes, air, arena);
    bs_air_model_destroy(air);
    return true;
}

/* A failure to find the modes is no error, since the beads need none. */
static bool find_modes(const DroppedPart *dropped, BeadSystem *alone, double top_hz, Body *body,
                       Modes *modes)
{
    if (3 * alone->node_count == dropped->rigid.count) {
        return true;
    }
    Error ignored;
    if (!bs_body_settle_elastic(body, alone, &alone->arena, &ignored)) {
        return false;
    }
    for (size_t i = 0; i < alone->node_count; i++) {
        if (bs_length(body->settled[i]) > 0.0) {
            return false;
        }
    }
    if (!bs_modes_find(body, 1, top_hz, modes, &ignored) || !is_stiff(dropped, alone, modes)) {
        return false;
    }
    if (modes->count <= dropped->rigid.count) {
        return true;
    }
    bs_arena_free(&modes->arena);
    return bs_modes_find(body, MOST_MODES, top_hz, modes, &ignored);
}

bool bs_dropped_part_float(DroppedPart *dropped, double top_hz, AirOptions air, Arena *arena,
                           Error *error)
{
    const BeadSystem *system = dropped->system;
    bool *kept = BS_NEW(arena, bool, system->part_count);
    if (!kept || is_joined(system, dropped->index)) {
        return bs_arena_ok(arena, error);
    }
    kept[dropped->index] = true;
    Subsystem alone;
    Modes modes = {0};
    Body body = {0};
    bool ok = bs_subsystem_create(&alone, system, kept, error);
    if (ok) {
        alone.system.parts->drop = NULL;
        alone.system.wall_count = 0;
        dropped->floats = find_modes(dropped, &alone.system, top_hz, &body, &modes);
    }
    if (dropped->floats) {
        dropped->top_omega = 2.0 * M_PI * top_hz;
        ok = bs_modes_trim(&alone.system, &modes, dropped->top_omega, error) &&
             load_modes(dropped, &body, &modes, air, arena, error);
    }
    bs_arena_free(&modes.arena);
    bs_arena_free(&alone.system.arena);
    return ok && bs_arena_ok(arena, error);
}
