/* A fill-reducing ordering of the stiffness matrix, by approximate minimum degree or by nested
 * dissection. It is found on the graph of the beads, which has a ninth of the matrix's entries. */
#ifndef BS_SOLVER_SPARSE_FILL_ORDERING_H
#define BS_SOLVER_SPARSE_FILL_ORDERING_H

#include "solver/fem/stiffness.h"

#include <cholmod.h>

/* `offsets` gives the first of each node's three rows, or BS_NONE, and `order` receives all those
 * rows. Dissection is tried only if `thorough`. False if memory runs out. */
bool bs_fill_ordering(const Stiffness *stiffness, const size_t *offsets, bool thorough, int *order,
                      cholmod_common *common);

#endif
