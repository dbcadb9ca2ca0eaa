/* The stages of mending that relate the closed pieces of a solid to one another. Each piece must
 * face away from what it encloses. A piece that lies wholly inside an odd number of others is a
 * cavity. */
#ifndef BS_GEOMETRY_IMPORT_OBJECTS_H
#define BS_GEOMETRY_IMPORT_OBJECTS_H

#include "geometry/import/mending.h"

/* The Boolean union of pieces that overlap or touch. Their triangles are cut where they meet, and
 * the parts that are buried are dropped. If any were, it sets `united`, and the surface is loose
 * triangles that need mending again. */
bool bs_objects_unite(Mending *mending);

/* Turns a solid's cavities to face inwards, and counts the other pieces. */
bool bs_objects_nest(Mending *mending);

#endif
