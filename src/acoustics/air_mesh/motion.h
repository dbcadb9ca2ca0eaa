/* Carries the motion of the parts' own faces on to the coarse triangles. The motion is linear over
 * each fine face, and is integrated against the linear functions of the triangles that the face
 * lies on. Those functions sum to 1 and reproduce position, so the volume flux and its first
 * moments are kept. What lies inside another solid moves no air. */
#ifndef BS_ACOUSTICS_AIR_MESH_MOTION_H
#define BS_ACOUSTICS_AIR_MESH_MOTION_H

#include "acoustics/air_mesh/bodies.h"
#include "acoustics/air_mesh/branched_mesh.h"

/* Fills in the motion terms of a compact mesh. `hidden` is true of each body that has lost faces
 * because they lay on or in another: one that lay on another moves that. On failure, the mesh's
 * arena or `arena` is marked. */
void bs_motion_carry(AirMesh *result, const BranchedMesh *mesh, AirBodies bodies,
                     const bool *hidden, Arena *arena);

#endif
