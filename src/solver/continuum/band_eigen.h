/* The lowest eigenpairs of K x = lambda M x for banded matrices, by shift-and-invert Lanczos with
 * full reorthogonalisation (Bai and others 2000, Templates for the Solution of Algebraic Eigenvalue
 * Problems). Eigenvalues must be distinct, as they are within one harmonic of a turned body. */
#ifndef BS_SOLVER_CONTINUUM_BAND_EIGEN_H
#define BS_SOLVER_CONTINUUM_BAND_EIGEN_H

#include "solver/continuum/band_pencil.h"

typedef struct {
    size_t count;
    double *values;  /* ascending */
    double *vectors; /* with x' M x = 1, one after another */
} BandModes;

/* Finds all under `ceiling`, of which there are about `expected`. The `known` have the eigenvalue
 * 0; they are made orthonormal, and come first in the result, which lives in `arena`. */
bool bs_pencil_modes(const BandPencil *pencil, BandModes known, double ceiling, size_t expected,
                     BandModes *modes, Arena *arena, Error *error);

#endif
