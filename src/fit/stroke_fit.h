/* Fits the mallet and the place of the stroke, by least squares on short renders of
 * one body. A place has many local minima, so a grid of places is tried first. */
#ifndef BS_FIT_STROKE_FIT_H
#define BS_FIT_STROKE_FIT_H

#include "fit/comparison.h"
#include "fit/parameters.h"

/* `comparison` is of the preset as it stands, but for its damping. */
bool bs_stroke_fit(WorkingPreset *working, FitParameters *parameters, const Goals *goals,
                   const Comparison *comparison, Error *error);

#endif
