/* What the air does for an engine's banks of exact oscillators, beyond loading each mode: it steps
 * the networks once a tick, and hears them and the rigid motions.
 *
 * An impulse at a tick gives an exact oscillator the work that leapfrog would count, over
 * sinc(omega tick). So a mode is pushed with the root of that factor and read with its inverse,
 * which changes no frequency or decay, and closes the energy balance. */
#ifndef BS_SOLVER_LOADING_BANK_AIR_H
#define BS_SOLVER_LOADING_BANK_AIR_H

#include "solver/engine/engine_type.h"
#include "solver/loading/hearing.h"
#include "solver/loading/network.h"

/* Where an engine keeps one mode. A unit of impulse moves its position by dt in the next step. */
typedef struct {
    const double *position;
    double *impulse;
    double scale; /* of its shape, over the vacuum's */
    double omega, rate;
} BankMode;

/* Starts as {0}, which is a vacuum. */
typedef struct BankAir {
    AirModel *model;
    Networks networks;
    struct BankLink *links;    /* for each mode of the networks */
    double *readings, *speeds; /* likewise */
    struct AirPickup *pickups;
    size_t pickup_count;
} BankAir;

/* `modes` is by the model's, and need not last. The rest lies in the arena. */
bool bs_bank_air_create(BankAir *air, AirModel *model, const BankMode *modes,
                        const EngineContext *context, double dt, Arena *arena, Error *error);

/* At the start of a tick it listens, and adds to the networked modes' impulses. At the end it reads
 * the positions. */
void bs_bank_air_begin_tick(BankAir *air);
void bs_bank_air_end_tick(BankAir *air);

/* After that: adds to each probe's signal. */
void bs_bank_air_hear(BankAir *air, double *frame);

/* The rest are called between ticks. */
double bs_bank_air_energy(const BankAir *air);
void bs_bank_air_audit(const BankAir *air, EngineAudit *audit);

/* Follows a jump that the positions have made. The engine first writes the velocities that the
 * networked modes have gained into `speeds`, in the vacuum's shapes. Returns the energy added. */
double bs_bank_air_jump(BankAir *air);

/* After a jump to the state of another engine that has the same model: takes the motion of that
 * engine's air too. Returns the energy added. */
double bs_bank_air_take_over(BankAir *air, const BankAir *from);

#endif
