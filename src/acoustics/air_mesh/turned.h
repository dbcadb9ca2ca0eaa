/* A turned wall, meshed in rings. They move continuously with its profile, so that a tube can be
 * tuned. Each ring has the area of its circle, and a curved profile keeps its volume. */
#ifndef BS_ACOUSTICS_AIR_MESH_TURNED_H
#define BS_ACOUSTICS_AIR_MESH_TURNED_H

#include "acoustics/air_mesh/size_field.h"

/* Whether a profile ends or turns sharply at one of its points. */
bool bs_turned_is_crease(Profile profile, size_t index);

/* Where a point {r, 0, z} of the profile's plane lies at an angle round the wall. */
Vec3 bs_turned_place(const Wall *wall, Vec3 point, double angle);

/* Adds it to the mesh as that body. The mesh's arena is marked on failure. */
void bs_turned_add(BranchedMesh *mesh, const Wall *wall, size_t body, const SizeField *field);

#endif
