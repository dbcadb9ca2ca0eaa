#include "model/elements/triangle.h"

#include "model/elements/edge.h"
#include "model/elements/strain.h"

#include <string.h>

/* The most nodes that a triangle's bending moves. */
enum { BENDING_NODES = 12 };

static double quadratic(const double form[3][3], const Strain strains[3], double gain, Vec3 *forces)
{
    double energy = 0.0;
    for (size_t i = 0; i < 3; i++) {
        const double stress = form[i][0] * strains[0].value + form[i][1] * strains[1].value +
                              form[i][2] * strains[2].value;
        bs_strain_apply(&strains[i], gain * stress, forces);
        energy += 0.5 * stress * strains[i].value;
    }
    return energy;
}

static double stretching(const BeadSystem *system, const void *element, const Vec3 *displacement,
                         Vec3 *forces)
{
    const Triangle *triangle = element;
    Strain elongations[3];
    for (size_t i = 0; i < 3; i++) {
        elongations[i] = bs_strain_edge(system, &system->edges[triangle->edges[i]], displacement);
    }
    return quadratic(triangle->stretch, elongations, 1.0, forces);
}

double bs_triangle_split_weight(const BeadSystem *system, const Triangle *triangle, size_t side,
                                size_t k)
{
    const double weight = system->edges[triangle->edges[side]].split.weights[k];
    return bs_triangle_is_left(system, triangle, side) ? weight : (k == 0) - weight;
}

/* The hinges that a triangle off the lattice bends with: its own, and its neighbours'. */
typedef struct {
    size_t count;
    const Edge *edges[9];
    double weights[9][3]; /* of each one's angle in the triangle's three turns */
} Stencil;

static Stencil stencil_of(const BeadSystem *system, const Triangle *triangle)
{
    Stencil stencil = {0};
    for (size_t i = 0; i < 3; i++) {
        const Edge *own = &system->edges[triangle->edges[i]];
        for (size_t k = 0; own->hinge != BS_NO_HINGE && k < BS_SPLIT_ANGLES; k++) {
            const Edge *edge = own + own->split.offsets[k];
            size_t h = 0;
            while (h < stencil.count && stencil.edges[h] != edge) {
                h++;
            }
            if (edge->hinge != BS_NO_HINGE) {
                stencil.count += h == stencil.count;
                stencil.edges[h] = edge;
                stencil.weights[h][i] += bs_triangle_split_weight(system, triangle, i, k);
            }
        }
    }
    return stencil;
}

