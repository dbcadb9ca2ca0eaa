/* The modes of a flat disc that has a grain, and so no harmonics round its axis. They are all those
 * of the solid (solid_plate.h). */
#ifndef BS_SOLVER_CONTINUUM_DISC_H
#define BS_SOLVER_CONTINUUM_DISC_H

#include "solver/continuum/sheet_basis.h"
#include "solver/continuum/solid_plate.h"

/* The first BS_SYMMETRIES bend, and the others stretch. */
enum { BS_DISC_FAMILIES = 2 * BS_SYMMETRIES };

typedef struct {
    size_t family, index;
} DiscMode;

typedef struct {
    SheetBasis base;
    PlateModes families[BS_DISC_FAMILIES];
    DiscMode *modes;
} Disc;

/* The highest frequency that it can resolve within a reach, rad/s. */
double bs_disc_limit(const Continuum *disc, BasisReach reach);

/* Fills in what bs_sheet_basis_create has left. */
bool bs_disc_solve(Disc *self, BasisReach reach, Error *error);

/* From disc_surface.c. */
extern const SheetBasisMethods bs_disc_methods;

#endif
