/* The modes and resonances that might be in a network, with all the couplings among them. */
#ifndef BS_SOLVER_AIR_CANDIDATES_H
#define BS_SOLVER_AIR_CANDIDATES_H

#include "solver/air/played_mode.h"

/* Two resonances overlap if they are closer than this many times the sum of their decay rates. */
#define BS_OVERLAP_WIDTHS 2.0

/* The part of a region's field that one block has in one phase. */
typedef struct {
    size_t region, block, phase;
} Channel;

typedef struct {
    Channel channel;
    size_t shape;
    double weight;
} ChannelTerm;

/* A mode as one of a network's coordinates. */
typedef struct {
    const PlayedMode *mode;
    const ChannelTerm *terms;
    size_t term_count;
    double vacuum_omega; /* a rigid motion's is that of the soft support */
    double omega, mass;  /* without the air's resonances */
    /* The added mass, and the resistance over omega, that are not the boundary elements'. */
    double local_mass, local_radiated;
} Coordinate;

typedef struct {
    Channel channel;
    size_t index; /* among its block's resonances */
    double omega, wall_loss;
    double radiation; /* its decay rate by that alone */
} AirOscillator;

typedef struct {
    Coordinate *coordinates;
    AirOscillator *oscillators; /* those of sealed air come last */
    size_t mode_count, oscillator_count;
    double *mass;      /* a first estimate of the added mass among the coordinates */
    double *couplings; /* as in AirNetwork */
    double step_rate;  /* Hz from which it must be stable */
} NetworkPlan;

static inline bool bs_channels_equal(Channel a, Channel b)
{
    return a.region == b.region && a.block == b.block && a.phase == b.phase;
}

/* The lowest of them, and every elastic mode of a stepped group, as one plan. On failure the arena
 * is marked. */
NetworkPlan bs_network_candidates(const AirField *field, const PlayedMode *modes, double effort,
                                  Arena *arena);

#endif
