/* Evenly spaced wavenumbers of sound. A radiation integral is taken at each, with the delay to the
 * middle of the surface left out, and is interpolated to each mode's own frequency. */
#ifndef BS_SOLVER_CONTINUUM_WAVENUMBER_GRID_H
#define BS_SOLVER_CONTINUUM_WAVENUMBER_GRID_H

#include "acoustics/microphone.h"

/* Point i is at (i - 1) times the step, so that there is one to spare at each end. */
typedef struct {
    double step;
    size_t count;
} WavenumberGrid;

/* For paths that differ from their middle by up to `spread` metres. A step turns them by 0.3 rad at
 * most, where cubic interpolation errs by 2e-4. */
static inline WavenumberGrid bs_wavenumber_grid(double top_omega, double spread)
{
    const double top = 1.001 * top_omega / BS_SOUND_SPEED;
    const double steps = ceil(top * spread / 0.3) + 1.0;
    return (WavenumberGrid){top / steps, (size_t)steps + BS_DELAY_TAPS};
}

/* Physical optics is rough enough for a radian a step, which errs by 2%. Its weights change with
 * the wavenumber whatever the spread, so no step is over 10 rad/m. */
static inline WavenumberGrid bs_optics_grid(double top_omega, double spread)
{
    return bs_wavenumber_grid(top_omega, 0.3 * fmax(spread, 0.1));
}

/* Returns the first of the four points whose weights it writes. */
static inline size_t bs_wavenumber_weights(WavenumberGrid grid, double omega,
                                           double weights[BS_DELAY_TAPS])
{
    const double place = omega / BS_SOUND_SPEED / grid.step;
    bs_delay_taps(1.0, place - floor(place), weights);
    return (size_t)place;
}

#endif
