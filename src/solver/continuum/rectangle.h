/* The modes of a flat rectangle, as sums of products of beam functions (beam_functions.h), in its
 * four classes of symmetry.
 *
 * The lowest modes are those of the solid (solid_plate.h), with its motion in the plane. Higher
 * ones only bend. They come from the Rayleigh-Ritz method for Kirchhoff's orthotropic plate, with
 * each product softened for shear and rotary inertia as its plane wave is (plate_section.h). In
 * each class the lowest products are solved for together, orthogonal to the solid's modes. Any
 * higher one is taken as a mode by itself, which is exact for pinned edges and the closer the
 * shorter its waves. */
#ifndef BS_SOLVER_CONTINUUM_RECTANGLE_H
#define BS_SOLVER_CONTINUUM_RECTANGLE_H

#include "solver/continuum/beam_functions.h"
#include "solver/continuum/sheet_basis.h"

/* The product of functions i along x and j along y has the index i + j times the count along x. */
typedef struct {
    const size_t *products;
    const double *shares;
    size_t count;
} ProductSum;

typedef struct {
    double omega;
    ProductSum motion[3]; /* along each axis */
    Vec3 shift, turn;     /* of a rigid motion in the plane */
    size_t order;         /* settles a tie in frequency */
} RectangleMode;

typedef struct {
    SheetBasis base;
    BeamFunctions beams[2];
    RectangleMode *modes;
    size_t capacity;
} Rectangle;

/* Fills in what bs_sheet_basis_create has left. */
bool bs_rectangle_solve(Rectangle *self, BasisReach reach, Error *error);

/* From rectangle_surface.c. */
extern const SheetBasisMethods bs_rectangle_methods;

#endif
