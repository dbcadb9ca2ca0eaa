/* Static condensation of one harmonic of a turned wall: the stresses with which it answers a
 * nonlinear strain eta, once every displacement but some kept modes has relaxed.
 *
 * With x the kept modes' amplitudes times their frequencies, the potential energy is
 *
 *     V = |x + G' eta|^2 / 2 + |Z' eta|^2 / 2
 *
 * A column of G is a mode's membrane stress over its frequency. Z Z' is the stiffness against eta
 * that remains when all displacements have relaxed. The columns of G and the smooth ones of Z are
 * largely alike, so eta is projected, in the norm of that energy, on the few directions that they
 * span (Nystrom's approximation). That leaves some stresses S:
 *
 *     V = |x|^2 / 2 + x' A e + |e|^2 / 2,    e = S' eta
 *
 * That is exactly V for the projected strain, so it stays a sum of squares. */
#ifndef BS_SOLVER_CONTINUUM_STRESS_BASIS_H
#define BS_SOLVER_CONTINUUM_STRESS_BASIS_H

#include "solver/continuum/revolution.h"

typedef struct {
    const Revolution *body;
    /* A rule that is fine enough for every integral, and then the rings. */
    const MeridianNode *nodes;
    size_t fine_count, ring_count;
    double top_omega; /* of the kept modes */
    double reach;     /* of the smooth stresses, as a share of that frequency's wavenumber */
} Condensation;

typedef struct {
    size_t count;
    double *stresses; /* for each in turn, N11, N22 and N12 on each ring */
    double *mixing;   /* A, by columns */
} StressBasis;

/* For harmonic n, whose kept modes are `count` profiles. The result lives in `arena`. */
bool bs_stress_basis_find(const Condensation *condensation, size_t n, const ModeProfile *profiles,
                          size_t count, StressBasis *basis, Arena *arena, Error *error);

/* The strain and the turns of a shape, at a point. */
static inline MiddleStrain bs_shape_strain(const Vec3 *shape, size_t n, const MeridianPoint *point)
{
    const SplinePoint *at = &point->basis;
    return bs_shell_middle_strain(point, n, bs_shape_at(shape, at->first, at->values),
                                  bs_shape_at(shape, at->first, at->slopes));
}

#endif
