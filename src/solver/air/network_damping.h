/* A network's damping. Each loss is a Gram matrix among the coupled modes, of vectors that are
 * taken at each mode's own frequency. So it is passive, is exact for a mode that stands alone, and
 * is right too between modes that overlap, such as a bar's and its tube's. */
#ifndef BS_SOLVER_AIR_NETWORK_DAMPING_H
#define BS_SOLVER_AIR_NETWORK_DAMPING_H

#include "solver/air/air_network.h"
#include "solver/air/coupled_modes.h"

/* The share of its damping in a vacuum that an engine keeps on a mode in a network. The network has
 * the rest. A stepped mode keeps it all. */
#define BS_KEPT_DAMPING 0.02

/* Sets the network's damping, radiation and trims, once it has its mass. `solutions` are the
 * coupled modes', channel after channel, and `diagonal` is as in network_mass.h. */
bool bs_network_damping_find(const CoupledModes *modes, const AirSolution *solutions,
                             const double *diagonal, AirNetwork *network, Arena *arena,
                             Error *error);

#endif
