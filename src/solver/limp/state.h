/* A limp part in motion.
 *
 * It takes Verlet steps at its own rate, and each step's forces are held until the next. Between
 * steps a bead therefore follows a parabola, which other things can read and push at any instant.
 * Verlet's position is the bead's own, half a step further on at its present velocity. */
#ifndef BS_SOLVER_LIMP_STATE_H
#define BS_SOLVER_LIMP_STATE_H

#include "model/terrain.h"
#include "solver/limp/audit.h"
#include "solver/score.h"

typedef struct {
    /* At the step's start, as if every push since had come then. */
    Vec3 position, velocity, acceleration;
    double mass, mobility; /* the second is 0 while it is held */
    size_t anchor;
    Vec3 load; /* constant, besides its weight */

    /* The forces of this step, for the ledger. */
    Vec3 air, damping, constraints, hand;
    double wind_power; /* W */
    Vec3 booked;       /* where it was when their work was last entered */

    Vec3 heard;    /* the part of the air's force that makes sound */
    double eddies; /* the phase of the vortices that it sheds, in turns */

    /* Within a step. */
    Vec3 verlet, next;
    double pressed; /* how far obstacles have pushed it out */
    Vec3 rubbed;    /* and their friction back */
} LimpBead;

typedef struct {
    size_t ends[2];
    double shortest, longest;
} Tie;

/* A sheet that is taken as rigid, while a part settles on it. */
typedef struct {
    Terrain terrain;
    const Vec3 *displacement;
    const ContactLaw *law;
} Ground;

typedef struct {
    const Part *part;
    const Limp *limp;
    const Node *nodes; /* the part's own */
    size_t count;
    double dt;
    LimpBead *beads;
    Tie *ties;
    size_t tie_count;
    double shortest; /* of the ties */
    Vec3 *field;     /* room for two vectors for each bead */

    double damping; /* 1/s */
    bool in_air;
    Wind wind;
    uint64_t seed, random;
    const Ground *grounds;
    size_t ground_count;

    double booked_time; /* s into the step */
    double heat;
    LimpAudit audit;
} LimpState;

static inline Vec3 bs_limp_position(const LimpBead *bead, double since)
{
    return bs_add_scaled(bead->position, since,
                         bs_add_scaled(bead->velocity, 0.5 * since, bead->acceleration));
}

static inline Vec3 bs_limp_velocity(const LimpBead *bead, double since)
{
    return bs_add_scaled(bead->velocity, since, bead->acceleration);
}

/* At rest, displaced by `displacement`, which has one vector for each of the system's nodes. On
 * failure the arena is marked. */
LimpState bs_limp_create(const BeadSystem *system, const Part *part, const Vec3 *displacement,
                         Arena *arena);

/* Enters the work of the held forces up to `since` into the step. */
void bs_limp_book(LimpState *state, double since);

/* Ends a step. Each held bead's `next` is then where it is, for the caller to move. */
void bs_limp_close(LimpState *state);

/* Finds the forces of the step that starts at `time`. */
void bs_limp_open(LimpState *state, double time);

/* The energy of height and of the hinges, J. */
double bs_limp_potential(const LimpState *state, double since);

#endif
