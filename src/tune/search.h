/* The two searches, each on a mesh that is held still. A setting comes in with its pitches known,
 * and leaves with them known. */
#ifndef BS_TUNE_SEARCH_H
#define BS_TUNE_SEARCH_H

#include "tune/bench.h"

/* Moves the lever until pitch `index` is at `ratio` times `note`, within `cents`. An unreachable
 * note is an error that gives the reachable range. */
bool bs_search_pitch(const Bench *bench, size_t index, double note, double ratio, double cents,
                     Setting *setting, Error *error);

/* Turns the knobs until the overtones are at `ratios` times the first pitch. */
bool bs_search_partials(const Bench *bench, const double *ratios, size_t count, Setting *setting,
                        Error *error);

#endif
