/* The section of some coaxial surfaces, as smooth pieces between junctions.
 *
 * Surfaces are cut where they touch or cross, and at their corners. Where two run together, only
 * the earlier is kept. */
#ifndef BS_ACOUSTICS_RINGS_OUTLINE_H
#define BS_ACOUSTICS_RINGS_OUTLINE_H

#include "acoustics/rings/generatrix.h"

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
    Generatrix *curves; /* one for each surface */
    OutlinePiece *pieces;
    Junction *junctions;
    size_t curve_count, piece_count, junction_count;
} Outline;

/* The profiles must outlive it. On failure the arena is marked. */
Outline bs_outline_create(const TurnedSurface *surfaces, size_t count, Arena *arena);

/* The point at s on a piece, with its ends moved to their junctions and the rest in proportion. */
Vec3 bs_outline_joined(const Outline *outline, const OutlinePiece *piece, double s);

#endif
