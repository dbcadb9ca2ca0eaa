/* The stage of mending that fills holes. */
#ifndef BS_GEOMETRY_IMPORT_HOLES_H
#define BS_GEOMETRY_IMPORT_HOLES_H

#include "geometry/import/mending.h"

/* Closes a solid, and fails if a hole is too large for its shape to be guessed. In a sheet it fills
 * only pinholes. The surface must be manifold and wound alike. */
bool bs_holes_fill(Mending *mending);

#endif
