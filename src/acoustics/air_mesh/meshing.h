/* The stages from bodies to their air mesh. They are joined while they are still fine, so that the
 * tolerance is that of the true shapes, and are then coarsened together. */
#ifndef BS_ACOUSTICS_AIR_MESH_MESHING_H
#define BS_ACOUSTICS_AIR_MESH_MESHING_H

#include "acoustics/air_mesh/bodies.h"

/* As bs_air_mesh_create describes. */
bool bs_air_bodies_mesh(AirMesh *result, AirBodies bodies, double spacing, size_t most,
                        Arena *arena, Error *error);

#endif
