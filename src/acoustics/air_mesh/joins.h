/* Joins bodies where they meet. A sheet's rim that lies on another body's rim or face is moved on
 * to it, and that body is cut along the line, so that both share its edges. The faces of a sheet
 * that lie on another body or inside a solid are removed. Surfaces that cross are left to cross. */
#ifndef BS_ACOUSTICS_AIR_MESH_JOINS_H
#define BS_ACOUSTICS_AIR_MESH_JOINS_H

#include "acoustics/air_mesh/bodies.h"
#include "acoustics/air_mesh/branched_mesh.h"

/* The mesh holds the bodies' surfaces in turn, and is left compact. Rims are followed in steps of a
 * fraction of `spacing`. The mesh's arena is marked on failure. Returns whether each body has lost
 * faces. */
const bool *bs_joins_make(BranchedMesh *mesh, AirBodies bodies, double spacing);

#endif
