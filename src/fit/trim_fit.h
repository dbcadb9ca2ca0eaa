/* Puts what the body's parameters leave into its trims, by fixed-point iteration: each trim is
 * moved by the error of its partial in a render, until none is left. */
#ifndef BS_FIT_TRIM_FIT_H
#define BS_FIT_TRIM_FIT_H

#include "fit/comparison.h"

/* `comparison` is of the preset as it stands, which has no trims, but for its pickups' gains. It is
 * left out of date, and the goals' matches follow their modes. `count` receives how many trims
 * there are. */
bool bs_trim_fit(WorkingPreset *working, const Goals *goals, Comparison *comparison, size_t *count,
                 Error *error);

#endif
