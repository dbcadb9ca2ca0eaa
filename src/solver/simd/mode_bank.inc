/* The passes over the spectral engine's oscillators; see mode_bank.h. */
#ifndef BS_SOLVER_SIMD_MODE_BANK_INC
#define BS_SOLVER_SIMD_MODE_BANK_INC

#include "solver/simd/lanes.inc"
#include "solver/simd/mode_bank.h"

enum { ROW_VECTORS = BS_BLOCK / LANES };

/* A row's sum, by halves. */
INLINE double sum_row(VecF64 sums[ROW_VECTORS])
{
    UNROLLED
    for (size_t half = ROW_VECTORS / 2; half > 0; half /= 2) {
        UNROLLED
        for (size_t part = 0; part < half; part++) {
            sums[part] += sums[part + half];
        }
    }
    double lanes[LANES];
    store(lanes, sums[0]);
    UNROLLED
    for (size_t half = LANES / 2; half > 0; half /= 2) {
        UNROLLED
        for (size_t lane = 0; lane < half; lane++) {
            lanes[lane] += lanes[lane + half];
        }
    }
    return lanes[0];
}

typedef struct {
    bool whole_tick, damps, pushed, radiates;
} TurnKind;

typedef struct {
    VecF64 heat[ROW_VECTORS], radiated[ROW_VECTORS];
} Losses;

INLINE void turn_blocks(const ModeBank *bank, size_t first, size_t end, TurnKind kind,
                        Losses *losses)
{
    const ModeBank own = *bank;
    const double *pulls = kind.whole_tick ? own.tick.pull : own.step_pull;
    for (; first < end; first += BS_BLOCK) {
        UNROLLED
        for (size_t part = 0; part < ROW_VECTORS; part++) {
            const size_t i = first + part * LANES;
            VecF64 v = load(own.velocity + i);
            VecF64 middle = v;
            if (kind.pushed) {
                middle = mad(spread(0.5), load(own.impulse + i), v);
                v += load(own.impulse + i);
                store(own.impulse + i, own.load ? load(own.load + i) : (VecF64){0});
            }
            if (kind.damps) {
                const VecF64 loss = load(own.loss + i) * middle;
                const VecF64 mean = mad(spread(-0.5), loss, middle);
                losses->heat[part] = mad(loss, mean, losses->heat[part]);
                if (kind.radiates) {
                    losses->radiated[part] =
                        mad(load_wide(own.radiating + i) * loss, mean, losses->radiated[part]);
                }
                v -= loss;
            }
            const VecF64 pull = in_register(load(pulls + i));
            VecF64 p = load(own.position + i);
            v = mad(-pull, p, v);
            p = mad(kind.whole_tick ? load(own.tick.travel + i) : spread(own.dt), v, p);
            store(own.position + i, p);
            store(own.velocity + i, mad(-pull, p, v));
        }
    }
}

/* The first `pushed` modes have impulses. */
INLINE void turn_and_damp(ModeBank *bank, bool whole_tick, size_t pushed, bool radiates)
{
    Losses losses = {0};
    turn_blocks(bank, 0, pushed, (TurnKind){whole_tick, true, true, radiates}, &losses);
    turn_blocks(bank, pushed, bank->count, (TurnKind){whole_tick, true, false, radiates}, &losses);
    UNROLLED
    for (size_t part = 0; part < ROW_VECTORS; part++) {
        *(VecF64 *)&bank->heat[part * LANES] += losses.heat[part];
        if (radiates) {
            *(VecF64 *)&bank->radiated[part * LANES] += losses.radiated[part];
        }
    }
}

static void step_modes(ModeBank *bank, bool damps)
{
    if (!damps) {
        turn_blocks(bank, 0, bank->count, (TurnKind){.pushed = true}, NULL);
    } else if (bank->radiating) {
        turn_and_damp(bank, false, bank->count, true);
    } else {
        turn_and_damp(bank, false, bank->count, false);
    }
}

static void tick_modes(ModeBank *bank, size_t pushed)
{
    pushed = pushed < bank->count ? pushed : bank->count;
    if (bank->radiating) {
        turn_and_damp(bank, true, pushed, true);
    } else {
        turn_and_damp(bank, true, pushed, false);
    }
}

INLINE void read_block(const float *row, const double *values, VecF64 sums[ROW_VECTORS])
{
    UNROLLED
    for (size_t part = 0; part < ROW_VECTORS; part++) {
        sums[part] = mad(load_wide(row + part * LANES), load(values + part * LANES), sums[part]);
    }
}

/* Blocks are summed in two chains, since one would wait on its own results. */
static double read_modes(const float *row, const double *values, size_t count)
{
    VecF64 even[ROW_VECTORS] = {{0}};
    VecF64 odd[ROW_VECTORS] = {{0}};
    size_t first = 0;
    for (; first + BS_BLOCK < count; first += (size_t)2 * BS_BLOCK) {
        read_block(row + first, values + first, even);
        read_block(row + first + BS_BLOCK, values + first + BS_BLOCK, odd);
    }
    if (first < count) {
        read_block(row + first, values + first, even);
    }
    UNROLLED
    for (size_t part = 0; part < ROW_VECTORS; part++) {
        even[part] += odd[part];
    }
    return sum_row(even);
}

