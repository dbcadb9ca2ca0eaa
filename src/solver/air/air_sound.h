/* How an AirModel's modes are heard at one point. */
#ifndef BS_SOLVER_AIR_AIR_SOUND_H
#define BS_SOLVER_AIR_AIR_SOUND_H

#include "base/complex_number.h"

#include <stddef.h>

typedef enum {
    BS_HEARD_BY_PATHS,   /* by the short-wave approximation, which is the engine's to apply */
    BS_HEARD_BY_FIELD,   /* by its transfer */
    BS_HEARD_IN_NETWORK, /* only through its network's modes */
} Hearing;

/* A rigid motion's transfers, at the frequencies that the next function gives. */
typedef struct {
    size_t mode, count;
    double step; /* rad/s */
    const double complex *transfers;
} RigidSound;

/* The first is nearly static, and the rest are the boundary's samples. */
static inline double bs_rigid_sound_omega(const RigidSound *sound, size_t index)
{
    return sound->step * (index == 0 ? 1.0 / 64.0 : (double)index - 0.5);
}

/* A transfer is the pressure for a unit acceleration, at the mode's frequency in the air. It is per
 * unit of the vacuum's shape, and a delay turns it clockwise. */
typedef struct {
    const Hearing *hearings;
    const double complex *transfers, *coupled;
    const RigidSound *rigid; /* of those that are heard by the field */
    size_t rigid_count;
} AirSound;

#endif
