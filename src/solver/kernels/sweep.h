/* Runs several passes over a lattice in one sweep. Each follows a row and a block behind the one
 * before, and reads that one's results from rings, so temporaries never leave the cache. */
#ifndef BS_SOLVER_KERNELS_SWEEP_H
#define BS_SOLVER_KERNELS_SWEEP_H

#include "solver/kernels/kernels.h"
#include "solver/kernels/lanes.h"

#include <string.h>

enum {
    CHUNK = 128, /* slots that one pass does before the next takes its turn */
    MAX_PASSES = 4,
    /* A ring's first slots stand again after its end, so that a vector can be read across it. */
    GUARD = 2 * BS_BLOCK,
};

/* Where a block and its neighbours lie in the rings. */
typedef struct {
    size_t here, left, below_left, above_left;
} Around;

typedef struct {
    const Fields *fields;
    Reach reach;
    SweepRings *rings;
    size_t stride, mask;
    bool energies;
} Sweep;

/* What a pass leaves in the rings. */
typedef struct {
    void *first;
    size_t arrays, element_size;
} Output;

typedef void Pass(const Sweep *sweep, size_t index, Around at);

typedef struct {
    size_t lag, front;
    size_t next[MAX_PASSES], end[MAX_PASSES];
} Progress;

static size_t first_block_from(const Lattice *lattice, size_t slot)
{
    size_t low = 0;
    for (size_t high = lattice->count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (lattice->blocks[middle].slot < slot) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* Earlier passes cover a margin round the reach, so that sweeps of two reaches share nothing. */
INLINE Progress begin_sweep(Sweep *sweep, size_t passes)
{
    const Lattice *lattice = sweep->reach.lattice;
    const size_t first = lattice->blocks[sweep->reach.first].slot;
    const size_t last = lattice->blocks[sweep->reach.end - 1].slot;
    const bool whole = sweep->reach.first == 0 && sweep->reach.end == lattice->count;
    Progress progress = {.lag = (lattice->stride + BS_BLOCK) / BS_BLOCK * BS_BLOCK};
    for (size_t pass = 0; pass < passes; pass++) {
        const size_t margin = (passes - 1 - pass) * progress.lag;
        progress.next[pass] =
            whole || margin > first ? 0 : first_block_from(lattice, first - margin);
        progress.end[pass] = whole ? lattice->count : first_block_from(lattice, last + margin + 1);
    }
    progress.front = lattice->blocks[progress.next[0]].slot;
    sweep->stride = lattice->stride;
    sweep->mask = 2 * CHUNK - 1;
    while (sweep->mask + 1 < (passes - 1) * progress.lag + CHUNK) {
        sweep->mask = 2 * sweep->mask + 1;
    }
    return progress;
}

/* Moves the front on; false once the last pass is done. */
INLINE bool advance_front(Progress *progress, size_t passes)
{
    progress->front += CHUNK;
    return progress->next[passes - 1] < progress->end[passes - 1];
}

INLINE void run_pass(const Sweep *sweep, Progress *progress, size_t pass, Pass *work, Output output)
{
    const CellBlock *blocks = sweep->reach.lattice->blocks;
    const size_t lag = pass * progress->lag;
    bool wrapped = false;
    size_t index = progress->next[pass];
    for (; index < progress->end[pass] && blocks[index].slot + lag < progress->front; index++) {
        const size_t slot = blocks[index].slot;
        const Around at = {.here = slot & sweep->mask,
                           .left = (slot - 1) & sweep->mask,
                           .below_left = (slot - sweep->stride - 1) & sweep->mask,
                           .above_left = (slot + sweep->stride - 1) & sweep->mask};
        work(sweep, index, at);
        wrapped |= at.here < GUARD;
    }
    progress->next[pass] = index;
    for (size_t array = 0; wrapped && array < output.arrays; array++) {
        char *start = (char *)output.first + array * BS_RING_PITCH * output.element_size;
        memcpy(start + (sweep->mask + 1) * output.element_size, start, GUARD * output.element_size);
    }
}

#endif
