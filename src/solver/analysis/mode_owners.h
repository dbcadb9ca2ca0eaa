/* Which of a part's own modes (model/trim.h) each mode of a body's beads is, and so how it is
 * trimmed. A part's `own_modes` go to the modes that are most like them. Beyond those, and without
 * them, the modes that lie mostly in the part are numbered in order. */
#ifndef BS_SOLVER_ANALYSIS_MODE_OWNERS_H
#define BS_SOLVER_ANALYSIS_MODE_OWNERS_H

#include "solver/analysis/mode_matching.h"
#include "solver/analysis/modes.h"

/* A part's own mode as the candidate of a Match. */
static inline size_t bs_owner_candidate(const BeadSystem *system, size_t part, size_t number)
{
    return number * system->part_count + part;
}

/* Chooses among matches with such candidates, and makes them the modes' owners. On failure the
 * arena is marked. */
void bs_modes_set_owners(const BeadSystem *system, Matches *matches, Modes *modes, Arena *arena);

/* Modes of one frequency come in any mixture. This turns them so that each lies in one part if it
 * can, and the first moves most along that part's z axis: a string's vertical polarisation. */
bool bs_modes_separate(const BeadSystem *system, Modes *modes, Error *error);

/* Sets each mode's `owner` and `trim`, for a band that ends at `top_omega`. The modes of a system
 * with trims are separated first. One with no trim takes that of another of its frequency in the
 * same part. */
bool bs_modes_find_owners(const BeadSystem *system, Modes *modes, double top_omega, Error *error);

/* The same, and then gives them their trimmed frequencies and decays, in ascending order. */
bool bs_modes_trim(const BeadSystem *system, Modes *modes, double top_omega, Error *error);

#endif
