/* Disjoint sets of indices: union-find with path halving. A set is known by its lowest member. */
#ifndef BS_BASE_DISJOINT_SETS_H
#define BS_BASE_DISJOINT_SETS_H

#include "base/arena.h"

/* Each index in a set of its own. On failure the arena is marked. */
static inline size_t *bs_sets_create(size_t count, Arena *arena)
{
    size_t *sets = BS_NEW(arena, size_t, count);
    for (size_t i = 0; sets && i < count; i++) {
        sets[i] = i;
    }
    return sets;
}

static inline size_t bs_sets_find(size_t *sets, size_t index)
{
    while (sets[index] != index) {
        index = sets[index] = sets[sets[index]];
    }
    return index;
}

static inline void bs_sets_join(size_t *sets, size_t a, size_t b)
{
    a = bs_sets_find(sets, a);
    b = bs_sets_find(sets, b);
    sets[a > b ? a : b] = a > b ? b : a;
}

#endif
