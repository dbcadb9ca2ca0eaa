/* The modes of a continuum in a high-order basis of its own: every one up to a frequency, free of
 * any mesh. They have unit modal mass. Points and vectors are in the part's own axes. */
#ifndef BS_SOLVER_CONTINUUM_SHEET_BASIS_H
#define BS_SOLVER_CONTINUUM_SHEET_BASIS_H

#include "base/complex_number.h"
#include "model/continuum.h"
#include "model/trim.h"

/* A microphone, heard as acoustics/microphone.h describes. */
typedef struct {
    Vec3 position;
    double side; /* 1 or -1 as it hears the upper or lower face in a baffle; 0 without one */
    const double *omegas;        /* by mode, at which it is heard; NULL for the basis's own */
    size_t first, end;           /* of the modes that need be right; all, if `end` is 0 */
    const struct Optics *optics; /* in air, without a baffle; otherwise NULL */
} Listener;

typedef struct {
    Vec3 normal;
    double thickness;
} WallPoint;

typedef struct SheetBasis SheetBasis;

/* Each array has a value for each mode. */
typedef struct {
    /* The mean displacement under a parabolic pressure of this radius, round the point of the sheet
     * that is nearest to `point`. */
    bool (*sample)(const SheetBasis *basis, Vec3 point, double radius, Vec3 *motions,
                   WallPoint *wall, Error *error);
    /* The volume that is swept along the normal. */
    bool (*sweep)(const SheetBasis *basis, double *volumes, Error *error);
    /* The pressure for a unit acceleration at the listener's frequencies; a delay turns it
     * clockwise.
     */
    bool (*radiate)(const SheetBasis *basis, Listener listener, double complex *transfers,
                    Error *error);
    /* The displacement of some points of the sheet, for given amplitudes. */
    bool (*expand)(const SheetBasis *basis, const double *amplitudes, const Vec3 *points,
                   size_t point_count, Vec3 *field, Error *error);
} SheetBasisMethods;

struct SheetBasis {
    const SheetBasisMethods *methods;
    Arena arena;
    const Continuum *continuum; /* NULL for a MeshBasis (mesh_basis.h) */
    double top_omega;           /* it has every mode under this, rad/s */
    size_t count, rigid_count;
    double *omegas; /* ascending, or nearly so with asymmetry; 0 for the rigid motions */
    double area, mass, thickness;
    /* By mode: its number among the part's own, or 0, and its trim. `omegas` are untrimmed, since
     * they also tell the modes' wavelengths. */
    size_t *numbers;
    const Trim **trims;
};

/* The frequency at which a mode is played in a vacuum, rad/s. */
static inline double bs_sheet_basis_omega(const SheetBasis *basis, size_t mode)
{
    return basis->omegas[mode] * bs_trim_pitch(basis->trims[mode]);
}

/* Sets the numbers and trims of a continuum's basis, for a band that ends at `top_omega`. A mode
 * that no trim names takes that of the other of a degenerate pair. */
bool bs_sheet_basis_number(SheetBasis *basis, Trims trims, double top_omega, Error *error);

typedef struct {
    double resolved; /* rad/s up to which the basis is fine enough */
    double ceiling;  /* under which the modes are found; no more than that */
    size_t dense;    /* the most unknowns in a dense eigenproblem */
} BasisReach;

/* A listener with its `omegas` and `end` filled in. `top` receives the highest frequency heard. */
Listener bs_listener_complete(const SheetBasis *basis, Listener listener, double *top);

/* The static compliance, m/N, of all the modes that it lacks, under a parabolic pressure along a
 * vector. It is that of the short waves on an endless sheet. */
double bs_sheet_basis_residual(const SheetBasis *basis, WallPoint wall, double radius, Vec3 weight);

#endif
