/* Forward and back substitution with CHOLMOD's simplicial factor: L D L' P x = P b.
 *
 * Consecutive columns with the same rows (a supernode) share one gather into a dense vector, on
 * which BLAS does the rest. cholmod_solve2 indexes every entry by its row instead, which is slower
 * on a shell's large supernodes; docs/engines.md has the ratio. CHOLMOD's own supernodal form
 * serves only where the matrix is positive definite. */
#ifndef BS_SOLVER_SPARSE_LDL_SOLVE_H
#define BS_SOLVER_SPARSE_LDL_SOLVE_H

#include <cholmod.h>

/* Replaces `vector`, b, with x. `work` has room for two such vectors. */
void bs_ldl_solve(const cholmod_factor *ldl, double *vector, double *work);

/* The same with a supernodal L L', for `count` vectors one after another. `work` has room for twice
 * as many. Unlike CHOLMOD's own solve, it allocates nothing and so cannot fail. */
void bs_cholesky_solve(const cholmod_factor *cholesky, double *vectors, size_t count, double *work);

#endif
