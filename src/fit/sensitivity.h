/* Eigenvalue sensitivities of a body of beads. The Rayleigh quotient
 *
 *     omega^2 = shape' K shape / shape' M shape
 *
 * is stationary at a mode, so its change with a parameter, at a fixed shape, is the eigenvalue's to
 * first order. Each parameter then costs one assembly of K and no eigenproblem. */
#ifndef BS_FIT_SENSITIVITY_H
#define BS_FIT_SENSITIVITY_H

#include "fit/unknowns.h"
#include "fit/working_preset.h"

/* Whether a scene of one part is beads, and is as that part would be by itself. */
bool bs_has_sensitivities(const Scene *scene);

/* Writes, for each of the lowest `count` listed modes of `scene`, the cents by which it moves for a
 * unit of each unknown. The scene is the working preset's in a vacuum, at the unknowns' present
 * values, and has one part. The preset's numbers are left changed. */
bool bs_pitch_sensitivities(const WorkingPreset *working, const Unknowns *unknowns,
                            const Scene *scene, size_t count, double *slopes, Error *error);

#endif
