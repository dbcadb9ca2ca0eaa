/* The sound of the air's networks at one microphone. Each coupled mode has its taps (taps.h), and
 * they are folded with the modes' projections into one row on the coordinates for each delay. */
#ifndef BS_SOLVER_LOADING_NETWORK_SOUND_H
#define BS_SOLVER_LOADING_NETWORK_SOUND_H

#include "acoustics/delay_line.h"
#include "solver/loading/network.h"
#include "solver/loading/taps.h"

typedef struct {
    const Kernels *kernels;
    size_t count;
    struct {
        ptrdiff_t delay; /* at most the range's nearest plus its span */
        float *weights;
        double datum; /* what jumps have added */
    } rows[BS_MAX_TAP_ROWS];
} NetworkSound;

/* `transfers` is by the model's coupled modes. On failure the arena is marked. */
NetworkSound bs_network_sound_create(const AirModel *model, const Networks *networks,
                                     const double complex *transfers, TapRange range,
                                     const Kernels *kernels, Arena *arena);

/* At the start of each tick. The line must take the second derivative. */
void bs_network_sound_listen(const NetworkSound *sound, const Networks *networks, DelayLine *line);

/* Keeps a jump from being heard: it is called with -1 before, and with 1 after. */
void bs_network_sound_ignore(NetworkSound *sound, const Networks *networks, double sign);

#endif
