/* The arrays that the vector kernels step. */
#ifndef BS_SOLVER_LATTICE_SLOT_STATE_H
#define BS_SOLVER_LATTICE_SLOT_STATE_H

#include "solver/engine/time_step.h"
#include "solver/fem/body.h"
#include "solver/lattice/element_groups.h"
#include "solver/lattice/indexed_shell.h"
#include "solver/lattice/scalar_elements.h"

/* A whole-body support's weights: an array over its part's slots for each axis it involves. */
typedef struct {
    Span slots;
    double *weights[3];
} DensePort;

typedef struct {
    Layout layout;
    Fields fields;
    IndexedShells shells;
    ElementGroups groups;
    ScalarElements scalars;
    DampingCoefficients *drags; /* of each part */
    Tile *tiles;
    size_t tile_count;
    DensePort *supports;
    double *steady_load; /* the body's own, or NULL */
    double *normals;
    bool level;      /* whether those all lie along z */
    double *scratch; /* a field */
} SlotState;

/* The beads start at the body's equilibrium, but ghosts are not set yet. */
bool bs_slot_state_create(SlotState *state, const Body *body, Timing timing, bool hinges,
                          const Kernels *kernels, Arena *arena, Error *error);

#endif
