/* Brings a mesh's sides near to a size field by splits, collapses, flips and smoothing. It keeps
 * the mesh's topology, its rims, seams and creases, and the volume and cross-sections that it
 * encloses, so triangles stay narrow round a thin tube or along the side of a thin bar.
 *
 * geometry/remeshing does not serve here. It takes manifolds only, makes every triangle
 * equilateral, and leaves its points on the surface, where a coarse mesh loses volume. */
#ifndef BS_ACOUSTICS_AIR_MESH_COARSEN_H
#define BS_ACOUSTICS_AIR_MESH_COARSEN_H

#include "acoustics/air_mesh/size_field.h"

/* Leaves the mesh compact. Its arena is marked on failure. */
void bs_coarsen(BranchedMesh *mesh, const SizeField *field);

#endif
