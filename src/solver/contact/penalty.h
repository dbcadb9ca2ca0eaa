/* Penalty contact between two places of the body, with Coulomb friction, on any engine that has
 * BeadMethods (LS-DYNA Support, "Contact modeling in LS-DYNA").
 *
 * At the depth d the normal force is f = k d^n (1 + c d'), as for a mallet. Friction is the force
 * that would stop the slip within the step, cut down to mu f. An open contact is not looked at
 * again until it could have closed. */
#ifndef BS_SOLVER_CONTACT_PENALTY_H
#define BS_SOLVER_CONTACT_PENALTY_H

#include "model/contact.h"
#include "solver/engine/engine.h"

/* No elastic body's surface is taken to move faster than this, m/s. */
#define BS_FASTEST_SURFACE 100.0

/* What a body's contacts share. */
typedef struct {
    Engine *engine;
    double heat;          /* J so far */
    double largest_force; /* N, for its reader to reset */
} ContactContext;

typedef struct {
    const Port *ports; /* three, as in a Contact */
    const ContactLaw *law;
    double depth;                 /* m */
    double force, elastic, lossy; /* N: in all, and its two parts */
    double friction[2];
    double marks[2]; /* where the two sliding ports were at the last step, if `marked` */
    double slip[2];  /* over the last step */
    bool marked;
    size_t wait; /* steps in which it cannot close */
} ContactState;

/* A step is these three, the first two in either order. The last must follow every other push.
 * Ports may be moved after the first. `speed` bounds how fast the gap can close, m/s. */
void bs_penalty_read_slip(ContactState *state, ContactContext *context);
void bs_penalty_apply_normal(ContactState *state, ContactContext *context, double depth,
                             double speed);
void bs_penalty_apply_friction(ContactState *state, ContactContext *context);

/* Starts it at this depth, with no past. */
void bs_penalty_reset(ContactState *state, double depth);

#endif
