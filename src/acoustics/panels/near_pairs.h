/* What the sums over the sites leave out of the Galerkin integrals of the static kernel, between
 * faces that touch or lie close. The inner integral is in closed form. All the pairs of an outer
 * face use the same points on it, so the singularities along the inner faces' shared sides cancel.
 */
#ifndef BS_ACOUSTICS_PANELS_NEAR_PAIRS_H
#define BS_ACOUSTICS_PANELS_NEAR_PAIRS_H

#include "acoustics/panels/elements.h"

/* Whole and column-major. N gains curls - k^2 normals. `coupling` has R's half of the identity. */
typedef struct {
    float *curls, *normals, *coupling, *single_layer;
} NearPairs;

bool bs_near_pairs_create(NearPairs *near, const PanelElements *elements, Arena *arena,
                          Error *error);

#endif
