/* A body's distinct frequencies, as tuning counts them. */
#ifndef BS_TUNE_PITCHES_H
#define BS_TUNE_PITCHES_H

#include "instruments/instrument.h"

/* Writes the lowest `count`, Hz. The two modes of a pair count once, at the lower, even where the
 * mesh splits them. */
bool bs_pitches_find(const Instrument *instrument, const void *spec, const BeadSystem *system,
                     size_t count, double *hz, Error *error);

#endif
