/* The modes of a flat rectangle or disc as an orthotropic solid, by the Rayleigh-Ritz method:
 * polynomials in its plane (plate_polynomials.h) for each field of its section (plate_section.h).
 * Polynomials crowd their roots at the rim, so they follow the boundary layer of shear there.
 *
 * A clamped rim holds its whole face. A pinned one holds the face's height and the mid-plane. */
#ifndef BS_SOLVER_CONTINUUM_SOLID_PLATE_H
#define BS_SOLVER_CONTINUUM_SOLID_PLATE_H

#include "solver/continuum/plate_polynomials.h"
#include "solver/continuum/plate_section.h"

/* The modes of one motion, in one class of symmetry, which is that of u_z. */
typedef struct {
    size_t count, rigid_count;
    double *omegas; /* ascending, from 0 for the rigid motions */
    /* For each axis, the displacement's mean through the thickness: the shares of the set's
     * polynomials in one mode after another, or NULL if that mean is zero. The whole displacement
     * has a mean square of 1. */
    PlatePolynomials sets[3];
    double *shares[3];
} PlateModes;

/* Whether it is neither so thin that rounding would hide its bending, nor taut. */
bool bs_solid_plate_applies(const Continuum *plate);

/* Whether ports move the modes in its plane. A thinner plate leaves such play to its beads, which
 * have more of those modes; this one's beads would be over 50 cents sharp. */
bool bs_solid_plate_is_thick(const Continuum *plate);

/* The polynomials that resolve a motion up to `omega`. */
PolynomialSpace bs_solid_plate_space(const Continuum *plate, PlateMotion motion, double omega);

/* Finds the modes under `omega`. They live in `arena`. */
bool bs_solid_plate_modes(PolynomialSpace space, PlateMotion motion, size_t symmetry, double omega,
                          PlateModes *modes, Arena *arena, Error *error);

#endif
