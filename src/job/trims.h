/* What a scene does about its parts' trims (model/trim.h), once their engines are planned. */
#ifndef BS_JOB_TRIMS_H
#define BS_JOB_TRIMS_H

#include "job/tuned_body.h"
#include "solver/drop/plan.h"

/* Lets the engines find the modes that the trims name. It comes before the drops are planned. */
bool bs_trims_prepare(const TunedBody *body, const SheetPlan *plan, Error *error);

/* Takes the trims from the parts that are played as beads, with a warning. */
void bs_trims_keep_playable(const TunedBody *body, const SheetPlan *plan, const DropPlan *drops);

/* Gives `own_modes` to each part that has none, if the modes that it is played in may differ from
 * its own in order. About `count` of them are told apart. */
bool bs_trims_sample_own_modes(const TunedBody *body, const SheetPlan *plan, size_t count,
                               Error *error);

/* Gives the owners of the body's modes the numbers that they have at the preset's own note. */
bool bs_trims_renumber_owners(TunedBody *body, Modes *modes, Error *error);

#endif
