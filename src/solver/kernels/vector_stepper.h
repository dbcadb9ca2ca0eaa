/* What the two ways of running the vector kernels have in common: plain_steps.c at one rate, and
 * nested_steps.c at two. */
#ifndef BS_SOLVER_KERNELS_VECTOR_STEPPER_H
#define BS_SOLVER_KERNELS_VECTOR_STEPPER_H

#include "base/team.h"
#include "solver/kernels/shares.h"
#include "solver/shadow.h"

typedef struct {
    Stepper base;
    StepperMethods methods;
    Arena arena;
    const BeadSystem *system;
    const Kernels *kernels;
    SlotState state;
    Team *team;
    Share *whole, *shares; /* for one thread, and for each of the team */
    Timing timing;
    double *creeps; /* of each node, s */
    Vec3 *node_displacement, *node_force;
    Shadow shadow;

    /* Apart from the above, which other threads keep reading. */
    _Alignas(64) size_t steps;
    size_t phase; /* steps done of this outer step, or since drag last acted */
    bool audit;   /* of this step */
    bool pushed;  /* whether the state holds any pushes */
    double elastic;
} VectorStepper;

/* Each fills in the methods that take a step. */
void bs_plain_steps(VectorStepper *self);
void bs_nested_steps(VectorStepper *self);

const Share *bs_share_of(const VectorStepper *self, size_t member, size_t size);

void bs_slots_get(const VectorStepper *self, const double *field, Vec3 *nodes);

/* Sets the twins of a field from their masters. */
void bs_twins_follow(const SlotState *state, double *field);

/* The double-precision force: first each share's lattices, and then on one thread the creases and
 * twins. That returns the creases' energy. */
void bs_sheets_sweep(const VectorStepper *self, const Share *share, const Fields *fields,
                     bool energies);
double bs_sheets_finish(VectorStepper *self, const Fields *fields);

double bs_sheets_energy(const VectorStepper *self);
double bs_tiles_heat(const VectorStepper *self);

#endif
