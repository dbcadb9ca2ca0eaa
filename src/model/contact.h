/* The contact law of mallets, tips, joints and obstacles: Hunt and Crossley's (1975), as described
 * in Simbody's HuntCrossleyContact reference, with Coulomb friction. The normal force is
 *
 *     max(0, stiffness depth^exponent (1 + loss d(depth)/dt))
 *
 * An exponent of 1.5 with no loss is Hertz's law. A linear spring in series may take a part of the
 * depth. */
#ifndef BS_MODEL_CONTACT_H
#define BS_MODEL_CONTACT_H

#include "model/port.h"

typedef struct {
    double stiffness, exponent;
    double loss;      /* s/m */
    double friction;  /* Coulomb's coefficient */
    double series;    /* that spring's compliance, m/N; usually 0 */
    double most_drag; /* a limit on force times loss, N s/m; usually 0, for none */
} ContactLaw;

double bs_contact_force_in_series(const ContactLaw *law, double depth);

static inline double bs_contact_force(const ContactLaw *law, double depth)
{
    if (!(depth > 0.0)) {
        return 0.0;
    }
    return law->series > 0.0 ? bs_contact_force_in_series(law, depth)
                             : law->stiffness * pow(depth, law->exponent);
}

/* The dissipative part of the normal force, given the elastic part `force` and the growth in depth
 * over `dt`. */
static inline double bs_contact_loss(const ContactLaw *law, double force, double deepening,
                                     double dt)
{
    const double loss = law->most_drag > 0.0 ? fmin(law->loss, law->most_drag / force) : law->loss;
    return force * fmax(-1.0, loss * deepening / dt);
}

/* The slope of the elastic force, N/m, given that force. */
static inline double bs_contact_tangent(const ContactLaw *law, double force, double depth)
{
    return force > 0.0
               ? law->exponent * force / (depth + (law->exponent - 1.0) * law->series * force)
               : 0.0;
}

/* The stored energy, J, given the elastic force. */
static inline double bs_contact_energy(const ContactLaw *law, double force, double depth)
{
    const double yielded = law->series * force;
    return force * (depth - yielded) / (law->exponent + 1.0) + 0.5 * force * yielded;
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

/* Coulomb friction in two directions: the force that would stop `slip` in one step, or `limit`
 * along the slip if that force is greater. The first argument is the 2 by 2 one-step compliance,
 * m/N. */
void bs_contact_friction(const double compliance[4], const double slip[2], double limit,
                         double friction[2]);

#endif
