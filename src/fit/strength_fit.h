/* Fits how hard the stroke is to how far the strongest partials start from their pitch. A glide
 * goes as the square of the strength, and a recording's level says nothing of it. */
#ifndef BS_FIT_STRENGTH_FIT_H
#define BS_FIT_STRENGTH_FIT_H

#include "fit/comparison.h"
#include "fit/parameters.h"

/* `comparison` is of the same body. One that hardly glides is left as it is, and `glides` receives
 * false. */
bool bs_strength_fit(const WorkingPreset *working, FitParameters *parameters, const Goals *goals,
                     const Comparison *comparison, bool *glides, Error *error);

#endif
