/* The stiffness and mass of a turned wall in each circumferential harmonic n: a solid-shell model,
 * which is the elasticity of the wall's section with few terms through its thickness.
 *
 *     (u_r, u_theta, u_z) = sum of B_i(s) P_j(zeta) (U cos n theta, V sin n theta, W cos n theta)
 *
 * B_i are the meridian's splines and P_j Legendre's polynomials. A thin, smooth wall takes two of
 * the latter with plane stress and a shear factor of 5/6, which is Reissner and Mindlin's theory.
 * Mitred and thick walls take three and four, with the law of the solid. The geometry lies in the
 * same space, so rigid motions are exact. For n = 0, V is a twist and has no sine.
 *
 * The unknowns are ordered by i, then j, then U, V, W. All integrals are for one radian and without
 * the sines and cosines, so K(n) = K0 + n K1 + n^2 K2. */
#ifndef BS_SOLVER_CONTINUUM_SOLID_SHELL_H
#define BS_SOLVER_CONTINUUM_SOLID_SHELL_H

#include "solver/continuum/band_eigen.h"
#include "solver/continuum/meridian.h"

typedef struct {
    const Continuum *continuum;
    Meridian meridian;
    MeridianNode *nodes; /* BS_SPLINE_ORDER on each span */
    size_t node_count;
    double top_omega;
    size_t terms;         /* through the thickness */
    size_t width;         /* unknowns for each spline */
    double *stiffness[3]; /* lower bands of BS_SPLINE_ORDER times `width` rows */
    double *mass;
} SolidShell;

/* Good for frequencies up to `top_omega`. It fails as bs_meridian_create does. */
bool bs_shell_create(SolidShell *shell, const Continuum *continuum, double top_omega, Arena *arena,
                     Error *error);

/* The highest harmonic that a wave of this frequency can travel round the wall in. */
double bs_shell_highest_harmonic(const SolidShell *shell, double omega);

/* One harmonic's problem, with its rims held. It covers only the splines that its waves reach. */
typedef struct {
    BandPencil pencil;
    size_t first, count; /* of splines */
    BandModes rigid;     /* the rigid motions that the rims allow, not yet orthonormal */
} ShellHarmonic;

bool bs_shell_harmonic(const SolidShell *shell, size_t n, ShellHarmonic *harmonic, Arena *arena,
                       Error *error);

/* Numbers along the meridian whose products, for two modes, sum to the change of their stiffness
 * and of their mass with the logarithm of the thickness. */
typedef struct {
    const float *strains, *motions;
    size_t strain_count, motion_count;
} RootSet;

typedef struct {
    RootSet sets[2]; /* of what goes as the cosine, and as the sine */
} EnergyRoots;

/* Fills in one for each mode. On failure the arena is marked. */
void bs_shell_energy_roots(const SolidShell *shell, size_t n, const ShellHarmonic *harmonic,
                           const BandModes *modes, EnergyRoots *roots, Arena *arena);

/* What a displacement does to the middle of the wall. Directions 1 and 2 are along the meridian and
 * round the axis. The first of each pair goes as the cosine, and the rest as is noted. */
typedef struct {
    double strains[3]; /* 11, 22, and twice 12, which goes as the sine */
    double turns[3];   /* the slope along 1; and, as the sine, that along 2 and the turn about the
                          normal */
} MiddleStrain;

/* From U, V and W at a point, and their derivatives by s. */
MiddleStrain bs_shell_middle_strain(const MeridianPoint *point, size_t n, Vec3 motion, Vec3 slope);

#endif
