/* A network's damped modes, as mixtures of its undamped ones, with the body's share in each and the
 * trim of the body's mode that owns it. */
#ifndef BS_SOLVER_AIR_RINGING_H
#define BS_SOLVER_AIR_RINGING_H

#include "solver/air/coupled_modes.h"
#include "solver/air/damped_modes.h"

typedef struct {
    size_t size; /* of a shape: the count of undamped modes */
    DampedModes damped;
    double *shares; /* of each one's potential energy that is the body's */
    bool *owned;
    const Trim **trims;
} Ringing;

/* `damping` is among the undamped modes. The result lies in the arena. */
bool bs_ringing_find(const CoupledModes *modes, const double *damping, Ringing *ringing,
                     Arena *arena, Error *error);

/* The damped mode that has most of an undamped one and of the body, or BS_NONE. */
size_t bs_ringing_of(const Ringing *ringing, size_t mode);

/* The one whose trim it takes. That is the same, unless it is a resonance of the air that overlaps
 * one of the body's modes. The two are then heard as one partial, as a bar and its tube are, and
 * both follow the body's mode. */
size_t bs_ringing_trimmed(const Ringing *ringing, size_t mode);

#endif
