/* The sound of a rigid motion: a causal filter with a finite impulse response (FIR) on its
 * acceleration.
 *
 * The filter is the likeliest that has the sampled transfers, if its taps fade with time (kernel
 * ridge regression with a diagonal prior). Above the last sample it goes on as its first arrival
 * does: level for a flat face, which starts with an impulse, and falling for a round one or an
 * edge.
 *
 * Only what pushes the body goes through it, so it costs nothing otherwise. The slow swing on a
 * support is heard through the sum of its taps. */
#ifndef BS_SOLVER_LOADING_RIGID_SOUND_H
#define BS_SOLVER_LOADING_RIGID_SOUND_H

#include "acoustics/delay_line.h"
#include "solver/air/air_model.h"
#include "solver/loading/taps.h"

typedef struct {
    double *taps; /* for a second difference of the displacement */
    double sum;
    size_t length;
    ptrdiff_t first;        /* the first tap's delay */
    double stiffness, drag; /* of the support, per tick */
    double last, increment; /* the displacement, and what it gained in the last tick */
} RigidFilter;

/* For a motion that obeys x'' + 2 rate x' + omega^2 x = f, and starts at rest. It lies in the
 * arena. */
bool bs_rigid_filter_create(RigidFilter *filter, const RigidSound *sound, TapRange range,
                            double omega, double rate, Arena *arena, Error *error);

/* At the end of each tick, with the displacement then. The line must not differentiate. */
void bs_rigid_filter_listen(RigidFilter *filter, double displacement, DelayLine *line);

/* Between ticks: moves to another displacement without a sound. */
static inline void bs_rigid_filter_jump(RigidFilter *filter, double displacement)
{
    filter->last = displacement;
}

#endif
