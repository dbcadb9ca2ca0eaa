#include "solver/continuum/disc.h"

/* The polynomials of one class, as a share of the most unknowns in a dense eigenproblem. */
static const double dense_share = 0.5;
/* The top of the band, as the radians of the shortest wave along a radius over the degree. Waves
 * across the grain are too high in pitch there, while the others are still resolved. */
static const double overreach = 1.25;
/* This degree follows the boundary layer of shear at the rim, however few modes are wanted. */
enum { LEAST_DEGREE = 32 };
/* Beyond this many radians of a wave in the thickness, the section has few of the solid's modes. */
static const double most_turn = 5.0;

/* A class has an eighth of the degree's square. */
static size_t highest_degree(BasisReach reach)
{
    return (size_t)sqrt(8.0 * dense_share * (double)reach.dense);
}

double bs_disc_limit(const Continuum *disc, BasisReach reach)
{
    const double most = fmin(overreach * (double)highest_degree(reach) / (0.5 * disc->length),
                             fmax(most_turn / disc->thickness, 40.0 / disc->length));
    double omega = reach.resolved;
    while (fmax(bs_continuum_wavenumber_along(disc, 0, omega),
                bs_continuum_wavenumber_along(disc, 1, omega)) > most) {
        omega *= 0.95;
    }
    return omega;
}

static bool solve_family(Disc *self, size_t family, BasisReach reach, Error *error)
{
    SheetBasis *base = &self->base;
    const PlateMotion motion = family < BS_SYMMETRIES ? BS_BENDING : BS_STRETCHING;
    PolynomialSpace space = bs_solid_plate_space(base->continuum, motion, reach.ceiling);
    const double least = motion == BS_BENDING ? LEAST_DEGREE : 0.0;
    space.degrees[0] =
        (size_t)fmin(fmax((double)space.degrees[0], least), (double)highest_degree(reach));
    return bs_solid_plate_modes(space, motion, family % BS_SYMMETRIES, reach.ceiling,
                                &self->families[family], &base->arena, error);
}

/* Merges the families, each of which is in order. */
static void list_modes(Disc *self)
{
    SheetBasis *base = &self->base;
    size_t taken[BS_DISC_FAMILIES] = {0};
    for (size_t m = 0; m < base->count; m++) {
        base->omegas[m] = HUGE_VAL;
        for (size_t f = 0; f < BS_DISC_FAMILIES; f++) {
            const PlateModes *family = &self->families[f];
            if (taken[f] < family->count && family->omegas[taken[f]] < base->omegas[m]) {
                base->omegas[m] = family->omegas[taken[f]];
                self->modes[m] = (DiscMode){f, taken[f]};
            }
        }
        taken[self->modes[m].family]++;
        base->rigid_count += base->omegas[m] == 0.0;
    }
}

bool bs_disc_solve(Disc *self, BasisReach reach, Error *error)
{
    SheetBasis *base = &self->base;
    base->methods = &bs_disc_methods;
    for (size_t f = 0; f < BS_DISC_FAMILIES; f++) {
        if (!solve_family(self, f, reach, error)) {
            return false;
        }
        base->count += self->families[f].count;
    }
    self->modes = BS_NEW(&base->arena, DiscMode, base->count);
    base->omegas = BS_NEW(&base->arena, double, base->count);
    if (!bs_arena_ok(&base->arena, error)) {
        return false;
    }
    list_modes(self);
    return true;
}
