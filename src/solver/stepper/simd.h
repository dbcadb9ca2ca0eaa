/* The general stepper on the vector kernels. simd_single_rate.c and simd_multirate.c take its
 * steps, and this is what they have in common. */
#ifndef BS_SOLVER_STEPPER_SIMD_H
#define BS_SOLVER_STEPPER_SIMD_H

#include "base/team.h"
#include "solver/lattice/partition.h"
#include "solver/stepper/shadow_energy.h"

typedef struct {
    Stepper base;
    StepperMethods methods;
    Arena arena;
    const BeadSystem *system;
    const Kernels *kernels;
    SlotState state;
    Team *team;
    Partition *whole, *partitions; /* for one thread, and for each of the team */
    Timing timing;
    double *stiffness_dampings; /* of each node, s */
    Vec3 *node_displacement;
    ShadowEnergy shadow;

    /* These change at each step, so they have a cache line that other threads seldom read. */
    _Alignas(64) size_t steps;
    size_t phase; /* steps done of this outer step, or since drag last acted */
    bool audit;   /* of this step */
    double elastic;
} SimdStepper;

typedef struct {
    const Body *body;
    Timing timing;
    const Kernels *kernels;
    size_t threads;
    bool hinges; /* whether the lattices need room for the general passes' hinges */
} SimdSetup;

/* `size` is that of a SimdStepper, or of a struct that starts with one. The owner of such a struct
 * may replace methods, and allocate from the arena, which `destroy` frees. */
SimdStepper *bs_simd_stepper_create(size_t size, const SimdSetup *setup, Error *error);

/* Each fills in the methods that take a step. */
void bs_single_rate_methods(SimdStepper *self);
void bs_multirate_methods(SimdStepper *self);

/* The end of a single-rate step: each thread moves its beads, and then one counts the step. */
void bs_single_rate_update(const SimdStepper *self, const Partition *partition);
void bs_single_rate_count_step(SimdStepper *self);

const Partition *bs_partition_of(const SimdStepper *self, size_t member, size_t size);

void bs_slots_get(const SimdStepper *self, const double *field, Vec3 *nodes);

/* Sets the ghosts of a field from their masters. */
void bs_ghosts_update(const SlotState *state, double *field);

/* The double-precision force. Each thread sweeps its partition of the lattices. Then one thread
 * does the other sheets and elements and passes on the ghosts' forces, and returns the energy of
 * the bending that it did in scalar code. */
void bs_sheets_sweep(const SimdStepper *self, const Partition *partition, const Fields *fields,
                     bool energies);
double bs_forces_finish(const SimdStepper *self, const Fields *fields);

double bs_sheets_energy(const SimdStepper *self);
double bs_tiles_heat(const SimdStepper *self);

#endif
