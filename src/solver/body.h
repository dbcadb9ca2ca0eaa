/* A system settled into equilibrium and linearised there: what every engine starts from. */
#ifndef BS_SOLVER_BODY_H
#define BS_SOLVER_BODY_H

#include "solver/stiffness.h"

typedef struct {
    const BeadSystem *system;
    Vec3 *load;            /* the constant force on each node, or NULL if there is none */
    Vec3 *settled;         /* each node's displacement at equilibrium: zero without a load */
    double settled_energy; /* the energy there, from which all other energy is counted */
    Stiffness stiffness;   /* there */
} Body;

/* `system` must outlive the body, which lives in `arena`. */
bool bs_body_settle(Body *body, const BeadSystem *system, Arena *arena, Error *error);

/* Potential energy above equilibrium, with the load's and the local supports'. Adds the forces of
 * all of these to `forces`, unless that is NULL. */
double bs_body_energy(const Body *body, const Vec3 *displacement, Vec3 *forces);

/* The same, given the energy of the elements alone, and without forces. */
double bs_body_total(const Body *body, const Vec3 *displacement, double elastic);

/* The displacement from equilibrium that holds still while a force on `port` keeps the port at
 * `amplitude`. A floating part is balanced by its own inertia, and does not move as a whole. */
bool bs_body_deflect(const Body *body, const Port *port, double amplitude, Vec3 *deflection,
                     Error *error);

#endif
