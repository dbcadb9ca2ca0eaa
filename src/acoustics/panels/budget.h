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

/* Sets a boundary's `step`, `top` and `resolved`, from its `diameter` and `open`, its elements, and
 * the greatest distance of any point from the line of the diameter. */
void bs_panels_set_range(Boundary *boundary, const PanelElements *elements, double width,
                         BoundaryReach reach);

#endif
