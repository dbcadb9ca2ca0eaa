/* The Rayleigh integral in the time domain (Woodhouse, Euphonics, section 4.3.2), as a sum over the
 * beads. With S a bead's area, a its acceleration along its normal and r its distance at rest,
 *
 *     p(t) = sum of density S a(t - r / c) / (2 pi r)
 *
 * That is for a part in a baffle, which hides the faces of a solid that are turned away. Without
 * one, a sheet or a solid that bounds the air has each term weighted as in optics.h.
 *
 * Any other part is a sum of dipoles, as every part is in a vacuum. Each term takes the cosine of
 * the angle from the normal, and a round bead has terms along its two other axes as well. A
 * high-pass filter stands for the air that slips round. In air it is a shelf, which adds the near
 * field, so that a bead which moves a volume V of air gives
 *
 *     p = density V cos(theta) (a / r^2 + a' / (c r)) / (4 pi)
 *
 * until it is no longer small beside the wavelength. The second r in the first term is a mean. */
#ifndef BS_ACOUSTICS_MICROPHONE_H
#define BS_ACOUSTICS_MICROPHONE_H

#include "acoustics/shelf.h"
#include "model/system.h"

enum { BS_DELAY_TAPS = 4 };

/* Cubic Lagrange interpolation (Smith, Physical Audio Signal Processing, "Delay-line
 * interpolation"): the weights of ticks -1, 0, 1 and 2 for the point `f` between 0 and 1, times
 * `gain`. */
static inline void bs_delay_taps(double gain, double f, double taps[BS_DELAY_TAPS])
{
    taps[0] = -gain * f * (f - 1.0) * (f - 2.0) / 6.0;
    taps[1] = gain * (f + 1.0) * (f - 1.0) * (f - 2.0) / 2.0;
    taps[2] = -gain * (f + 1.0) * f * (f - 2.0) / 2.0;
    taps[3] = gain * (f + 1.0) * f * (f - 1.0) / 6.0;
}

/* The path from one face to the microphone: a gain and a fractional delay. `taps` apply at `delay`
 * ticks and the three ticks after that. */
typedef struct {
    size_t face;
    ptrdiff_t delay; /* at least -1 */
    double taps[BS_DELAY_TAPS];
} SoundPath;

typedef struct {
    SoundPath *paths; /* by rising delay */
    size_t count;
    ptrdiff_t first, end; /* the range of delays that the taps cover */
    Shelf shelf;          /* on all that the probe hears */
    double side;          /* 1 or -1 as it hears the upper or lower face in a baffle; else 0 */
    double gain_sum;      /* the sum of the paths' gains, if each faced it; kg/m^2 */
    /* The shadow that falls on dipoles in air: the share of the paths' gains that it takes away,
     * and a second filter on all that the probe hears, which gives the longer waves back. */
    double shaded;
    Shelf shade;
    size_t part;
    Vec3 position;

    /* NULL unless the part bounds the air, and has no baffle. The paths' gains are then those for
     * short waves, and `rim` is a filter on the paths' sum alone. */
    const struct Optics *optics;
    Shelf rim; /* a dropped part in air has this too, in place of the dipoles' `shelf` */
} Microphone;

/* The paths from one part to a microphone at `position`. On failure the arena is marked. */
Microphone bs_microphone_place(const BeadSystem *system, const Part *part, Vec3 position,
                               bool baffled, double tick_rate, Arena *arena);

/* The pressure for a unit acceleration of a face, less its delay and the weight of any optics. */
double bs_microphone_gain(const Microphone *microphone, const BeadSystem *system, size_t face);

/* The pressure for a unit acceleration of a node along each axis, by all its faces. `ray` goes from
 * the node to the microphone, and `side` is as in Microphone. */
Vec3 bs_microphone_weight(const BeadSystem *system, const Part *part, size_t node, double side,
                          Vec3 ray);

/* The same for the air that a solid's node displaces, which that leaves out. */
Vec3 bs_monopole_weight(const Node *node, Vec3 ray);

#endif
