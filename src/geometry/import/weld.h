/* The stages of mending that decide which corners are one point. */
#ifndef BS_GEOMETRY_IMPORT_WELD_H
#define BS_GEOMETRY_IMPORT_WELD_H

#include "geometry/import/mending.h"

/* Joins points that are within the tolerance, and drops the triangles that are no wider than it.
 * That may open cracks, which the next two close. */
bool bs_weld_points(Mending *mending);

/* Joins points of rims across a wider gap, such as CAD programs leave between faces. */
bool bs_weld_rims(Mending *mending);

/* Splits one rim side of each triangle at the points of other rims that lie along it. */
bool bs_weld_t_junctions(Mending *mending);

/* Gives each fan of triangles a point of its own, so that pieces which only touch at a corner come
 * apart, and drops the points that nothing uses. The surface must be oriented. */
bool bs_weld_fans(Mending *mending);

#endif
