/* A first-order shelving filter, (s + low corner) / (s + corner). */
#ifndef BS_ACOUSTICS_SHELF_H
#define BS_ACOUSTICS_SHELF_H

#include "base/complex_number.h"

/* {0} passes everything, and {corner} is a high-pass filter. */
typedef struct {
    double corner; /* rad/s */
    double low;    /* the gain far under it; far above, it is 1 */
} Shelf;

static inline double complex bs_shelf_response(Shelf shelf, double omega)
{
    return shelf.corner > 0.0
               ? bs_complex(shelf.low * shelf.corner, omega) / bs_complex(shelf.corner, omega)
               : 1.0;
}

/* The same in time, by the bilinear transform. */
typedef struct {
    double gain, low, state;
} ShelfFilter;

static inline ShelfFilter bs_shelf_filter(Shelf shelf, double rate)
{
    const double half_turn = 0.5 * shelf.corner / rate;
    return (ShelfFilter){.gain = half_turn / (1.0 + half_turn), .low = shelf.low};
}

static inline double bs_shelf_next(ShelfFilter *filter, double signal)
{
    const double before = filter->state;
    const double rise = filter->gain * (signal - before);
    filter->state += 2.0 * rise;
    return signal - before - rise + filter->low * (before + rise);
}

#endif
