/* Orthonormal polynomials on a rectangle or a disc round the origin, in one class of symmetry. They
 * are Jacobi's along each side of a rectangle, and Zernike's on a disc.
 *
 * Each is an inner factor, of x or of the angle, times an outer factor, of y or of the radius. */
#ifndef BS_SOLVER_CONTINUUM_PLATE_POLYNOMIALS_H
#define BS_SOLVER_CONTINUUM_PLATE_POLYNOMIALS_H

#include "model/continuum.h"

/* A class of symmetry is a sum of these. */
enum { BS_ODD_IN_X = 1, BS_ODD_IN_Y = 2, BS_SYMMETRIES = 4 };

enum { BS_HIGHEST_DEGREE = 500 };

/* The polynomials whose degrees in x and in y lie within an ellipse with these semi-axes. On a disc
 * the first is the total degree. */
typedef struct {
    const Continuum *plate;
    size_t degrees[2];
} PolynomialSpace;

typedef struct {
    const Continuum *plate;
    size_t symmetry;
    bool held; /* whether they vanish at the rim */
    size_t count, inner_count;
    size_t *starts; /* those from starts[i] to starts[i + 1] share inner factor i */
    double *scales; /* make each one's mean square 1 */
} PlatePolynomials;

/* A point in the plane, with its share of the plate's area. */
typedef struct {
    double x, y, weight;
} PlatePoint;

/* A rule for the mean of an even product of two of the space's polynomials, on the quadrant where x
 * and y are positive. On failure, this and the next mark the arena. */
PlatePoint *bs_plate_rule(PolynomialSpace space, size_t *count, Arena *arena);

PlatePolynomials bs_plate_polynomials(PolynomialSpace space, size_t symmetry, bool held,
                                      Arena *arena);

/* `inner_count` values at an x or an angle, and `count` at a y or a radius. `slopes` may be NULL.
 */
void bs_plate_inner_factors(const PlatePolynomials *set, double at, double *values, double *slopes);
void bs_plate_outer_factors(const PlatePolynomials *set, double at, double *values, double *slopes);

/* The value of each at a point. Unless they are NULL, `along_x` and `along_y` receive the
 * derivatives, which on a disc need a point off its centre. */
void bs_plate_polynomials_at(const PlatePolynomials *set, double x, double y, double *values,
                             double *along_x, double *along_y);

#endif
