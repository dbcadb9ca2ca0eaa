/* The section of some coaxial surfaces, as smooth pieces between junctions.
 *
 * Surfaces are cut where they touch or cross, and at their corners. Where two run together, only
 * the earlier is kept. Points are {r, 0, z}, and s is the length along a surface's profile. */
#ifndef BS_ACOUSTICS_RINGS_OUTLINE_H
#define BS_ACOUSTICS_RINGS_OUTLINE_H

#include "model/profile.h"

typedef struct {
    Profile profile; /* about the common axis; its normal is (-dz/ds, dr/ds) */
    bool moves;
    /* Whether it is a wall or has a held rim. Another surface that comes within their thickness of
     * it is then joined to it. Two that are both free must touch. */
    bool fixed;
} TurnedSurface;

typedef struct {
    TurnedSurface surface;
    const double *lengths; /* s at each of the profile's points */
    double length, size, thickness;
    Vec3 low, high; /* the corners of its box */
} OutlineCurve;

typedef struct {
    size_t curve;
    double ends[2];      /* s, ascending */
    size_t junctions[2]; /* at those ends */
} OutlinePiece;

/* Its place may be a little off the ends that meet at it, which are to be moved there. */
typedef struct {
    Vec3 place;
    size_t end_count; /* 1 at a free edge */
    bool shared;      /* whether two surfaces meet at it */
    Vec3 pull;        /* the sum of the unit tangents that leave it */
} Junction;

typedef struct {
    OutlineCurve *curves; /* one for each surface */
    OutlinePiece *pieces;
    Junction *junctions;
    size_t curve_count, piece_count, junction_count;
} Outline;

/* The profiles must outlive it. On failure the arena is marked. */
Outline bs_outline_create(const TurnedSurface *surfaces, size_t count, Arena *arena);

Vec3 bs_outline_at(const OutlineCurve *curve, double s);

/* The same on a piece, with its ends moved to their junctions and the rest in proportion. */
Vec3 bs_outline_joined(const Outline *outline, const OutlinePiece *piece, double s);

/* The angle by which a curve turns at one of its profile's inner points, rad. */
double bs_outline_turn(const OutlineCurve *curve, size_t point);

/* The distance from a point to a curve. */
double bs_outline_distance(const OutlineCurve *curve, Vec3 point);

#endif
