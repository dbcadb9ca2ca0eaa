/* The passes that move the beads. solver/reference.c states the same steps plainly. */
#ifndef BS_SOLVER_KERNELS_UPDATE_H
#define BS_SOLVER_KERNELS_UPDATE_H

#include "solver/kernels/lanes.h"

INLINE Slow3 times(double factor, Slow3 a)
{
    return (Slow3){factor * a.x, factor * a.y, factor * a.z};
}

INLINE Fast3 fast_times(float factor, Fast3 a)
{
    return (Fast3){factor * a.x, factor * a.y, factor * a.z};
}

INLINE Slow3 load3_wide(const float *from, size_t pitch)
{
    return (Slow3){load_wide(from), load_wide(from + pitch), load_wide(from + 2 * pitch)};
}

INLINE Slow3 kick_at(const Fields *fields, size_t slot)
{
    Slow3 force = load3(fields->force + slot, fields->pitch);
    if (fields->load) {
        force = add(force, load3(fields->load + slot, fields->pitch));
    }
    return scale(load(fields->kick_gain + slot), force);
}

/* The change of velocity by drag, given the velocity half-way through the kick. */
INLINE Slow3 apply_drag(const Fields *fields, const Drag *drag, size_t slot, Slow3 middle,
                        Slow *heat)
{
    const size_t pitch = fields->pitch;
    Slow3 change = times(-drag->own, middle);
    for (size_t k = 0; k < drag->filter_count; k++) {
        const Slow3 memory = load3(fields->memories + 3 * k * pitch + slot, pitch);
        change = add(change, times(drag->memory_gains[k], memory));
    }
    const Slow3 centred = add(middle, times(0.5, change));
    for (size_t k = 0; k < drag->filter_count; k++) {
        double *at = fields->memories + 3 * k * pitch + slot;
        const Slow3 memory = load3(at, pitch);
        store3(at, pitch, add(memory, times(drag->memory_rates[k], sub(centred, memory))));
    }
    *heat -= dot(change, centred);
    return change;
}

/* The heat per mass of creep over the outer step that ended as this kick began. */
INLINE Slow creep_heat(const Fields *fields, double factor, size_t slot, Slow3 kick)
{
    const Slow3 last = load3(fields->last_kick + slot, fields->pitch);
    store3(fields->last_kick + slot, fields->pitch, kick);
    return factor * dot(last, add(last, kick));
}

INLINE void begin_inner_steps(const Fields *fields, size_t slot, Slow3 stride, Slow3 creep)
{
    store3_narrow(fields->stride + slot, fields->pitch, stride);
    store3_narrow(fields->extra_stride + slot, fields->pitch, (Slow3){0});
    store3_narrow(fields->extra_shift + slot, fields->pitch, creep);
    store3_narrow(fields->shift + slot, fields->pitch, add(stride, creep));
}

static void update(const Fields *shared, Tile *tile, bool dragged)
{
    const Fields own = *shared;
    const Fields *fields = &own;
    const Drag drag = *tile->drag;
    const size_t pitch = fields->pitch;
    const double creep_factor = 0.5 * drag.creep / fields->dt;
    for (size_t slot = tile->slot, end = slot + tile->count; slot < end; slot += LANES) {
        const Slow3 kick = kick_at(fields, slot);
        const Slow3 before = load3(fields->velocity + slot, pitch);
        Slow3 velocity = add(before, kick);
        Slow heat = {0};
        if (dragged && drag.acts) {
            const Slow3 middle = add(before, times(0.5, kick));
            velocity = add(velocity, apply_drag(fields, &drag, slot, middle, &heat));
        }
        store3(fields->velocity + slot, pitch, velocity);
        const Slow3 stride = times(fields->dt, velocity);
        const Slow3 creep = times(drag.creep, kick);
        if (fields->ratio > 1) {
            begin_inner_steps(fields, slot, stride, creep);
        } else {
            const Slow3 travel = add(stride, creep);
            store3(fields->displacement + slot, pitch,
                   add(load3(fields->displacement + slot, pitch), travel));
            if (fields->travel) {
                store3(fields->travel + slot, pitch, travel);
            }
            if (drag.creep > 0.0) {
                heat += creep_heat(fields, creep_factor, slot, kick);
            }
        }
        *(Slow *)&tile->heat[slot % BS_BLOCK] += load(fields->mass + slot) * heat;
    }
}

/* `step` counts from 1. Only what the inner forces add is summed in floats, so that rounding scales
 * with those small terms and never reaches the state through `shift`. */
static void fast_update(const Fields *shared, const Tile *tile, size_t step)
{
    const Fields fields = *shared;
    const size_t pitch = fields.pitch;
    const float creep = (float)(tile->drag->creep / fields.dt);
    const float steps = (float)(step + 1);
    for (size_t slot = tile->slot, end = slot + tile->count; slot < end; slot += FAST_LANES) {
        const Fast3 kick = fast_scale(fast_load(fields.fast_gain + slot),
                                      fast_load3(fields.fast_force + slot, pitch));
        const Fast3 extra_stride = fast_add(fast_load3(fields.extra_stride + slot, pitch), kick);
        const Fast3 extra_shift = fast_add(fast_load3(fields.extra_shift + slot, pitch),
                                           fast_add(extra_stride, fast_times(creep, kick)));
        fast_store3(fields.extra_stride + slot, pitch, extra_stride);
        fast_store3(fields.extra_shift + slot, pitch, extra_shift);
        fast_store3(
            fields.shift + slot, pitch,
            fast_add(fast_times(steps, fast_load3(fields.stride + slot, pitch)), extra_shift));
    }
}

static void merge(const Fields *shared, Tile *tile)
{
    const Fields own = *shared;
    const Fields *fields = &own;
    const size_t pitch = fields->pitch;
    const double outer_step = (double)fields->ratio * fields->dt;
    const double creep_factor = 0.5 * tile->drag->creep / outer_step;
    const double rate = 1.0 / fields->dt;
    for (size_t slot = tile->slot, end = slot + tile->count; slot < end; slot += LANES) {
        const Slow3 velocity = load3(fields->velocity + slot, pitch);
        const Slow3 travel =
            add(times(outer_step, velocity), load3_wide(fields->extra_shift + slot, pitch));
        const Slow3 inner_kicks = times(rate, load3_wide(fields->extra_stride + slot, pitch));
        store3(fields->displacement + slot, pitch,
               add(load3(fields->displacement + slot, pitch), travel));
        store3(fields->velocity + slot, pitch, add(velocity, inner_kicks));
        if (creep_factor > 0.0) {
            const Slow3 kick = add(kick_at(fields, slot), inner_kicks);
            *(Slow *)&tile->heat[slot % BS_BLOCK] +=
                load(fields->mass + slot) * creep_heat(fields, creep_factor, slot, kick);
        }
    }
}

#endif
