/* Fits how hard the stroke is to how far the strongest partials start from their pitch. A glide
 * goes as the square of the strength, and a recording's level says nothing of it. */
#ifndef BS_FIT_STRENGTH_FIT_H
#define BS_FIT_STRENGTH_FIT_H

#include "fit/comparison.h"
#include "fit/parameters.h"

/* `comparison` is of the preset as it stands, and is kept so. A body that hardly glides is left as
 * it is. */
bool bs_strength_fit(WorkingPreset *working, FitParameters *parameters, const Goals *goals,
                     Comparison *comparison, Error *error);

#endif
