/* A boundary of any surfaces: Galerkin's method with linear elements on flat triangles. It has one
 * block of one phase. */
#ifndef BS_ACOUSTICS_PANELS_PANELS_H
#define BS_ACOUSTICS_PANELS_PANELS_H

#include "acoustics/air_mesh/air_mesh.h"
#include "acoustics/bem/boundary.h"

/* The mesh need not outlive it. NULL on failure. */
Boundary *bs_panels_create(const AirMesh *mesh, BoundaryReach reach, Error *error);

/* A shape's source, from the integrals that bs_air_mesh_motion gives. `work` is as long as it. */
void bs_panels_source(const Boundary *boundary, const double *integrals, double *work,
                      float *source);

#endif
