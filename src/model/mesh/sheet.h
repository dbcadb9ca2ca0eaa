/* Turns a regular lattice of triangles into a thin sheet, with the masses and the two energies of
 * facet.h. Stretching is the St Venant-Kirchhoff triangle (Delingette, "Triangular springs for
 * modeling nonlinear membranes"). The curvature is the one that a triangle's own three hinge angles
 * imply, as in a discrete shell (compare Grinspun, Hirani, Desbrun and Schroder 2003, "Discrete
 * shells"). That locks on any other mesh, which needs shell.h. */
#ifndef BS_MODEL_MESH_SHEET_H
#define BS_MODEL_MESH_SHEET_H

#include "model/mesh/mesh.h"

/* With a `tension` (N/m) above 0 the sheet is a membrane, which has no hinges; otherwise it is a
 * Kirchhoff-Love plate or shell. Its nodes must be in the system already. A clamped rim appends
 * anchors. `bandwidth` receives the frequency at which the mesh puts modes 10% too low. */
bool bs_sheet_add(BeadSystem *system, const Mesh *mesh, double tension, double *bandwidth,
                  Error *error);

#endif
