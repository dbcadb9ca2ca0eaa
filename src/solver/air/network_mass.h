/* A network's added mass. The air's depends on frequency, so the constant matrix is fitted to give
 * each coupled mode what the air gives it at its own frequency. */
#ifndef BS_SOLVER_AIR_NETWORK_MASS_H
#define BS_SOLVER_AIR_NETWORK_MASS_H

#include "solver/air/air_network.h"
#include "solver/air/coupled_modes.h"

/* Fits the plan's added mass and solves the modes. It then sets the network's mass, corner and
 * drag, and writes the rest, which engines put on the modes themselves, to `diagonal`. */
bool bs_network_mass_fit(const CoupledModes *modes, AirNetwork *network, double *diagonal,
                         Arena *arena, Error *error);

/* What multiplies a network's mass at a frequency, since w follows q through a spring. */
double complex bs_network_mass_factor(const AirNetwork *network, double omega);

#endif
