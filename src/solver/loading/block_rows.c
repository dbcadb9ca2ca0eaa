#include "solver/loading/block_rows.h"

#include <string.h>

static bool has_entries(const float *block)
{
    for (size_t lane = 0; lane < BS_BLOCK; lane++) {
        if (block[lane] != 0.0F) {
            return true;
        }
    }
    return false;
}

BlockRows bs_block_rows_create(const float *dense, size_t rows, size_t columns, Arena *arena)
{
    const size_t slices = rows / BS_BLOCK;
    size_t *ends = BS_NEW(arena, size_t, slices);
    size_t total = 0;
    for (size_t s = 0; ends && s < slices; s++) {
        for (size_t c = 0; c < columns; c++) {
            total += has_entries(dense + c * rows + s * BS_BLOCK);
        }
        total = (total + BS_SLICE_SUMS - 1) / BS_SLICE_SUMS * BS_SLICE_SUMS;
        ends[s] = total;
    }
    uint32_t *kept = BS_NEW(arena, uint32_t, total);
    float *values = BS_NEW(arena, float, (total * BS_BLOCK));
    if (arena->failed) {
        return (BlockRows){0};
    }
    for (size_t s = 0; s < slices; s++) {
        size_t next = s > 0 ? ends[s - 1] : 0;
        for (size_t c = 0; c < columns; c++) {
            const float *block = dense + c * rows + s * BS_BLOCK;
            if (has_entries(block)) {
                memcpy(values + next * BS_BLOCK, block, sizeof(RowF32));
                kept[next++] = (uint32_t)c;
            }
        }
    }
    return (BlockRows){slices, ends, kept, values};
}
