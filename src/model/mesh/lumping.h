/* Mass lumping for quadratic tetrahedra, corrected to second order.
 *
 * The shares that would integrate a quadratic exactly are -1/20 at a corner, which no explicit step
 * can take. Corners get a small positive share instead. For a smooth f, a cell then errs by a
 * multiple of the sum of t' (grad grad f) t over its edges t, which lowers every mode as the square
 * of the spacing. By the divergence theorem that error is a flux of grad f through the cell's
 * faces. The fluxes of like neighbours cancel, and what is left at each face is taken out by moving
 * a little mass across it, as Gregory's end corrections do for the trapezoidal rule. The scheme is
 * derived here. */
#ifndef BS_MODEL_MESH_LUMPING_H
#define BS_MODEL_MESH_LUMPING_H

#include "model/mesh/cell_faces.h"

/* Fills `masses`, which start at zero, with a positive one for each point. `faces` is the list from
 * bs_cell_faces. On failure the arena is marked. */
void bs_lump_tetrahedra(const Tetrahedra *mesh, List faces, const double *cell_masses,
                        double *masses, Arena *arena);

#endif
