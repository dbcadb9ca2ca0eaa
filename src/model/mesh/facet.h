/* What both kinds of sheet make of one facet: its mass, and its stiffness in stretching and in
 * bending. Each of those stores A S' Q S / 2 in a tensor S that is uniform over the area A. For
 * stretching, S is Green's strain and Q is the material's plane-stress matrix times the thickness
 * h. For bending, S is the change of curvature and the factor is h^3 / 12. The grain lies along the
 * part's x, projected on the facet, or along y on a facet that faces x. */
#ifndef BS_MODEL_MESH_FACET_H
#define BS_MODEL_MESH_FACET_H

#include "model/mesh/mesh.h"

/* A triangle at rest. Index i is corner i, or the side opposite it. */
typedef struct {
    double area;
    double lengths[3];
    Vec3 slopes[3]; /* gradients of the barycentric coordinates */
    Vec3 normal;
} FacetShape;

FacetShape bs_facet_shape(const BeadSystem *system, const Triangle *triangle);

/* Sets the triangle's `stretch`, and gives each corner a third of its mass and area. */
void bs_facet_add(BeadSystem *system, Triangle *triangle, const FacetShape *shape,
                  const Facet *facet);

/* The stiffness in three angles, N m. shares[i] times angle i is the turn about side i from the
 * triangle's normal to the surface's, at the middle of that side. */
void bs_facet_bending(const FacetShape *shape, const Facet *facet, const double shares[3],
                      double form[3][3]);

/* Static condensation of `bend`: the angle at a side with no hinge takes whatever value leaves no
 * moment on it. */
void bs_facet_release_rim(const BeadSystem *system, Triangle *triangle);

/* The boundary layer of Reissner and Mindlin's plate: along a free rim, a strip about a third of
 * the thickness wide shears instead of twisting. This takes its stiffness out of a released `bend`.
 */
void bs_facet_soften_free_rim(Triangle *triangle, const FacetShape *shape, const Facet *facet,
                              size_t side);

/* The frequency at which a mesh of such facets puts modes 10% too low, under a tension in N/m. */
double bs_facet_bandwidth(const FacetShape *shape, const Facet *facet, double tension);

#endif
