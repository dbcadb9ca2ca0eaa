/* What a local operation would do to the triangles of a half-edge mesh, found without doing it. */
#ifndef BS_GEOMETRY_REMESHING_CHANGE_H
#define BS_GEOMETRY_REMESHING_CHANGE_H

#include "geometry/remeshing/half_edges.h"

/* The worst of some triangles. */
typedef struct {
    double quality;  /* the least mean ratio */
    double flatness; /* the least cosine between the normals across an edge that is not sharp */
    double longest;  /* the longest edge, over the size wanted of it */
} Shape;

typedef struct {
    Shape before, after;
    double alignment; /* the least cosine between a triangle's normals before and after */
} Change;

Change bs_change_of_collapse(const HalfEdgeMesh *mesh, size_t edge);
Change bs_change_of_flip(const HalfEdgeMesh *mesh, size_t edge);
Change bs_change_of_move(const HalfEdgeMesh *mesh, const MeshVertex *vertex, Vec3 position);

/* Whether no triangle turns by more than the angle of a cosine, unless that opens out a fold. */
static inline bool bs_change_aligns(Change change, double alignment)
{
    return change.alignment >= alignment ||
           (change.before.flatness < 0.0 && change.after.flatness > change.before.flatness + 0.01);
}

/* Whether the quality and the flatness each end above the given value, or else get no worse. */
static inline bool bs_change_keeps(Change change, double quality, double flatness)
{
    return change.after.quality >= fmax(1e-9, fmin(change.before.quality, quality)) &&
           change.after.flatness >= fmin(change.before.flatness, flatness) - 1e-9;
}

#endif
