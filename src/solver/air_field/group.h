/* A set of modes in a vacuum, of unit modal mass, in which an engine or an analysis works. */
#ifndef BS_SOLVER_AIR_FIELD_GROUP_H
#define BS_SOLVER_AIR_FIELD_GROUP_H

#include "model/subsystem.h"
#include "solver/analysis/modes.h"
#include "solver/continuum/sheet_plan.h"

typedef struct {
    size_t count; /* without residual vectors, which the air does not load */

    /* Either a part's basis, of either kind, which the plan has found... */
    const SheetPlan *plan;
    size_t part;
    /* ...or modes of beads: the subsystem's, or the whole's if that is NULL. */
    const Mode *modes;
    const Subsystem *subsystem;

    /* Whether the engine steps the beads, and so cannot retune a mode by itself. */
    bool stepped;
} AirGroup;

/* That of a part's basis, which the plan has found. */
AirGroup bs_group_of_basis(const SheetPlan *plan, size_t part);

/* rad/s, with its trim; 0 for a rigid motion. */
double bs_group_omega(const AirGroup *group, size_t mode);

const Trim *bs_group_trim(const AirGroup *group, size_t mode);

bool bs_group_has_part(const AirGroup *group, size_t part);

/* Writes the share of a mode's mass that lies in each part of the whole. */
void bs_group_mass_shares(const AirGroup *group, const BeadSystem *whole, size_t mode,
                          double *shares);

/* Writes a mode over all the nodes of the whole. */
bool bs_group_expand(const AirGroup *group, const BeadSystem *whole, size_t mode, Vec3 *field,
                     Error *error);

/* The mixing of its modes by asymmetry; {0} if there is none. */
const Mixing *bs_group_mixing(const AirGroup *group);

#endif
