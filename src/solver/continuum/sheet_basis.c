#include "solver/continuum/sheet_basis.h"

#include "solver/continuum/solid_plate.h"

#include <stdlib.h>

/* The integral of P(k)^2 k dk / (2 pi (D k^4 + T k^2)) from the last mode's wavenumber up, by the
 * midpoint rule in 1 / k^2. The pressure's transform P is taken as the Gaussian of the same spread.
 */
static double bending_residual(const SheetBasis *basis, double thickness, double radius)
{
    enum { STEPS = 32 };
    const Continuum *continuum = basis->continuum;
    const double rigidity = bs_material_rigidity(&continuum->material, thickness);
    const double step =
        pow(bs_continuum_wavenumber(continuum, thickness, basis->top_omega), -2) / STEPS;
    double sum = 0.0;
    for (int i = 0; i < STEPS; i++) {
        const double inverse = (i + 0.5) * step;
        sum += exp(-radius * radius / (6.0 * inverse)) / (rigidity + continuum->tension * inverse);
    }
    return sum * step / (4.0 * M_PI);
}

/* Half of the force goes to shear waves and half to pressure waves, from the shortest that the
 * basis has down to the size of the patch, or of the wall's thickness. */
static double stretching_residual(const SheetBasis *basis, double thickness, double radius)
{
    const Material *material = &basis->continuum->material;
    const double shear = material->shear.x;
    const double kept =
        bs_continuum_is_turned(basis->continuum) || bs_solid_plate_is_thick(basis->continuum)
            ? basis->top_omega * sqrt(material->density / shear)
            : 0.0;
    const double longest = fmax(kept, 2.0 / sqrt(basis->area));
    return (3.0 - material->poisson) / (8.0 * M_PI * shear * thickness) *
           fmax(0.0, log(2.0 / (fmax(radius, thickness) * longest)));
}

double bs_sheet_basis_residual(const SheetBasis *basis, WallPoint wall, double radius, Vec3 weight)
{
    const double normal = pow(bs_dot(weight, wall.normal), 2);
    return normal * bending_residual(basis, wall.thickness, radius) +
           fmax(0.0, bs_dot(weight, weight) - normal) *
               stretching_residual(basis, wall.thickness, radius);
}

Listener bs_listener_complete(const SheetBasis *basis, Listener listener, double *top)
{
    listener.end = listener.end > 0 ? listener.end : basis->count;
    *top = listener.omegas ? 1.0 : basis->top_omega;
    for (size_t m = listener.first; listener.omegas && m < listener.end; m++) {
        *top = fmax(*top, listener.omegas[m]);
    }
    listener.omegas = listener.omegas ? listener.omegas : basis->omegas;
    return listener;
}

static int compare_omegas(const void *left, const void *right)
{
    const double *a = *(const double *const *)left;
    const double *b = *(const double *const *)right;
    return *a != *b ? (*a < *b ? -1 : 1) : (a > b) - (a < b);
}

bool bs_sheet_basis_number(SheetBasis *basis, Trims trims, double top_omega, Error *error)
{
    Arena scratch = {0};
    const size_t count = basis->count - basis->rigid_count;
    const double **sorted = BS_NEW(&scratch, const double *, count);
    basis->numbers = BS_NEW(&basis->arena, size_t, basis->count);
    basis->trims = BS_NEW(&basis->arena, const Trim *, basis->count);
    const bool ok = bs_arena_ok(&scratch, error) && bs_arena_ok(&basis->arena, error);
    for (size_t k = 0; ok && k < count; k++) {
        sorted[k] = basis->omegas + basis->rigid_count + k;
    }
    if (ok) {
        qsort((void *)sorted, count, sizeof(*sorted), compare_omegas);
    }
    for (size_t k = 0; ok && k < count; k++) {
        const size_t mode = (size_t)(sorted[k] - basis->omegas);
        const Trim *trim = bs_trims_find(trims, k + 1);
        if (!trim && k > 0 && bs_same_frequency(*sorted[k - 1], *sorted[k])) {
            trim = bs_trims_find(trims, k);
        }
        if (!trim && k + 1 < count && bs_same_frequency(*sorted[k], *sorted[k + 1])) {
            trim = bs_trims_find(trims, k + 2);
        }
        basis->numbers[mode] = k + 1;
        basis->trims[mode] = bs_trim_in_band(trim, *sorted[k], top_omega);
    }
    bs_arena_free(&scratch);
    return ok;
}
