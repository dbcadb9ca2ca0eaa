/* Which modes and resonances the air couples enough to be played as networks. */
#ifndef BS_SOLVER_AIR_NETWORK_PLAN_H
#define BS_SOLVER_AIR_NETWORK_PLAN_H

#include "solver/air/candidates.h"

/* Every elastic mode of a stepped group is in one. On failure the arena is marked. */
NetworkPlan *bs_networks_plan(const AirField *field, const PlayedMode *modes, double effort,
                              size_t *count, Arena *arena);

#endif
