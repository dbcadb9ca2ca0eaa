/* Maue's form of the hypersingular operator, between two rings, for four harmonics at a time:
 *
 *     N(u, v) = integral of G [(normal x grad u) . (normal' x grad v) - k^2 normal . normal' u v]
 *
 * Let g(m) be the integral of G cos(m phi) round a ring, and let p and q be half the sum and half
 * the difference of g(n - 1) and g(n + 1). For u and v that go as cos(n theta), the integrand is
 * then the integral of cos^2(n theta) times these two, with dots for derivatives along the section:
 *
 *     curl:    p r r' u. v. + n q (r u. v r.' + u r. r' v.) + n^2 u v (p r. r.' + g(n) z. z.')
 *     normal:  r r' u v (p z. z.' + g(n) r. r.') */
#ifndef BS_ACOUSTICS_RINGS_MAUE_H
#define BS_ACOUSTICS_RINGS_MAUE_H

#include "acoustics/rings/rings.h"

/* For each node of a column, g(m) from m = 4 `first` - 1 to 4 `end`. */
typedef struct {
    const float *values;
    size_t stride;
    size_t first, end;  /* of the Quads of harmonics */
    float curl, normal; /* the factors of the two terms */
} RingKernel;

/* One node against some of one element. */
typedef struct {
    const RingNode *row, *columns;
    size_t column_count;
    size_t row_spline, column_spline; /* the first of each */
} NodePairs;

/* Adds their share to a matrix over `size` splines, which is laid out as RingMatrices says. */
void bs_maue_add(Quad *matrix, size_t size, const NodePairs *pairs, const RingKernel *kernel);

/* Fills in the singular part's matrices for so many Quads of harmonics. They must be zero. */
bool bs_maue_singular(const Rings *rings, Quad *powers[3], size_t quads, Error *error);

/* Adds the smooth part at a wavenumber to the rings' real and imaginary matrices, for these Quads.
 */
bool bs_maue_smooth(const Rings *rings, double wavenumber, size_t first, size_t end, Error *error);

#endif
