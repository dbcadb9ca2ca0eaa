/* The banded stiffness and mass of one harmonic of a turned wall: products with M, and solutions
 * with K + shift M. */
#ifndef BS_SOLVER_CONTINUUM_BAND_PENCIL_H
#define BS_SOLVER_CONTINUUM_BAND_PENCIL_H

#include "base/arena.h"

/* The unknowns come in threes, and M acts alike on each of the three. Bands are the lower ones,
 * stored as LAPACK does. */
typedef struct {
    size_t size, rows; /* of K's band; M's has a third as many of each */
    const double *mass;
    double shift;
    const double *panels; /* Cholesky's factor, as bs_pencil_factorise leaves it */
} BandPencil;

/* `band` is that of K + shift M, and is overwritten. The result is false if that is not positive
 * definite, or if the arena is marked. */
bool bs_pencil_factorise(BandPencil *pencil, double *band, Arena *arena);

/* product = M x. */
void bs_pencil_weigh(const BandPencil *pencil, const double *x, double *product);

/* Replaces a load with (K + shift M)^-1 load. */
void bs_pencil_solve(const BandPencil *pencil, double *load);

#endif
