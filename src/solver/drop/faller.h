/* A dropped part in a run, with its pickups: in a floating frame, or as an engine's beads. */
#ifndef BS_SOLVER_DROP_FALLER_H
#define BS_SOLVER_DROP_FALLER_H

#include "solver/drop/pickups.h"
#include "solver/engine/engine_type.h"

/* One of `frame` and `beads` is in use. It points into itself, so it must stay where it is. */
typedef struct {
    Flight flight;
    bool floats;
    FloatingFrame frame;
    FallingBeads beads;
    DropPickups pickups;
    double still_for; /* s */
} Faller;

/* The points must have their engine. On failure the arena is marked. */
void bs_faller_start(Faller *faller, const DroppedPart *dropped, const EngineContext *context,
                     Points *points, Arena *arena);

/* At the start of each tick: finds its flight, and has its pickups listen. */
void bs_faller_follow(Faller *faller, Points *points);

/* Adds its terms, and gravity's, to those of the engine. */
void bs_faller_audit(const Faller *faller, EngineAudit *audit);

/* Between ticks: the energy of those terms, J. */
double bs_faller_energy(const Faller *faller);

/* Called with -1 before the state jumps and with 1 after. */
void bs_faller_rebase(Faller *faller, Points *points, double sign);

#endif
