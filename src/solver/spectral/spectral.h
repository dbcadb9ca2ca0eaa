/* The spectral engine: each turned or rectangular sheet is played in a basis of its own, and the
 * other parts by leapfrog beside them. All take the same steps, and meet at the ports of joints and
 * contacts: a partitioned, explicit coupling.
 *
 * The sheets move about the equilibrium that the beads have found. */
#ifndef BS_SOLVER_SPECTRAL_SPECTRAL_H
#define BS_SOLVER_SPECTRAL_SPECTRAL_H

#include "solver/engine/engine_type.h"

/* It plays the parts that its method's `sheets` gives a basis, of which there must be one. */
extern const EngineType bs_spectral_engine;

/* Between ticks: the displacements or velocities of a part's modes. They last until the next call.
 */
const double *bs_spectral_amplitudes(Engine *engine, size_t part, bool velocities);

#endif
