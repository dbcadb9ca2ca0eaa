/* A bank of exact oscillators that are driven by impulses: the impulse method, or kick-rotate
 * splitting.
 *
 * In a step each velocity gains the step's impulse, and the state then turns as the undamped
 * oscillator's does. Damping is one more impulse, once a tick, against the mean of the velocities
 * before and after. Frequencies, decays and the response to an impulse are exact.
 *
 * A position is the modal displacement over sinc(omega dt). With that factor the work that exciters
 * count, force times the mean of two steps' travel, is exactly the energy that a mode gains.
 *
 * Steps in which nothing is pushed are put off until a position is asked for, so that a tick
 * without force costs one pass. */
#ifndef BS_SOLVER_SPECTRAL_BANK_H
#define BS_SOLVER_SPECTRAL_BANK_H

#include "solver/engine/engine.h"
#include "solver/simd/dispatch.h"

typedef struct {
    ModeBank modes;
    const ModeBankKernels *kernels;
    size_t capacity; /* in whole blocks */
    size_t steps_per_tick;
    double *omegas, *rates;
    double *sincs;     /* displacement per unit of position */
    double *scales;    /* as in ModeTuning */
    double *stiffness; /* the square of omega times that */
    size_t step, owed; /* the next that is to be taken, and how many are due from there */
    size_t pushed;     /* how many of the first may have an impulse, in whole blocks */
    size_t version;    /* from 1; whatever changes the positions must raise it */
    size_t rounded[2]; /* the versions at which the positions and velocities last were */
    bool ungathered;   /* whether there are impulses in single precision */
    double dropped;    /* J */
} Oscillators;

/* They do not move until they are tuned. On failure the arena is marked. */
Oscillators bs_oscillators_create(size_t count, double dt, size_t steps_per_tick, bool in_air,
                                  const Kernels *kernels, Arena *arena);

/* For x'' + 2 rate x' + omega^2 x = f. The air and loss filters act as added mass, so the mode's
 * shape is `scale` times the basis's. */
typedef struct {
    double omega, rate, scale;
    double radiation; /* the part of the rate that is radiated */
} ModeTuning;

/* It must turn by less than half a cycle in a tick. */
void bs_oscillators_tune(Oscillators *bank, size_t index, ModeTuning tuning);

/* Takes the steps that are owed. */
void bs_oscillators_catch_up(Oscillators *bank);

static inline void bs_oscillators_update(Oscillators *bank)
{
    if (bank->owed > 0) {
        bs_oscillators_catch_up(bank);
    }
}

/* Has its ports read and pushed in single precision. On failure the arena is marked. */
void bs_oscillators_use_single(Oscillators *bank, Arena *arena);

/* After a step's last push. */
void bs_oscillators_gather(Oscillators *bank);

/* Before an impulse is added to the first `count` of `modes`, in whole blocks. */
static inline void bs_oscillators_prepare_push(Oscillators *bank, size_t count)
{
    bs_oscillators_update(bank);
    bank->pushed = count > bank->pushed ? count : bank->pushed;
}

/* Before the first step: makes the impulse so far come at every step. On failure the arena is
 * marked. */
void bs_oscillators_keep_load(Oscillators *bank, Arena *arena);

/* Ends `steps` steps, which do not pass the end of the tick. */
void bs_oscillators_advance(Oscillators *bank, size_t steps);

/* Between ticks: the modes' displacements or velocities, for the whole capacity. */
void bs_oscillators_amplitudes(const Oscillators *bank, bool velocities, double *values);

/* Between ticks: the energy of the modes from `first` up to `end`, and of all. */
double bs_oscillators_energy_of(const Oscillators *bank, size_t first, size_t end);
double bs_oscillators_energy(const Oscillators *bank);

/* Between ticks: adds its terms. */
void bs_oscillators_audit(const Oscillators *bank, EngineAudit *audit);

/* In a tick's first step: the share of the impulse's work that exciters have counted by then. */
double bs_oscillators_early_work(const Oscillators *bank);

/* Between ticks: stills the last blocks, down to `least` modes, while they hold under `energy`. */
void bs_oscillators_prune(Oscillators *bank, size_t least, double energy);

#endif
