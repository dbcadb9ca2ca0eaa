/* Turns quadratic (ten-node) tetrahedra into a solid, and holds what every solid's mesh needs.
 *
 * Each cell has the four-point rule. Its mass is lumped as in lumping.h. */
#ifndef BS_MODEL_MESH_SOLID_H
#define BS_MODEL_MESH_SOLID_H

#include "geometry/tetrahedra/tetrahedra.h"
#include "model/elements/solid.h"
#include "model/material.h"
#include "model/system.h"

/* Appends the points as free beads, in their order, and the elements and panels. `bandwidth`
 * receives the frequency up to which the mesh carries modes. The caller marks the part as solid. */
bool bs_solid_add_tetrahedra(BeadSystem *system, const Tetrahedra *mesh, const Material *material,
                             double *bandwidth, Error *error);

typedef struct {
    double young, shear; /* Pa */
    double density, thickness;
} WaveMedium;

/* The frequency, Hz, of the slowest wave of this wavenumber in a wall or a bar. */
double bs_solid_wave_hz(WaveMedium medium, double wavenumber);

/* The material's law, in the system's arena. */
const Elasticity *bs_solid_elasticity(BeadSystem *system, const Material *material);

/* Fills in a panel, and shares its area among its corners. */
void bs_solid_set_panel(BeadSystem *system, Panel *panel, size_t a, size_t b, size_t c);

#endif
