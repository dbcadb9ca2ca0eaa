/* The product of a matrix and a vector; see block_rows.h. */
#include "solver/simd/block_rows.h"
#include "solver/simd/lanes.inc"

static void multiply_rows(const BlockRows *matrix, const float *vector, float *product)
{
    enum { PARTS = BS_BLOCK / LANES_F32 };
    size_t c = 0;
    for (size_t slice = 0; slice < matrix->slice_count; slice++) {
        VecF32 sums[BS_SLICE_SUMS][PARTS] = {{{0}}};
        for (; c < matrix->ends[slice]; c += BS_SLICE_SUMS) {
            UNROLLED
            for (size_t k = 0; k < BS_SLICE_SUMS; k++) {
                const VecF32 factor = spread_f32(vector[matrix->columns[c + k]]);
                const float *column = matrix->values + (c + k) * BS_BLOCK;
                UNROLLED
                for (size_t p = 0; p < PARTS; p++) {
                    sums[k][p] = mad_f32(factor, load_f32(column + p * LANES_F32), sums[k][p]);
                }
            }
        }
        UNROLLED
        for (size_t p = 0; p < PARTS; p++) {
            store_f32(product + slice * BS_BLOCK + p * LANES_F32,
                      (sums[0][p] + sums[1][p]) + (sums[2][p] + sums[3][p]));
        }
    }
}
