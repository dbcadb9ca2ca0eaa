/* The air's load on a mode that boundary elements do not reach. Here a mode of a surface of
 * revolution is the unmixed one of that index.
 *
 * A wave of wavenumber kappa on an endless sheet carries, on each face, a depth of air
 *
 *     1 / sqrt(kappa^2 - k^2)
 *
 * which is a mass under coincidence and a radiation resistance above. A part's size smooths that
 * and bounds it, and its edges add the radiation of slow waves. The forms are from theory, and most
 * of their factors are rounded fits to boundary elements, for heads, plates, shells and bars. */
#ifndef BS_SOLVER_AIR_FIELD_SHORT_WAVES_H
#define BS_SOLVER_AIR_FIELD_SHORT_WAVES_H

#include "solver/air_field/group.h"

typedef struct ShortWaves ShortWaves;

/* It lies in the arena. The group must outlive it. NULL on failure. */
ShortWaves *bs_short_waves_create(const BeadSystem *whole, const AirGroup *group, Arena *arena,
                                  Error *error);

/* The complex added mass at a frequency, over the mode's own, as in acoustics/bem/boundary.h. The
 * first is from the sheets and solids; the second is the radiation of rods and strings, whose added
 * mass is in their beads. */
double complex bs_short_wave_mass(const ShortWaves *waves, size_t mode, double omega);
double complex bs_slender_mass(const ShortWaves *waves, size_t mode, double omega);

/* The root mean square wavenumber of its motion along the normal, rad/m. */
double bs_short_wave_number(const ShortWaves *waves, size_t mode);

/* A part's share in the integral of that motion's square, over the sheets and solids. */
double bs_short_wave_share(const ShortWaves *waves, size_t mode, size_t part);

#endif
