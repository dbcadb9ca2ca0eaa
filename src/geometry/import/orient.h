/* The stages of mending that decide which way triangles face. Every edge must be manifold. */
#ifndef BS_GEOMETRY_IMPORT_ORIENT_H
#define BS_GEOMETRY_IMPORT_ORIENT_H

#include "geometry/import/mending.h"

/* Winds the triangles of each piece alike. Fails on a piece that has only one side. */
bool bs_orient_alike(Mending *mending);

/* Turns each closed piece to face away from what it encloses. A sheet faces the way that it bulges,
 * or if it is flat, up the axis that it most nearly faces. Fails on a solid that encloses nothing.
 */
bool bs_orient_outwards(Mending *mending);

#endif
