/* Removes the faces that would spoil boundary elements. Both leave the mesh compact, and what was
 * sealed stays sealed. */
#ifndef BS_ACOUSTICS_AIR_MESH_TIDY_H
#define BS_ACOUSTICS_AIR_MESH_TIDY_H

#include "acoustics/air_mesh/size_field.h"

/* Those that have no area or repeat another, which joins and meshes from files may leave. */
void bs_tidy_degenerate(BranchedMesh *mesh);

/* The slivers of a sheet that reaches only just past a seam, in a mesh that has been coarsened.
 * Returns whether there were any. */
bool bs_tidy_ledges(BranchedMesh *mesh, const SizeField *field);

#endif
