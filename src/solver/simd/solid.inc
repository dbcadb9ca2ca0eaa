/* The vector form of model/elements/solid.h. */
#include "model/elements/solid.h"
#include "solver/simd/element_passes.inc"

enum {
    SOLID_GRADIENTS,
    SOLID_AXES = 3 * BS_SOLID_NODES,
    SOLID_NORMAL = SOLID_AXES + 9, /* the moduli, times minus the volume */
    SOLID_SHEAR = SOLID_NORMAL + 9,
    SOLID_ROWS = SOLID_SHEAR + 3
};

static bool solid_pack(const BeadSystem *system, const void *element, double dt, double *constants)
{
    (void)dt;
    const SolidPoint *point = element;
    Vec3 axes[3];
    bs_solid_point_axes(system, point, axes);
    for (size_t i = 0; i < SOLID_AXES; i++) {
        constants[SOLID_GRADIENTS + i] = bs_component(point->gradients[i / 3], i % 3);
    }
    for (size_t i = 0; i < 9; i++) {
        constants[SOLID_AXES + i] = bs_component(axes[i / 3], i % 3);
        constants[SOLID_NORMAL + i] = -point->volume * point->elasticity->normal[i / 3][i % 3];
        constants[SOLID_SHEAR + i % 3] = -point->volume * point->elasticity->shear[i % 3];
    }
    return true;
}

INLINE Vec3F64 solid_combine(const Vec3F64 *columns, Vec3F64 weights)
{
    return add_scaled(add_scaled(scale(weights.x, columns[0]), weights.y, columns[1]), weights.z,
                      columns[2]);
}

/* The stresses are the columns of the first Piola-Kirchhoff stress, times minus the volume. */
INLINE void solid_stress(double *constants, const Vec3F64 *displacement, Vec3F64 *tractions)
{
    Vec3F64 change[3] = {0};
    UNROLLED
    for (size_t end = 1; end < BS_SOLID_NODES; end++) {
        const Vec3F64 moved = sub(displacement[end], displacement[0]);
        UNROLLED
        for (size_t a = 0; a < 3; a++) {
            change[a] =
                add_scaled(change[a], constant(constants, SOLID_GRADIENTS + 3 * end + a), moved);
        }
    }
    Vec3F64 tangents[3];
    Vec3F64 means[3]; /* of those and the axes at rest */
    UNROLLED
    for (size_t a = 0; a < 3; a++) {
        const Vec3F64 rest = constant3(constants, SOLID_AXES + 3 * a);
        tangents[a] = add(rest, change[a]);
        means[a] = add_times(rest, 0.5, change[a]);
    }
    const Vec3F64 stretches = {dot(change[0], means[0]), dot(change[1], means[1]),
                               dot(change[2], means[2])};
    VecF64 normal[3];
    VecF64 shear[3];
    UNROLLED
    for (size_t a = 0; a < 3; a++) {
        const size_t b = (a + 1) % 3;
        const size_t c = (a + 2) % 3;
        normal[a] = dot(constant3(constants, SOLID_NORMAL + 3 * a), stretches);
        shear[a] = constant(constants, SOLID_SHEAR + a) *
                   (dot(change[b], means[c]) + dot(change[c], means[b]));
    }
    tractions[0] = solid_combine(tangents, (Vec3F64){normal[0], shear[2], shear[1]});
    tractions[1] = solid_combine(tangents, (Vec3F64){shear[2], normal[1], shear[0]});
    tractions[2] = solid_combine(tangents, (Vec3F64){shear[1], shear[0], normal[2]});
}

INLINE Vec3F64 solid_force(const double *constants, const Vec3F64 *tractions, size_t end)
{
    return solid_combine(tractions, constant3(constants, SOLID_GRADIENTS + 3 * end));
}

ELEMENT_KERNEL(solid, bs_solid_element, BS_SOLID_NODES, 3, SOLID_ROWS, false);
