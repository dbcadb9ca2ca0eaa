/* A list of eigenpairs, and all of a dense matrix's by LAPACK. */
#ifndef BS_SOLVER_SPARSE_EIGENPAIRS_H
#define BS_SOLVER_SPARSE_EIGENPAIRS_H

#include "base/arena.h"

typedef struct {
    size_t count, capacity;
    double *values;  /* ascending */
    double *vectors; /* of unit length, one after another */
} Eigenpairs;

void bs_eigen_free(Eigenpairs *pairs);

/* Makes room for `count` pairs in all, with vectors of this size. */
bool bs_eigen_reserve(Eigenpairs *pairs, size_t count, size_t size, Error *error);

/* All of a symmetric matrix's eigenvalues, ascending. It is given by its upper triangle, column by
 * column, and is replaced by the eigenvectors. */
bool bs_eigen_dense(size_t size, double *matrix, double *values, Error *error);

#endif
