#include "solver/continuum/plate_section.h"

#include "base/lapack.h"

/* Cubics follow a wave that turns by this many radians in the plate's thickness, and two more
 * degrees follow as many again. */
static const double cubic_reach = 2.5;
/* Beyond this thickness to the width, the singular corners of a clamped face take two more. */
static const double stubby = 0.08;

/* The coefficient of polynomial `lower` in the derivative of polynomial `degree`, or in the
 * polynomial itself. */
static double coefficient(size_t degree, bool derived, size_t lower, double thickness)
{
    if (!derived) {
        return degree == lower;
    }
    return lower < degree && (degree - lower) % 2 == 1
               ? 2.0 / thickness * sqrt((double)((2 * degree + 1) * (2 * lower + 1)))
               : 0.0;
}

static size_t voigt(Gradient gradient)
{
    return gradient.axis == gradient.by ? gradient.axis : 6 - gradient.axis - gradient.by;
}

static void fill_term(const PlateSection *section, double thickness, double modulus,
                      SectionTerm *term)
{
    for (size_t f = 0; f < section->count; f++) {
        for (size_t g = 0; g < section->count; g++) {
            const SectionField left = section->fields[f];
            const SectionField right = section->fields[g];
            const bool present = left.axis == term->left.axis && right.axis == term->right.axis;
            for (size_t d = 0; present && d <= left.degree; d++) {
                term->factors[f][g] += modulus *
                                       coefficient(left.degree, term->left.by == 2, d, thickness) *
                                       coefficient(right.degree, term->right.by == 2, d, thickness);
            }
        }
    }
}

void bs_plate_section(const Continuum *plate, PlateMotion motion, double omega,
                      PlateSection *section)
{
    const double turn = plate->thickness * fmax(bs_continuum_wavenumber_along(plate, 0, omega),
                                                bs_continuum_wavenumber_along(plate, 1, omega));
    const bool singular =
        plate->rims[1].clamped && plate->thickness > stubby * fmin(plate->length, plate->width);
    const size_t pairs =
        (size_t)fmin(2.0 + singular + turn / cubic_reach, BS_MOST_SECTION_FIELDS / 3.0);
    *section = (PlateSection){0};
    for (size_t degree = 2 * pairs; degree-- > 0;) {
        const bool across = (degree % 2 == 0) == (motion == BS_BENDING);
        for (size_t axis = across ? 2 : 0; axis < (across ? 3 : 2); axis++) {
            section->fields[section->count++] = (SectionField){axis, degree};
        }
    }
    double c[6][6];
    bs_material_elasticity(&plate->material, c);
    SectionTerm *term = section->terms;
    for (size_t i = 0; i < 9; i++) {
        for (size_t j = i; j < 9; j++) {
            const Gradient left = {i / 3, i % 3};
            const Gradient right = {j / 3, j % 3};
            if (voigt(left) == voigt(right) || (voigt(left) < 3 && voigt(right) < 3)) {
                *term = (SectionTerm){.left = left, .right = right};
                fill_term(section, plate->thickness,
                          c[voigt(left)][voigt(right)] / plate->material.density, term++);
            }
        }
    }
}

/* With u_z = sin sin, u_x = cos sin and u_y = sin cos, the two gradients of a term have one shape.
 */
static double wave_gradient(Gradient gradient, const double wavenumbers[2])
{
    return gradient.by == 2
               ? 1.0
               : wavenumbers[gradient.by] * (gradient.axis == gradient.by ? -1.0 : 1.0);
}

/* Inverse iteration, from a uniform load. */
double bs_plate_section_wave(const PlateSection *section, double along_x, double along_y)
{
    enum { PASSES = 4, SIZE = BS_MOST_SECTION_FIELDS };
    const double wavenumbers[2] = {along_x, along_y};
    double stiffness[SIZE][SIZE] = {{0.0}};
    for (const SectionTerm *term = section->terms; term < section->terms + BS_SECTION_TERMS;
         term++) {
        const double mean =
            wave_gradient(term->left, wavenumbers) * wave_gradient(term->right, wavenumbers);
        const double mirrored = bs_section_term_is_square(term) ? 0.0 : mean;
        for (size_t f = 0; f < section->count; f++) {
            for (size_t g = 0; g <= f; g++) {
                stiffness[f][g] += mean * term->factors[f][g] + mirrored * term->factors[g][f];
            }
        }
    }
    const int count = (int)section->count;
    double shape[SIZE] = {0.0};
    shape[count - 1] = 1.0;
    LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'U', count, stiffness[0], SIZE);
    double growth = 1.0;
    for (int pass = 0; pass < PASSES; pass++) {
        cblas_dtrsv(CblasColMajor, CblasUpper, CblasTrans, CblasNonUnit, count, stiffness[0], SIZE,
                    shape, 1);
        cblas_dtrsv(CblasColMajor, CblasUpper, CblasNoTrans, CblasNonUnit, count, stiffness[0],
                    SIZE, shape, 1);
        growth = sqrt(cblas_ddot(count, shape, 1, shape, 1));
        cblas_dscal(count, 1.0 / growth, shape, 1);
    }
    return 1.0 / growth;
}
