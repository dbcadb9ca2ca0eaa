/* Turns any triangulation into a thin Kirchhoff-Love shell, folds and changes of material included.
 *
 * Stretching is that of facet.h. Bending is Morley's triangle, written with mid-edge normals
 * (Grinspun, Gingold, Reisman and Zorin 2006, "Computing discrete shape operators on general
 * meshes"): the normal at the middle of an edge splits the hinge's angle between its two triangles,
 * and a triangle's three parts give its curvature. There the split is an unknown. Here it is a
 * fixed linear combination of the five angles of those two triangles, which is exact under a
 * uniform moment. The shapes are thus a subspace of Morley's that still holds every quadratic, so
 * the element converges as his does, with no unknowns but the beads' displacements. */
#ifndef BS_MODEL_MESH_SHELL_H
#define BS_MODEL_MESH_SHELL_H

#include "model/mesh/mesh.h"

/* Its nodes must be in the system already. Any edge between two BS_CLAMPED beads is clamped, which
 * appends anchors. `bandwidth` receives the frequency up to which the mesh carries modes, as
 * bs_facet_bandwidth has it. */
bool bs_shell_add(BeadSystem *system, const Mesh *mesh, double *bandwidth, Error *error);

#endif
