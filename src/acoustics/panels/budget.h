/* How fine a mesh and how many samples the limit on cost allows. The cost is a forecast from their
 * sizes, so the choice is the same on every machine. */
#ifndef BS_ACOUSTICS_PANELS_BUDGET_H
#define BS_ACOUSTICS_PANELS_BUDGET_H

#include "acoustics/bem/boundary.h"
#include "acoustics/panels/elements.h"

/* The arguments for bs_air_mesh_create. */
typedef struct {
    double spacing;
    size_t most;
} MeshFineness;

MeshFineness bs_panels_fineness(AirSurfaces surfaces, BoundaryReach reach);

/* Sets a boundary's `step`, `top` and `resolved`, from its diameter and its elements. */
void bs_panels_set_range(Boundary *boundary, const PanelElements *elements, BoundaryReach reach);

#endif
