/* One of a body's own contacts while it is stepped: its normal force, its friction and their heat.
 */
#ifndef BS_SOLVER_TOUCH_H
#define BS_SOLVER_TOUCH_H

#include "solver/stepper.h"

/* No elastic body's surface is taken to move faster than this, m/s. */
#define BS_FASTEST_SURFACE 100.0

/* What a body's touches share. */
typedef struct {
    Stepper *stepper;
    double dt;
    double *yields;       /* each node's added travel per newton in one step */
    double heat;          /* J so far */
    double largest_force; /* N, for its reader to reset */
} Touching;

typedef struct {
    const Port *ports; /* three, as in a Contact */
    const ContactLaw *law;
    double depth, force, lossy;
    double friction[2], marks[2]; /* and where the sliding ports were when it acted */
    double slip[2];               /* over the last step */
    bool marked;
    size_t wait; /* steps in which it cannot close */
} Touch;

/* A step is these three, of which the last must follow every other push. Ports may be moved after
 * the first. `speed` bounds how fast the gap can close, m/s. */
void bs_touch_slide(Touch *touch, Touching *touching);
void bs_touch_press(Touch *touch, Touching *touching, double depth, double speed);
void bs_touch_grip(Touch *touch, Touching *touching);

/* Starts it at this depth, with no past. */
void bs_touch_reset(Touch *touch, double depth);

#endif
