/* Finds the shipped preset that is most like a recording, by trying some at draft quality. */
#ifndef BS_FIT_SUGGESTION_H
#define BS_FIT_SUGGESTION_H

#include "fit/target.h"
#include "fit/working_preset.h"

/* The shipped presets that are good starts, for a recording that is fitted by its partials and for
 * one that is fitted by its bands. Each list ends with NULL. */
extern const char *const bs_tonal_starts[], *const bs_dense_starts[];

/* `name` receives the best of `starts`, or NULL if none is clearly better than the fit's own. A
 * `dense` recording is compared by its octave bands, and any other by its strongest partials. */
bool bs_suggest_start(const FitTarget *target, bool dense, const WorkingPreset *own,
                      const char *const *starts, const char **name, Error *error);

#endif
