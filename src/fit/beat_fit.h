/* Fits a body's asymmetry to the recording's beats. It splits each pair of modes in proportion, so
 * this is a least-squares problem in one factor, with no body to build. */
#ifndef BS_FIT_BEAT_FIT_H
#define BS_FIT_BEAT_FIT_H

#include "fit/matches.h"
#include "fit/unknowns.h"

/* `asymmetry` has that one unknown, or none. The matches are with the body at its present value. A
 * recorded pair asks for its own splitting, and a single partial for one too slight to have been
 * seen. `factor` receives by how much it has been multiplied. */
bool bs_beat_fit(const FitTarget *target, const ModeSurvey *survey, Matches matches,
                 Unknowns *asymmetry, double *factor, Error *error);

#endif
