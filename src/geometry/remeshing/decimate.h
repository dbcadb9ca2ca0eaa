/* Removes the detail that is too small to mesh, by half-edge collapses in order of their quadric
 * error, after Garland and Heckbert: a vertex's error is the mean square of its distances from the
 * planes of the triangles that it has absorbed. A tiny fillet or chamfer becomes a sharp edge, a
 * pinhole closes, and a scan's noise no longer looks like creases. */
#ifndef BS_GEOMETRY_REMESHING_DECIMATE_H
#define BS_GEOMETRY_REMESHING_DECIMATE_H

#include "geometry/remeshing/half_edges.h"

/* Collapses the edges that are shorter than the `shortest` of both their ends, and flips
 * away triangles of next to no height. No vertex moves. */
bool bs_decimate(HalfEdgeMesh *mesh, Error *error);

/* Whether collapsing the edge would move a rim over more area than a short edge can account for,
 * as it would at the end of a narrow strip. */
bool bs_collapse_erodes_rim(const HalfEdgeMesh *mesh, size_t edge);

/* Closes each hole of three edges of which one is too short, since that edge cannot collapse. */
void bs_close_pinholes(HalfEdgeMesh *mesh);

#endif
