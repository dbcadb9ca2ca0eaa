/* Cubic B-splines along each piece of an outline, for both the jump and the geometry.
 *
 * Spans shrink towards free edges, where the jump goes as a square root, and towards corners. The
 * splines are numbered through all the pieces. An unknown is one of them, or two that end at one
 * junction, so that the jumps sum to zero round it. */
#ifndef BS_ACOUSTICS_RINGS_RING_MESH_H
#define BS_ACOUSTICS_RINGS_RING_MESH_H

#include "acoustics/rings/outline.h"

enum { BS_RING_DEGREE = 3, BS_RING_ORDER = BS_RING_DEGREE + 1 };

/* One span. Its parameter is the s of its curve. */
typedef struct {
    size_t curve;
    size_t first; /* of the splines that are not zero on it */
    double from, to;
    const double *knots; /* of that first spline */
} RingElement;

/* The sum of two splines with these signs; the second may be 0. */
typedef struct {
    size_t splines[2];
    float signs[2];
} RingUnknown;

typedef struct {
    RingElement *elements;
    Vec3 *controls; /* the geometry's coefficient for each spline */
    RingUnknown *unknowns;
    size_t element_count, spline_count, unknown_count;
    size_t off_axis_count; /* of unknowns; the rest come last, and are in harmonic 0 only */
} RingMesh;

typedef struct {
    double moving, still; /* the longest spans on surfaces that move, and on the rest, m */
    double grading;       /* the shortest span at a free edge, as a share of the longest there */
} RingSpacing;

/* Slopes are by s. */
typedef struct {
    Vec3 place, slope;
    double values[BS_RING_ORDER], slopes[BS_RING_ORDER];
} RingPoint;

/* About how many elements such a mesh would have. On failure the arena is marked. */
size_t bs_ring_mesh_count(const Outline *outline, RingSpacing spacing, Arena *arena);

/* On failure the arena is marked. LAPACK must have been prepared. */
RingMesh bs_ring_mesh_create(const Outline *outline, RingSpacing spacing, Arena *arena);

RingPoint bs_ring_point(const RingMesh *mesh, const RingElement *element, double s);

/* The parameter at which an element comes nearest to a point {r, 0, z}. */
double bs_ring_nearest(const RingMesh *mesh, const RingElement *element, Vec3 point);

#endif
