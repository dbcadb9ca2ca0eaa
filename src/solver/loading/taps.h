/* Causal taps that give each mode its transfer to a microphone.
 *
 * A mode has two taps: one at the shortest path's delay, and one about a quarter of its period
 * later. Their weights make up its transfer in level and phase at its own frequency. So free
 * ringing is heard exactly, nothing arrives before the shortest path allows, and slow, forced
 * motion is not heard much louder than the mode itself would be. Modes of like pitch share the
 * second delay.
 *
 * A mode whose quarter period is longer than sound takes to pass the body has its second tap at
 * that time instead. A dipole's pair then differentiates, and levels off where the body is no
 * longer small beside the wavelength, as its real transfer does. */
#ifndef BS_SOLVER_LOADING_TAPS_H
#define BS_SOLVER_LOADING_TAPS_H

#include "base/complex_number.h"
#include "model/system.h"

enum { BS_MAX_TAP_ROWS = 9 };

typedef struct {
    double tick_rate;
    ptrdiff_t nearest; /* the first tap's delay, in ticks */
    ptrdiff_t span;    /* the most by which the second follows it; at least 1 */
} TapRange;

/* The weights of the modes from `first` up to `end` at one delay. */
typedef struct {
    ptrdiff_t delay;
    size_t first, end;
    double *weights; /* indexed by mode */
} TapRow;

/* The first row has every mode. */
typedef struct {
    TapRow rows[BS_MAX_TAP_ROWS];
    size_t count;
} ModeTaps;

/* For sound that goes from a part to a point through the air, round whatever is in its way. */
TapRange bs_tap_range(const BeadSystem *system, size_t part, Vec3 position, double tick_rate);

/* A delay turns a transfer clockwise. The frequencies, rad/s, may come in any order, but the rows
 * are shortest if they ascend. On failure the arena is marked. */
ModeTaps bs_mode_taps(TapRange range, const double *omegas, const double complex *transfers,
                      size_t count, Arena *arena);

#endif
