/* The connected components of a system's beads, which springs and sheets' edges join. */
#ifndef BS_MODEL_COMPONENTS_H
#define BS_MODEL_COMPONENTS_H

#include "model/system.h"

typedef struct {
    size_t first; /* its lowest bead */
    bool held;    /* by a bead that is pinned, or by a spring to an anchor */
    bool sheet;   /* whether it has any triangle */
} Component;

/* Lists those that have a bead that moves, in the order of their first beads. NULL if memory ran
 * out. */
Component *bs_components_find(const BeadSystem *system, size_t *count, Arena *arena);

#endif
