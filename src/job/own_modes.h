/* A part's own modes, as trims number them (model/trim.h): those of its continuum's basis if `auto`
 * gives it one when it is alone, and otherwise those of its beads. */
#ifndef BS_JOB_OWN_MODES_H
#define BS_JOB_OWN_MODES_H

#include "solver/analysis/mode_matching.h"

/* The most that are told apart by their shapes. Any above them go by their order. */
enum { BS_MOST_MATCHED_MODES = 256 };

/* The search ends at whichever limit comes first. */
typedef struct {
    size_t count; /* or BS_NONE */
    double top_hz;
    size_t shape_count;       /* of the lowest */
    const SampledModes *like; /* whose places the shapes are wanted at; or NULL */
} OwnModesRequest;

typedef struct {
    size_t count;
    double *omegas; /* untrimmed, by number less 1 */
    SampledModes sampled;
} OwnModes;

/* Whether they are a continuum's, and so may differ in order from the beads'. */
bool bs_own_modes_in_basis(const BeadSystem *system, size_t part, bool *in_basis, Error *error);

/* The result lies in the arena. */
bool bs_own_modes_find(const BeadSystem *system, size_t part, OwnModesRequest request,
                       OwnModes *modes, Arena *arena, Error *error);

#endif
