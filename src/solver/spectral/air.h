/* The air round the spectral engine's sheets. Group s of its model is the modes of sheet s, and the
 * bead parts' modes follow them. */
#ifndef BS_SOLVER_SPECTRAL_AIR_H
#define BS_SOLVER_SPECTRAL_AIR_H

#include "solver/loading/bank_air.h"
#include "solver/spectral/split_port.h"

/* The parts' bases must have been found. `model` receives NULL in a vacuum. */
bool bs_sheets_air_model(const EngineContext *context, const size_t *parts, size_t count,
                         const BeadParts *beads, AirModel **model, Error *error);

/* Once the ports have been started. In a vacuum it leaves `air` as it is. */
bool bs_sheets_air_start(BankAir *air, const PortSet *ports, const EngineContext *context,
                         Arena *arena, Error *error);

/* At the start of each tick, after any audit. */
void bs_sheets_air_begin_tick(BankAir *air, const PortSet *ports);

/* After the sheets have jumped. `speeds` is what they gained, in rows of the longest. Returns the
 * energy added. */
double bs_sheets_air_jump(BankAir *air, const PortSet *ports, const double *speeds);

/* Adds the gradient of the sealed air's energy to `forces`. Both arrays are of the oscillators'
 * positions, in rows of the longest. */
void bs_sheets_air_add_pressure(const PortSet *ports, const double *positions, double *forces);

#endif
