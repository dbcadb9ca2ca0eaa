#include "model/elements/edge.h"

#include "model/elements/strain.h"

Strain bs_strain_edge(const BeadSystem *system, const Edge *edge, const Vec3 *displacement)
{
    const Vec3 rest = bs_span(system, edge->ends[0], edge->ends[1]);
    const Vec3 change = bs_sub(displacement[edge->ends[1]], displacement[edge->ends[0]]);
    const Vec3 now = bs_add(rest, change);
    const double inverse = 1.0 / bs_length(rest);
    return bs_strain_between(edge->ends, 0.5 * inverse * bs_dot(change, bs_add(rest, now)),
                             bs_scale(inverse, now));
}

/* `arms` run from the edge's first end to its second end and to its two wings. */
static void small_angle(const Edge *edge, const Vec3 arms[3], Strain *strain)
{
    for (size_t i = 0; i < 3; i++) {
        strain->gradient[i + 1] =
            bs_scale(edge->fold_gain, bs_cross(arms[(i + 1) % 3], arms[(i + 2) % 3]));
    }
    const double volume = bs_dot(bs_cross(arms[0], arms[1]), arms[2]);
    strain->value = edge->fold_gain * (volume - edge->rest_fold);
}

static Fold fold_of(const Vec3 arms[3])
{
    const Vec3 left = bs_cross(arms[0], arms[1]);
    return (Fold){bs_length(arms[0]) * bs_dot(left, arms[2]),
                  bs_dot(left, bs_cross(arms[2], arms[0]))};
}

Fold bs_edge_fold(const BeadSystem *system, const Edge *edge)
{
    return fold_of((const Vec3[]){bs_span(system, edge->ends[0], edge->ends[1]),
                                  bs_span(system, edge->ends[0], edge->wings[0]),
                                  bs_span(system, edge->ends[0], edge->wings[1])});
}

/* `gain` times the gradient of the dihedral angle. A wing turns the hinge by its motion along its
 * triangle's normal over its height. The edge's ends take the opposite, shared by where the wing's
 * foot lies between them. */
static void dihedral_gradient(const Vec3 arms[3], double gain, Strain *strain)
{
    const double length = bs_length(arms[0]);
    const Vec3 normals[2] = {bs_cross(arms[0], arms[1]), bs_cross(arms[2], arms[0])};
    for (size_t w = 0; w < 2; w++) {
        const Vec3 turn = bs_scale(gain * length / bs_dot(normals[w], normals[w]), normals[w]);
        const double foot = bs_dot(arms[w + 1], arms[0]) / (length * length);
        strain->gradient[w + 2] = turn;
        strain->gradient[1] = bs_add_scaled(strain->gradient[1], -foot, turn);
    }
}

static void exact_angle(double rest_angle, const Vec3 arms[3], Strain *strain)
{
    const Vec3 normals[2] = {bs_cross(arms[0], arms[1]), bs_cross(arms[2], arms[0])};
    const double angle =
        atan2(bs_dot(normals[0], arms[2]), bs_dot(normals[0], normals[1]) / bs_length(arms[0]));
    strain->value = remainder(angle - rest_angle, 2.0 * M_PI);
    dihedral_gradient(arms, 1.0, strain);
}

static void half_tangent(Fold rest, const Vec3 arms[3], Strain *strain)
{
    const Fold now = fold_of(arms);
    const double sine = now.sine * rest.cosine - now.cosine * rest.sine;
    const double cosine = now.cosine * rest.cosine + now.sine * rest.sine;
    const double tangent = sine / (cosine + sqrt(sine * sine + cosine * cosine));
    strain->value = 2.0 * tangent;
    dihedral_gradient(arms, 1.0 + tangent * tangent, strain);
}

/* A translation changes no angle, so the first node's gradient cancels the others'. */
static void complete_gradient(Strain *strain)
{
    for (size_t i = 1; i < 4; i++) {
        strain->gradient[0] = bs_sub(strain->gradient[0], strain->gradient[i]);
    }
}

Strain bs_strain_hinge(const BeadSystem *system, const Edge *edge, const Vec3 *displacement)
{
    if (edge->hinge == BS_NO_HINGE) {
        return (Strain){0};
    }
    Strain strain = {.count = 4,
                     .nodes = {edge->ends[0], edge->ends[1], edge->wings[0], edge->wings[1]}};
    Vec3 arms[3];
    for (size_t i = 0; i < 3; i++) {
        const size_t tip = strain.nodes[i + 1];
        arms[i] = bs_add(bs_span(system, edge->ends[0], tip),
                         bs_sub(displacement[tip], displacement[edge->ends[0]]));
    }
    if (edge->hinge == BS_SMALL_ANGLE_HINGE) {
        small_angle(edge, arms, &strain);
    } else if (edge->hinge == BS_SPLIT_HINGE) {
        half_tangent(edge->split.rest, arms, &strain);
    } else {
        exact_angle(edge->rest_fold, arms, &strain);
    }
    complete_gradient(&strain);
    return strain;
}

Strain bs_strain_dihedral(const Vec3 *flat, const size_t nodes[4], const Vec3 *displacement)
{
    Strain strain = {.count = 4, .nodes = {nodes[0], nodes[1], nodes[2], nodes[3]}};
    Vec3 arms[3];
    for (size_t i = 0; i < 3; i++) {
        arms[i] = bs_add(bs_sub(flat[nodes[i + 1]], flat[nodes[0]]),
                         bs_sub(displacement[nodes[i + 1]], displacement[nodes[0]]));
    }
    exact_angle(0.0, arms, &strain);
    complete_gradient(&strain);
    return strain;
}

static double energy(const BeadSystem *system, const void *element, const Vec3 *displacement,
                     Vec3 *forces)
{
    const Edge *edge = element;
    if (edge->tension == 0.0) {
        return 0.0;
    }
    const double length = bs_length(bs_span(system, edge->ends[0], edge->ends[1]));
    return bs_isotropic_energy(bs_isotropic_between(edge->ends, edge->tension / length),
                               displacement, forces);
}

static Link link_of(const void *element, size_t index)
{
    (void)index;
    const Edge *edge = element;
    return (Link){{edge->ends[0], edge->ends[1]}, edge->rest_length};
}

/* It has no tangent of its own: a triangle's includes the whole tension in its edges. */
const ElementType bs_edge_element = {
    .size = sizeof(Edge),
    .arity = 2,
    .energy = energy,
    .link_count = 1,
    .link = link_of,
    .sheet = true,
};
