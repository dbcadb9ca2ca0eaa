#include "solver/continuum/band_pencil.h"

#include "base/lapack.h"
#include "base/vec3.h"

#include <string.h>

/* LAPACK's banded solve takes one column at a time, and mostly waits for its own results. So the
 * factor is cut into panels of this many columns. With a panel's triangle D and the rest P under
 * it, what is kept is D^-1 over -P D^-1, and each half of a solve is one product for each panel. */
enum { PANEL = 16 };

typedef struct {
    size_t offset;
    int height, width, stride;
} Panel;

static Panel panel_at(const BandPencil *pencil, size_t first)
{
    const size_t stride = PANEL + pencil->rows;
    const size_t left = pencil->size - first;
    return (Panel){.offset = first * stride,
                   .height = (int)(left < stride ? left : stride),
                   .width = (int)(left < PANEL ? left : PANEL),
                   .stride = (int)stride};
}

bool bs_pencil_factorise(BandPencil *pencil, double *band, Arena *arena)
{
    const size_t rows = pencil->rows;
    double *panels = BS_NEW(arena, double, (PANEL + rows) * pencil->size);
    pencil->panels = panels;
    if (!panels || LAPACKE_dpbtrf_work(LAPACK_COL_MAJOR, 'L', (lapack_int)pencil->size,
                                       (lapack_int)rows - 1, band, (lapack_int)rows) != 0) {
        return false;
    }
    for (size_t j = 0; j < pencil->size; j++) {
        memcpy(panels + j * (PANEL + rows) + j % PANEL, band + j * rows, rows * sizeof(double));
    }
    for (size_t first = 0; first < pencil->size; first += PANEL) {
        const Panel panel = panel_at(pencil, first);
        double *triangle = panels + panel.offset;
        LAPACKE_dtrtri_work(LAPACK_COL_MAJOR, 'L', 'N', panel.width, triangle, panel.stride);
        cblas_dtrmm(CblasColMajor, CblasRight, CblasLower, CblasNoTrans, CblasNonUnit,
                    panel.height - panel.width, panel.width, -1.0, triangle, panel.stride,
                    triangle + panel.width, panel.stride);
    }
    return true;
}

void bs_pencil_weigh(const BandPencil *pencil, const double *x, double *product)
{
    const size_t size = pencil->size / 3;
    const size_t rows = pencil->rows / 3;
    memset(product, 0, pencil->size * sizeof(double));
    for (size_t j = 0; j < size; j++) {
        const double *column = pencil->mass + j * rows;
        const Vec3 own = {x[3 * j], x[3 * j + 1], x[3 * j + 2]};
        Vec3 sum = bs_scale(column[0], own);
        for (size_t k = 1; k < rows && j + k < size; k++) {
            const size_t i = 3 * (j + k);
            sum = bs_add_scaled(sum, column[k], (Vec3){x[i], x[i + 1], x[i + 2]});
            product[i] += column[k] * own.x;
            product[i + 1] += column[k] * own.y;
            product[i + 2] += column[k] * own.z;
        }
        product[3 * j] += sum.x;
        product[3 * j + 1] += sum.y;
        product[3 * j + 2] += sum.z;
    }
}

void bs_pencil_solve(const BandPencil *pencil, double *load)
{
    double own[PANEL];
    size_t first = 0;
    for (; first < pencil->size; first += PANEL) {
        const Panel panel = panel_at(pencil, first);
        memcpy(own, load + first, (size_t)panel.width * sizeof(double));
        memset(load + first, 0, (size_t)panel.width * sizeof(double));
        cblas_dgemv(CblasColMajor, CblasNoTrans, panel.height, panel.width, 1.0,
                    pencil->panels + panel.offset, panel.stride, own, 1, 1.0, load + first, 1);
    }
    while (first > 0) {
        first -= PANEL;
        const Panel panel = panel_at(pencil, first);
        cblas_dgemv(CblasColMajor, CblasTrans, panel.height, panel.width, 1.0,
                    pencil->panels + panel.offset, panel.stride, load + first, 1, 0.0, own, 1);
        memcpy(load + first, own, (size_t)panel.width * sizeof(double));
    }
}
