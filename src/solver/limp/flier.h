/* One limp part as a score plays it: its steps, its sleep and its sound. */
#ifndef BS_SOLVER_LIMP_FLIER_H
#define BS_SOLVER_LIMP_FLIER_H

#include "solver/body.h"
#include "solver/limp/dipoles.h"
#include "solver/limp/guide.h"

typedef struct {
    LimpState state;
    Guide guide;
    Dipoles *dipoles;
    size_t dipole_count;
    size_t steps;       /* begun */
    double since;       /* s from the start of the last to the present */
    double rest_energy; /* potential, at the start */

    Vec3 *marks;       /* where the beads were at `still_time` */
    double still_time; /* s since which none has moved far, and nothing has been done to it */
    bool alone, asleep;
} Flier;

/* On failure the arena is marked. */
Flier bs_flier_create(const Body *body, size_t part, const Score *score, Arena *arena);

/* Takes the steps that begin by `time`, which becomes the present. */
void bs_flier_advance(Flier *flier, double time);

/* Changes a bead's momentum at the present. */
void bs_flier_kick(Flier *flier, LimpBead *bead, Vec3 impulse);

/* Sets the free beads' displacements and velocities, from fields over the system's nodes. The
 * change of potential energy is booked as work. */
void bs_flier_set(Flier *flier, const Vec3 *displacement, const Vec3 *velocity);

bool bs_flier_is_restless(const Flier *flier);

#endif
