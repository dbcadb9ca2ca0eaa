#include "solver/leapfrog/air.h"

#include "solver/loading/stepped_modes.h"

bool bs_leapfrog_air_start(LeapfrogAir *air, const EngineContext *context, Stepper *stepper,
                           SampledPickups *pickups, Arena *arena, Error *error)
{
    SteppedModes stepped;
    AirModel *model = NULL;
    if (!bs_stepped_air_model(context, &stepped, &model, error)) {
        return false;
    }
    if (!model) {
        return true;
    }
    const double dt = context->method->timing.dt;
    BankMode *modes = BS_NEW(arena, BankMode, model->mode_count);
    if (!bs_arena_ok(arena, error) ||
        !bs_low_modes_create(&air->low, model, 0, stepper, pickups, dt, arena, error)) {
        return false;
    }
    bs_low_modes_link(&air->low, modes);
    return bs_bank_air_create(&air->common, model, modes, context, dt, arena, error);
}

void bs_leapfrog_air_begin_tick(LeapfrogAir *air, bool audit)
{
    if (air->low.count == 0) {
        return;
    }
    air->terms = (EngineAudit){.heat = air->low.heat};
    if (audit) {
        bs_bank_air_audit(&air->common, &air->terms);
    }
    bs_bank_air_begin_tick(&air->common);
    bs_low_modes_push(&air->low);
}

/* The air is audited before its impulses and the beads after them, so their work is taken out. */
void bs_leapfrog_air_audit(const LeapfrogAir *air, EngineAudit *audit)
{
    audit->energy += air->terms.energy - air->low.work;
    audit->heat += air->terms.heat;
    audit->radiated = air->terms.radiated;
}

void bs_leapfrog_air_end_tick(LeapfrogAir *air)
{
    if (air->low.count > 0) {
        bs_low_modes_read(&air->low);
        bs_bank_air_end_tick(&air->common);
    }
}

double bs_leapfrog_air_jump(LeapfrogAir *air, const Vec3 *velocity)
{
    if (air->low.count == 0) {
        return 0.0;
    }
    bs_low_modes_jump(&air->low, velocity);
    const Networks *networks = &air->common.networks;
    for (size_t i = 0; i < networks->count; i++) {
        air->common.speeds[i] = air->low.speeds[networks->modes[i]];
    }
    return bs_bank_air_jump(&air->common);
}
