/* The bending modes of a flat rectangle, by the Rayleigh-Ritz method on products of beam functions
 * (beam_functions.h), in its four classes of symmetry.
 *
 * In each class the lowest products are solved for together. Any higher one is taken as a mode by
 * itself, which is exact for pinned edges and the closer the shorter its waves. Kirchhoff's
 * frequencies are then lowered for shear and rotary inertia, as those of plane waves are. The sheet
 * has no elastic motion in its own plane. */
#ifndef BS_SOLVER_CONTINUUM_RECTANGLE_H
#define BS_SOLVER_CONTINUUM_RECTANGLE_H

#include "solver/continuum/beam_functions.h"
#include "solver/continuum/sheet_basis.h"

/* The product of functions i along x and j along y has the index i + j times the count along x. */
typedef struct {
    double omega;
    const size_t *products;
    const double *shares;
    size_t count;     /* 0 for a rigid motion in the plane */
    Vec3 shift, turn; /* of such a motion */
    size_t order;     /* settles a tie in frequency */
} RectangleMode;

typedef struct {
    SheetBasis base;
    BeamFunctions beams[2];
    RectangleMode *modes;
} Rectangle;

/* Fills in what bs_sheet_basis_create has left. */
bool bs_rectangle_solve(Rectangle *self, BasisReach reach, Error *error);

/* From rectangle_surface.c. */
extern const SheetBasisMethods bs_rectangle_methods;

#endif
