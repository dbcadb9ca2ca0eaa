/* The unknowns of the jump in pressure, on surfaces that may branch: the generalised vertices of
 * Averseng, Claeys and Hiptmair (Fractured meshes, 2023; cited from memory).
 *
 * The faces round a vertex divide the space near it into wedges, each with a pressure of its own.
 * Only their differences matter, so one wedge is the datum and each other is an unknown. A vertex
 * on a free edge has one wedge and no unknown; one inside a sheet has two; one on a seam has three.
 * The datum is the inside of a solid, where there is one. The pressure that is 1 in any sealed
 * region and 0 elsewhere is therefore a sum of the unknowns' functions. */
#ifndef BS_ACOUSTICS_AIR_MESH_JUMPS_H
#define BS_ACOUSTICS_AIR_MESH_JUMPS_H

#include "acoustics/air_mesh/bodies.h"
#include "acoustics/air_mesh/branched_mesh.h"

/* Fills in the points, triangles and jump terms of a compact mesh. On failure, its arena or `arena`
 * is marked. */
void bs_jumps_number(AirMesh *result, const BranchedMesh *mesh, AirBodies bodies, Arena *arena);

#endif
