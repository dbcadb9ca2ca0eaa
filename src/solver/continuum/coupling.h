/* The geometric nonlinearity of a turned wall, among its modes under some frequency: a
 * pseudospectral method for Sanders's strains at moderate rotations.
 *
 * With b1 and b2 the slopes along the meridian and round the axis, and f the turn about the normal,
 * the nonlinear strain is eta = ((b1^2 + f^2) / 2, (b2^2 + f^2) / 2, b1 b2). Rigid motions are left
 * out of it. The modes give those three on rings, an FFT gives them at points, and the products are
 * transformed back. stress_basis.h turns them into stresses, and the force comes home by the same
 * way, transposed, so that it is exactly the gradient of a potential.
 *
 * The modes in a band above the coupled ones are only driven: they feel the stresses, but are too
 * weak to make any. So the spectrum does not end at a wall, and the step need not resolve them.
 *
 * A mode's coordinate here is x, its amplitude times its frequency, whose linear energy is x^2 / 2.
 */
#ifndef BS_SOLVER_CONTINUUM_COUPLING_H
#define BS_SOLVER_CONTINUUM_COUPLING_H

#include "solver/continuum/ring_grid.h"
#include "solver/simd/dispatch.h"

typedef struct {
    double coupled, driven; /* rad/s under which modes are either */
    double fineness;        /* as for bs_ring_grid */
    double interval;        /* s between the kicks that will apply the force */
} CouplingReach;

/* Kicks scale each mode's force by the root of this, for the sake of its static response. A driven
 * mode matters for its ringing, so its force here is divided by as much. */
static inline double bs_kick_factor(double omega, double interval)
{
    const double half_turn = fmin(0.5 * omega * interval, 1.3);
    return half_turn > 0.0 ? tan(half_turn) / half_turn : 1.0;
}

/* The modes of one complex amplitude. One that does not exist has the basis's count. */
typedef struct {
    uint32_t modes[2], result;
    float turn[2]; /* the cosine and sine of its harmonic's */
} ModePair;

typedef struct {
    Arena arena;
    const Revolution *body;
    CouplingReach reach;
    size_t mode_count;                /* no later mode takes part */
    size_t coupled_end, first_driven; /* bound the modes of each kind */
    RingGrid grid;
    RingCoupling rings;
    ModePair *pairs, *driven;
    size_t pair_count, driven_count, stress_count;
    size_t turned_count; /* the pairs after these have no `turn` */
} Coupling;

/* Whatever the result, the arena must be freed. */
bool bs_coupling_create(Coupling *coupling, const Revolution *body, CouplingReach reach,
                        Error *error);

typedef struct {
    double slope;   /* the root mean square over the surface */
    double stretch; /* a bound on the largest strain of the wall's middle, without any tension's */
    Vec3 stretched; /* a point of the ring where that is */
} CouplingReading;

typedef struct {
    float whole;         /* of all the energy beyond the linear */
    const float *mixing; /* NULL, or by mode: a further factor on its share of x' A e */
} CouplingWeight;

/* Either may be NULL. */
typedef struct {
    float *gradient; /* of that energy */
    float *driving;  /* the same for the driven modes, which is no energy's gradient */
} CouplingForce;

/* Adds to the force. All arrays are by mode, with
 * one more entry after the basis's last, where `x` is zero. `kernels` is NULL for the scalar
 * reference, and `reading` may be NULL. */
void bs_coupling_force(const Coupling *coupling, const Kernels *kernels, const float *x,
                       CouplingWeight weight, CouplingForce force, CouplingReading *reading);

/* The energy at the last force, without its `whole` weight, J. */
double bs_coupling_energy(const Coupling *coupling);

/* The scalar reference for Kernels.couple_rings, with plain sums in place of FFTs. */
void bs_couple_rings_plainly(const RingCoupling *coupling, bool reads);

#endif
