/* Removes the places where a closed, remeshed surface passes through itself. Smaller triangles part
 * the faces of a thin wall. Where the original crosses itself, as a sculpted model often does in an
 * armpit or a fold, Laplacian smoothing draws the two sides back. */
#ifndef BS_GEOMETRY_TETRAHEDRA_CROSSINGS_H
#define BS_GEOMETRY_TETRAHEDRA_CROSSINGS_H

#include "geometry/remeshing/half_edges.h"
#include "geometry/remeshing/original.h"

/* A crossing is bad input if parting it would change the volume by more than a hundredth. A vertex
 * that leaves the original is marked `displaced`. */
bool bs_crossings_remove(HalfEdgeMesh *mesh, const Original *original, Error *error);

#endif
