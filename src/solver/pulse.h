/* A force that is given in advance: a raised cosine, or a recording. */
#ifndef BS_SOLVER_PULSE_H
#define BS_SOLVER_PULSE_H

#include "solver/interaction.h"

typedef struct {
    Interaction base;

    double force; /* at the last step */
} Pulse;

Pulse bs_pulse_start(const Action *action);

#endif
