#include "solver/modal/air.h"

#include "solver/loading/stepped_modes.h"

#include <assert.h>

bool bs_modal_air_model(const EngineContext *context, AirModel **model, Error *error)
{
    const Method *method = context->method;
    *model = NULL;
    if (!method->air) {
        return true;
    }
    const AirGroup group = {.count = method->cache->modes.count,
                            .modes = method->cache->modes.modes};
    *model = bs_air_cache_model(method->air, context->body, &group, 1, error);
    return *model != NULL;
}

bool bs_modal_air_as_leapfrog(const EngineContext *context, AirModel **model,
                              const ModalBasis **basis, Arena *arena, Error *error)
{
    SteppedModes stepped;
    if (!bs_stepped_air_model(context, &stepped, model, error)) {
        return false;
    }
    const Modes *all = &context->basis.vectors;
    assert(stepped.found <= context->basis.mode_count);
    Mode *modes = BS_NEW(arena, Mode, all->count);
    for (size_t m = 0; modes && m < all->count; m++) {
        modes[m] = m < stepped.found ? stepped.group.modes[m] : all->modes[m];
    }
    ModalBasis own = context->basis;
    own.vectors = (Modes){.modes = modes, .count = all->count};
    *basis = bs_arena_copy(arena, &own, 1, 0, sizeof(own));
    return bs_arena_ok(arena, error);
}

bool bs_modal_air_start(ModalAir *air, AirModel *model, const Bank *bank,
                        const Oscillator *oscillators, const EngineContext *context, Arena *arena,
                        Error *error)
{
    Arena scratch = {0};
    BankMode *modes = BS_NEW(&scratch, BankMode, model->mode_count);
    air->impulses = BS_NEW(arena, double, model->mode_count);
    bool ok = bs_arena_ok(&scratch, error) && bs_arena_ok(arena, error);
    for (size_t m = 0; ok && m < model->mode_count; m++) {
        modes[m] = (BankMode){bank->state + m, air->impulses + m, model->loadings[m].scale,
                              oscillators[m].omega, oscillators[m].rate};
    }
    ok = ok && bs_bank_air_create(&air->common, model, modes, context, bank->dt, arena, error);
    bs_arena_free(&scratch);
    return ok;
}

/* The step that follows ends as it would under the force. Its drag then counts half of the change
 * as a part of the mean velocity, which is taken back from the heat. */
void bs_modal_air_kick(ModalAir *air, Bank *bank, const Oscillator *oscillators)
{
    bs_bank_air_begin_tick(&air->common);
    const Networks *networks = &air->common.networks;
    double heat = 0.0;
    for (size_t i = 0; i < networks->count; i++) {
        const size_t m = networks->modes[i];
        const Oscillator *own = &oscillators[m];
        double *velocity = &bank->state[bank->count + m];
        const double change = air->impulses[m] * own->gain / (own->keep * bank->dt);
        const double after =
            own->keep * (*velocity + change) - own->gain * own->stiffness * bank->state[m];
        heat += own->drag * change * (0.5 * (*velocity + after) + 0.25 * change);
        *velocity += change;
        air->impulses[m] = 0.0;
    }
    bank->heat[0] -= heat * bank->dt;
}
