/* Each mode of a group as waves on each part: their mean square and their wavenumber. A mode of a
 * surface of revolution is the unmixed one of that index. */
#ifndef BS_SOLVER_AIR_FIELD_MODE_WAVES_H
#define BS_SOLVER_AIR_FIELD_MODE_WAVES_H

#include "solver/air_field/group.h"

/* With w the motion along the normal. */
typedef struct {
    double square;     /* the integral of w^2 over a sheet's middle or a solid's faces, m^2/kg */
    double wavenumber; /* the root mean square of w's slope, over that of w */
    /* The integral of w^2 along the edges where air slips round, over `square`, 1/m. For a rigid
     * plate it is the perimeter over the area. */
    double leak;
    size_t diameters; /* how many are nodal, or BS_NONE unless the part is turned */
} SurfaceWave;

/* With u the motion across a string or a rod. */
typedef struct {
    double square;     /* the integral of u^2 times the width, along it; m^2/kg */
    double wavenumber; /* along it */
} LineWave;

typedef struct {
    size_t part;
    double faces;    /* that the air meets at each place: 2 on a sheet, 1 on a solid */
    double radius;   /* half the part's extent, m */
    double held_rim; /* the length of its held edges over its area, 1/m */
    bool clamped;    /* whether those edges are held flat, and it is not taut */
    double open;     /* the share of its faces from which sound can escape */
    double joined;   /* the sum of those faces' `rim`, as in acoustics/shadow.h */
    double length;   /* of its strings or its rod, m */
    /* By mode, or NULL if the part has no such waves. */
    SurfaceWave *surface;
    LineWave *line;
} PartWaves;

/* One for each elastic part that the group moves. On failure the arena is marked. */
const PartWaves *bs_mode_waves(const BeadSystem *whole, const AirGroup *group, size_t *count,
                               Arena *arena);

#endif
