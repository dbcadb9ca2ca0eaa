/* Groups of the surfaces that bound the air, which lie so far apart that each may be solved alone.
 * The cost of boundary elements grows with the width of what they span. */
#ifndef BS_SOLVER_AIR_FIELD_CLUSTERS_H
#define BS_SOLVER_AIR_FIELD_CLUSTERS_H

#include "acoustics/air_mesh/air_mesh.h"

/* A wall always goes with the part that is nearest to it. On failure the arena is marked. */
AirSurfaces *bs_air_clusters(const BeadSystem *system, size_t *count, Arena *arena);

/* Whether they include a wall or several parts, as an enclosure does. */
bool bs_air_surfaces_enclose(AirSurfaces surfaces);

#endif
