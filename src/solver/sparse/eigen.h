/* The lowest eigenpairs of A x = omega^2 x, by spectrum slicing with an inertia (Sturm sequence)
 * check (Bai and others 2000, Templates for the Solution of Algebraic Eigenvalue Problems).
 *
 * Lanczos finds a few dozen eigenpairs round each of a rising series of shifts. Each factorisation
 * also counts the eigenvalues under its shift, and the search stays there until it has that many,
 * so no copy of a repeated eigenvalue is lost. Small problems go to LAPACK as dense matrices,
 * and those with a large factor start with block_lanczos.h. */
#ifndef BS_SOLVER_SPARSE_EIGEN_H
#define BS_SOLVER_SPARSE_EIGEN_H

#include "solver/sparse/eigenpairs.h"
#include "solver/sparse/factor.h"

/* Under this fraction of the factor's scale, an eigenvalue is zero but for rounding. */
#define BS_ZERO_EIGENVALUE 5e-14

/* Finds the zero eigenvalues and those above them, until there are `wanted` of the latter, the
 * rest lie over `ceiling`, or there are no more. It may find a few extra. A negative eigenvalue is
 * an error. Whatever the result, bs_eigen_free must follow. */
bool bs_eigen_lowest(Factor *factor, size_t wanted, double ceiling, Eigenpairs *pairs,
                     Error *error);

#endif
