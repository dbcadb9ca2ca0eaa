#include "acoustics/rings/maue.h"

static void add_quad(Quad *matrix, size_t size, const NodePairs *pairs, const RingKernel *kernel,
                     size_t quad)
{
    const RingNode *row = pairs->row;
    const Quad n = (Quad){0.0F, 1.0F, 2.0F, 3.0F} + (float)(BS_QUAD * quad);
    const Quad curl_n = 0.5F * kernel->curl * n;
    const Quad curl_n2 = kernel->curl * n * n;
    const float *values = kernel->values + BS_QUAD * (quad - kernel->first);
    Quad by_curl[BS_RING_ORDER] = {0};
    Quad by_value[BS_RING_ORDER] = {0};
    for (size_t c = 0; c < pairs->column_count; c++, values += kernel->stride) {
        const RingNode *column = &pairs->columns[c];
        const Quad below = bs_quad_load(values);
        const Quad own = bs_quad_load(values + 1);
        const Quad above = bs_quad_load(values + 2);
        const Quad mean = 0.5F * (below + above);
        const Quad twist = curl_n * (below - above);
        const float radial = row->dr * column->dr;
        const float axial = row->dz * column->dz;
        const float normal = kernel->normal * (float)(row->r * column->r);
        const Quad curls = kernel->curl * mean;
        const Quad curl_value = twist * column->dr;
        const Quad value_curl = twist * row->dr;
        const Quad both =
            mean * (curl_n2 * radial + normal * axial) + own * (curl_n2 * axial + normal * radial);
#pragma GCC unroll 4
        for (size_t j = 0; j < BS_RING_ORDER; j++) {
            by_curl[j] += curls * column->curls[j] + curl_value * column->values[j];
            by_value[j] += value_curl * column->curls[j] + both * column->values[j];
        }
    }
    Quad *entries = matrix + (quad * size + pairs->row_spline) * size + pairs->column_spline;
    for (size_t i = 0; i < BS_RING_ORDER; i++, entries += size) {
        const float curl = row->curls[i];
        const float value = row->values[i];
#pragma GCC unroll 4
        for (size_t j = 0; j < BS_RING_ORDER; j++) {
            entries[j] += curl * by_curl[j] + value * by_value[j];
        }
    }
}

void bs_maue_add(Quad *matrix, size_t size, const NodePairs *pairs, const RingKernel *kernel)
{
    for (size_t quad = kernel->first; quad < kernel->end; quad++) {
        add_quad(matrix, size, pairs, kernel, quad);
    }
}
