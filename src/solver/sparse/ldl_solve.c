#include "solver/sparse/ldl_solve.h"

#include "base/lapack.h"

#include <stdbool.h>

/* Each column starts with its entry of D, and its rows rise. */
typedef struct {
    const int *starts, *lengths, *rows;
    const double *values;
    int size;
    double *x, *gathered;
} Columns;

/* Whether a column is in the same supernode as the one before it. The earlier column's rows are all
 * among those of its parent in the elimination tree, so equal counts mean equal rows. */
static bool extends_supernode(const Columns *l, int column)
{
    return column > 0 && column < l->size && l->lengths[column - 1] == l->lengths[column] + 1 &&
           l->rows[l->starts[column - 1] + 1] == column;
}

static void gather(const Columns *l, int column)
{
    const int *rows = l->rows + l->starts[column];
    for (int k = 0; k < l->lengths[column]; k++) {
        l->gathered[k] = l->x[rows[k]];
    }
}

static void forwards(const Columns *l)
{
    for (int first = 0, column = 0; first < l->size; first = column) {
        gather(l, first);
        do {
            const double *values = l->values + l->starts[column];
            double *own = l->gathered + (column - first);
            const int below = l->lengths[column] - 1;
            cblas_daxpy(below, -*own, values + 1, 1, own + 1, 1);
            *own /= values[0];
        } while (extends_supernode(l, ++column));
        const int *rows = l->rows + l->starts[first];
        for (int k = 0; k < l->lengths[first]; k++) {
            l->x[rows[k]] = l->gathered[k];
        }
    }
}

static void backwards(const Columns *l)
{
    for (int column = l->size - 1; column >= 0;) {
        int first = column;
        while (extends_supernode(l, first)) {
            first--;
        }
        gather(l, first);
        for (; column >= first; column--) {
            double *own = l->gathered + (column - first);
            const int below = l->lengths[column] - 1;
            *own -= cblas_ddot(below, l->values + l->starts[column] + 1, 1, own + 1, 1);
            l->x[column] = *own;
        }
    }
}

void bs_ldl_solve(const cholmod_factor *ldl, double *vector, double *work)
{
    const int *order = ldl->Perm;
    const Columns l = {ldl->p, ldl->nz, ldl->i, ldl->x, (int)ldl->n, work, work + ldl->n};
    for (int k = 0; k < l.size; k++) {
        work[k] = vector[order[k]];
    }
    forwards(&l);
    backwards(&l);
    for (int k = 0; k < l.size; k++) {
        vector[order[k]] = work[k];
    }
}

/* A supernode is a dense block of columns: a triangle, and under it rows that are listed. The
 * vectors lie side by side, as the columns of a row-major matrix, so that a row is gathered whole.
 */
typedef struct {
    int columns, below, width;
    const int *rows; /* of those below */
    const double *triangle;
    double *x, *own, *gathered;
} Supernode;

static Supernode supernode_at(const cholmod_factor *l, size_t s, size_t width, double *work)
{
    const int *firsts = l->super;
    const int *starts = l->pi;
    const int columns = firsts[s + 1] - firsts[s];
    return (Supernode){.columns = columns,
                       .below = starts[s + 1] - starts[s] - columns,
                       .width = (int)width,
                       .rows = (const int *)l->s + starts[s] + columns,
                       .triangle = (const double *)l->x + ((const int *)l->px)[s],
                       .x = work,
                       .own = work + (size_t)firsts[s] * width,
                       .gathered = work + l->n * width};
}

static void divide(const Supernode *node, bool transposed)
{
    const int height = node->columns + node->below;
    if (node->width == 1) {
        cblas_dtrsv(CblasColMajor, CblasLower, transposed ? CblasTrans : CblasNoTrans, CblasNonUnit,
                    node->columns, node->triangle, height, node->own, 1);
    } else {
        cblas_dtrsm(CblasColMajor, CblasRight, CblasLower, transposed ? CblasNoTrans : CblasTrans,
                    CblasNonUnit, node->width, node->columns, 1.0, node->triangle, height,
                    node->own, node->width);
    }
}

/* Subtracts the rows below, or their transpose, times one side from the other. */
static void update(const Supernode *node, bool transposed)
{
    const int height = node->columns + node->below;
    const double *block = node->triangle + node->columns;
    const double *from = transposed ? node->gathered : node->own;
    double *to = transposed ? node->own : node->gathered;
    if (node->width == 1) {
        cblas_dgemv(CblasColMajor, transposed ? CblasTrans : CblasNoTrans, node->below,
                    node->columns, -1.0, block, height, from, 1, 1.0, to, 1);
    } else {
        cblas_dgemm(CblasColMajor, CblasNoTrans, transposed ? CblasNoTrans : CblasTrans,
                    node->width, transposed ? node->columns : node->below,
                    transposed ? node->below : node->columns, -1.0, from, node->width, block,
                    height, 1.0, to, node->width);
    }
}

static void move_rows(const Supernode *node, bool gathering)
{
    const size_t width = (size_t)node->width;
    for (size_t k = 0; k < (size_t)node->below; k++) {
        double *row = node->x + (size_t)node->rows[k] * width;
        double *kept = node->gathered + k * width;
        for (size_t v = 0; v < width; v++) {
            (gathering ? kept : row)[v] = (gathering ? row : kept)[v];
        }
    }
}

void bs_cholesky_solve(const cholmod_factor *cholesky, double *vectors, size_t count, double *work)
{
    const int *order = cholesky->Perm;
    const size_t size = cholesky->n;
    for (size_t k = 0; k < size; k++) {
        for (size_t v = 0; v < count; v++) {
            work[k * count + v] = vectors[v * size + (size_t)order[k]];
        }
    }
    for (size_t s = 0; s < cholesky->nsuper; s++) {
        const Supernode node = supernode_at(cholesky, s, count, work);
        divide(&node, false);
        move_rows(&node, true);
        update(&node, false);
        move_rows(&node, false);
    }
    for (size_t s = cholesky->nsuper; s-- > 0;) {
        const Supernode node = supernode_at(cholesky, s, count, work);
        move_rows(&node, true);
        update(&node, true);
        divide(&node, true);
    }
    for (size_t k = 0; k < size; k++) {
        for (size_t v = 0; v < count; v++) {
            vectors[v * size + (size_t)order[k]] = work[k * count + v];
        }
    }
}
