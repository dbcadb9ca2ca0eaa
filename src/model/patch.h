/* Finds the patch for a place on a body: the beads around it, and their weights. Each function sets
 * only the fields that it names, so a patch must start as {0}. */
#ifndef BS_MODEL_PATCH_H
#define BS_MODEL_PATCH_H

#include "model/system.h"

/* Fills the nodes and shares, which sum to 1, of the patch round the point of the system's panels
 * nearest to `centre`. With no radius that is linear interpolation; otherwise it is interpolation
 * averaged over a pressure that falls to zero at the radius. */
bool bs_patch_on_sheet(const BeadSystem *system, Vec3 centre, double radius, Patch *patch,
                       Arena *arena, Error *error);

/* The same, and its `up` is the normal there. `ahead` is along x, or along y where up is. */
bool bs_patch_on_surface(const BeadSystem *system, Vec3 point, double radius, Patch *patch,
                         Arena *arena, Error *error);

/* The same as the first, on a system that is one cloth. `centre` is a point of its flat shape. */
bool bs_patch_on_cloth(const BeadSystem *system, Vec3 centre, double radius, Patch *patch,
                       Arena *arena, Error *error);

/* The same on the system's springs. A sliding anchor's share goes to the bead that it follows. */
bool bs_patch_on_springs(const BeadSystem *system, Vec3 centre, double radius, Patch *patch,
                         Arena *arena, Error *error);

/* Fills the nodes and shares from a weight for each node of the system, which may be changed. */
bool bs_patch_collect(const BeadSystem *system, double *shares, Patch *patch, Arena *arena,
                      Error *error);

/* The point of a system that is nearest to `point`: on its panels if it has any, or else on its
 * string, or else a bead. Its `up` is the normal there. */
bool bs_patch_nearest(const BeadSystem *system, Vec3 point, Patch *patch, Arena *arena,
                      Error *error);

#endif
