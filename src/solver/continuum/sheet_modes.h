/* Modal analysis of a body as it is played: its sheets in their bases, and the rest as beads. */
#ifndef BS_SOLVER_CONTINUUM_SHEET_MODES_H
#define BS_SOLVER_CONTINUUM_SHEET_MODES_H

#include "solver/analysis/mode_tracking.h"
#include "solver/analysis/modes.h"
#include "solver/continuum/reduced_body.h"

/* As bs_modes_find, for the modes that the bases reach. The shapes are the reduced body's. */
bool bs_reduced_modes_find(const ReducedBody *reduced, size_t wanted, Modes *modes, Error *error);

/* Gives an owner to those that are mostly one mode of a basis, one to one. */
bool bs_reduced_modes_find_owners(const ReducedBody *reduced, Modes *modes, Error *error);

/* Gives them shapes over the whole's beads instead. */
bool bs_reduced_modes_expand(const ReducedBody *reduced, Modes *modes, Error *error);

/* As bs_modes_find, for any plan. Where the bases have too few modes, higher ones are made for the
 * purpose; failing that, the modes are the beads'. */
bool bs_planned_modes_find(SheetPlan *plan, size_t wanted, Modes *modes, Error *error);

/* As bs_mode_track, for any plan. */
bool bs_planned_mode_track(SheetPlan *plan, size_t part, const OwnMode *own, TrackingRule rule,
                           double *hz, Error *error);

#endif
