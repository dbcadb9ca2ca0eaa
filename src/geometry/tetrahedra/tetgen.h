/* Fills a closed surface with tetrahedra by running Si's TetGen. It is run as a program, on files
 * in a temporary folder, so that neither its C++ nor its failures enter this process. */
#ifndef BS_GEOMETRY_TETRAHEDRA_TETGEN_H
#define BS_GEOMETRY_TETRAHEDRA_TETGEN_H

#include "base/arena.h"
#include "geometry/surface.h"
#include "geometry/tetrahedra/cells.h"

/* Gives only the cells' corners. The surface's points come first, in their order, and its triangles
 * are faces of the cells. They must not cross. The edges inside are about `spacing` long. */
bool bs_tetgen_fill(const Surface *surface, double spacing, Tetrahedra *result, Arena *arena,
                    Error *error);

#endif
