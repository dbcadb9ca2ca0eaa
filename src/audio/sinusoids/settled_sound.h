/* Takes a deep pitch glide, such as a drum's, out of a sound. Tension raises all the partials by
 * about the same share, depth exp(-rate t), which is measured on the strongest. The stretch in
 * which that share is large is skipped, and the rest is resampled evenly in the warped time
 *
 *     t + depth (1 - exp(-rate t)) / rate */
#ifndef BS_AUDIO_SINUSOIDS_SETTLED_SOUND_H
#define BS_AUDIO_SINUSOIDS_SETTLED_SOUND_H

#include "audio/sinusoids/baseband.h"

typedef struct {
    Sound sound;
    double start;       /* how long after the original's onset it starts, s */
    double depth, rate; /* of the glide that the warp has removed: 0 if none, and 1/s */
    Baseband *band;     /* working space, with the spectrum of `sound` */
    Arena arena;
} SettledSound;

/* A sound without such a glide is left as it is, and must outlive the result. At least `skip`
 * seconds are skipped. `settled` starts as {0}. Whatever the result, bs_settled_sound_end must
 * follow. */
bool bs_settled_sound_begin(SettledSound *settled, const Sound *sound, double skip, Error *error);
void bs_settled_sound_end(SettledSound *settled);

/* An amplitude is taken back over a skipped stretch by at most this many nepers. */
#define BS_MOST_EXTRAPOLATION 4.0

/* A sine of the settled sound, as it was at the original's onset. */
DampedSine bs_settled_sine(const SettledSound *settled, const GroupMember *member);

#endif
