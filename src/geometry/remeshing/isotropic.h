/* The local steps of isotropic remeshing, after Botsch and Kobbelt: split the edges longer than 4/3
 * of their size, collapse those shorter than 4/5 of it, flip edges, and move each vertex along the
 * surface to the middle of its neighbours. A step that would fold the surface is left out. */
#ifndef BS_GEOMETRY_REMESHING_ISOTROPIC_H
#define BS_GEOMETRY_REMESHING_ISOTROPIC_H

#include "geometry/remeshing/half_edges.h"
#include "geometry/remeshing/original.h"

/* Brings the edges of a mesh, whose features are marked, near to its vertices' sizes. */
bool bs_isotropic_adapt(HalfEdgeMesh *mesh, const Original *original, Error *error);

/* Raises the quality of the worst triangles. */
bool bs_isotropic_polish(HalfEdgeMesh *mesh, const Original *original, Error *error);

#endif
