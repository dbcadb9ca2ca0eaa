/* The linear engine: a body's modes as exact damped oscillators. */
#ifndef BS_SOLVER_MODAL_H
#define BS_SOLVER_MODAL_H

#include "solver/engine.h"
#include "solver/modes.h"
#include "solver/stepper.h"

typedef struct {
    const Modes *modes; /* all under a quarter of the tick rate */
    const Kernels *kernels;
    size_t steps_per_tick;
    /* If not NULL, each mode takes the pitch that leapfrog gives it at this step, which is a little
     * sharp, so that the two engines can take turns. */
    const Timing *like;
} ModalSetup;

/* The body, the score and the modes must outlive the engine, which starts at equilibrium. */
Engine *bs_modal_create(const Body *body, const Score *score, const ModalSetup *setup,
                        Error *error);

/* The energy in one mode of a modal engine, J. */
double bs_modal_energy(const Engine *engine, size_t mode);

#endif
