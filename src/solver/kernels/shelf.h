/* Copies of stencils, handed out again wherever one is equal but for rounding. A uniform plate then
 * keeps a few dozen in the cache instead of one for every block. */
#ifndef BS_SOLVER_KERNELS_SHELF_H
#define BS_SOLVER_KERNELS_SHELF_H

#include "solver/kernels/data.h"

/* The arrays have room for every stencil that will be offered. `fast` may be NULL. */
typedef struct {
    size_t rows, count;
    Stencil *slow;
    FastStencil *fast;
} Shelf;

/* The index of the first row of the shelf's copy. The stencil's first row sets its scale. */
size_t bs_shelve(Shelf *shelf, const double *stencil);

#endif