static double dot3(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static double split_bending(const BeadSystem *system, const Triangle *triangle,
                            const Vec3 *displacement, double gain, Vec3 *forces)
{
    const Stencil stencil = stencil_of(system, triangle);
    Strain angles[BS_COUNT_OF(stencil.edges)];
    double turns[3] = {0};
    for (size_t h = 0; h < stencil.count; h++) {
        angles[h] = bs_strain_hinge(system, stencil.edges[h], displacement);
        for (size_t i = 0; i < 3; i++) {
            turns[i] += stencil.weights[h][i] * angles[h].value;
        }
    }
    const double moments[3] = {dot3(triangle->bend[0], turns), dot3(triangle->bend[1], turns),
                               dot3(triangle->bend[2], turns)};
    for (size_t h = 0; h < stencil.count; h++) {
        bs_strain_apply(&angles[h], gain * dot3(stencil.weights[h], moments), forces);
    }
    return 0.5 * dot3(moments, turns);
}

/* The index of a node in a list, which gains it if it is new. */
static size_t place_of(size_t node, size_t *nodes, size_t *count)
{
    size_t place = 0;
    while (place < *count && nodes[place] != node) {
        place++;
    }
    *count += place == *count;
    nodes[place] = node;
    return place;
}

static void add_split_tangent(const BeadSystem *system, const Triangle *triangle,
                              const Vec3 *displacement, const Tangent *tangent)
{
    const Stencil stencil = stencil_of(system, triangle);
    size_t nodes[BENDING_NODES];
    size_t count = 0;
    Vec3 turns[BENDING_NODES][3] = {0}; /* the gradient of each turn at each node */
    for (size_t h = 0; h < stencil.count; h++) {
        const Strain angle = bs_strain_hinge(system, stencil.edges[h], displacement);
        for (size_t n = 0; n < angle.count; n++) {
            Vec3 *gradients = turns[place_of(angle.nodes[n], nodes, &count)];
            for (size_t i = 0; i < 3; i++) {
                gradients[i] =
                    bs_add_scaled(gradients[i], stencil.weights[h][i], angle.gradient[n]);
            }
        }
    }
    for (size_t a = 0; a < count; a++) {
        Vec3 moments[3] = {0};
        for (size_t k = 0; k < 9; k++) {
            moments[k / 3] =
                bs_add_scaled(moments[k / 3], triangle->bend[k / 3][k % 3], turns[a][k % 3]);
        }
        for (size_t b = a; b < count; b++) {
            Vec3 rows[3] = {0};
            for (size_t i = 0; i < 3; i++) {
                rows[0] = bs_add_scaled(rows[0], moments[i].x, turns[b][i]);
                rows[1] = bs_add_scaled(rows[1], moments[i].y, turns[b][i]);
                rows[2] = bs_add_scaled(rows[2], moments[i].z, turns[b][i]);
            }
            tangent->add_block(tangent, nodes[a], nodes[b], rows);
        }
    }
}

static double bending(const BeadSystem *system, const void *element, const Vec3 *displacement,
                      double gain, Vec3 *forces)
{
    const Triangle *triangle = element;
    if (!bs_triangle_on_lattice(triangle)) {
        return split_bending(system, triangle, displacement, gain, forces);
    }
    Strain angles[3];
    for (size_t i = 0; i < 3; i++) {
        angles[i] = bs_strain_hinge(system, &system->edges[triangle->edges[i]], displacement);
    }
    return quadratic(triangle->bend, angles, gain, forces);
}

static void add_tangent(const BeadSystem *system, const void *element, const Vec3 *displacement,
                        const Tangent *tangent)
{
    const Triangle *triangle = element;
    const bool split = !bs_triangle_on_lattice(triangle);
    if (split) {
        add_split_tangent(system, triangle, displacement, tangent);
    }
    Strain elongations[3];
    Strain angles[3];
    for (size_t i = 0; i < 3; i++) {
        const Edge *edge = &system->edges[triangle->edges[i]];
        elongations[i] = bs_strain_edge(system, edge, displacement);
        angles[i] = split ? (Strain){0} : bs_strain_hinge(system, edge, displacement);
    }
    for (size_t i = 0; i < 3; i++) {
        const Edge *edge = &system->edges[triangle->edges[i]];
        double tension = bs_triangle_is_left(system, triangle, i) ? edge->tension : 0.0;
        for (size_t j = 0; j < 3; j++) {
            tangent->add(tangent, &elongations[i], &elongations[j], triangle->stretch[i][j]);
            tangent->add(tangent, &angles[i], &angles[j], triangle->bend[i][j]);
            tension += triangle->stretch[i][j] * elongations[j].value;
        }
        const double length = bs_length(bs_span(system, edge->ends[0], edge->ends[1]));
        bs_isotropic_tangent(bs_isotropic_between(edge->ends, tension / length), tangent);
    }
}

/* As if all three sides were like the first. */
static double strain_capacity(const BeadSystem *system, const void *element)
{
    const Triangle *triangle = element;
    return 3.0 * triangle->stretch[0][0] * pow(system->edges[triangle->edges[0]].rest_length, 2);
}

static size_t stencil_wings(const BeadSystem *system, const Triangle *triangle, size_t *nodes)
{
    const Stencil stencil = stencil_of(system, triangle);
    size_t all[BENDING_NODES] = {triangle->corners[0], triangle->corners[1], triangle->corners[2]};
    size_t count = 3;
    for (size_t w = 0; w < 2 * stencil.count; w++) {
        place_of(stencil.edges[w / 2]->wings[w % 2], all, &count);
    }
    memcpy(nodes, all + 3, (count - 3) * sizeof(*nodes));
    return count - 3;
}

static size_t far_wings(const BeadSystem *system, const void *element, size_t *nodes)
{
    const Triangle *triangle = element;
    if (!bs_triangle_on_lattice(triangle)) {
        return stencil_wings(system, triangle, nodes);
    }
    size_t count = 0;
    for (size_t i = 0; i < 3; i++) {
        const Edge *edge = &system->edges[triangle->edges[i]];
        if (edge->hinge != BS_NO_HINGE) {
            nodes[count++] = edge->wings[bs_triangle_is_left(system, triangle, i)];
        }
    }
    return count;
}

/* Its cost depends on the step plan, so the cost model counts sheets apart. */
const ElementType bs_triangle_element = {
    .size = sizeof(Triangle),
    .arity = 3,
    .energy = stretching,
    .tangent = add_tangent,
    .strain_capacity = strain_capacity,
    .sheet = true,
    .bending = bending,
    .neighbours = far_wings,
};
