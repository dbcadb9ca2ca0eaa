/* Sliver removal by perturbation. A sliver is a cell whose four corners lie nearly in one plane,
 * and its height sets an explicit time step. TetGen leaves those whose corners are on the boundary,
 * since it may not move them. Here any corner may move, by a small part of the cell's edges. */
#ifndef BS_GEOMETRY_TETRAHEDRA_SLIVERS_H
#define BS_GEOMETRY_TETRAHEDRA_SLIVERS_H

#include "base/error.h"
#include "geometry/tetrahedra/cells.h"

/* For cells that have only corners. A cell that stays flat is bad input. */
bool bs_slivers_remove(Tetrahedra *linear, Error *error);

#endif
