/* Triangles for surfaces that are given by formulas: a closed band with round holes, a loft between
 * two loops, and a flat lid. If memory runs out, they mark the arena and return no triangles. */
#ifndef BS_GEOMETRY_RULED_H
#define BS_GEOMETRY_RULED_H

#include "base/arena.h"
#include "geometry/loops.h"
#include "geometry/surface.h"

/* An ellipse in a band's coordinates. */
typedef struct {
    double u, v, half_u, half_v;
} BandHole;

/* A surface that closes on itself as u goes from 0 to 1. It is cut along the lines `us`, which rise
 * from 0 and stay under 1, and `vs`, which rise. The holes lie clear of its edges and each other.
 */
typedef struct {
    Vec3 (*place)(const void *context, double u, double v);
    const void *context;
    const double *us, *vs;
    const BandHole *holes;
    size_t u_count, v_count, hole_count;
    bool floored; /* whether a flat lid closes its edge at the last v */
} Band;

/* Its triangles run anticlockwise as seen with u to the right and v downwards. An edge that shrinks
 * to a point becomes one. */
Surface bs_band_surface(const Band *band, Arena *arena);

/* Joins two loops in space, whichever way each runs. If `floored`, a flat lid closes the second. */
Surface bs_loft_surface(Loop from, Loop to, bool floored, Arena *arena);

#endif
