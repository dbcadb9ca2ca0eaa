#include "model/mesh/facet.h"

/* A facet faces x if the sine of the angle between them is under this. */
static const double end_grain_sine = 1e-3;

/* The symmetric tensor (a b' + b a') / 2. */
typedef struct {
    Vec3 a, b;
} Dyad;

FacetShape bs_facet_shape(const BeadSystem *system, const Triangle *triangle)
{
    const Vec3 area = bs_area_between(system, triangle->corners);
    FacetShape shape = {.area = bs_length(area), .normal = bs_unit(area)};
    for (size_t i = 0; i < 3; i++) {
        const Vec3 side =
            bs_span(system, triangle->corners[(i + 1) % 3], triangle->corners[(i + 2) % 3]);
        shape.lengths[i] = bs_length(side);
        shape.slopes[i] = bs_scale(0.5 / shape.area, bs_cross(shape.normal, side));
    }
    return shape;
}

static Vec3 grain_of(const FacetShape *shape)
{
    const Vec3 along = bs_across(bs_axis(0), shape->normal);
    return bs_unit(bs_length(along) > end_grain_sine ? along
                                                     : bs_across(bs_axis(1), shape->normal));
}

/* The matrix of A S' (factor Q) S when S is a sum over `basis`. */
static void plane_stress_form(const FacetShape *shape, const Material *material, double factor,
                              const Dyad basis[3], double form[3][3])
{
    double q[3][3];
    bs_material_plane_stress(material, q);
    const Vec3 x = grain_of(shape);
    const Vec3 y = bs_cross(shape->normal, x);
    double voigt[3][3];
    for (size_t i = 0; i < 3; i++) {
        const Dyad dyad = basis[i];
        voigt[i][0] = bs_dot(dyad.a, x) * bs_dot(dyad.b, x);
        voigt[i][1] = bs_dot(dyad.a, y) * bs_dot(dyad.b, y);
        voigt[i][2] = bs_dot(dyad.a, x) * bs_dot(dyad.b, y) + bs_dot(dyad.a, y) * bs_dot(dyad.b, x);
    }
    for (size_t i = 0; i < 3; i++) {
        for (size_t j = 0; j <= i; j++) {
            double sum = 0.0;
            for (size_t k = 0; k < 9; k++) {
                sum += voigt[i][k / 3] * q[k / 3][k % 3] * voigt[j][k % 3];
            }
            form[i][j] = form[j][i] = shape->area * factor * sum;
        }
    }
}

/* Stretching is the constant-strain triangle's, in its sides' elongations. */
void bs_facet_add(BeadSystem *system, Triangle *triangle, const FacetShape *shape,
                  const Facet *facet)
{
    const Vec3 third = bs_scale(1.0 / 3.0, bs_area_between(system, triangle->corners));
    Dyad basis[3];
    for (size_t i = 0; i < 3; i++) {
        Node *node = &system->nodes[triangle->corners[i]];
        node->mass += facet->material->density * facet->thickness * bs_length(third);
        node->radius = fmax(node->radius, 0.5 * facet->thickness);
        node->area = bs_add(node->area, third);
        basis[i] = (Dyad){bs_scale(-shape->lengths[i], shape->slopes[(i + 1) % 3]),
                          shape->slopes[(i + 2) % 3]};
    }
    plane_stress_form(shape, facet->material, facet->thickness, basis, triangle->stretch);
}

/* The curvature is the sum over the sides of turn * length / area * m m', with m the side's normal
 * in the triangle's plane. */
void bs_facet_bending(const FacetShape *shape, const Facet *facet, const double shares[3],
                      double form[3][3])
{
    Dyad basis[3];
    for (size_t i = 0; i < 3; i++) {
        const Vec3 normal = bs_unit(shape->slopes[i]);
        basis[i] = (Dyad){bs_scale(shares[i] * shape->lengths[i] / shape->area, normal), normal};
    }
    plane_stress_form(shape, facet->material, pow(facet->thickness, 3) / 12.0, basis, form);
}

static void condense(double form[3][3], size_t free)
{
    const double column[3] = {form[0][free], form[1][free], form[2][free]};
    for (size_t i = 0; i < 3; i++) {
        for (size_t j = 0; j < 3; j++) {
            const bool gone = i == free || j == free;
            form[i][j] = gone ? 0.0 : form[i][j] - column[i] * column[j] / column[free];
        }
    }
}

void bs_facet_release_rim(const BeadSystem *system, Triangle *triangle)
{
    for (size_t i = 0; i < 3; i++) {
        if (system->edges[triangle->edges[i]].hinge == BS_NO_HINGE) {
            condense(triangle->bend, i);
        }
    }
}

/* The strip's width is sqrt(D / (5/6 G h)), from the rigidity in twist and the shear modulus in the
 * rim's own face. `turns` are those of a pure twist of the rim. The share that is lost must stay
 * under 1 in a triangle that is narrower than the strip. */
void bs_facet_soften_free_rim(Triangle *triangle, const FacetShape *shape, const Facet *facet,
                              size_t side)
{
    const Vec3 across = bs_unit(shape->slopes[side]);
    const Vec3 along = bs_cross(shape->normal, across);
    double turns[3];
    for (size_t i = 0; i < 3; i++) {
        const Vec3 u = shape->slopes[(i + 1) % 3];
        const Vec3 v = shape->slopes[(i + 2) % 3];
        turns[i] = shape->area * shape->lengths[i] / -2.0 *
                   (bs_dot(u, across) * bs_dot(v, along) + bs_dot(u, along) * bs_dot(v, across));
    }
    double moments[3] = {0};
    double twisting = 0.0;
    for (size_t k = 0; k < 9; k++) {
        moments[k / 3] += triangle->bend[k / 3][k % 3] * turns[k % 3];
        twisting += turns[k / 3] * triangle->bend[k / 3][k % 3] * turns[k % 3];
    }
    const Vec3 moduli = facet->material->shear;
    const double with_grain = pow(bs_dot(along, grain_of(shape)), 2);
    const double compliance = with_grain / moduli.y + (1.0 - with_grain) / moduli.z;
    const double width =
        sqrt(1.2 * fmax(twisting, 0.0) / shape->area * compliance / facet->thickness);
    const double share = width * shape->lengths[side] / shape->area;
    for (size_t k = 0; twisting > 0.0 && k < 9; k++) {
        triangle->bend[k / 3][k % 3] -=
            share / hypot(1.0, share) * (moments[k / 3] * moments[k % 3]) / twisting;
    }
}

/* On a lattice of side h, a wave of wavenumber k is too low in frequency by the fraction (k h)^2 /
 * 16 in a plate and (k h)^2 / 32 in a membrane, to first order. That is 10% at (k h)^2 = 1.6 and
 * 3.2; the constants here include the second order. */
double bs_facet_bandwidth(const FacetShape *shape, const Facet *facet, double tension)
{
    const double side_squared = shape->area * 4.0 / sqrt(3.0);
    const double density = facet->material->density * facet->thickness;
    const double rigidity = bs_material_rigidity(facet->material, facet->thickness);
    const double omega = tension > 0.0 ? sqrt(3.3 / side_squared * tension / density)
                                       : 1.65 / side_squared * sqrt(rigidity / density);
    return 0.9 * omega / (2.0 * M_PI);
}
