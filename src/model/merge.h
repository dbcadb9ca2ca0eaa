/* Makes one system of several. */
#ifndef BS_MODEL_MERGE_H
#define BS_MODEL_MERGE_H

#include "model/system.h"

/* Each of `pieces` has one part, whose `frame` says where it is to go. `system` must have no nodes
 * yet, and the pieces must live in its arena. */
bool bs_system_merge(BeadSystem *system, const BeadSystem *pieces, size_t count, Error *error);

/* Carries a patch that was found on `part->alone` over to the merged system, in place. */
void bs_patch_carry(const Part *part, Patch *patch);

/* Moves a wall, whose arrays are in the system's arena, from a frame's axes into the system. */
bool bs_system_add_wall(BeadSystem *system, Wall wall, const Frame *frame, Error *error);

#endif
