/* Ports on the spectral engine's oscillators in single precision; see mode_bank.h. */
#ifndef BS_SOLVER_SIMD_SINGLE_PORTS_INC
#define BS_SOLVER_SIMD_SINGLE_PORTS_INC

#include "solver/simd/mode_bank.inc"
#include "solver/simd/packed.inc"

/* A sum is kept in this many chains of blocks, since one would wait on its own results. */
enum { SINGLE_CHAINS = BS_PACKED_RUN / BS_BLOCK, SINGLE_VECTORS = BS_BLOCK / LANES_F32 };
/* In blocks of words: a run, and how far ahead a row is brought into the cache. */
enum { RUN_WORDS = SINGLE_CHAINS / 2, FETCHED_AHEAD = 4 * RUN_WORDS };

/* The kth vector of a run of modes. */
INLINE VecF32 unpack(PackedWords *run, size_t k)
{
    const size_t block = k / SINGLE_VECTORS;
    return unpack_fixed(load_words(run[block / 2] + k % SINGLE_VECTORS * LANES_F32), block % 2);
}

/* Adds the products beyond the first block to `head`, which holds those within it. */
INLINE double sum_products(const PackedRow *row, VecF64 head[ROW_VECTORS], const float *values,
                           const float *more, size_t count)
{
    PackedWords *run = row->words;
    VecF32 sums[SINGLE_VECTORS][SINGLE_CHAINS] = {{{0}}};
    for (size_t first = BS_BLOCK; first < count; first += BS_PACKED_RUN, run += RUN_WORDS) {
        __builtin_prefetch(run + FETCHED_AHEAD);
        __builtin_prefetch(run + FETCHED_AHEAD + 1);
        UNROLLED
        for (size_t k = 0; k < (size_t)SINGLE_CHAINS * SINGLE_VECTORS; k++) {
            const size_t i = first + k * LANES_F32;
            const VecF32 value =
                more ? load_f32(values + i) + load_f32(more + i) : load_f32(values + i);
            VecF32 *sum = &sums[k % SINGLE_VECTORS][k / SINGLE_VECTORS];
            *sum = mad_f32(unpack(run, k), value, *sum);
        }
    }
    UNROLLED
    for (size_t part = 0; part < ROW_VECTORS; part++) {
        const VecF32 *own = sums[part / 2];
        head[part] = mad(spread(row->unit), widen((own[0] + own[1]) + (own[2] + own[3]), part % 2),
                         head[part]);
    }
    return sum_row(head);
}

INLINE void push_rows(const ModeBank *bank, size_t rows)
{
    QueuedPush queue[BS_QUEUED_PUSHES];
    UNROLLED
    for (size_t r = 0; r < rows; r++) {
        queue[r] = bank->single.queue[r];
    }
    float *const end = bank->single.impulse + bank->count;
    for (float *first = bank->single.impulse + BS_BLOCK; first < end; first += BS_PACKED_RUN) {
        VecF32 sums[SINGLE_CHAINS * SINGLE_VECTORS];
        UNROLLED
        for (size_t k = 0; k < BS_COUNT_OF(sums); k++) {
            sums[k] = load_f32(first + k * LANES_F32);
        }
        UNROLLED
        for (size_t r = 0; r < rows; r++) {
            UNROLLED
            for (size_t k = 0; k < BS_COUNT_OF(sums); k++) {
                sums[k] = mad_f32(spread_f32(queue[r].factor), unpack(queue[r].words, k), sums[k]);
            }
            queue[r].words += RUN_WORDS;
        }
        UNROLLED
        for (size_t k = 0; k < BS_COUNT_OF(sums); k++) {
            store_f32(first + k * LANES_F32, sums[k]);
        }
    }
}

static void apply_queue(ModeBank *bank)
{
    if (bank->single.queued == 3) {
        push_rows(bank, 3);
    } else if (bank->single.queued == 2) {
        push_rows(bank, 2);
    } else if (bank->single.queued == 1) {
        push_rows(bank, 1);
    }
    bank->single.queued = 0;
}

static double read_single(const PackedRow *row, const ModeBank *bank)
{
    VecF64 head[ROW_VECTORS] = {{0}};
    read_block(row->head, bank->single.heads[0], head);
    return sum_products(row, head, bank->single.position, NULL, bank->count);
}

static double increment_single(const PackedRow *row, ModeBank *bank)
{
    apply_queue(bank);
    VecF64 head[ROW_VECTORS];
    UNROLLED
    for (size_t i = 0; i < BS_BLOCK; i += LANES) {
        head[i / LANES] =
            load_wide(row->head + i) * (coming_velocity(bank, i) + load(bank->single.heads[1] + i));
    }
    return bank->dt *
           sum_products(row, head, bank->single.velocity, bank->single.impulse, bank->count);
}

static void push_single(const PackedRow *row, double impulse, ModeBank *bank)
{
    push_first(row->head, impulse, bank, BS_BLOCK);
    bank->single.queue[bank->single.queued++] =
        (QueuedPush){row->words, (float)(row->unit * impulse)};
    if (bank->single.queued == BS_QUEUED_PUSHES) {
        apply_queue(bank);
    }
}

INLINE VecF64 less_ripple(VecF64 motion, const Ripple *ripple, size_t i)
{
    if (i < ripple->count) {
        motion = mad(spread(-ripple->weights[0]), load(ripple->kicks[0] + i), motion);
        motion = mad(spread(-ripple->weights[1]), load(ripple->kicks[1] + i), motion);
    }
    return motion;
}

static void round_positions(ModeBank *bank, const Ripple *ripple)
{
    const ModeBank own = *bank;
    const Ripple less = *ripple;
    for (size_t i = 0; i < BS_BLOCK; i += LANES) {
        store(bank->single.heads[0] + i, less_ripple(load(own.position + i), &less, i));
    }
    for (size_t i = BS_BLOCK; i < own.count; i += LANES_F32) {
        store_f32(own.single.position + i,
                  NARROW(less_ripple(load(own.position + i), &less, i),
                         less_ripple(load(own.position + i + LANES), &less, i + LANES)));
    }
}

static void round_velocities(ModeBank *bank, const Ripple *ripple)
{
    const ModeBank own = *bank;
    const Ripple less = *ripple;
    for (size_t i = 0; i < BS_BLOCK; i += LANES) {
        store(bank->single.heads[1] + i, less_ripple((VecF64){0}, &less, i));
    }
    for (size_t i = BS_BLOCK; i < own.count; i += LANES_F32) {
        store_f32(own.single.velocity + i,
                  NARROW(less_ripple(coming_velocity(&own, i), &less, i),
                         less_ripple(coming_velocity(&own, i + LANES), &less, i + LANES)));
    }
}

static void gather_impulses(ModeBank *bank)
{
    apply_queue(bank);
    const ModeBank own = *bank;
    for (size_t i = BS_BLOCK; i < own.count; i += LANES_F32) {
        const VecF32 pushed = load_f32(own.single.impulse + i);
        store(own.impulse + i, load(own.impulse + i) + widen(pushed, 0));
        store(own.impulse + i + LANES, load(own.impulse + i + LANES) + widen(pushed, 1));
        store_f32(own.single.impulse + i, (VecF32){0});
    }
}

#endif
