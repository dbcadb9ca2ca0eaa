/* A force with the shape of a raised cosine. */
#ifndef BS_SOLVER_PULSE_H
#define BS_SOLVER_PULSE_H

#include "solver/interaction.h"

typedef struct {
    Interaction base;
    const Action *action;
    double force; /* at the last step */
} Pulse;

Pulse bs_pulse_start(const Action *action);

#endif
