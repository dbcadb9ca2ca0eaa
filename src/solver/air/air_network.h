/* Some modes and the air's resonances, as a small, passive, linear system. */
#ifndef BS_SOLVER_AIR_AIR_NETWORK_H
#define BS_SOLVER_AIR_AIR_NETWORK_H

#include "model/trim.h"

/* Steps a second from which a network is stable, unless AirOptions ask for fewer. */
#define BS_NETWORK_RATE 80000.0

/* With q the displacements of its modes, as the vacuum's shapes measure them, w one more coordinate
 * for each that carries the added mass, y the air's oscillators and u = (q, y):
 *
 *     w'' = -z,    z = corner^2 (w - q) + drag (w' - q')
 *     e = omegas y - couplings' q
 *     force on q = mass z + couplings e - (damping u')[q]
 *     y''        =        - omegas e    - (damping u')[y]
 *
 * Its energy is (w' . mass w' + corner^2 (w - q) . mass (w - q) + y' . y' + e . e) / 2. Well under
 * `corner`, w follows q and `mass` is simply added mass. Sealed air at one pressure has a zero
 * omega, and its y stays at rest.
 *
 * Matrices are column-major, and the square ones are symmetric. */
typedef struct {
    size_t mode_count, oscillator_count;
    const size_t *modes;
    const double *mass; /* NULL if there is none, and then there is no w */
    double corner, drag;
    const double *omegas;
    const double *couplings; /* a column for each oscillator */
    const double *damping;   /* over u */
    const double *radiation; /* the part of it that is radiated */

    /* Its undamped modes, which are what microphones hear: their frequencies, and for each a column
     * that gives its amplitude from u. They are numbered through all the networks in turn. */
    size_t coupled_count, first_coupled;
    const double *coupled_omegas, *projections;
    const double *shapes;     /* u for each */
    const Trim *const *trims; /* of each one's owner */
} AirNetwork;

#endif
