/* A network's undamped modes, and the air's field for each. */
#ifndef BS_SOLVER_AIR_COUPLED_MODES_H
#define BS_SOLVER_AIR_COUPLED_MODES_H

#include "solver/air/candidates.h"

typedef struct {
    const AirField *field;
    const NetworkPlan *plan;
    size_t size, count; /* of u, as in AirNetwork, and of the modes */
    double *omegas;
    double *shapes, *projections; /* of unit modal mass */
    Channel *channels;            /* in which any of them moves the air */
    size_t channel_count;
} CoupledModes;

/* Makes room for them. On failure the arena is marked. */
CoupledModes bs_coupled_modes_create(const AirField *field, const NetworkPlan *plan, Arena *arena);

/* Finds them for the plan's added mass, which must leave the whole mass positive. */
bool bs_coupled_modes_solve(const CoupledModes *modes, Error *error);

/* On failure these mark the arena. The load is that of all the channels, with the local mass. */
AirLoad bs_coupled_load(const CoupledModes *modes, size_t mode, Arena *scratch);
AirSolution bs_coupled_solution(const CoupledModes *modes, size_t mode, Channel channel,
                                Arena *arena);

/* The square of this is the share of a mode's potential energy that one coordinate holds. */
static inline double bs_coupled_strain(const CoupledModes *modes, size_t mode, size_t coordinate)
{
    return modes->shapes[mode * modes->size + coordinate] *
           modes->plan->coordinates[coordinate].vacuum_omega / modes->omegas[mode];
}

/* shape' matrix shape, over the plan's coordinates. */
double bs_coupled_form(const CoupledModes *modes, size_t mode, const double *matrix);

#endif
