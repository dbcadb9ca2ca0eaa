#include "tune/pitches.h"

#include "model/mass.h"

/* Modes whose frequencies differ by less than `same_pitch` count as one pitch. So do those within
 * `split_pair`, if their results from spread_of agree within `alike_within`: the mesh has split a
 * degenerate pair. */
static const double same_pitch = 1e-4;
static const double split_pair = 0.025;
static const double alike_within = 0.1;

/* A mode is silent if less of its energy than this moves the surface in and out. The share is a
 * half as a tube bends, and close to nothing as it twists or stretches. */
static const double least_normal_share = 0.1;

static bool counts(const Instrument *instrument, const void *spec, const BeadSystem *system,
                   const Mode *mode)
{
    double normal = 0.0;
    double whole = 0.0;
    for (size_t i = 0; i < system->node_count; i++) {
        const Node *node = &system->nodes[i];
        if (system->panel_count == 0 || bs_length(node->area) > 0.0) { /* not inside the body */
            normal +=
                bs_mass_diagonal(system, i) * pow(bs_dot(mode->shape[i], bs_node_up(node)), 2);
            whole += bs_mass_diagonal(system, i) * bs_dot(mode->shape[i], mode->shape[i]);
        }
    }
    return mode->listed && normal > least_normal_share * whole &&
           (!instrument->tuner.counts || instrument->tuner.counts(spec, system, mode->shape));
}

/* How far from the z axis a mode's energy lies, and how much of it moves along that axis: both the
 * same for two modes that differ by a turn about it. */
static Pair spread_of(const BeadSystem *system, const Mode *mode)
{
    Pair spread = {0.0, 0.0};
    for (size_t i = 0; i < system->node_count; i++) {
        const Node *node = &system->nodes[i];
        const Vec3 moved = mode->shape[i];
        spread.u += bs_mass_diagonal(system, i) * bs_dot(moved, moved) *
                    (pow(node->position.x, 2) + pow(node->position.y, 2));
        spread.v += bs_mass_diagonal(system, i) * moved.z * moved.z;
    }
    return spread;
}

static bool are_split_pair(const BeadSystem *system, const Mode *a, const Mode *b)
{
    const Pair first = spread_of(system, a);
    const Pair second = spread_of(system, b);
    return system->panel_count > 0 && b->omega < a->omega * (1.0 + split_pair) &&
           fabs(first.u - second.u) < alike_within * first.u &&
           fabs(first.v - second.v) < alike_within;
}

/* Lists the distinct pitches. `complete` receives whether enough modes were given to be sure that
 * the last pitch has no partner above it. */
static size_t pick(const Instrument *instrument, const void *spec, const BeadSystem *system,
                   const Modes *modes, size_t count, Pitch *pitches, bool *complete)
{
    size_t found = 0;
    const Mode *single = NULL; /* the last pitch's mode, while it has no partner */
    const Mode *end = modes->modes + modes->count;
    size_t number = 0;
    for (const Mode *mode = modes->modes; mode < end; mode++) {
        number += mode->listed;
        if (!counts(instrument, spec, system, mode)) {
            continue;
        }
        const bool doubled = mode + 1 < end && mode[1].omega < mode->omega * (1.0 + same_pitch);
        const bool second = number > 1 && bs_same_frequency(mode[-1].omega, mode->omega);
        if (found > 0 && mode->omega < pitches[found - 1].mode.omega * (1.0 + same_pitch)) {
            pitches[found - 1].mode.shapes[1] = mode->shape;
            single = NULL;
        } else if (single && !doubled && are_split_pair(system, single, mode)) {
            single = NULL;
        } else if (found < count) {
            pitches[found++] =
                (Pitch){mode->hz, {mode->omega, {mode->shape}}, number - second, second || doubled};
            single = mode;
        } else {
            break;
        }
    }
    *complete = !single || single + 1 < end;
    return found;
}

/* A string's two polarisations come in any mixture, and it is played in the vertical one. */
static void keep_vertical(const BeadSystem *system, OwnMode *mode, Arena *arena)
{
    Vec3 *vertical = BS_NEW(arena, Vec3, system->node_count);
    for (size_t i = 0; vertical && i < system->node_count; i++) {
        vertical[i].z = mode->shapes[0][i].z;
    }
    *mode = (OwnMode){mode->omega, {vertical}};
}

bool bs_pitches_find(const Instrument *instrument, const void *spec, SheetPlan *plan, size_t count,
                     Pitch *pitches, Arena *arena, Error *error)
{
    const BeadSystem *system = plan->body->system;
    Modes modes = {0};
    bool ok = true;
    size_t found = 0;
    bool done = false;
    for (size_t wanted = 2 * count + (instrument->tuner.counts ? 2 : 0); ok && !done; wanted *= 2) {
        bs_arena_free(&modes.arena);
        ok = bs_planned_modes_find(plan, wanted, &modes, error);
        bool complete = false;
        found = ok ? pick(instrument, spec, system, &modes, count, pitches, &complete) : 0;
        done = (found == count && complete) || !bs_modes_numbered(&modes, wanted) ||
               wanted > 32 * count;
    }
    bs_arena_adopt(arena, &modes.arena);
    for (size_t p = 0; p < found && system->panel_count == 0; p++) {
        keep_vertical(system, &pitches[p].mode, arena);
    }
    return ok && bs_arena_ok(arena, error) &&
           (found == count || BS_FAIL(error, BS_BAD_INPUT,
                                      "instrument.tune needs %zu distinct modes, and this body has "
                                      "%zu; use a smaller spacing or a lower mode",
                                      count, found));
}
