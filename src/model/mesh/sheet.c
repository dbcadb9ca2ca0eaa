#include "model/mesh/sheet.h"

#include "model/mesh/facet.h"

/* A small-angle hinge reads its angle from a volume, which also changes as its triangles stretch,
 * in proportion to the rest angle. That error is within thin-shell theory's own while the angle is
 * under the first limit (radians), or under the second if angle * thickness / edge length is under
 * the third. */
static const double small_angle_limit = 0.3;
static const double thin_small_angle_limit = 0.8;
static const double thinness = 0.15;

static double wing_height(const BeadSystem *system, const Edge *edge, size_t wing)
{
    const Vec3 along = bs_unit(bs_span(system, edge->ends[0], edge->ends[1]));
    return bs_length(bs_cross(along, bs_span(system, edge->ends[0], edge->wings[wing])));
}

/* Two triangles share a hinge's angle in proportion to their heights, which keeps a uniform
 * curvature exact where the spacing changes. Against the anchor of a clamped rim, the triangle
 * takes the whole angle. */
static void set_bending(const BeadSystem *system, Triangle *triangle, const FacetShape *shape,
                        const Facet *facet)
{
    double shares[3] = {1.0, 1.0, 1.0};
    for (size_t i = 0; i < 3; i++) {
        const Edge *edge = &system->edges[triangle->edges[i]];
        if (edge->hinge != BS_NO_HINGE && bs_node_is_bead(&system->nodes[edge->wings[1]])) {
            shares[i] = 2.0 * shape->area / shape->lengths[i] /
                        (wing_height(system, edge, 0) + wing_height(system, edge, 1));
        }
    }
    bs_facet_bending(shape, facet, shares, triangle->bend);
    bs_facet_release_rim(system, triangle);
    /* Without a grain, the boundary layer is as a rule within the lattice's own error. */
    for (size_t i = 0; i < 3 && !bs_material_is_isotropic(facet->material); i++) {
        const Edge *edge = &system->edges[triangle->edges[i]];
        if (edge->wings[1] == BS_NONE && system->nodes[edge->ends[0]].kind == BS_FREE) {
            bs_facet_soften_free_rim(triangle, shape, facet, i);
        }
    }
}

/* A uniform tension loads each side by tension * length * cot(opposite angle) / 2. */
static void set_tension(BeadSystem *system, const Triangle *triangle, const FacetShape *shape,
                        const Facet *facet, double tension)
{
    const double strain =
        tension * (1.0 - facet->material->poisson) / (facet->material->young * facet->thickness);
    for (size_t i = 0; i < 3; i++) {
        Edge *edge = &system->edges[triangle->edges[i]];
        const double half_cotangent =
            -shape->area * bs_dot(shape->slopes[(i + 1) % 3], shape->slopes[(i + 2) % 3]);
        edge->tension += tension * shape->lengths[i] * half_cotangent;
        edge->rest_length = shape->lengths[i] / (1.0 + strain);
    }
}

/* Once for each of the edge's triangles. */
static void set_hinge(const BeadSystem *system, Edge *edge, double thickness)
{
    const Vec3 along = bs_span(system, edge->ends[0], edge->ends[1]);
    const Vec3 right = bs_span(system, edge->ends[0], edge->wings[1]);
    const Vec3 left_normal = bs_cross(along, bs_span(system, edge->ends[0], edge->wings[0]));
    /* These are the sine and the cosine of the dihedral angle, times one volume. */
    const double sine = bs_dot(left_normal, right);
    const double cosine = bs_dot(left_normal, bs_cross(right, along)) / bs_length(along);
    const double angle = atan2(sine, cosine);
    const double limit = fmin(thin_small_angle_limit, thinness * bs_length(along) / thickness);
    const bool small_angle =
        edge->hinge != BS_EXACT_ANGLE_HINGE && fabs(angle) < fmax(small_angle_limit, limit);
    edge->hinge = small_angle ? BS_SMALL_ANGLE_HINGE : BS_EXACT_ANGLE_HINGE;
    edge->rest_fold = small_angle ? sine : angle;
    edge->fold_gain = small_angle ? 1.0 / cosine : 1.0;
}

bool bs_sheet_add(BeadSystem *system, const Mesh *mesh, double tension, double *bandwidth,
                  Error *error)
{
    const size_t first_edge = system->edge_count;
    const size_t first_triangle = system->triangle_count;
    const bool hinged = tension == 0.0;
    if (!bs_mesh_connect(system, mesh, error) ||
        !bs_mesh_anchor_clamped_rim(system, first_edge, error)) {
        return false;
    }
    for (size_t side = 0; hinged && side < 3 * mesh->count; side++) {
        Edge *edge = &system->edges[system->triangles[first_triangle + side / 3].edges[side % 3]];
        if (edge->wings[1] != BS_NONE) {
            set_hinge(system, edge, mesh->facets[side / 3].thickness);
        }
    }
    double area = 0.0;
    double period = 0.0;
    for (size_t t = 0; t < mesh->count; t++) {
        Triangle *triangle = &system->triangles[first_triangle + t];
        const Facet *facet = &mesh->facets[t];
        const FacetShape shape = bs_facet_shape(system, triangle);
        bs_facet_add(system, triangle, &shape, facet);
        set_tension(system, triangle, &shape, facet, tension);
        if (hinged) {
            set_bending(system, triangle, &shape, facet);
        }
        area += shape.area;
        period += shape.area / bs_facet_bandwidth(&shape, facet, tension);
    }
    *bandwidth = area / period;
    return true;
}
