/* One run of a score on a body, tick by tick. */
#ifndef BS_SOLVER_SIMULATION_H
#define BS_SOLVER_SIMULATION_H

#include "solver/ledger.h"
#include "solver/relay.h"

typedef struct Simulation Simulation;

/* The body and the score must outlive it. */
Simulation *bs_simulation_create(const Body *body, const Score *score, const Method *method,
                                 Error *error);
void bs_simulation_destroy(Simulation *simulation);

/* Runs one tick. `frame` receives each channel's signal, BS_TRACK_LATENCY ticks late. With `audit`,
 * the ledger gets an entry for the tick's start, after that instant's events. */
bool bs_simulation_tick(Simulation *simulation, bool audit, double *frame, Error *error);

/* Where the beads and each strike's mallet are at the start of the coming tick. */
bool bs_simulation_pose(Simulation *simulation, Vec3 *beads, Vec3 *mallets, Error *error);

/* Whether every action has been started and is over, and every limp part is still. */
bool bs_simulation_played_out(const Simulation *simulation);

const Relay *bs_simulation_relay(const Simulation *simulation);
const Ledger *bs_simulation_ledger(const Simulation *simulation);
const StrikeResult *bs_simulation_strikes(const Simulation *simulation);

#endif
