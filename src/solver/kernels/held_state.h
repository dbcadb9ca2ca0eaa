/* What the kernels need beyond a body's slots to step it as a held plate. */
#ifndef BS_SOLVER_KERNELS_HELD_STATE_H
#define BS_SOLVER_KERNELS_HELD_STATE_H

#include "solver/body.h"
#include "solver/kernels/layout.h"

/* Gives the layout's one lattice its flexure, and its rest for bases. On failure, both mark the
 * arena. */
void bs_held_lattice_fill(const Layout *layout, const Body *body, Arena *arena);

BallastFields bs_ballast_fields(const Layout *layout, const Fields *fields, Span slots,
                                double squeeze, Arena *arena);

#endif
