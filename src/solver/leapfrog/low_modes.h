/* A stepped body's lowest modes, through which the air acts on its beads. Once a tick, their
 * displacements are read as q = shapes' M u, and their impulses p are given as v += shapes p. That
 * is a term of low rank, which conserves energy however far the beads are from linear motion.
 *
 * Microphones hear these modes through the air's field, so their share is taken out of the sum
 * over the beads' paths. */
#ifndef BS_SOLVER_LEAPFROG_LOW_MODES_H
#define BS_SOLVER_LEAPFROG_LOW_MODES_H

#include "solver/leapfrog/corotation.h"
#include "solver/loading/bank_air.h"
#include "solver/pickups/sampled.h"

/* Starts as {0}, which has none. The arrays of doubles are by mode. */
typedef struct {
    const BeadSystem *system;
    const Mode *modes;
    size_t count;
    Stepper *stepper;
    double tick; /* s */
    ModeTiles tiles;
    Corotation corotation;
    RowF64 *places, *earlier_places; /* the rows' displacements */
    float *travels, *kicks;          /* by row */
    double *masses;                  /* likewise */
    float *by_mode;
    double *positions, *impulses;
    double *increments, *earlier; /* over the last tick, and over the one before */
    double *speeds;               /* gained in the last jump */
    double *last_impulses;
    struct LowMode *constants;
    double heat;   /* J so far */
    double work;   /* J that this tick's impulses give the beads */
    bool measured; /* whether that is known, and not only foretold */
    struct PathShare *shares;
    size_t share_count;
} LowModes;

/* For a stepped group of the model. The stepper and the pickups must be at equilibrium, and stay
 * where they are. It lies in the arena. */
bool bs_low_modes_create(LowModes *low, AirModel *model, size_t group, Stepper *stepper,
                         SampledPickups *pickups, double dt, Arena *arena, Error *error);

/* Writes where each mode is kept. */
void bs_low_modes_link(const LowModes *low, BankMode *modes);

/* At the start of a tick, before the stepper finds its forces: gives the impulses. It foretells
 * their work from free, linear motion. */
void bs_low_modes_push(LowModes *low);

/* For a tick of single-rate steps in which other forces may act: measures that work, when it is
 * called after the push and again after the first step. */
void bs_low_modes_measure(LowModes *low, bool stepped);

/* At the end of a tick: reads the positions, and clears the impulses. */
void bs_low_modes_read(LowModes *low);

/* After the stepper's state has jumped. `velocity` is the jump's, or NULL. */
void bs_low_modes_jump(LowModes *low, const Vec3 *velocity);

#endif
