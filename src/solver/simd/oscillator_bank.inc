/* The passes over a bank of oscillators; see solver/modal/oscillator.h. */
#ifndef BS_SOLVER_SIMD_OSCILLATOR_BANK_INC
#define BS_SOLVER_SIMD_OSCILLATOR_BANK_INC

#include "solver/simd/lanes.inc"
#include "solver/simd/oscillator_bank.h"

static void bank_step(Bank *bank)
{
    for (size_t i = 0; i < bank->count; i += LANES) {
        const BankBlock *block = &bank->blocks[i / BS_BLOCK];
        const size_t lane = i % BS_BLOCK;
        const VecF64 x = load(bank->state + i);
        const VecF64 before = load(bank->state + bank->count + i);
        const VecF64 force = load(bank->force + i) - load(block->stiffness + lane) * x;
        const VecF64 after = load(block->keep + lane) * before + load(block->gain + lane) * force;
        const VecF64 sum = before + after;
        store(bank->state + i, x + bank->dt * after);
        store(bank->state + bank->count + i, after);
        store(bank->force + i, (VecF64){0});
        const VecF64 heat = 0.25 * bank->dt * load(block->drag + lane) * (sum * sum);
        *(VecF64 *)&bank->heat[lane] += heat;
        if (bank->radiating) {
            *(VecF64 *)&bank->radiated[lane] += load_wide(bank->radiating + i) * heat;
        }
    }
}

static void bank_tick(Bank *bank, const double *from, double *to, bool heats)
{
    VecF64 heat[BS_BLOCK / LANES] = {{0}};
    VecF64 radiated[BS_BLOCK / LANES] = {{0}};
    const float *radiating = bank->radiating;
    const size_t count = bank->count;
    for (size_t first = 0; first < count; first += BS_BLOCK) {
        const BankBlock *block = &bank->blocks[first / BS_BLOCK];
        UNROLLED
        for (size_t lane = 0; lane < BS_BLOCK; lane += LANES) {
            const VecF64 x = load(from + first + lane);
            const VecF64 v = load(from + count + first + lane);
            store(to + first + lane,
                  load(block->next[0] + lane) * x + load(block->next[1] + lane) * v);
            store(to + count + first + lane,
                  load(block->next[2] + lane) * x + load(block->next[3] + lane) * v);
            const VecF64 lost =
                x * (load(block->heat[0] + lane) * x + load(block->heat[1] + lane) * v) +
                load(block->heat[2] + lane) * v * v;
            heat[lane / LANES] += lost;
            if (radiating) {
                radiated[lane / LANES] += load_wide(radiating + first + lane) * lost;
            }
        }
    }
    for (size_t lane = 0; heats && lane < BS_BLOCK; lane += LANES) {
        *(VecF64 *)&bank->heat[lane] += heat[lane / LANES];
        *(VecF64 *)&bank->radiated[lane] += radiated[lane / LANES];
    }
}

#endif
