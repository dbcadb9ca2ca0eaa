/* The single and double layer potentials of the elements, with G = exp(-i k r) / (4 pi r).
 *
 * The sum over the sites serves for all but the static part, 1 / (4 pi r), of nearby faces. For
 * that there is a correction, the exact integral less the sum, which holds at every wavenumber. */
#ifndef BS_ACOUSTICS_PANELS_LAYERS_H
#define BS_ACOUSTICS_PANELS_LAYERS_H

#include "acoustics/panels/elements.h"
#include "acoustics/panels/phasors.h"
#include "base/complex_number.h"

/* Four places, each with its wavenumber. */
typedef struct {
    Quad x, y, z, wavenumber;
} LayerTargets;

/* Work space, with what was last found for four targets. */
typedef struct {
    const PanelElements *elements;
    Quad *distances;
    ComplexQuad *green, *slopes; /* G and -G' / r at each site */
    ComplexQuad *potentials;     /* the double layer of each mu, then the single of each sigma */
} Layers;

/* Marks the arena if it fails. */
Layers bs_layers_create(const PanelElements *elements, Arena *arena);

/* Finds only `green`, and only at the first sites. */
void bs_layers_find_green(const Layers *layers, const LayerTargets *targets, size_t site_count);

/* Finds all three, without the correction. */
void bs_layers_find(const Layers *layers, const LayerTargets *targets);

/* What the sum over an element's sites gives for its static potentials. */
FacePotentials bs_layers_summed(const PanelElements *elements, const PanelElement *element,
                                Vec3 point);

/* Adds the correction at a point to a row that is ordered like `potentials`. */
void bs_layers_correct(const PanelElements *elements, Vec3 point, float *row);

static inline void bs_targets_set(LayerTargets *targets, size_t lane, Vec3 point, double wavenumber)
{
    targets->x[lane] = (float)point.x;
    targets->y[lane] = (float)point.y;
    targets->z[lane] = (float)point.z;
    targets->wavenumber[lane] = (float)wavenumber;
}

static inline float complex bs_quad_lane(const ComplexQuad *value, size_t lane)
{
    return __builtin_complex(value->real[lane], value->imaginary[lane]);
}

#endif
