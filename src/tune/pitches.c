#include "tune/pitches.h"

#include "solver/modes.h"
#include "solver/statics.h"

/* Modes closer than the first are one pitch. Up to the second they are if they also lie alike. */
static const double same_pitch = 1e-4;
static const double split_pair = 0.025;
static const double alike_within = 0.1;

/* How far from the z axis a mode's energy lies, and how much of it moves along that axis: both the
 * same for two modes that differ by a turn about it. */
static Pair spread_of(const BeadSystem *system, const Mode *mode)
{
    Pair spread = {0.0, 0.0};
    for (size_t i = 0; i < system->node_count; i++) {
        const Node *node = &system->nodes[i];
        const Vec3 moved = mode->shape[i];
        spread.u += node->mass * bs_dot(moved, moved) *
                    (pow(node->position.x, 2) + pow(node->position.y, 2));
        spread.v += node->mass * moved.z * moved.z;
    }
    return spread;
}

static bool are_split_pair(const BeadSystem *system, const Mode *a, const Mode *b)
{
    const Pair first = spread_of(system, a);
    const Pair second = spread_of(system, b);
    return system->triangle_count > 0 && b->hz < a->hz * (1.0 + split_pair) &&
           fabs(first.u - second.u) < alike_within * first.u &&
           fabs(first.v - second.v) < alike_within;
}

static size_t pick(const Instrument *instrument, const void *spec, const BeadSystem *system,
                   const Modes *modes, size_t count, double *hz)
{
    size_t found = 0;
    const Mode *single = NULL; /* the last pitch's mode, while it has no partner */
    for (const Mode *mode = modes->modes; mode < modes->modes + modes->count && found < count;
         mode++) {
        if (!mode->listed || mode->hz == 0.0 ||
            (instrument->tuner.counts && !instrument->tuner.counts(spec, system, mode->shape))) {
            continue;
        }
        const bool doubled =
            mode + 1 < modes->modes + modes->count && mode[1].hz < mode->hz * (1.0 + same_pitch);
        if ((found > 0 && mode->hz < hz[found - 1] * (1.0 + same_pitch)) ||
            (single && !doubled && are_split_pair(system, single, mode))) {
            single = NULL;
        } else {
            hz[found++] = mode->hz;
            single = mode;
        }
    }
    return found;
}

bool bs_pitches_find(const Instrument *instrument, const void *spec, const BeadSystem *system,
                     size_t count, double *hz, Error *error)
{
    Arena arena = {0};
    Body body;
    bool ok = bs_body_settle(&body, system, &arena, error);
    size_t found = 0;
    bool exhausted = false;
    for (size_t wanted = (instrument->tuner.counts ? 4 : 2) * count;
         ok && found < count && !exhausted; wanted *= 2) {
        Modes modes;
        ok = bs_modes_find(&body, wanted, HUGE_VAL, &modes, error);
        found = ok ? pick(instrument, spec, system, &modes, count, hz) : 0;
        exhausted = !bs_modes_numbered(&modes, wanted) || wanted > 32 * count;
        bs_arena_free(&modes.arena);
    }
    bs_arena_free(&arena);
    return ok && (found == count ||
                  BS_FAIL(error, BS_BAD_INPUT,
                          "instrument.tune needs %zu distinct modes that ring, and this body has "
                          "%zu; use a smaller spacing, less damping or a lower mode",
                          count, found));
}
