/* A sheet's edge: the two strains that its triangles are written in, and a membrane's tension.
 *
 * The hinge is that of Grinspun, Hirani, Desbrun and Schroder (2003), "Discrete shells": the change
 * of the dihedral angle across the edge. A tension T at rest adds V = (T / L) |u1 - u0|^2 / 2. That
 * tension is uniform and ends on a fixed rim, so it leaves no load. The element is system.h's Edge.
 */
#ifndef BS_MODEL_ELEMENTS_EDGE_H
#define BS_MODEL_ELEMENTS_EDGE_H

#include "model/system.h"

extern const ElementType bs_edge_element;

/* (l^2 - L^2) / (2 L): Green's form of the elongation, which needs no square root. */
Strain bs_strain_edge(const BeadSystem *system, const Edge *edge, const Vec3 *displacement);

/* The change from rest of the dihedral angle; 0, with no nodes, if the edge has no hinge. A
 * small-angle hinge gives its sine, to first order in its triangles' strain. A split hinge
 * gives twice the tangent of its half, which needs no arctangent and holds up to a half turn. */
Strain bs_strain_hinge(const BeadSystem *system, const Edge *edge, const Vec3 *displacement);

/* At rest, across an edge that has both wings. */
Fold bs_edge_fold(const BeadSystem *system, const Edge *edge);

/* The exact dihedral angle of a hinge that is level at the positions `flat`, as a cloth's is.
 * `nodes` are the edge's ends and then its wings. */
Strain bs_strain_dihedral(const Vec3 *flat, const size_t nodes[4], const Vec3 *displacement);

#endif
