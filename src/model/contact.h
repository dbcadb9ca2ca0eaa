/* The one contact law, of mallets, tips, joints and obstacles. */
#ifndef BS_MODEL_CONTACT_H
#define BS_MODEL_CONTACT_H

#include "model/port.h"

/* The normal force is stiffness * depth^exponent * (1 + loss * depth's rate), and never pulls. */
typedef struct {
    double stiffness, exponent;
    double loss;     /* s/m */
    double friction; /* Coulomb's coefficient */
} ContactLaw;

static inline double bs_contact_force(const ContactLaw *law, double depth)
{
    return depth > 0.0 ? law->stiffness * pow(depth, law->exponent) : 0.0;
}

/* The next two take that elastic force. What the loss adds to it, after `deepening` in `dt`: */
static inline double bs_contact_loss(const ContactLaw *law, double force, double deepening,
                                     double dt)
{
    return force * fmax(-1.0, law->loss * deepening / dt);
}

static inline double bs_contact_energy(const ContactLaw *law, double force, double depth)
{
    return force * depth / (law->exponent + 1.0);
}

/* Two places that can touch. The depth is the first port's displacement less the gap. The other two
 * ports, on the same nodes, measure the sliding. */
typedef struct {
    Port ports[3];
    double gap; /* m; negative where they are pressed together */
    ContactLaw law;
    bool rests; /* it bears a loose part, which its friction holds while the system settles */
} Contact;

/* The patch closes the gap by moving along the unit vector `closing`. On failure the arena is
 * marked. */
Contact bs_contact_create(const Patch *patch, Vec3 closing, double gap, ContactLaw law,
                          Arena *arena);

/* The force that would stop a slip in one step, cut down to `limit`. `yields` is the slip that a
 * newton stops. */
void bs_contact_friction(const double yields[4], const double slip[2], double limit,
                         double friction[2]);

#endif
