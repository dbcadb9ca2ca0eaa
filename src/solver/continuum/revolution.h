/* The modes of a surface of revolution, one circumferential harmonic at a time (solid_shell.h).
 *
 * With psi = n theta + turn, each profile (U, V, W) gives two modes. Their displacements along r,
 * theta and z are (U cos psi, V sin psi, W cos psi) and (U sin psi, -V cos psi, W sin psi). For
 * n = 0 only one of them is not zero. A thickness wave sets `turn`, and splits the two. The basis
 * is then a mixture of these modes. */
#ifndef BS_SOLVER_CONTINUUM_REVOLUTION_H
#define BS_SOLVER_CONTINUUM_REVOLUTION_H

#include "solver/continuum/mode_mixing.h"
#include "solver/continuum/sheet_basis.h"

typedef struct {
    double omega;      /* before it is split */
    const Vec3 *shape; /* the middle's U, V and W for each spline */
    size_t modes[2];   /* the two modes' indices in the basis, or BS_NONE */
} ModeProfile;

typedef struct {
    ModeProfile *profiles; /* ascending */
    size_t count;
    double turn;
} Harmonic;

typedef struct {
    SheetBasis base;
    SolidShell shell;
    Harmonic *harmonics; /* by n */
    size_t harmonic_count;
    Mixing mixing;
} Revolution;

/* Fills in what bs_sheet_basis_create has left. */
bool bs_revolution_solve(Revolution *self, BasisReach reach, Error *error);

/* The integral of cos^2(n theta) round the axis. */
static inline double bs_harmonic_norm(size_t n)
{
    return n == 0 ? 2.0 * M_PI : M_PI;
}

/* A shape at a point, given its splines' values; or its derivative, given their slopes. */
static inline Vec3 bs_shape_at(const Vec3 *shape, size_t first, const double *weights)
{
    Vec3 sum = {0};
    for (size_t k = 0; k < BS_SPLINE_ORDER; k++) {
        sum = bs_add_scaled(sum, weights[k], shape[first + k]);
    }
    return sum;
}

/* Its SheetBasisMethods, from revolution_surface.c and revolution_sound.c. */
bool bs_revolution_sample(const SheetBasis *basis, Vec3 point, double radius, Vec3 *motions,
                          WallPoint *wall, Error *error);
bool bs_revolution_sweep(const SheetBasis *basis, double *volumes, Error *error);
bool bs_revolution_expand(const SheetBasis *basis, const double *amplitudes, const Vec3 *points,
                          size_t point_count, Vec3 *field, Error *error);
bool bs_revolution_radiate(const SheetBasis *basis, Listener listener, double complex *transfers,
                           Error *error);

#endif
