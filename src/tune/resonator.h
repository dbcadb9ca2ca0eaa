/* Tunes a wall: finds the height at which the lowest resonance of its air is a note. */
#ifndef BS_TUNE_RESONATOR_H
#define BS_TUNE_RESONATOR_H

#include "instruments/common/members.h"
#include "solver/air/air_model.h"

/* A `note` above 0 replaces the wall's own. */
void bs_resonator_start(WallSpec *wall, double note, Warnings *warnings);

/* Whether any of its walls has a note. */
bool bs_resonators_wanted(const Tagged *instrument);

/* Each such wall gets its height and loses its `tune`. It is tuned beside the parts near it, which
 * stand still as they are in `placed`, a completed copy of the assembly that is changed too. In a
 * vacuum, where `air` is NULL, it keeps the height that it would have started from.
 * A note that is out of reach is an error, or if `lenience` is not NULL a warning there. */
bool bs_resonators_tune(const Tagged *instrument, const AssemblySpec *placed, const AirOptions *air,
                        Warnings *lenience, Error *error);

#endif
