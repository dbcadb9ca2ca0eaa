/* An air model projected on some of a body's modes in a vacuum (Rayleigh-Ritz). The coordinates are
 * those modes' amplitudes, and then the air's oscillators. */
#ifndef BS_SOLVER_WET_MODES_RITZ_H
#define BS_SOLVER_WET_MODES_RITZ_H

#include "solver/air/air_model.h"

typedef struct {
    size_t size;
    double *mass, *stiffness, *damping;
    size_t *sets; /* of the coordinates that are coupled; see base/disjoint_sets.h */
} RitzProblem;

/* `rows` has, for each of the model's modes in turn, its amplitude in each of the body's. On
 * failure the arena is marked. */
RitzProblem bs_ritz_project(const AirModel *model, const Modes *vacuum, const double *rows,
                            Arena *arena);

#endif
