/* Fits `damping.t60` to a recording's decays. A body's damping never lets T60 rise with frequency,
 * so the curve is the nearest that does not, by robust least squares on logarithms. A mode that its
 * radiation damps faster says nothing of the curve. */
#ifndef BS_FIT_DECAY_FIT_H
#define BS_FIT_DECAY_FIT_H

#include "fit/comparison.h"

/* Gives the curve to every fitted part. `comparison` is of the preset as it stands. */
bool bs_decay_fit(WorkingPreset *working, const Goals *goals, const Comparison *comparison,
                  Error *error);

#endif
