/* Listens to a leapfrog stepper through a score's probes. Everything is read as a displacement and
 * differentiated afterwards, which keeps motion far above the audio band from folding into it. */
#ifndef BS_SOLVER_EAR_H
#define BS_SOLVER_EAR_H

#include "solver/delay_sum.h"
#include "solver/score.h"
#include "solver/stepper.h"

typedef struct {
    const Body *body;
    const Score *score;
    const Stepper *stepper;
    Track *tracks;
    double *datums; /* what each probe reads when nothing has moved */
    DelaySum air;
    Port *sides; /* the round beads' sides that are heard; their places follow the stepper's */
    size_t side_count;
    bool has_microphones;
} Ear;

/* The stepper must be at equilibrium. On failure the arena is marked. */
Ear bs_ear_create(const Body *body, const Score *score, const Stepper *stepper,
                  const Kernels *kernels, size_t outer_steps_per_tick, Arena *arena);

/* On the first step of each outer step, once the stepper has its forces. */
void bs_ear_listen(Ear *ear, bool first_of_tick);

/* Ends the tick. */
void bs_ear_hear(Ear *ear, double *frame);

/* Keeps a jump in displacement from being heard as a velocity. */
void bs_ear_ignore(Ear *ear, const Vec3 *jump);

#endif
