/* How much of each bead's motion reaches a microphone, and when.
 *
 * The pressure is the sum over the beads of gain * (acceleration along the normal), each delayed by
 * its distance at rest. Baffled, the gain is that of the Rayleigh integral, density * area /
 * (2 pi distance). Unbaffled, both faces radiate with opposite signs: the gain takes the cosine of
 * the angle from the normal, and the air that slips round the rim makes a high-pass filter. */
#ifndef BS_AUDIO_MICROPHONE_H
#define BS_AUDIO_MICROPHONE_H

#include "model/system.h"

enum { BS_DELAY_TAPS = 4 };

/* A bead is heard through `taps`, at `delay` ticks and those after: a cubic fractional delay. */
typedef struct {
    size_t node;
    ptrdiff_t delay; /* at least -1 */
    double taps[BS_DELAY_TAPS];
} SoundPath;

typedef struct {
    SoundPath *paths; /* by rising delay */
    size_t count;
    ptrdiff_t first, end; /* the range of delays that the taps cover */
    double high_pass;     /* the corner, rad/s; 0 if baffled */
} Microphone;

/* On failure the arena is marked. */
Microphone bs_microphone_place(const BeadSystem *system, Vec3 position, bool baffled,
                               double tick_rate, Arena *arena);

#endif
