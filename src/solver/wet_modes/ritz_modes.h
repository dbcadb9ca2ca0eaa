/* The damped modes of a RitzProblem. */
#ifndef BS_SOLVER_WET_MODES_RITZ_MODES_H
#define BS_SOLVER_WET_MODES_RITZ_MODES_H

#include "solver/wet_modes/ritz.h"

typedef struct {
    double complex root;
    const size_t *places; /* the coordinates that it moves, ascending */
    const double *shape;  /* on each of them: the real shape nearest to its own, of unit mass */
    size_t count;
} RitzMode;

/* Those that swing, ascending. There is room for as many as the problem has coordinates. NULL on
 * failure. */
RitzMode *bs_ritz_modes_find(const RitzProblem *problem, size_t *count, Arena *arena, Error *error);

#endif
