/* Finds the shipped preset that is most like a recording, by trying each at draft quality. */
#ifndef BS_FIT_SUGGESTION_H
#define BS_FIT_SUGGESTION_H

#include "fit/target.h"
#include "fit/working_preset.h"

/* `name` receives it, in `arena`, or NULL if none is clearly better than `start`. A `dense`
 * recording is compared by its octave bands, and any other by its partials. */
bool bs_suggest_preset(const FitTarget *target, bool dense, const WorkingPreset *start,
                       const char **name, Arena *arena, Error *error);

#endif
