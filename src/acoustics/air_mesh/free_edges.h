/* The jump in pressure rises as the square root of the distance from a free edge. Linear elements
 * act as if the sheet ended short of it, by a fixed fraction of their width. A strip of thin
 * triangles along the edge makes that small, and the strip reaches past the edge by what is left.
 */
#ifndef BS_ACOUSTICS_AIR_MESH_FREE_EDGES_H
#define BS_ACOUSTICS_AIR_MESH_FREE_EDGES_H

#include "acoustics/air_mesh/branched_mesh.h"

/* Adds the strips to a compact mesh, whose arena is marked on failure. */
void bs_free_edges_grade(BranchedMesh *mesh);

#endif
