/* Feature detection: the creases and corners that remeshing must keep, and projection on to them.
 */
#ifndef BS_GEOMETRY_REMESHING_FEATURES_H
#define BS_GEOMETRY_REMESHING_FEATURES_H

#include "geometry/remeshing/half_edges.h"
#include "geometry/remeshing/original.h"

/* Marks the sharp edges of a decimated mesh, and gives each vertex its kind. A turn is kept if it
 * is sharp, or if it is gentle but the surface is straight for about `spacing` on both sides. */
void bs_features_mark(HalfEdgeMesh *mesh, const Original *original, double spacing);

/* Makes a vertex smooth, a crease or a corner by its count of sharp edges. A corner with two of
 * them stays one. */
void bs_features_classify(const HalfEdgeMesh *mesh, MeshVertex *vertex);

/* Whether the creases and corners keep their shape if an edge collapses. */
bool bs_features_allow_collapse(const HalfEdgeMesh *mesh, size_t edge);

/* The place on the original for a point on or near an edge: on a crease if the edge is sharp. */
Vec3 bs_features_project(const HalfEdgeMesh *mesh, const Original *original, size_t edge,
                         Vec3 point);

#endif
