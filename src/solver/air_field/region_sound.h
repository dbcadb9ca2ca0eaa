/* The sound of a region's solutions, at a point and far away. */
#ifndef BS_SOLVER_AIR_FIELD_REGION_SOUND_H
#define BS_SOLVER_AIR_FIELD_REGION_SOUND_H

#include "solver/air_field/region.h"

/* As BoundaryMethods' `receive`. */
bool bs_region_receive(const AirRegion *region, Vec3 point, const AirSolution *solutions,
                       size_t count, double complex (*pressures)[2], Error *error);

/* As its `far_fields`, for solutions of one block: `*size` amplitudes for each, in the arena. NULL
 * on failure. */
const double complex *bs_region_far_fields(const AirRegion *region, const AirSolution *solutions,
                                           size_t count, size_t *size, Arena *arena, Error *error);

#endif
