/* All of a body's own contacts, while an engine that has BeadMethods steps it. */
#ifndef BS_SOLVER_CONTACT_CONTACTS_H
#define BS_SOLVER_CONTACT_CONTACTS_H

#include "solver/contact/node_to_surface.h"

typedef struct {
    const BeadSystem *system;
    ContactContext context;
    ContactState *fixed; /* one for each of the system's contacts */
    NodeSurfaceContact *moving;
    size_t moving_count;
    double rest_energy; /* of the moving ones */
    double fastest;     /* m/s at which a fixed one may close */
} Contacts;

/* The engine must be at equilibrium. On failure the arena is marked. */
Contacts bs_contacts_create(const BeadSystem *system, Engine *engine, Arena *arena);

/* At every step: once the engine has its own forces, and then after all other pushes. */
void bs_contacts_apply_normal(Contacts *contacts);
void bs_contacts_apply_friction(Contacts *contacts);

/* The moving contacts' energy above equilibrium, at this step. That of the fixed ones is part of
 * the body's. */
double bs_contacts_energy(const Contacts *contacts);

/* Between steps, before and after the state jumps. Returns the same energy, as it is now. */
double bs_contacts_rebase(Contacts *contacts);

#endif
