/* Sums the probes' signals into channels, each through its microphone's shelves. */
#ifndef BS_SOLVER_PICKUPS_MIXDOWN_H
#define BS_SOLVER_PICKUPS_MIXDOWN_H

#include "solver/engine/schedule.h"

typedef struct {
    const Schedule *schedule;
    ShelfFilter *filters; /* two for each probe */
} Mixdown;

/* On failure the arena is marked. */
Mixdown bs_mixdown_create(const Schedule *schedule, Arena *arena);

/* Makes one tick's frame. `mallets` is the signal of every probe of kind BS_PROBE_MALLETS. */
void bs_mixdown_frame(Mixdown *mixdown, const double *signals, double mallets, double *frame);

#endif