INLINE VecF64 coming_velocity(const ModeBank *bank, size_t i)
{
    return mad(-load(bank->step_pull + i), load(bank->position + i),
               load(bank->velocity + i) + load(bank->impulse + i));
}

static double modes_increment(const float *row, const ModeBank *bank)
{
    VecF64 sums[ROW_VECTORS] = {{0}};
    for (size_t first = 0; first < bank->count; first += BS_BLOCK) {
        UNROLLED
        for (size_t part = 0; part < ROW_VECTORS; part++) {
            const size_t i = first + part * LANES;
            sums[part] = mad(load_wide(row + i), coming_velocity(bank, i), sums[part]);
        }
    }
    return bank->dt * sum_row(sums);
}

INLINE void push_first(const float *row, double impulse, ModeBank *bank, size_t count)
{
    double *impulses = bank->impulse;
    for (size_t i = 0; i < count; i += LANES) {
        store(impulses + i, mad(spread(impulse), load_wide(row + i), load(impulses + i)));
    }
}

static void push_modes(const float *row, double impulse, ModeBank *bank)
{
    push_first(row, impulse, bank, bank->count);
}

static double modes_energy(const ModeBank *bank, const double *stiffness)
{
    VecF64 sums[ROW_VECTORS] = {{0}};
    for (size_t first = 0; first < bank->count; first += BS_BLOCK) {
        UNROLLED
        for (size_t part = 0; part < ROW_VECTORS; part++) {
            const size_t i = first + part * LANES;
            const VecF64 p = load(bank->position + i);
            const VecF64 v = load(bank->velocity + i);
            sums[part] += mad(load(stiffness + i) * p, p, v * v);
        }
    }
    return sum_row(sums);
}

static void scale_modes(const ModeBank *bank, const KickedModes *modes)
{
    const KickedModes own = *modes;
    const double *position = bank->position;
    for (size_t i = 0; i < own.count; i += LANES_F32) {
        store_f32(own.x + i, NARROW(load(own.scale + i) * load(position + i),
                                    load(own.scale + i + LANES) * load(position + i + LANES)));
    }
}

static void shift_modes(const ModeBank *bank, double factor, const KickedModes *modes,
                        double *shifted)
{
    const double *position = bank->position;
    const double *impulse = modes->impulse;
    const size_t counts[2] = {modes->count, bank->count};
    for (size_t i = 0; i < counts[0]; i += LANES) {
        store(shifted + i, mad(spread(factor), load(impulse + i), load(position + i)));
    }
    for (size_t i = counts[0]; i < counts[1]; i += LANES) {
        store(shifted + i, load(position + i));
    }
}

static KickWork kick_modes(ModeBank *bank, const KickedModes *modes)
{
    const KickedModes own = *modes;
    const double *velocity = bank->velocity;
    double *impulses = bank->impulse;
    for (size_t i = 0; i < own.count; i += LANES_F32) {
        const VecF32 gradient = load_f32(own.gradient + i);
        store_f32(own.virial + i,
                  mad_f32(gradient, gradient + load_f32(own.x + i), load_f32(own.virial + i)));
    }
    VecF64 sums[ROW_VECTORS] = {{0}};
    VecF64 driven[ROW_VECTORS] = {{0}};
    for (size_t first = 0; first < own.count; first += BS_BLOCK) {
        UNROLLED
        for (size_t part = 0; part < ROW_VECTORS; part++) {
            const size_t i = first + part * LANES;
            const VecF64 driving = load(own.kick + i) * load_wide(own.driving + i);
            const VecF64 impulse = mad(load(own.kick + i), load_wide(own.gradient + i), driving);
            const VecF64 mean = mad(spread(0.5), impulse, load(velocity + i));
            driven[part] = mad(driving, mean, driven[part]);
            store(own.impulse + i, impulse);
            store(impulses + i, load(impulses + i) + impulse);
            store(own.work + i, mad(impulse, mean, load(own.work + i)));
            sums[part] = mad(impulse, mad(spread(0.25), impulse, mean), sums[part]);
        }
    }
    return (KickWork){0.5 * sum_row(sums), sum_row(driven)};
}

static double share_kick(const ModeBank *bank, const KickedModes *modes)
{
    const KickedModes own = *modes;
    const double *impulses = bank->impulse;
    VecF64 driven[ROW_VECTORS] = {{0}};
    for (size_t first = 0; first < own.count; first += BS_BLOCK) {
        UNROLLED
        for (size_t part = 0; part < ROW_VECTORS; part++) {
            const size_t i = first + part * LANES;
            const VecF64 kick = load(own.impulse + i);
            const VecF64 mean = spread(0.5) * (load(impulses + i) - kick);
            driven[part] = mad(load(own.kick + i) * load_wide(own.driving + i), mean, driven[part]);
            store(own.work + i, mad(kick, mean, load(own.work + i)));
        }
    }
    return sum_row(driven);
}

#endif
