/* How far the air moves the pitches that are being tuned. Solving the air costs far more than a
 * trial of the search, and its shift hardly depends on the setting. So the search runs in a vacuum
 * with a factor on each pitch, and the factors are measured between searches (defect correction).
 */
#ifndef BS_TUNE_AIR_SHIFT_H
#define BS_TUNE_AIR_SHIFT_H

#include "solver/air/air_model.h"
#include "tune/part_tuner.h"

/* Measures them on `whole`, a completed instrument that has each tuner's present setting, and sets
 * the problems' factors. `moved` receives whether the parts must be tuned again, and `settled`
 * whether the factors will still be right once they have been. */
bool bs_air_shifts_measure(const Tagged *whole, PartTuner *tuners, size_t count, AirOptions options,
                           bool *moved, bool *settled, Error *error);

#endif
