/* Makes the kind of basis that suits a continuum. */
#ifndef BS_SOLVER_CONTINUUM_BASIS_FACTORY_H
#define BS_SOLVER_CONTINUUM_BASIS_FACTORY_H

#include "solver/continuum/sheet_basis.h"

/* Whether a continuum has a basis, which is quickly told. Here and below, BS_BAD_INPUT means that
 * it has none, and the message is then a clause that says why. */
bool bs_sheet_basis_check(const Continuum *continuum, BasisReach reach, Error *error);

/* The highest frequency that a basis can resolve within a reach, rad/s. */
double bs_sheet_basis_limit(const Continuum *continuum, BasisReach reach);

/* The continuum must outlive it. */
SheetBasis *bs_sheet_basis_create(const Continuum *continuum, BasisReach reach, Error *error);
void bs_sheet_basis_destroy(SheetBasis *basis);

#endif
