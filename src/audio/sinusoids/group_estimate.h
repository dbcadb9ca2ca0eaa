/* Measures one partial among others: chooses its band, fits it, and decides whether the sound
 * supports a glide or a second sine. */
#ifndef BS_AUDIO_SINUSOIDS_GROUP_ESTIMATE_H
#define BS_AUDIO_SINUSOIDS_GROUP_ESTIMATE_H

#include "audio/sinusoids/baseband.h"

/* Shifts group number `own`, a single sine, to the strongest peak from `lowest` to `highest` rad/s
 * away. One that is `likely` rad/s away counts half. */
void bs_sine_group_locate(Baseband *band, SineGroups groups, size_t own, double lowest,
                          double highest, double likely);

/* Fits group number `own` with as many sines as it has, starting from what it holds. `band` is
 * working space with its spectrum set. It fails only for want of memory. */
bool bs_sine_group_measure(Baseband *band, SineGroups groups, size_t own, Error *error);

/* The same for a single sine, which becomes two, ascending, if the sound has two. `split` is how
 * far apart they are expected to be, rad/s, or 0 if no pair is expected. */
bool bs_sine_group_resolve(Baseband *band, SineGroups groups, size_t own, double split,
                           Error *error);

/* Fits the amplitudes alone, to what remains when all the groups are subtracted as they stand. */
bool bs_sine_group_weigh(Baseband *band, SineGroups groups, size_t own, Error *error);

#endif
