#include "acoustics/bem/resonances.h"

#include "acoustics/bem/poles.h"
#include "model/system.h"

#include <math.h>

enum { MAX_SWEEPS = 50 };

/* Air at 20 degrees Celsius. */
static const double kinematic_viscosity = 1.51e-5; /* m^2/s */
static const double prandtl_number = 0.71;
static const double heat_capacity_ratio = 1.4;

static const double least_quality = 4.0;

/* The distance within which two poles count as one repeated, in steps. */
static const double repeated = 0.01;

bool bs_pole_rings(const Pole *pole)
{
    return creal(pole->wavenumber) >= 2.0 * least_quality * cimag(pole->wavenumber);
}

/* A repeated pole fixes only the sum of its vectors' outer products, which a hyperbolic rotation
 * keeps. This is the one that makes the mu of two of them shortest, and so most nearly real.
 * Returns whether it was worth making. */
static bool rotate_towards_real(float complex *x, float complex *y, const BoundaryBlock *block)
{
    double squares = 0.0;
    double across = 0.0;
    for (size_t i = 0; i < block->size; i++) {
        squares += crealf(conjf(x[i]) * x[i] + conjf(y[i]) * y[i]);
        across += cimagf(conjf(x[i]) * y[i]);
    }
    const double angle = 0.5 * atanh(2.0 * across / squares);
    if (!isfinite(angle) || fabs(angle) < 1e-4) {
        return false;
    }
    const float own = (float)cosh(angle);
    const float complex other = (float complex)bs_complex(0.0, sinh(angle));
    for (size_t i = 0; i < bs_block_length(block); i++) {
        const float complex turned = own * x[i] + other * y[i];
        y[i] = own * y[i] - other * x[i];
        x[i] = turned;
    }
    return true;
}

static void make_repeated_real(const Pole *poles, size_t count, double step,
                               const BoundaryBlock *block, float complex *jumps)
{
    const size_t length = bs_block_length(block);
    bool turned = true;
    for (int sweep = 0; turned && sweep < MAX_SWEEPS; sweep++) {
        turned = false;
        for (size_t i = 0; i < count; i++) {
            for (size_t j = 0; j < i; j++) {
                if (cabs(poles[i].wavenumber - poles[j].wavenumber) < repeated * step) {
                    turned |= rotate_towards_real(jumps + i * length, jumps + j * length, block);
                }
            }
        }
    }
}

/* The viscous layer dissipates in proportion to the square of the velocity along the wall, and the
 * thermal one to that of the pressure. In a tube they add up to Kirchhoff's attenuation. */
static double wall_loss(JumpIntegrals integrals, double wavenumber)
{
    const double viscous = sqrt(2.0 * kinematic_viscosity / (wavenumber * BS_SOUND_SPEED));
    const double thermal = viscous / sqrt(prandtl_number);
    return 0.5 * viscous * integrals.slope / (wavenumber * wavenumber) +
           0.5 * (heat_capacity_ratio - 1.0) * thermal * integrals.square;
}

Resonance *bs_resonances_create(const Boundary *boundary, size_t block, const Pole *poles,
                                size_t count, Arena *arena, Error *error)
{
    const size_t length = bs_block_length(&boundary->blocks[block]);
    Resonance *resonances = BS_NEW(arena, Resonance, count);
    float complex *jumps = BS_NEW(arena, float complex, count *length);
    float *vectors = BS_NEW(arena, float, count *length);
    if (!bs_arena_ok(arena, error)) {
        return NULL;
    }
    for (size_t i = 0; i < count; i++) {
        cblas_ccopy((int)length, poles[i].vector, 1, jumps + i * length, 1);
    }
    make_repeated_real(poles, count, boundary->step, &boundary->blocks[block], jumps);
    for (size_t i = 0; i < count * length; i++) {
        vectors[i] = crealf(jumps[i]);
    }
    for (size_t i = 0; i < count; i++) {
        resonances[i] = (Resonance){
            .wavenumber = creal(poles[i].wavenumber),
            .width = fmax(cimag(poles[i].wavenumber), 0.0),
            .vector = vectors + i * length,
            .jump = jumps + i * length,
        };
        if (resonances[i].wavenumber > 0.0) {
            resonances[i].wall_loss =
                wall_loss(boundary->methods->integrate(boundary, block, resonances[i].jump),
                          resonances[i].wavenumber);
        }
    }
    return resonances;
}
