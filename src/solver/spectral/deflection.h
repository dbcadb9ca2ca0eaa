/* The static deflection of the sheets, for a pluck, by nonlinear conjugate gradients (Polak and
 * Ribiere's). The beads have found their own already, and the parts of beads are held at that. */
#ifndef BS_SOLVER_SPECTRAL_DEFLECTION_H
#define BS_SOLVER_SPECTRAL_DEFLECTION_H

#include "solver/spectral/split_port.h"

/* Writes each sheet's modal displacements, `longest` apart. A floating part does not move as a
 * whole. */
bool bs_sheets_deflect(PortSet *ports, const Deformation *deformation, double *amplitudes,
                       Error *error);

#endif
