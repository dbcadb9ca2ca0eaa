/* What thickness waves do to the modes of a surface of revolution: degenerate perturbation theory.
 *
 * A wave of k cycles couples the harmonics whose sum or difference is k. That splits pairs, and
 * mixes modes of nearly one frequency, so that one which would be silent radiates through its
 * neighbours. The first-order change in stiffness and mass is diagonalised within groups of
 * neighbouring modes. A mixed mode keeps the index of the unmixed one of the same rank. */
#ifndef BS_SOLVER_CONTINUUM_MODE_MIXING_H
#define BS_SOLVER_CONTINUUM_MODE_MIXING_H

#include "solver/continuum/solid_shell.h"
#include "solver/simd/mode_mixing.h"

typedef struct {
    double omega; /* on the even wall */
    size_t n;
    double angle; /* its U and W go as cos(n theta + angle) */
    EnergyRoots roots;
} UnmixedMode;

/* The entry that the waves add to the matrix of omega^2. */
double bs_mixing_entry(const ThicknessWave *waves, const UnmixedMode *a, const UnmixedMode *b);

/* `omegas` gives the modes' frequencies with their own entries, ascending, and receives the mixed
 * modes'. Those ascend within a group, and two groups may overlap a little. */
bool bs_mixing_create(Mixing *mixing, const ThicknessWave *waves, const UnmixedMode *modes,
                      double *omegas, size_t count, Arena *arena, Error *error);

/* The first mode from `mode` on that is in no group with an earlier one. */
size_t bs_mixing_end(const Mixing *mixing, size_t mode);

/* Turns `width` numbers for each unmixed mode, such as its motion at a point, into the same for the
 * mixed ones. */
void bs_mixing_apply(const Mixing *mixing, double *values, size_t width);

/* Turns the mixed modes' amplitudes into the unmixed ones'. */
void bs_mixing_undo(const Mixing *mixing, double *amplitudes);

#endif
