#include "solver/modal/tension.h"

#include "model/elements/tension.h"
#include "solver/engine/bend.h"

/* A mode with less moves by under a hundredth of a cent when the tension doubles. */
static const double least_share = 1e-5;

static void find_shares(const ModalBasis *basis, const BentPart *bent, double *shares, Arena *arena)
{
    const BeadSystem *system = basis->body->system;
    const TautLinks links =
        bs_taut_links(system, bs_taut_span(&system->parts[bent->part], bent->course), arena);
    for (size_t m = 0; m < basis->mode_count; m++) {
        const Mode *mode = &basis->vectors.modes[m];
        shares[m] = bs_tension_share(links, mode->shape, mode->omega / bs_trim_pitch(mode->trim));
    }
}

ModalTension bs_modal_tension_create(const ModalBasis *basis, const Schedule *schedule,
                                     const Oscillator *oscillators, Arena *arena)
{
    const size_t count = basis->mode_count;
    if (schedule->bent_count == 0) {
        return (ModalTension){0};
    }
    const ModalTension tension = {
        .system = basis->body->system,
        .schedule = schedule,
        .mode_count = count,
        .at_rest = bs_arena_copy(arena, oscillators, count, 0, sizeof(Oscillator)),
        .ratios = BS_NEW(arena, double, schedule->bent_count),
        .shares = BS_NEW(arena, double, (schedule->bent_count * count)),
        .factors = BS_NEW(arena, double, count),
        .changes = BS_NEW(arena, double, count)};
    for (size_t b = 0; b < schedule->bent_count && !arena->failed; b++) {
        tension.ratios[b] = 1.0;
        find_shares(basis, &schedule->bent[b], tension.shares + b * count, arena);
    }
    for (size_t m = 0; m < count && !arena->failed; m++) {
        tension.factors[m] = 1.0;
    }
    return tension;
}

/* Returns the work, in the form that the step conserves: half the change of stiffness times the
 * positions before and after the last step. */
static double retune(const ModalTension *tension, const Damping *damping, size_t m,
                     Oscillator *oscillator, Bank *bank, size_t steps)
{
    const Oscillator *rest = &tension->at_rest[m];
    const double highest = BS_HIGHEST_BENT_TURN * tension->schedule->tick_rate;
    const double omega = fmin(rest->omega * sqrt(tension->factors[m]), fmax(rest->omega, highest));
    const double rate =
        rest->rate + bs_damping_rate(damping, omega) - bs_damping_rate(damping, rest->omega);
    const double before = oscillator->stiffness;
    bs_oscillator_retune(oscillator, omega, fmax(rate, 0.0), bank->dt, steps);
    bs_oscillator_store(oscillator, bank, m);
    const double x = bank->state[m];
    return 0.5 * (oscillator->stiffness - before) * x *
           (x - bank->dt * bank->state[bank->count + m]);
}

double bs_modal_tension_set(ModalTension *tension, size_t bent, double ratio,
                            Oscillator *oscillators, Bank *bank, ModalPickups *pickups)
{
    const double *shares = tension->shares + bent * tension->mode_count;
    const Damping *damping = &tension->system->parts[tension->schedule->bent[bent].part].damping;
    double work = 0.0;
    for (size_t m = 0; m < tension->mode_count; m++) {
        tension->changes[m] = 1.0;
        if (shares[m] > least_share) {
            const double before = tension->factors[m];
            tension->factors[m] += shares[m] * (ratio - tension->ratios[bent]);
            tension->changes[m] = tension->factors[m] / before;
            work +=
                retune(tension, damping, m, &oscillators[m], bank, pickups->bank.steps_per_tick);
        }
    }
    tension->ratios[bent] = ratio;
    bs_modal_pickups_stiffen(pickups, tension->changes);
    return work;
}
