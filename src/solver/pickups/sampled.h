/* Pickups for any engine that has BeadMethods, by sampling its beads as it steps.
 *
 * Everything is read as a displacement and differentiated afterwards, which keeps motion far above
 * the audio band from folding into it. Microphones go through rayleigh_sum.h. */
#ifndef BS_SOLVER_PICKUPS_SAMPLED_H
#define BS_SOLVER_PICKUPS_SAMPLED_H

#include "solver/engine/schedule.h"
#include "solver/pickups/rayleigh_sum.h"

typedef struct {
    const Body *body;
    const Schedule *schedule;
    const Engine *engine;
    size_t slot_count; /* of the engine's surface */
    DelayLine *lines;
    ShelfFilter *rims;
    double *datums; /* what each probe reads when nothing has moved */
    RayleighSum sum;
    Port *sides; /* the round beads' sides that are heard; their slots follow the engine's */
    size_t side_count;
    bool has_microphones;
} SampledPickups;

/* The engine must be at equilibrium. On failure the arena is marked. */
SampledPickups bs_sampled_pickups_create(const Body *body, const Schedule *schedule,
                                         const Engine *engine, const Kernels *kernels,
                                         size_t readings_per_tick, Arena *arena);

/* At even intervals, `readings_per_tick` times in a tick, once the engine has its forces. */
void bs_sampled_pickups_listen(SampledPickups *pickups, bool first_of_tick);

/* Ends the tick. */
void bs_sampled_pickups_hear(SampledPickups *pickups, double *frame);

/* Keeps a jump in displacement from being heard as a velocity. */
void bs_sampled_pickups_ignore(SampledPickups *pickups, const Vec3 *jump);

#endif
