/* The surface that is being remeshed, as something to project points on to. Every search names the
 * side that it wants by a normal, so that it never lands on the other face of a thin wall. */
#ifndef BS_GEOMETRY_REMESHING_ORIGINAL_H
#define BS_GEOMETRY_REMESHING_ORIGINAL_H

#include "geometry/triangle_tree.h"

/* The cosine of the least angle, 8 degrees, at which an edge can be a crease. */
#define BS_LEAST_CREASE 0.99

typedef struct {
    Vec3 normal, tangent; /* as bs_edge_normal, and along it */
    double flatness;      /* as bs_edge_flatness */
} Crease;

typedef struct {
    TriangleTree faces;
    Vec3 *normals;
    TriangleTree edges; /* the rims, and all that might be creases */
    Crease *creases;
} Original;

/* It borrows the surface's arrays. */
bool bs_original_build(Original *original, const Surface *surface, Arena *arena, Error *error);

/* The nearest point within `reach` where the surface faces about as `normal` does. */
TreeHit bs_original_on_face(const Original *original, Vec3 point, Vec3 normal, double reach);

/* The nearest point within `reach` on an edge that lies about as `like` does, and is no flatter. */
TreeHit bs_original_on_crease(const Original *original, Vec3 point, Crease like, double reach);

/* The thickness of the wall, or the width of the gap if that is less, at a point of the surface
 * that bs_original_on_face found. It is `reach` at most. */
double bs_original_clearance(const Original *original, TreeHit at, double reach);

#endif
