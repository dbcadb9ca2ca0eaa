/* Plans a batch from presets and the values that their keys are swept through. */
#ifndef BS_BATCH_SWEEP_H
#define BS_BATCH_SWEEP_H

#include "batch/plan.h"

typedef struct {
    const char *path; /* of a key, or "note" */
    const char **values;
    size_t count;
} Sweep;

/* Reads "path=a,b,c" or "path=from:to:count[:log]". */
bool bs_sweep_parse(const char *text, Sweep *sweep, Arena *arena, Error *error);

/* An item for each preset and each combination of values, the last sweep's changing fastest.
 * `common` has the changes that apply to all. A preset that cannot be loaded fails only its own. */
bool bs_sweep_plan(Batch *batch, const char *const *presets, size_t preset_count,
                   const Source *common, const Sweep *sweeps, size_t sweep_count, Error *error);

#endif
