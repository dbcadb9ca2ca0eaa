#include "geometry/remeshing/sizing.h"

#include "geometry/remeshing/decimate.h"
#include "geometry/remeshing/features.h"
#include "geometry/remeshing/isotropic.h"

enum { MEASUREMENTS = 2, MOST_TRIANGLES = 2000000 };

/* The largest spacing, over the square root of the area. A larger one would lose the shape. */
static const double most_spacing = 0.25;

/* How fast the size may grow with distance. */
static const double gradation = 0.4;

/* As fractions of the clearance at a thin wall: the detail that may be removed, and the sag of an
 * edge. */
static const double wall_detail = 0.2, wall_sag = 0.35;

/* In spacings: the least size, however thin a wall is. */
static const double least_size = 0.1;

/* A scan's noise has thin ridges and narrow clefts too. So no clearance counts as less than this
 * many spacings, or than half the solid's mean thickness if that is less. */
static const double least_clearance = 0.25;

typedef struct {
    HalfEdgeMesh *mesh;
    const Original *original;
    const Sizing *sizing;
    double spacing, least_clearance;
} Field;

static bool check_spacing(double area, double spacing, Error *error)
{
    if (!(area > 0.0)) {
        return BS_FAIL(error, BS_BAD_INPUT, "the surface has no area; give it some faces");
    }
    const double count = area / (sqrt(3.0) / 4.0 * spacing * spacing);
    return count <= MOST_TRIANGLES ||
           BS_FAIL(
               error, BS_BAD_INPUT,
               "the surface would need %.3g triangles, and %d is the most; use a larger spacing",
               count, MOST_TRIANGLES);
}

static double clearance_at(const Field *field, TreeHit at, double reach)
{
    return fmax(bs_original_clearance(field->original, at, reach), field->least_clearance);
}

/* For a mesh that still has the original's triangles. */
static void start_sizes(const Field *field)
{
    HalfEdgeMesh *mesh = field->mesh;
    const double shortest = field->sizing->shortest * field->spacing;
    for (size_t v = 0; v < mesh->vertex_count; v++) {
        mesh->vertices[v].size = field->spacing;
        mesh->vertices[v].shortest = shortest;
    }
    const Surface *surface = &field->original->faces.surface;
    for (size_t t = 0; field->sizing->keeps_walls && t < surface->triangle_count; t++) {
        const TreeHit centre = {t, bs_triangle_centre(bs_surface_triangle(surface, t)), 0.0};
        const double detail = wall_detail * clearance_at(field, centre, shortest / wall_detail);
        for (size_t e = 3 * t; e < 3 * t + 3; e++) {
            bs_edge_tail(mesh, e)->shortest = fmin(bs_edge_tail(mesh, e)->shortest, detail);
        }
    }
}

/* The size at which an edge's sag would be just allowable, or infinity if it is allowable now. */
static double size_for_sag(const Field *field, size_t edge)
{
    const HalfEdgeMesh *mesh = field->mesh;
    const Sizing *sizing = field->sizing;
    const Vec3 middle = bs_edge_middle(mesh, edge);
    const double length = bs_edge_length(mesh, edge);
    const double sag =
        bs_distance(bs_features_project(mesh, field->original, edge, middle), middle);
    double size = INFINITY;
    if (sag > sizing->turn * length / 8.0) {
        size =
            fmax(sizing->turn * length * length / (8.0 * sag), sizing->smallest * field->spacing);
    }
    if (sizing->keeps_walls && sag > wall_sag * field->least_clearance &&
        !mesh->edges[edge].sharp) {
        const TreeHit at =
            bs_original_on_face(field->original, middle, bs_edge_normal(mesh, edge), length);
        const double allowed = wall_sag * clearance_at(field, at, 2.0 * sag / wall_sag);
        if (sag > allowed) {
            size = fmin(size, fmax(length * sqrt(allowed / sag), least_size * field->spacing));
        }
    }
    return size;
}

/* Returns whether any size fell by enough to matter. */
static bool measure_sizes(const Field *field)
{
    const HalfEdgeMesh *mesh = field->mesh;
    bool fell = false;
    for (size_t e = 0; e < mesh->edge_count; e++) {
        if (bs_edge_is_first(mesh, e)) {
            const double size = size_for_sag(field, e);
            MeshVertex *ends[2] = {bs_edge_tail(mesh, e), bs_edge_head(mesh, e)};
            for (size_t i = 0; i < 2; i++) {
                fell = fell || size < 0.8 * ends[i]->size;
                ends[i]->size = fmin(ends[i]->size, size);
            }
        }
    }
    return fell;
}

static void grade_sizes(HalfEdgeMesh *mesh)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t e = 0; e < mesh->edge_count; e++) {
            if (bs_edge_is_first(mesh, e)) {
                MeshVertex *tail = bs_edge_tail(mesh, e), *head = bs_edge_head(mesh, e);
                MeshVertex *larger = tail->size > head->size ? tail : head;
                const double most =
                    fmin(tail->size, head->size) + gradation * bs_edge_length(mesh, e);
                changed = changed || larger->size > 1.05 * most;
                larger->size = fmin(larger->size, most);
                tail->shortest = fmin(tail->shortest, tail->size / 2.0);
                head->shortest = fmin(head->shortest, head->size / 2.0);
            }
        }
    }
}

bool bs_sizing_refine(HalfEdgeMesh *mesh, const Original *original, Error *error)
{
    grade_sizes(mesh);
    return bs_isotropic_adapt(mesh, original, error) && bs_isotropic_polish(mesh, original, error);
}

bool bs_sizing_remesh(HalfEdgeMesh *mesh, const Original *original, const Sizing *sizing,
                      double spacing, Error *error)
{
    const Surface *surface = &original->faces.surface;
    const double area = bs_surface_area(surface);
    if (!check_spacing(area, spacing, error) || !bs_half_edges_build(mesh, surface, error)) {
        return false;
    }
    spacing = fmin(spacing, most_spacing * sqrt(area));
    const Field field = {mesh, original, sizing, spacing,
                         fmin(least_clearance * spacing, bs_surface_volume(surface) / area)};
    start_sizes(&field);
    if (!bs_decimate(mesh, error)) {
        return false;
    }
    bs_features_mark(mesh, original, spacing);
    bool ok = bs_sizing_refine(mesh, original, error);
    for (size_t i = 0; ok && i < MEASUREMENTS && measure_sizes(&field); i++) {
        ok = bs_sizing_refine(mesh, original, error);
    }
    return ok;
}
