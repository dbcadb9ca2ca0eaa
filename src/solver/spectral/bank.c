#include "solver/spectral/bank.h"

#include <string.h>

Oscillators bs_oscillators_create(size_t count, double dt, size_t steps_per_tick, bool in_air,
                                  const Kernels *kernels, Arena *arena)
{
    const size_t capacity = bs_whole_blocks(count);
    Oscillators bank = {.modes = {.count = capacity, .dt = dt},
                        .kernels = &kernels->modes,
                        .capacity = capacity,
                        .version = 1,
                        .steps_per_tick = steps_per_tick};
    double **const arrays[] = {
        &bank.modes.position,  &bank.modes.velocity,  &bank.modes.impulse,     &bank.modes.loss,
        &bank.modes.step_pull, &bank.modes.tick.pull, &bank.modes.tick.travel, &bank.omegas,
        &bank.rates,           &bank.sincs,           &bank.stiffness,         &bank.scales};
    for (size_t a = 0; a < BS_COUNT_OF(arrays); a++) {
        *arrays[a] = BS_NEW(arena, double, capacity);
    }
    bank.modes.radiating = in_air ? BS_NEW(arena, float, capacity) : NULL;
    return bank;
}

static double sinc(double angle)
{
    return angle > 0.0 ? sin(angle) / angle : 1.0;
}

/* An impulse of -2 a times the mean velocity leaves (1 - a) / (1 + a) of it. */
void bs_oscillators_tune(Oscillators *bank, size_t index, ModeTuning tuning)
{
    const double omega = tuning.omega;
    const double rate = tuning.rate;
    const double dt = bank->modes.dt;
    const double tick = dt * (double)bank->steps_per_tick;
    const double factor = sinc(omega * dt);
    const double a = tanh(fmin(rate * tick, 2.0));
    bank->omegas[index] = omega;
    bank->rates[index] = rate;
    bank->sincs[index] = factor;
    bank->scales[index] = tuning.scale;
    bank->stiffness[index] = pow(omega * factor, 2);
    bank->modes.loss[index] = 2.0 * a / (1.0 + a);
    bank->modes.step_pull[index] = omega * tan(0.5 * omega * dt) * factor;
    bank->modes.tick.pull[index] = omega * tan(0.5 * omega * tick) * factor;
    bank->modes.tick.travel[index] = tick * sinc(omega * tick) / factor;
    if (bank->modes.radiating && rate > 0.0) {
        bank->modes.radiating[index] = (float)fmin(tuning.radiation / rate, 1.0);
    }
}

void bs_oscillators_catch_up(Oscillators *bank)
{
    if (bank->owed == bank->steps_per_tick) {
        bank->kernels->tick(&bank->modes, bank->pushed);
    } else {
        for (size_t step = bank->step; step < bank->step + bank->owed; step++) {
            bank->kernels->step(&bank->modes, step == 0);
        }
    }
    bank->step = bank->step + bank->owed < bank->steps_per_tick ? bank->step + bank->owed : 0;
    bank->owed = 0;
    bank->pushed = bank->modes.load ? bank->capacity : 0;
}

void bs_oscillators_use_single(Oscillators *bank, Arena *arena)
{
    const size_t count = bank->capacity + BS_PACKED_RUN;
    bank->modes.single.position = BS_NEW(arena, float, count);
    bank->modes.single.velocity = BS_NEW(arena, float, count);
    bank->modes.single.impulse = BS_NEW(arena, float, count);
    for (size_t k = 0; k < 2; k++) {
        bank->modes.single.heads[k] = BS_NEW(arena, double, BS_BLOCK);
    }
}

void bs_oscillators_gather(Oscillators *bank)
{
    if (bank->ungathered) {
        bank->kernels->gather_impulses(&bank->modes);
        bank->ungathered = false;
    }
}

void bs_oscillators_keep_load(Oscillators *bank, Arena *arena)
{
    bs_oscillators_gather(bank);
    if (bank->pushed > 0) {
        bank->modes.load =
            bs_arena_copy(arena, bank->modes.impulse, bank->capacity, 0, sizeof(double));
    }
}

void bs_oscillators_advance(Oscillators *bank, size_t steps)
{
    bank->owed += steps;
    bank->version++;
    if (bank->modes.load || bank->step + bank->owed == bank->steps_per_tick) {
        bs_oscillators_catch_up(bank);
    }
}

void bs_oscillators_amplitudes(const Oscillators *bank, bool velocities, double *values)
{
    for (size_t m = 0; m < bank->capacity; m++) {
        values[m] = bank->scales[m] * (velocities ? bank->modes.velocity[m]
                                                  : bank->sincs[m] * bank->modes.position[m]);
    }
}

double bs_oscillators_energy_of(const Oscillators *bank, size_t first, size_t end)
{
    double energy = 0.0;
    for (size_t m = first; m < end; m++) {
        energy += bank->modes.velocity[m] * bank->modes.velocity[m] +
                  bank->stiffness[m] * bank->modes.position[m] * bank->modes.position[m];
    }
    return 0.5 * energy;
}

double bs_oscillators_energy(const Oscillators *bank)
{
    double energy = 0.5 * bank->kernels->energy(&bank->modes, bank->stiffness);
    for (size_t m = 0; bank->modes.load && m < bank->modes.count; m++) {
        energy -= bank->modes.load[m] * bank->modes.position[m] / bank->modes.dt;
    }
    return energy;
}

void bs_oscillators_audit(const Oscillators *bank, EngineAudit *audit)
{
    audit->energy += bs_oscillators_energy(bank) + bs_oscillators_early_work(bank);
    audit->heat += bs_block_sum(bank->modes.heat);
    audit->radiated += bs_block_sum(bank->modes.radiated);
    audit->dropped += bank->dropped;
}

/* Half the force times the last step's travel. */
double bs_oscillators_early_work(const Oscillators *bank)
{
    const ModeBank *modes = &bank->modes;
    double work = 0.0;
    for (size_t m = 0; m < bank->pushed && m < modes->count; m++) {
        work += modes->impulse[m] * (modes->velocity[m] + modes->step_pull[m] * modes->position[m]);
    }
    return 0.5 * work;
}

void bs_oscillators_prune(Oscillators *bank, size_t least, double energy)
{
    ModeBank *modes = &bank->modes;
    while (modes->count >= least + BS_BLOCK) {
        const size_t first = modes->count - BS_BLOCK;
        const double held = bs_oscillators_energy_of(bank, first, modes->count);
        if (held > energy) {
            return;
        }
        bank->dropped += held;
        memset(modes->position + first, 0, sizeof(RowF64));
        memset(modes->velocity + first, 0, sizeof(RowF64));
        modes->count = first;
        bank->version++;
    }
}
