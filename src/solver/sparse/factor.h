/* Sparse L D L' factorisation of the shifted, mass-scaled stiffness of the free beads:
 *
 *     A - shift I = P' L D L' P,   A = M^-1/2 K M^-1/2
 *
 * The eigenvalues of A are omega^2. The factorisation is CHOLMOD's simplicial one, as documented in
 * cholmod_cholesky.h. By Sylvester's law of inertia, D has one negative entry for each eigenvalue
 * under the shift (Bai and others 2000, Templates for the Solution of Algebraic Eigenvalue
 * Problems). A large factor with no such eigenvalue is CHOLMOD's supernodal L L' instead, which
 * is found several times as fast. */
#ifndef BS_SOLVER_SPARSE_FACTOR_H
#define BS_SOLVER_SPARSE_FACTOR_H

#include "solver/fem/stiffness.h"

typedef struct Factor Factor;

/* How long a search for a good ordering is worth. */
typedef enum { BS_FEW_SOLVES, BS_MANY_SOLVES } FactorUse;

/* Copies the stiffness. `system` must outlive the result. Returns NULL if memory runs out. */
Factor *bs_factor_create(const BeadSystem *system, const Stiffness *stiffness, FactorUse use,
                         Error *error);
void bs_factor_destroy(Factor *factor);

/* The length of its vectors: three for each free bead. */
size_t bs_factor_size(const Factor *factor);

/* The largest diagonal entry of A, and at least 1. It is within a small factor of the largest
 * eigenvalue. */
double bs_factor_scale(const Factor *factor);

typedef struct {
    double flops;    /* to factorise */
    double entries;  /* of the factor, each read twice by a solve */
    bool supernodal; /* at a shift under the spectrum */
    bool solid;      /* whether a part is one */
} FactorWork;

FactorWork bs_factor_work(const Factor *factor);

/* Writes A as a full matrix, of which only the upper triangle is set. */
void bs_factor_dense(const Factor *factor, double *matrix);

/* Factorises. `below`, if not NULL, receives how many eigenvalues lie under the shift. */
bool bs_factor_shift(Factor *factor, double shift, size_t *below, Error *error);

/* Solves in place, after bs_factor_shift. */
void bs_factor_solve(Factor *factor, double *vector);

/* The same for several vectors, one after another. */
bool bs_factor_solve_block(Factor *factor, double *vectors, size_t count, Error *error);

/* Turns a vector into a displacement of every node, with each sliding anchor following its bead. */
void bs_factor_expand(const Factor *factor, const double *vector, Vec3 *field);

/* Solves (K - shift M) u = f in place: `field` comes in as the force f and leaves as u. */
void bs_factor_deflect(Factor *factor, Vec3 *field);

#endif
