/* Makes tetrahedra quadratic, and curves those on the boundary. Where that would squeeze a cell,
 * the middles of its inner edges move to make room, by least squares on the determinant of its
 * Jacobian, which is linear in any one node. A cell that is still too thin is made straighter. */
#ifndef BS_GEOMETRY_TETRAHEDRA_CURVING_H
#define BS_GEOMETRY_TETRAHEDRA_CURVING_H

#include "geometry/tetrahedra/cells.h"
#include "geometry/tetrahedra/skin.h"

/* No cell's Jacobian falls below this fraction of what it is with straight edges, at any of the 20
 * points of a cubic lattice that spans its points of quadrature. */
#define BS_LEAST_JACOBIAN 0.2

/* `linear` has only corners, and its first points are the skin's. `result` is made in `arena`. */
bool bs_curving_apply(const Tetrahedra *linear, const Skin *skin, Tetrahedra *result, Arena *arena,
                      Error *error);

#endif
