/* A body in the coordinates that the spectral engine plays, for linear analysis: component mode
 * synthesis with residual flexibility.
 *
 * It is a BeadSystem too, so the same solvers serve. The parts that have no basis keep their beads.
 * In the others each node has unit mass, and its three coordinates are the amplitudes of three
 * modes. Joints and closed contacts that touch them become wide supports. */
#ifndef BS_SOLVER_CONTINUUM_REDUCED_BODY_H
#define BS_SOLVER_CONTINUUM_REDUCED_BODY_H

#include "solver/continuum/remainder.h"

/* It must stay where it is. */
typedef struct {
    const SheetPlan *plan;
    Remainder remainder; /* whose system and body are extended by the modes */
    const Body *body;
    size_t *parts; /* the index that each of the whole's has in it */
    double omega;  /* rad/s under which it has every mode of every basis */
} ReducedBody;

/* Each basis gets its modes under `omega`, and about `count` at least, as far as it reaches. */
bool bs_reduced_body_create(ReducedBody *reduced, SheetPlan *plan, double omega, size_t count,
                            Error *error);

/* Whatever the result of that, this must follow. */
void bs_reduced_body_free(ReducedBody *reduced);

static inline const Part *bs_reduced_part(const ReducedBody *reduced, size_t part)
{
    return &reduced->remainder.subsystem.system.parts[reduced->parts[part]];
}

/* Copies a sheet's amplitudes out of one of its fields, or into one. */
void bs_reduced_get(const ReducedBody *reduced, size_t part, const Vec3 *field, double *amplitudes);
void bs_reduced_set(const ReducedBody *reduced, size_t part, const double *amplitudes, Vec3 *field);

/* The field of the whole's beads that one of its fields stands for, in `arena`. NULL on failure. */
const Vec3 *bs_reduced_expand(const ReducedBody *reduced, const Vec3 *field, Arena *arena,
                              Error *error);

#endif
