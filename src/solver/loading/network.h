/* The air's networks in time, for any engine. They are stepped by leapfrog and act on the modes by
 * impulses, as in the impulse method (r-RESPA); air_network.h has their equations. The damping
 * takes its velocity from the second-order backward difference, which is passive and adds no mass.
 *
 * In each interval the engine calls bs_networks_kick, gives each mode `interval` times its force as
 * an impulse, takes its own steps, and calls bs_networks_move. All else is done between intervals.
 *
 * The modes' displacements and forces are in the order of `modes`, in the vacuum's shapes. */
#ifndef BS_SOLVER_LOADING_NETWORK_H
#define BS_SOLVER_LOADING_NETWORK_H

#include "solver/air/air_model.h"
#include "solver/simd/dispatch.h"

typedef struct NetworkState NetworkState;

typedef struct {
    size_t count;        /* of the modes of all the networks in turn; 0 if there are none */
    const size_t *modes; /* their numbers in the model */
    double interval;     /* s */
    /* The modes' displacements, and further on the oscillators'; see bs_networks_slot. It is padded
     * with zeros to `slot_count`, which is whole blocks. */
    const double *coordinates;
    size_t slot_count;
    /* J so far. Where a decay was measured, the engine's own heat holds some of the second. */
    double heat, radiated;
    NetworkState *state;
} Networks;

/* They start at rest, and lie in the arena, which the caller checks. */
Networks bs_networks_create(const AirNetwork *networks, size_t network_count, double interval,
                            const Kernels *kernels, Arena *arena);

/* Where a network's u[coordinate] is in `coordinates`. */
size_t bs_networks_slot(const Networks *networks, size_t network, size_t coordinate);

/* Returns the forces on the modes, padded with zeros to whole blocks. */
const double *bs_networks_kick(Networks *networks);

/* Ends the interval, at whose end the modes have these displacements. */
void bs_networks_move(Networks *networks, const double *displacements);

/* With `heat` and the modes' own energy before their next impulse, this is conserved. That is exact
 * if the modes are stepped by leapfrog at the same interval. Otherwise the networks' share in it is
 * out by about (omega interval)^2 / 6, which does not accumulate. */
double bs_networks_energy(const Networks *networks);

/* Follows changes in the modes' displacements and velocities; either may be NULL. The added mass
 * goes with both, and the oscillators stay in equilibrium with the displacement. Returns the energy
 * added. `coordinates` jump too, which microphones must ignore. */
double bs_networks_jump(Networks *networks, const double *displacements, const double *velocities);

/* Takes the motion of others that were made alike, but not their heat. NULL stands for rest. */
void bs_networks_assign(Networks *networks, const Networks *from);

/* Measures the modes' displacements from these values on, without any effect on the motion. */
void bs_networks_rebase(Networks *networks, const double *displacements);

#endif
