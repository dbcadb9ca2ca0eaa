/* Orthogonal mixtures within groups of modes, as the vector kernels apply them; see
 * solver/continuum/mode_mixing.h. */
#ifndef BS_SOLVER_SIMD_MODE_MIXING_H
#define BS_SOLVER_SIMD_MODE_MIXING_H

#include "solver/simd/packed.h"

enum { BS_MOST_MIXED = 2 * BS_BLOCK };

typedef struct {
    size_t first, count;
    double *vectors; /* each mixed mode's share of each unmixed one, mode after mode */
    /* The same in fixed point, and then its transpose. Each is filled out to BS_MOST_MIXED with the
     * identity, so the kernels' arrays need as many spare values. A column's first block is in the
     * high halves. */
    PackedWords *columns[2];
} MixedGroup;

/* {0} mixes nothing. */
typedef struct {
    MixedGroup *groups;
    size_t count;
} Mixing;

typedef enum { BS_TO_UNMIXED, BS_TO_MIXED } MixingSense;

#endif
