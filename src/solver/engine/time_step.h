/* A plan for leapfrog: the length of its steps, and which stepper takes them. */
#ifndef BS_SOLVER_ENGINE_TIME_STEP_H
#define BS_SOLVER_ENGINE_TIME_STEP_H

#include <stdbool.h>
#include <stddef.h>

/* Steps a second beyond which a render could never be waited for. */
#define BS_MAX_STEP_RATE 2e9

typedef struct {
    double dt;          /* s */
    size_t ratio;       /* inner steps to an outer step; 1 at a single rate */
    size_t drag_period; /* steps between applications of drag: `ratio`, if that is above 1 */
    size_t stepper;     /* its index in the registry; 0 is the general stepper */
    double parameter;   /* a setting that only that stepper reads */
    /* Whether the stepper simplifies the physics. Such a plan may be used only where the ledger is
     * checked, and is replaced by an exact one if that check fails. */
    bool approximate;
} Timing;

#endif
