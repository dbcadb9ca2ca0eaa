/* Makes a manifold, oriented surface from triangles as files hold them. */
#ifndef BS_GEOMETRY_IMPORT_MEND_H
#define BS_GEOMETRY_IMPORT_MEND_H

#include "geometry/import/mending.h"

/* Welds `surface`, drops what is degenerate or repeated, fills small holes, and turns it to face
 * outwards. If it is `solid` it ends closed, with objects that overlap made one. Its arrays are
 * changed, or replaced in `arena`. What cannot be mended is bad input, and the message has a place
 * in the surface's coordinates. */
bool bs_surface_mend(Surface *surface, bool solid, MendReport *report, Arena *arena, Error *error);

#endif
