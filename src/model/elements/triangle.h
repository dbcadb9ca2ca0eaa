/* The thin-shell triangle: a St Venant-Kirchhoff membrane, and Kirchhoff bending from three hinges.
 *
 *     V = e' S e / 2 + a' B a / 2
 *
 * e holds its edges' elongations in Green's form and a their hinges' angles (edge.h). The first
 * term is Delingette's, "Triangular springs for modeling nonlinear membranes". For the second,
 * compare Grinspun, Gingold, Reisman and Zorin (2006), "Computing discrete shape operators on
 * general meshes". Off the lattice, a holds the triangle's own parts of those angles (HingeSplit).
 *
 * The tangent leaves out the stiffness of the moments that hinges already carry. That is exact at
 * rest, and otherwise small beside the effect of tension. The element is system.h's Triangle, and
 * model/mesh/facet.c works out S and B. */
#ifndef BS_MODEL_ELEMENTS_TRIANGLE_H
#define BS_MODEL_ELEMENTS_TRIANGLE_H

#include "model/system.h"

extern const ElementType bs_triangle_element;

/* The weight of angle k of the split at a side, in the triangle's own part of that split. */
double bs_triangle_split_weight(const BeadSystem *system, const Triangle *triangle, size_t side,
                                size_t k);

#endif
