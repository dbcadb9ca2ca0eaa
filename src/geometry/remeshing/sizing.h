/* Adaptive remeshing: the sizing field, and the order of the steps. The field is measured on the
 * coarse mesh, from the sag s of each edge of length L below the original, whose radius of
 * curvature there is L^2 / 8s. Noise far smaller than an edge therefore asks for nothing. */
#ifndef BS_GEOMETRY_REMESHING_SIZING_H
#define BS_GEOMETRY_REMESHING_SIZING_H

#include "geometry/remeshing/half_edges.h"
#include "geometry/remeshing/original.h"

typedef struct {
    double turn;      /* radians: how far the surface may turn along one edge */
    double smallest;  /* the least size that curvature can ask for, in spacings */
    double shortest;  /* the size of the detail that is removed, in spacings */
    bool keeps_walls; /* both are less at a thin wall or gap, so that its faces stay apart */
} Sizing;

/* Builds `mesh` on the original. Free it even if this fails. */
bool bs_sizing_remesh(HalfEdgeMesh *mesh, const Original *original, const Sizing *sizing,
                      double spacing, Error *error);

/* Remeshes again after the sizes of some vertices have been lowered. */
bool bs_sizing_refine(HalfEdgeMesh *mesh, const Original *original, Error *error);

#endif
