/* One cluster of surfaces with its boundary elements solved: the air's response to any motion of
 * them, at any frequency under the crossover. */
#ifndef BS_SOLVER_AIR_FIELD_REGION_H
#define BS_SOLVER_AIR_FIELD_REGION_H

#include "acoustics/bem/response.h"
#include "solver/air_field/shapes.h"

typedef struct {
    AirSurfaces surfaces;
    AirShapes shapes;
    Response *response;
    /* By the resonance of the first block: what sealed air's stiffness is multiplied by, so that it
     * has the volume that a cavity joint gives it. */
    double *sealed_gains;
} AirRegion;

/* Makes the boundary and the shapes, on rings where they apply. */
bool bs_region_create(AirRegion *region, const ShapeRequest *request, Error *error);

/* Solves for the shapes. `ranges` has each one's wavenumbers; its other fields are filled in. */
bool bs_region_solve(AirRegion *region, ResponseShape *ranges, double reach, Error *error);

/* Whatever the result of those, this must follow. */
void bs_region_free(AirRegion *region);

/* A resonance as an oscillator (see AirNetwork): its frequency with the boundary layers, rad/s, and
 * a shape's coupling to it. */
double bs_resonance_omega(const Resonance *resonance);
double bs_region_coupling(const AirRegion *region, size_t shape, size_t resonance);

/* A motion within one block and phase, as a sum of shapes. */
typedef struct {
    size_t block;
    const size_t *shapes;
    const double *weights;
    size_t count;
    /* NULL, or by the block's resonance: the extension e of an oscillator that stands for it, or
     * NAN where none does. */
    const double *extensions;
} AirMotion;

/* What loads a motion, leaving out its oscillators and its radiation. */
typedef struct {
    double mass;     /* kg */
    double absorbed; /* the resistance of the walls' boundary layers, over omega; kg */
} AirLoad;

/* The air's field for a unit acceleration of a motion. It is `field`, plus each of the block's
 * resonances at its own frequency times a correction. */
typedef struct {
    BoundaryField field;
    double wavenumber; /* the field's may be a little to one side, clear of a sharp resonance */
    double complex *corrections;
} AirSolution;

/* Each of these marks the arena on failure. */
AirLoad bs_region_load(const AirRegion *region, AirMotion motion, double omega, Arena *scratch);
AirSolution bs_region_solution(const AirRegion *region, AirMotion motion, double omega,
                               Arena *arena);

/* The real part of a shape's smooth solution. Its product with another's source is their mutual
 * added mass, without the resonances'. */
float *bs_region_smooth(const AirRegion *region, size_t shape, double omega, Arena *arena);
double bs_region_product(const AirRegion *region, size_t shape, const float *solution);

#endif
