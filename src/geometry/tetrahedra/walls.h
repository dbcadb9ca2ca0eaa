/* Gives the two faces of a thin wall matching triangles, so that the cells between them are the
 * thirds of prisms. Unmatched cells lock in bending: on a hemisphere whose wall is a fiftieth of
 * its radius, their error in pitch is three times as large.
 *
 * One face of each wall leads. Each of its vertices is given a partner on the other face, whose
 * spare vertices then go, and whose edges flip to match. A step that would spoil the surface is
 * left out, so rims, ribs and thick places need no special care. */
#ifndef BS_GEOMETRY_TETRAHEDRA_WALLS_H
#define BS_GEOMETRY_TETRAHEDRA_WALLS_H

#include "geometry/remeshing/half_edges.h"
#include "geometry/remeshing/original.h"

/* For a closed mesh that has been remeshed on `original`. */
bool bs_walls_match(HalfEdgeMesh *mesh, const Original *original, Error *error);

#endif
