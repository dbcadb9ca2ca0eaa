/* Makes the beads, elements and panels of a rod, and finds places on it. */
#ifndef BS_MODEL_MESH_ROD_MESH_H
#define BS_MODEL_MESH_ROD_MESH_H

#include "model/mesh/centreline.h"
#include "model/rod_section.h"
#include "model/system.h"

typedef struct {
    Centreline centreline;
    Stations stations;
    RodSection section;
    NodeKind ends[2]; /* free, pinned or clamped; the firmer of them holds a closed rod's seam */
} RodMesh;

/* Appends the rod, and fills in its part's `bandwidth`, `baffle_size`, `carried_air` and `solid`.
 * If the stations are too far apart to follow a bend, the error starts with " is too coarse". */
bool bs_rod_add(BeadSystem *system, const RodMesh *mesh, Part *traits, Error *error);

/* The patch on the axis of a system that is one rod, at a fraction of its length. With a radius it
 * is spread along the rod, under a pressure that falls to zero there. Up is along the thickness. */
bool bs_patch_on_rod(const BeadSystem *system, bool round, double fraction, double radius,
                     Patch *patch, Arena *arena, Error *error);

/* The fraction of the length at which a node of such a system lies. */
double bs_rod_fraction(const BeadSystem *system, size_t node);

#endif
