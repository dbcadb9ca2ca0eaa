/* Building the sparse matrices of solver/simd/block_rows.h. */
#ifndef BS_SOLVER_LOADING_BLOCK_ROWS_H
#define BS_SOLVER_LOADING_BLOCK_ROWS_H

#include "base/arena.h"
#include "solver/simd/block_rows.h"

/* From a column-major matrix whose rows are whole blocks. The caller checks the arena. */
BlockRows bs_block_rows_create(const float *dense, size_t rows, size_t columns, Arena *arena);

#endif
