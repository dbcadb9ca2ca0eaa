/* The modes of a uniform beam whose two ends are held alike, from -length / 2 to length / 2. They
 * are orthonormal, and even and odd in turn. A free beam's first two are rigid. */
#ifndef BS_SOLVER_CONTINUUM_BEAM_FUNCTIONS_H
#define BS_SOLVER_CONTINUUM_BEAM_FUNCTIONS_H

#include "model/continuum.h"

/* A wave, and the part that dies away from the ends: wave cos(k x) + ends cosh(k x) / cosh(k length
 * / 2), or the same with sines. */
typedef struct {
    double wavenumber, wave, ends;
} BeamFunction;

typedef struct {
    double length;
    size_t count;
    BeamFunction *functions;
    /* Matrices, by rows: the integrals of f_i' f_j' and of f_i'' f_j. */
    double *slopes, *curvatures;
} BeamFunctions;

/* Those up to a wavenumber, and at least two. On failure the arena is marked. */
BeamFunctions bs_beam_functions(double length, Rim ends, double wavenumber, Arena *arena);

/* The value at x of one or of each, or its first or second derivative. */
double bs_beam_function_at(const BeamFunctions *beam, size_t index, double x, int derivative);
void bs_beam_functions_at(const BeamFunctions *beam, double x, int derivative, double *values);

#endif
