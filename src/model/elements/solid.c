#include "model/elements/solid.h"

#include "model/system.h"

typedef struct {
    Vec3 tangents[3]; /* the columns of F */
    Vec3 stress[3];   /* the second Piola-Kirchhoff stress, Pa */
    double energy;
} PointState;

static void add_dyad(Vec3 columns[3], Vec3 vector, Vec3 gradient)
{
    columns[0] = bs_add_scaled(columns[0], gradient.x, vector);
    columns[1] = bs_add_scaled(columns[1], gradient.y, vector);
    columns[2] = bs_add_scaled(columns[2], gradient.z, vector);
}

static Vec3 times(const Vec3 columns[3], Vec3 vector)
{
    return bs_add_scaled(bs_add_scaled(bs_scale(vector.x, columns[0]), vector.y, columns[1]),
                         vector.z, columns[2]);
}

void bs_solid_point_axes(const BeadSystem *system, const SolidPoint *point, Vec3 axes[3])
{
    axes[0] = axes[1] = axes[2] = (Vec3){0};
    for (size_t i = 1; i < point->count; i++) {
        add_dyad(axes, bs_span(system, point->nodes[0], point->nodes[i]), point->gradients[i]);
    }
}

void bs_solid_point_map(const BeadSystem *system, SolidPoint *point)
{
    Vec3 jacobian[3];
    bs_solid_point_axes(system, point, jacobian);
    const double determinant = bs_dot(jacobian[0], bs_cross(jacobian[1], jacobian[2]));
    Vec3 duals[3];
    for (size_t a = 0; a < 3; a++) {
        duals[a] =
            bs_scale(1.0 / determinant, bs_cross(jacobian[(a + 1) % 3], jacobian[(a + 2) % 3]));
        point->lengths[a] = bs_length(bs_span(system, point->nodes[0], point->nodes[a + 1]));
    }
    for (size_t i = 0; i < BS_SOLID_NODES; i++) {
        point->nodes[i] = point->nodes[i < point->count ? i : 0];
        point->gradients[i] = i < point->count ? times(duals, point->gradients[i]) : (Vec3){0};
    }
    point->volume *= determinant;
}

/* The strain is formed from the displacement's gradient, so that a small one keeps its digits. */
static PointState state_of(const BeadSystem *system, const SolidPoint *point,
                           const Vec3 *displacement)
{
    Vec3 rest[3];
    Vec3 change[3] = {{0}};
    bs_solid_point_axes(system, point, rest);
    for (size_t i = 1; i < point->count; i++) {
        add_dyad(change, bs_sub(displacement[point->nodes[i]], displacement[point->nodes[0]]),
                 point->gradients[i]);
    }
    PointState state = {0};
    double stretches[3];
    for (size_t a = 0; a < 3; a++) {
        state.tangents[a] = bs_add(rest[a], change[a]);
        stretches[a] = bs_dot(change[a], bs_add_scaled(rest[a], 0.5, change[a]));
    }
    double normal[3];
    double shear[3];
    for (size_t a = 0; a < 3; a++) {
        const size_t b = (a + 1) % 3;
        const size_t c = (a + 2) % 3;
        const double angle = bs_dot(change[b], state.tangents[c]) + bs_dot(rest[b], change[c]);
        const double *row = point->elasticity->normal[a];
        normal[a] = row[0] * stretches[0] + row[1] * stretches[1] + row[2] * stretches[2];
        shear[a] = point->elasticity->shear[a] * angle;
        state.energy += 0.5 * point->volume * (normal[a] * stretches[a] + shear[a] * angle);
    }
    state.stress[0] = (Vec3){normal[0], shear[2], shear[1]};
    state.stress[1] = (Vec3){shear[2], normal[1], shear[0]};
    state.stress[2] = (Vec3){shear[1], shear[0], normal[2]};
    return state;
}

static double energy(const BeadSystem *system, const void *element, const Vec3 *displacement,
                     Vec3 *forces)
{
    const SolidPoint *point = element;
    const PointState state = state_of(system, point, displacement);
    Vec3 traction[3];
    for (size_t a = 0; forces && a < 3; a++) {
        traction[a] = bs_scale(-point->volume, times(state.tangents, state.stress[a]));
    }
    for (size_t i = 0; forces && i < point->count; i++) {
        Vec3 *force = &forces[point->nodes[i]];
        *force = bs_add(*force, times(traction, point->gradients[i]));
    }
    return state.energy;
}

/* The gradients of the three stretches and the three shears with respect to one node. */
static void strain_gradients(const Vec3 tangents[3], Vec3 gradient, Vec3 rows[6])
{
    const double slopes[3] = {gradient.x, gradient.y, gradient.z};
    for (size_t a = 0; a < 3; a++) {
        const size_t b = (a + 1) % 3;
        const size_t c = (a + 2) % 3;
        rows[a] = bs_scale(slopes[a], tangents[a]);
        rows[3 + a] = bs_add_scaled(bs_scale(slopes[b], tangents[c]), slopes[c], tangents[b]);
    }
}

/* K = volume (B' C B + g' S g), the material and the geometric stiffness. */
static void add_tangent(const BeadSystem *system, const void *element, const Vec3 *displacement,
                        const Tangent *tangent)
{
    const SolidPoint *point = element;
    const Elasticity *law = point->elasticity;
    const PointState state = state_of(system, point, displacement);
    Vec3 strains[BS_SOLID_NODES][6];
    for (size_t j = 0; j < point->count; j++) {
        strain_gradients(state.tangents, point->gradients[j], strains[j]);
        Vec3 stresses[6];
        for (size_t a = 0; a < 3; a++) {
            const Vec3 row = {law->normal[a][0], law->normal[a][1], law->normal[a][2]};
            stresses[a] = times(strains[j], bs_scale(point->volume, row));
            stresses[3 + a] = bs_scale(point->volume * law->shear[a], strains[j][3 + a]);
        }
        const Vec3 pull = bs_scale(point->volume, times(state.stress, point->gradients[j]));
        for (size_t i = 0; i <= j; i++) {
            const double geometric = bs_dot(point->gradients[i], pull);
            Vec3 rows[3] = {{geometric, 0.0, 0.0}, {0.0, geometric, 0.0}, {0.0, 0.0, geometric}};
            for (size_t k = 0; k < 6; k++) {
                add_dyad(rows, stresses[k], strains[i][k]);
            }
            tangent->add_block(tangent, point->nodes[i], point->nodes[j], rows);
        }
    }
}

static double strain_capacity(const BeadSystem *system, const void *element)
{
    (void)system;
    const SolidPoint *point = element;
    return point->volume * point->elasticity->normal[0][0];
}

static Link link_of(const void *element, size_t index)
{
    const SolidPoint *point = element;
    return (Link){{point->nodes[0], point->nodes[index + 1]}, point->lengths[index]};
}

const ElementType bs_solid_element = {
    .size = sizeof(SolidPoint),
    .arity = BS_SOLID_NODES,
    .cost = 12.0,
    .energy = energy,
    .tangent = add_tangent,
    .strain_capacity = strain_capacity,
    .link_count = 3,
    .link = link_of,
};
