/* The stages of mending that drop triangles which are no part of the object's surface. */
#ifndef BS_GEOMETRY_IMPORT_PRUNE_H
#define BS_GEOMETRY_IMPORT_PRUNE_H

#include "geometry/import/mending.h"

/* Keeps one of the triangles that have the same corners. Of a solid, it also drops the walls at
 * which two objects meet face to face, which makes them one. */
bool bs_prune_duplicates(Mending *mending);

/* Drops the small flaps that hang from non-manifold edges. */
bool bs_prune_flaps(Mending *mending);

/* Of a solid, drops the triangles on non-manifold edges if they are a tiny part of it. That leaves
 * small holes. */
bool bs_prune_tangles(Mending *mending);

/* Drops tiny loose pieces, and fails if they are most of the surface. */
bool bs_prune_specks(Mending *mending);

#endif
