#include "solver/drop/faller.h"

/* A part is still while no node moves faster than this, m/s: 140 dB under a landing at 1 m/s. */
static const double stillness = 1e-7;

void bs_faller_start(Faller *faller, const DroppedPart *dropped, const EngineContext *context,
                     Points *points, Arena *arena)
{
    const Engine *engine = points->engine;
    *faller = (Faller){.flight = bs_flight_start(dropped), .floats = dropped->floats};
    if (faller->floats) {
        faller->frame =
            bs_floating_create(&faller->flight, engine->dt, engine->steps_per_tick, arena);
        for (size_t i = 0; i < dropped->part->count; i++) {
            points->points[dropped->part->first + i].frame = &faller->frame;
        }
    } else {
        faller->beads =
            bs_falling_create(&faller->flight, points, 1.0 / context->schedule->tick_rate, arena);
    }
    faller->pickups = bs_drop_pickups_create(
        faller->floats ? &faller->frame : NULL, faller->floats ? NULL : &faller->beads,
        context->schedule, bs_method_kernels(context->method), arena);
}

void bs_faller_follow(Faller *faller, Points *points)
{
    if (faller->floats) {
        const double tick = 1.0 / faller->pickups.tick_rate;
        const bool still = bs_floating_measure(&faller->frame, tick) < stillness * tick;
        faller->still_for = still ? faller->still_for + tick : 0.0;
    } else {
        bs_falling_follow(&faller->beads, points);
    }
    bs_drop_pickups_listen(&faller->pickups);
}

void bs_faller_audit(const Faller *faller, EngineAudit *audit)
{
    if (faller->floats) {
        audit->energy += bs_floating_audit(&faller->frame);
        audit->heat += faller->frame.heat;
        audit->radiated += faller->frame.radiated;
    } else {
        bs_falling_audit(&faller->beads, audit);
    }
    audit->released += bs_flight_released(&faller->flight);
    audit->energy -= bs_flight_released(&faller->flight);
}

double bs_faller_energy(const Faller *faller)
{
    return (faller->floats ? bs_floating_energy(&faller->frame) : 0.0) -
           bs_flight_released(&faller->flight);
}

void bs_faller_rebase(Faller *faller, Points *points, double sign)
{
    bs_drop_pickups_rebase(&faller->pickups, sign);
    if (!faller->floats) {
        bs_falling_rebase(&faller->beads, points, sign);
    }
    faller->flight.asleep = false;
    faller->still_for = 0.0;
}
