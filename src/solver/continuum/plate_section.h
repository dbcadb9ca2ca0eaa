/* A flat plate's three-dimensional elasticity, with each displacement expanded through the
 * thickness in Legendre's polynomials (Mindlin's higher-order plate equations):
 *
 *     u_c(x, y, z) = sum over d of u_cd(x, y) P_d(2 z / thickness)
 *
 * The mid-plane is a mirror, so bending and stretching are apart. Bending has the even degrees of
 * u_z and the odd ones of u_x and u_y, and stretching has the others. No shear factor is needed.
 * The polynomials have a mean square of 1, so the mass matrix is the identity. */
#ifndef BS_SOLVER_CONTINUUM_PLATE_SECTION_H
#define BS_SOLVER_CONTINUUM_PLATE_SECTION_H

#include "model/continuum.h"

enum { BS_MOST_SECTION_FIELDS = 12, BS_SECTION_TERMS = 15 };

typedef enum { BS_BENDING, BS_STRETCHING } PlateMotion;

/* One of the unknown functions u_cd. */
typedef struct {
    size_t axis, degree;
} SectionField;

/* The derivative of the displacement along `axis`, with respect to `by`. */
typedef struct {
    size_t axis, by;
} Gradient;

/* One product of two gradients in the strain energy. factors[f][g], times the mean over the plate
 * of the left gradient of field f and the right one of field g, is a share of their stiffness over
 * the density. A derivative by z is already in the factor. If the gradients differ, the transpose
 * is a share too. */
typedef struct {
    Gradient left, right;
    double factors[BS_MOST_SECTION_FIELDS][BS_MOST_SECTION_FIELDS];
} SectionTerm;

typedef struct {
    size_t count;
    SectionField fields[BS_MOST_SECTION_FIELDS]; /* by falling degree */
    SectionTerm terms[BS_SECTION_TERMS];
} PlateSection;

static inline bool bs_section_term_is_square(const SectionTerm *term)
{
    return term->left.axis == term->right.axis;
}

/* With enough degrees for waves up to `omega`, as far as BS_MOST_SECTION_FIELDS allows. */
void bs_plate_section(const Continuum *plate, PlateMotion motion, double omega,
                      PlateSection *section);

/* omega^2 of the slowest wave with these wavenumbers, in a section for bending. Their product with
 * the thickness must be over about 1e-4. */
double bs_plate_section_wave(const PlateSection *section, double along_x, double along_y);

#endif
