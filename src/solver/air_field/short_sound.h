/* What a microphone hears of a group's modes without boundary elements, as acoustics/microphone.h
 * describes: in a baffle, by physical optics, or as dipoles. */
#ifndef BS_SOLVER_AIR_FIELD_SHORT_SOUND_H
#define BS_SOLVER_AIR_FIELD_SHORT_SOUND_H

#include "acoustics/microphone.h"
#include "solver/air_field/group.h"

/* Writes the pressure for a unit acceleration of each mode, before the microphone's `shelf` and
 * `shade`. A delay turns it clockwise. The microphone is one of the whole's. Each mode is heard at
 * its place in `omegas`, or at its own frequency if that is NULL. Unless `wanted` is NULL, the
 * modes for which it is false may be left wrong. */
bool bs_short_wave_sound(const BeadSystem *whole, const AirGroup *group,
                         const Microphone *microphone, const double *omegas, const bool *wanted,
                         double complex *transfers, Error *error);

#endif
