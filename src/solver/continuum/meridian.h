/* The section of a turned wall as splines in s, the length along its profile.
 *
 * The point at s and zeta, from -1 to 1 through the wall, is middle(s) + zeta director(s) / 2. At
 * each of the profile's points the director is the mitre of the two walls that meet there. The
 * knots are fine enough for waves up to a given frequency, finer towards rims and folds, and
 * repeated at folds. Vectors are {r, 0, z}. */
#ifndef BS_SOLVER_CONTINUUM_MERIDIAN_H
#define BS_SOLVER_CONTINUUM_MERIDIAN_H

#include "base/quadrature.h"
#include "model/continuum.h"
#include "solver/continuum/spline.h"

/* Radians of the shortest wave that a span may hold. */
#define BS_WAVE_PER_SPAN 1.6

typedef struct {
    Profile profile;
    const double *lengths; /* s at each of the profile's points */
    double length, radius; /* all of it, and the largest r */
    Spline spline;
    const double *breaks; /* the distinct knots */
    size_t span_count;
    const double *folds; /* s at the start, at each fold, and at the end */
    size_t piece_count;
    double *controls; /* r, z, and the director's r and z: each a column of coefficients */
    double sharpest;  /* the largest angle between two of the profile's segments, rad */
} Meridian;

typedef struct {
    SplinePoint basis;
    Vec3 middle, director;
    Vec3 middle_slope, director_slope; /* by s */
    Vec3 tangent, normal;
    double stretch; /* the length of `middle_slope`, which is nearly 1 */
    double thickness;
} MeridianPoint;

/* Fails with BS_BAD_INPUT and a clause about the wall if it has too many folds, or is so thick at
 * one that it passes through itself. */
bool bs_meridian_create(Meridian *meridian, const Continuum *continuum, double top_omega,
                        Arena *arena, Error *error);

MeridianPoint bs_meridian_at(const Meridian *meridian, double s);

/* The s that is nearest to a point {r, 0, z}. */
double bs_meridian_nearest(const Meridian *meridian, Vec3 point);

/* Whether the profile's first or last point is on the axis. */
static inline bool bs_meridian_has_pole(const Meridian *meridian, size_t end)
{
    return meridian->profile.points[end ? meridian->profile.count - 1 : 0].r == 0.0;
}

/* A point of a rule along the meridian. Its area is that of a strip one radian wide. */
typedef struct {
    MeridianPoint point;
    double s, area;
} MeridianNode;

static inline MeridianNode bs_meridian_node(const Meridian *meridian, QuadraturePoint along)
{
    const MeridianPoint point = bs_meridian_at(meridian, along.at);
    return (MeridianNode){point, along.at, along.weight * point.stretch * point.middle.x};
}

/* Gauss's rule of up to BS_SPLINE_ORDER points on each span. On failure the arena is marked. */
MeridianNode *bs_meridian_nodes(const Meridian *meridian, size_t per_span, Arena *arena);

#endif
