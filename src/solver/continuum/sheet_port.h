/* A port's share on the parts that have bases: a row of its motion in each of their modes. */
#ifndef BS_SOLVER_CONTINUUM_SHEET_PORT_H
#define BS_SOLVER_CONTINUUM_SHEET_PORT_H

#include "solver/continuum/sheet_plan.h"

/* Remembers the last footprint, since ports come in threes and strokes repeat. Starts as {plan}. */
typedef struct {
    const SheetPlan *plan;
    Arena arena;
    Vec3 *motions;
    size_t capacity;
    const SheetBasis *basis;
    Footprint footprint;
    WallPoint wall;
} PortSampler;

/* Adds the port's row on a part, whose basis must have been found, to `row`. Unless it is NULL,
 * `residual` receives the static compliance of the modes that the basis lacks, m/N. */
bool bs_port_sample(PortSampler *sampler, const Port *port, size_t part, double *row,
                    double *residual, Error *error);

/* Where a part's node is at rest, in the part's own axes. */
static inline Vec3 bs_own_position(const BeadSystem *system, const Part *part, size_t node)
{
    return part->alone ? part->alone->nodes[node - part->first].position
                       : system->nodes[node].position;
}

/* Writes a part's share of a field over the beads, from the amplitudes of its basis. */
bool bs_sheet_expand(const SheetPlan *plan, size_t part, const double *amplitudes, Vec3 *field,
                     Error *error);

/* The reverse, by the beads' masses, for the modes that their mesh resolves. */
bool bs_sheet_project(const SheetPlan *plan, size_t part, const Vec3 *field, double *amplitudes,
                      Error *error);

#endif
