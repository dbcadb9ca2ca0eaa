/* The lowest eigenpairs by block Lanczos on the inverse, with full reorthogonalisation (Bai and
 * others 2000, Templates for the Solution of Algebraic Eigenvalue Problems).
 *
 * It needs one factorisation, under the spectrum, and works on several vectors at once with matrix
 * products. That suits a solid, whose factor is too large to be renewed at each of many shifts or
 * to be read for one vector at a time. */
#ifndef BS_SOLVER_SPARSE_BLOCK_LANCZOS_H
#define BS_SOLVER_SPARSE_BLOCK_LANCZOS_H

#include "solver/sparse/eigenpairs.h"
#include "solver/sparse/factor.h"

typedef struct {
    double shift;   /* as last given to bs_factor_shift; no eigenvalue is under it */
    double zero;    /* eigenvalues under this do not count towards `wanted` */
    size_t wanted;  /* or BS_NONE */
    double ceiling; /* above which none is wanted */
} BlockQuery;

/* Fills `pairs`, which must be empty, with every eigenpair under `floor`. That is past the last one
 * wanted, unless they need too much memory. */
bool bs_block_lanczos(Factor *factor, BlockQuery query, Eigenpairs *pairs, double *floor,
                      Error *error);

#endif
