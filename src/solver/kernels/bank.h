/* The passes over a bank of oscillators; see solver/oscillator.h. */
#ifndef BS_SOLVER_KERNELS_BANK_H
#define BS_SOLVER_KERNELS_BANK_H

#include "solver/kernels/lanes.h"

static void bank_step(Bank *bank)
{
    for (size_t i = 0; i < bank->count; i += LANES) {
        const BankBlock *block = &bank->blocks[i / BS_BLOCK];
        const size_t lane = i % BS_BLOCK;
        const Slow x = load(bank->state + i);
        const Slow before = load(bank->state + bank->count + i);
        const Slow force = load(bank->force + i) - load(block->stiffness + lane) * x;
        const Slow after = load(block->keep + lane) * before + load(block->gain + lane) * force;
        const Slow sum = before + after;
        store(bank->state + i, x + bank->dt * after);
        store(bank->state + bank->count + i, after);
        store(bank->force + i, (Slow){0});
        *(Slow *)&bank->heat[lane] += 0.25 * bank->dt * load(block->drag + lane) * (sum * sum);
    }
}

static void bank_tick(Bank *bank, const double *from, double *to, bool heats)
{
    Slow heat[BS_BLOCK / LANES] = {{0}};
    const size_t count = bank->count;
    for (size_t first = 0; first < count; first += BS_BLOCK) {
        const BankBlock *block = &bank->blocks[first / BS_BLOCK];
        UNROLLED
        for (size_t lane = 0; lane < BS_BLOCK; lane += LANES) {
            const Slow x = load(from + first + lane);
            const Slow v = load(from + count + first + lane);
            store(to + first + lane,
                  load(block->next[0] + lane) * x + load(block->next[1] + lane) * v);
            store(to + count + first + lane,
                  load(block->next[2] + lane) * x + load(block->next[3] + lane) * v);
            heat[lane / LANES] +=
                x * (load(block->heat[0] + lane) * x + load(block->heat[1] + lane) * v) +
                load(block->heat[2] + lane) * v * v;
        }
    }
    for (size_t lane = 0; heats && lane < BS_BLOCK; lane += LANES) {
        *(Slow *)&bank->heat[lane] += heat[lane / LANES];
    }
}

#endif
