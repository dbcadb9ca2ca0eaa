/* One run of a schedule on a body, tick by tick. */
#ifndef BS_SOLVER_RUN_SIMULATION_H
#define BS_SOLVER_RUN_SIMULATION_H

#include "solver/run/energy_balance.h"
#include "solver/run/handover.h"

typedef struct Simulation Simulation;

/* The body and the schedule must outlive it. */
Simulation *bs_simulation_create(const Body *body, const Schedule *schedule, const Method *method,
                                 Error *error);
void bs_simulation_destroy(Simulation *simulation);

/* Runs one tick. `frame` receives each channel's signal, BS_PICKUP_LATENCY ticks late. With
 * `audit`, the ledger gets an entry for the tick's start, after that instant's events. */
bool bs_simulation_tick(Simulation *simulation, bool audit, double *frame, Error *error);

/* The largest normal force of any contact, at each step of one tick. */
typedef struct {
    const double *forces; /* N */
    size_t count;
    double time, dt; /* s at the first step, and between steps */
    double onset;    /* s at which the latest action was started, or 0 */
} TickContact;

/* Has the contact force kept step by step from now on, which changes no result. */
bool bs_simulation_watch_contact(Simulation *simulation, Error *error);

/* Of the tick just run, while that is watched. It lasts until the next tick. */
TickContact bs_simulation_contact(const Simulation *simulation);

/* Where the beads and each strike's mallet are at the start of the coming tick. */
bool bs_simulation_pose(Simulation *simulation, Vec3 *beads, Vec3 *mallets, Error *error);

/* Whether every action has been started and is over, every PBD part is still, and no dropped
 * part is still to land. */
bool bs_simulation_played_out(const Simulation *simulation);

/* The method's, unless the engine has planned its own steps. */
Timing bs_simulation_timing(const Simulation *simulation);

const Handover *bs_simulation_handover(const Simulation *simulation);
const Ledger *bs_simulation_ledger(const Simulation *simulation);
const StrikeResult *bs_simulation_strikes(const Simulation *simulation);

#endif
