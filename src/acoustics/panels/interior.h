/* A symmetric form of Schenck's CHIEF, which keeps the insides of solids from making N singular.
 *
 * The field inside a solid is zero, so point scatterers there change nothing, but they do damp the
 * inside's own modes. With the field p = P mu + Q sigma at those points, their impedances Z, and G
 * between them, they have the strengths -T p, where T = (Z + G)^-1. Then N gains P' T P, R loses
 * P' T Q, and V loses Q' T Q. Since G is included, the inside is passive at every wavenumber. */
#ifndef BS_ACOUSTICS_PANELS_INTERIOR_H
#define BS_ACOUSTICS_PANELS_INTERIOR_H

#include "acoustics/bem/boundary.h"
#include "acoustics/panels/elements.h"

typedef struct {
    Vec3 position;
    size_t shell;
    double volume; /* its share of the solid's, m^3 */
    double cutoff; /* the wavenumber to which the scatterers raise the uniform mode, rad/m */
} InteriorPoint;

typedef struct {
    InteriorPoint *points;
    size_t count;
    double spacing;
    float *corrections; /* for each point, a row as bs_layers_correct gives it */
} Interior;

/* The points lie just under the surface, half a wavelength apart at the wavenumber `top`. */
bool bs_interior_create(Interior *interior, const PanelElements *elements, double top, Arena *arena,
                        Error *error);

/* Adds the scatterers' terms to R, and to the upper triangles of N and V. */
bool bs_interior_add(const Interior *interior, const PanelElements *elements, double wavenumber,
                     const BlockMatrices *matrices, Error *error);

#endif
