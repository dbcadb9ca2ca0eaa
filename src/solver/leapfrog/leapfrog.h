/* The leapfrog engine: every bead, with all its nonlinearity, by the Stormer-Verlet method (Hairer,
 * Lubich and Wanner 2003):
 *
 *     v[n + 1/2] = v[n - 1/2] + dt M^-1 f(u[n]),    u[n + 1] = u[n] + dt v[n + 1/2]
 *
 * A Stepper takes those steps. The engine adds the body's joints, contacts, suspension, air and
 * pickups, and converts between the staggered state and one at a single instant. It can play any
 * system. A tick must be a whole number of the method's outer steps. */
#ifndef BS_SOLVER_LEAPFROG_LEAPFROG_H
#define BS_SOLVER_LEAPFROG_LEAPFROG_H

#include "solver/leapfrog/low_modes.h"

extern const EngineType bs_leapfrog_engine;

/* For an engine that was made in a vacuum, and has yet to move: links its beads to a stepped group
 * of a model whose networks the caller steps. NULL on failure. */
LowModes *bs_leapfrog_join_air(Engine *engine, AirModel *model, size_t group, Error *error);

#endif
