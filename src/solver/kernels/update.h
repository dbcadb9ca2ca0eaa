/* The pass that moves the beads when steps are not nested. solver/reference.c states it plainly. */
#ifndef BS_SOLVER_KERNELS_UPDATE_H
#define BS_SOLVER_KERNELS_UPDATE_H

#include "solver/kernels/lanes.h"

#define REAL double
#define TRIPLE Slow3
#define DRAG Drag
#define NAME(name) name
#include "solver/kernels/drag.inc"

INLINE Slow3 loaded_force(const Fields *fields, size_t slot)
{
    const Slow3 force = load3(fields->force + slot, fields->pitch);
    return fields->load ? add(force, load3(fields->load + slot, fields->pitch)) : force;
}

INLINE void update_tile(const Fields *fields, Tile *tile, bool dragged)
{
    const Drag *drag = tile->drag;
    const size_t pitch = fields->pitch;
    const double creep = drag->creep;
    const double creep_factor = 0.5 * creep / fields->dt;
    for (size_t slot = tile->slot, end = slot + tile->count; slot < end; slot += LANES) {
        const Slow3 kick = scale(load(fields->kick_gain + slot), loaded_force(fields, slot));
        const Slow3 before = load3(fields->velocity + slot, pitch);
        Slow3 velocity = add(before, kick);
        Slow heat = {0};
        if (dragged) {
            Slow3 centred;
            const Slow3 change = apply_drag(drag, fields->memories + slot, pitch,
                                            add_times(before, 0.5, kick), &centred);
            velocity = add(velocity, change);
            heat = -dot(change, centred);
        }
        store3(fields->velocity + slot, pitch, velocity);
        const Slow3 travel = add_times(times(fields->dt, velocity), creep, kick);
        store3(fields->displacement + slot, pitch,
               add(load3(fields->displacement + slot, pitch), travel));
        if (fields->travel) {
            store3(fields->travel + slot, pitch, travel);
        }
        if (creep > 0.0) { /* Its heat over the step that ended as this kick began. */
            const Slow3 last = load3(fields->last_kick + slot, pitch);
            store3(fields->last_kick + slot, pitch, kick);
            heat = mad(spread(creep_factor), dot(last, add(last, kick)), heat);
        }
        double *sum = &tile->heat[slot % BS_BLOCK];
        store(sum, mad(load(fields->mass + slot), heat, load(sum)));
    }
}

static void update(const Fields *shared, Tile *tile, const Tile *end, bool drag)
{
    const Fields fields = *shared;
    for (; tile < end; tile++) {
        if (drag && tile->drag->acts) {
            update_tile(&fields, tile, true);
        } else {
            update_tile(&fields, tile, false);
        }
    }
}

#endif
