/* The beads of a chain or a cloth, landing anywhere on a part that is played as its mesh's modes.
 *
 * Node-to-surface contact makes its ports as it goes, from a bead and the nodes under it. So it is
 * given an engine of its own that takes any such port: it reads a mesh's nodes from the modes, and
 * passes the beads on to the engine that steps them. */
#ifndef BS_SOLVER_SPECTRAL_LANDINGS_H
#define BS_SOLVER_SPECTRAL_LANDINGS_H

#include "solver/contact/contacts.h"
#include "solver/spectral/split_port.h"

/* Raises the bounds to what these contacts need, at this closing speed. */
void bs_landings_bound(const SheetPlan *plan, double speed, StepBounds *bounds);

/* Their contacts, to be applied at every step; there may be none. The ports must have been started.
 * On failure the arena is marked. */
Contacts bs_landings_create(PortSet *ports, size_t steps_per_tick, Arena *arena);

#endif
