/* A matrix of floats in the sliced ELLPACK format, with one column index for all the rows of a
 * slice. A slice is a block of rows, and keeps only the columns in which it has entries. */
#ifndef BS_SOLVER_SIMD_BLOCK_ROWS_H
#define BS_SOLVER_SIMD_BLOCK_ROWS_H

#include "solver/simd/block.h"

#include <stdint.h>

/* A slice's columns are filled out with zeros to a multiple of this, and summed in as many sums. */
enum { BS_SLICE_SUMS = 4 };

typedef struct {
    size_t slice_count;
    const size_t *ends; /* of each slice's columns */
    const uint32_t *columns;
    const float *values; /* a block for each column */
} BlockRows;

#endif
