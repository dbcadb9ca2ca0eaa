/* The faces of quadratic tetrahedra, and the cells that share them. */
#ifndef BS_MODEL_MESH_CELL_FACES_H
#define BS_MODEL_MESH_CELL_FACES_H

#include "base/param.h"
#include "geometry/tetrahedra/tetrahedra.h"

/* Which of a cell's ten points lies between two corners; a corner itself if they are the same. */
extern const size_t bs_cell_between[4][4];

/* A face as one cell has it. All three lists are of points. */
typedef struct {
    size_t cell;
    size_t corners[3]; /* anticlockwise from outside the cell */
    size_t middles[3]; /* of the side from each corner to the next */
    size_t inner[3];   /* the middles of the edges from each corner to the cell's fourth */
} CellSide;

typedef struct {
    size_t sides[2]; /* for bs_cell_side; the second is BS_NONE on the surface */
} CellFace;

CellSide bs_cell_side(const Tetrahedra *mesh, size_t side);

/* Each face once, as CellFaces. On failure the arena is marked, and the list is empty. */
List bs_cell_faces(const Tetrahedra *mesh, Arena *arena);

#endif
