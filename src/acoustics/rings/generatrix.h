/* The curve that is turned to make a surface. Points are {r, 0, z}, and s is the length along it.
 */
#ifndef BS_ACOUSTICS_RINGS_GENERATRIX_H
#define BS_ACOUSTICS_RINGS_GENERATRIX_H

#include "model/wall.h"

typedef struct {
    Profile profile; /* about the common axis; its normal is (-dz/ds, dr/ds) */
    bool moves;
    /* Whether it is a wall or has a held rim. Another surface that comes within their thickness of
     * it is then joined to it. Two that are both free must touch. */
    bool fixed;
    const Vent *vents;
    size_t vent_count;
} TurnedSurface;

typedef struct {
    TurnedSurface surface;
    const double *lengths; /* s at each of the profile's points */
    double length, size, thickness;
    Vec3 low, high; /* the corners of its box */
} Generatrix;

typedef struct {
    double s, distance;
} NearestPoint;

/* The profile must outlive it. On failure the arena is marked. */
Generatrix bs_generatrix_create(TurnedSurface surface, Arena *arena);

static inline Vec3 bs_generatrix_point(const Generatrix *curve, size_t i)
{
    return (Vec3){curve->surface.profile.points[i].r, 0.0, curve->surface.profile.points[i].z};
}

/* From one of the profile's points to the next. */
static inline Vec3 bs_generatrix_side(const Generatrix *curve, size_t i)
{
    return bs_sub(bs_generatrix_point(curve, i + 1), bs_generatrix_point(curve, i));
}

Vec3 bs_generatrix_at(const Generatrix *curve, double s);

/* The angle by which it turns at one of the profile's inner points, rad. */
double bs_generatrix_turn(const Generatrix *curve, size_t point);

/* It leaves out the sides whose nearest points lie strictly between two values of s. */
NearestPoint bs_generatrix_nearest(const Generatrix *curve, Vec3 point, double from, double to);

#endif
