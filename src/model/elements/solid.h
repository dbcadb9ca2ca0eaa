/* The isoparametric solid, in the total Lagrangian form with a St Venant-Kirchhoff material:
 *
 *     V = volume E : C : E / 2,   E = (F' F - I) / 2,   F = sum of x[i] gradients[i]'
 *
 * An element here is one point of a cell's quadrature rule, with the nodes whose shape functions
 * have a slope there. So one type serves every shape of cell: model/mesh/solid.h makes them from
 * quadratic tetrahedra, and brick.h from spectral elements. */
#ifndef BS_MODEL_ELEMENTS_SOLID_H
#define BS_MODEL_ELEMENTS_SOLID_H

#include "model/element.h"

enum { BS_SOLID_NODES = 12 };

/* Hooke's law of a material that is orthotropic in the part's own axes, Pa. */
typedef struct {
    double normal[3][3];
    double shear[3]; /* in the plane at right angles to each axis */
} Elasticity;

typedef struct {
    /* The nearest node, three of its neighbours, and the rest. Past `count` the first is repeated,
     * with no gradient. */
    size_t nodes[BS_SOLID_NODES];
    size_t count;
    Vec3 gradients[BS_SOLID_NODES]; /* of the shape functions, in the part's own axes; 1/m */
    double lengths[3];              /* from the first node to those neighbours, m */
    double volume;                  /* that the point stands for, m^3 */
    const Elasticity *elasticity;
} SolidPoint;

extern const ElementType bs_solid_element;

/* Completes a point that has its nodes, their count and its elasticity. `gradients` come in as the
 * slopes along the cell's own coordinates, and `volume` as the rule's weight. The nodes must lie in
 * the part's own axes. The volume comes out negative if the cell is inside out there. */
void bs_solid_point_map(const BeadSystem *system, SolidPoint *point);

/* The columns of F at rest: the axes of the point's gradients and law, as the part has been turned.
 */
void bs_solid_point_axes(const BeadSystem *system, const SolidPoint *point, Vec3 axes[3]);

#endif
