#include "acoustics/rings/rings.h"

#include "base/lapack.h"
#include "base/quadrature.h"

/* Beyond these, even the coarsest mesh takes too much memory. */
enum { MOST_PIECES = 150, MOST_SPLINES = 700 };

/* Radians of the shortest wave in the air that a span may hold, on a surface that moves and on a
 * wall. The first is less, so that slow modes are not heard through the splines' ripple. */
static const double moving_wave = 1.6;
static const double still_wave = 2.0;
/* Radians of a mode's own wave in a span, at which its added mass is right to about 1%. */
static const double resolved_wave = 2.1;
/* The spans along the longest surface that moves, and the grading, unless they cost too much. */
static const double moving_spans = 18.0;
static const double finest_grading = 0.02;
/* The samples' step, and the least and most that `top` is cut to, all times the diameter. */
static const double step_phase = 1.3;
static const double least_phase = 6.0;
static const double most_phase = 200.0;
/* Under this, the mesh is coarsened as well. */
static const double scant_phase = 25.0;
/* The viscous boundary layer at 50 Hz, where a vent matters most, m. */
static const double vent_layer = 3e-4;
/* The CPU seconds that a sweep may take at normal effort. */
static const double budget = 0.25;

typedef struct {
    double top, diameter;
    double radius, moving_radius, moving_length; /* the largest of each */
    RingSpacing spacing;
    double resolved;
    size_t harmonics;
} Layout;

RingNode bs_ring_node(const RingMesh *mesh, const RingElement *element, double s, double weight)
{
    const RingPoint point = bs_ring_point(mesh, element, s);
    RingNode node = {.r = point.place.x,
                     .z = point.place.z,
                     .dr = (float)(weight * point.slope.x),
                     .dz = (float)(weight * point.slope.z)};
    for (size_t k = 0; k < BS_RING_ORDER; k++) {
        node.values[k] = (float)point.values[k];
        node.curls[k] = (float)(weight * point.place.x * point.slopes[k]);
    }
    return node;
}

void bs_rings_spread(const Rings *rings, size_t block, const float complex *jump,
                     float complex *coefficients)
{
    memset(coefficients, 0, rings->mesh.spline_count * sizeof(*coefficients));
    for (size_t u = 0; u < rings->base.blocks[block].size; u++) {
        const RingUnknown *unknown = &rings->mesh.unknowns[u];
        coefficients[unknown->splines[0]] += unknown->signs[0] * jump[u];
        coefficients[unknown->splines[1]] += unknown->signs[1] * jump[u];
    }
}

static double norm_of(double complex value)
{
    return creal(value) * creal(value) + cimag(value) * cimag(value);
}

/* The coefficients of one element's splines. */
static void gather(const Rings *rings, size_t block, const float complex *jump, size_t first,
                   float complex coefficients[BS_RING_ORDER])
{
    for (size_t u = 0; u < rings->base.blocks[block].size; u++) {
        const RingUnknown *unknown = &rings->mesh.unknowns[u];
        for (size_t term = 0; term < 2; term++) {
            if (unknown->splines[term] - first < BS_RING_ORDER) {
                coefficients[unknown->splines[term] - first] += unknown->signs[term] * jump[u];
            }
        }
    }
}

/* Round a hole of radius a the jump falls as acos(a / r). Its gradient's square is integrated to
 * within a boundary layer of the edge. */
static double vent_slope(const Rings *rings, const RingVent *vent, const float complex *jump)
{
    float complex coefficients[BS_RING_ORDER] = {0};
    gather(rings, 0, jump, vent->first, coefficients);
    double complex value = 0.0;
    for (size_t k = 0; k < BS_RING_ORDER; k++) {
        value += vent->values[k] * coefficients[k];
    }
    return 4.0 / M_PI * log1p(0.5 * vent->radius / vent_layer) * norm_of(value);
}

static JumpIntegrals integrate(const Boundary *boundary, size_t block, const float complex *jump)
{
    const Rings *rings = (const Rings *)boundary;
    const double round = block == 0 ? 2.0 * M_PI : M_PI;
    JumpIntegrals sums = {0};
    for (size_t e = 0; e < rings->mesh.element_count; e++) {
        float complex coefficients[BS_RING_ORDER] = {0};
        gather(rings, block, jump, rings->mesh.elements[e].first, coefficients);
        for (size_t q = 0; q < BS_RING_NODES; q++) {
            const RingNode *node = &rings->nodes[e * BS_RING_NODES + q];
            double complex value = 0.0;
            double complex curl = 0.0;
            for (size_t k = 0; k < BS_RING_ORDER; k++) {
                value += node->values[k] * coefficients[k];
                curl += node->curls[k] * coefficients[k];
            }
            const double area = node->r * hypot((double)node->dr, (double)node->dz);
            sums.square += round * area * norm_of(value);
            sums.slope +=
                round * (norm_of(curl) / area + area * norm_of((double)block / node->r * value));
        }
    }
    for (size_t v = 0; block == 0 && v < rings->vent_count; v++) {
        sums.slope += vent_slope(rings, &rings->vents[v], jump);
    }
    return sums;
}

static const BoundaryMethods methods = {
    .assemble = bs_rings_assemble,
    .receive = bs_rings_receive,
    .far_size = bs_rings_far_size,
    .far_fields = bs_rings_far_fields,
    .integrate = integrate,
};

/* The radius of the sphere about a point of the axis that holds all the surfaces. */
static double radius_about(const Outline *outline, double z)
{
    double square = 0.0;
    for (size_t c = 0; c < outline->curve_count; c++) {
        const Profile profile = outline->curves[c].surface.profile;
        for (const ProfilePoint *at = profile.points; at < profile.points + profile.count; at++) {
            square = fmax(square, at->r * at->r + (at->z - z) * (at->z - z));
        }
    }
    return sqrt(square);
}

/* The centre of the least such sphere, by ternary search. */
static double centre_of(const Outline *outline)
{
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    for (size_t c = 0; c < outline->curve_count; c++) {
        low = fmin(low, outline->curves[c].low.z);
        high = fmax(high, outline->curves[c].high.z);
    }
    for (size_t step = 0; step < 24; step++) {
        const double third = (high - low) / 3.0;
        if (radius_about(outline, low + third) < radius_about(outline, high - third)) {
            high -= third;
        } else {
            low += third;
        }
    }
    return 0.5 * (low + high);
}

static Layout measure(const Outline *outline, double centre)
{
    Layout layout = {.diameter = 2.0 * radius_about(outline, centre)};
    for (const Generatrix *curve = outline->curves; curve < outline->curves + outline->curve_count;
         curve++) {
        layout.radius = fmax(layout.radius, curve->high.x);
        if (curve->surface.moves) {
            layout.moving_radius = fmax(layout.moving_radius, curve->high.x);
            layout.moving_length =
                fmax(layout.moving_length, fmax(curve->length, 0.5 * curve->high.x));
        }
    }
    return layout;
}

/* `fineness` is 1, or less for a mesh that must be coarser than usual. */
static void lay_out(Layout *layout, double top, double fineness)
{
    const double length = layout->moving_length > 0.0 ? layout->moving_length : layout->diameter;
    layout->top = top;
    layout->spacing =
        (RingSpacing){.moving = fmin(moving_wave / top, length / (moving_spans * fineness)),
                      .still = fmin(still_wave / top, layout->diameter / (moving_spans * fineness)),
                      .grading = finest_grading / (fineness * fineness * fineness)};
    layout->resolved = resolved_wave / layout->spacing.moving;
    const double round = top * layout->radius;
    layout->harmonics =
        2 + (size_t)fmax(round + 3.0 * cbrt(round) + 2.0, layout->resolved * layout->moving_radius);
}

/* CPU seconds to assemble and factorise every block at every sample, as measured on one core. */
static double cost_of(const Layout *layout, const Outline *outline, Arena *scratch)
{
    const double elements = (double)bs_ring_mesh_count(outline, layout->spacing, scratch);
    const double unknowns = elements + 2.0 * (double)outline->piece_count;
    const double harmonics = (double)layout->harmonics;
    const double samples = layout->top * layout->diameter / step_phase + 4.0;
    return samples * (4e-8 * elements * elements * (harmonics + 6.0) +
                      1.5e-10 * harmonics * unknowns * unknowns * (unknowns + 60.0));
}

/* Lowers the top until the cost is within the budget. */
static void afford(Layout *layout, const Outline *outline, BoundaryReach reach, Arena *scratch)
{
    const double least = least_phase / layout->diameter;
    double top = fmin(reach.top, most_phase * fmax(reach.effort, 1.0) / layout->diameter);
    double fineness = 1.0;
    lay_out(layout, top, fineness);
    while (fineness > 0.3 && cost_of(layout, outline, scratch) > budget * reach.effort) {
        fineness *= top * layout->diameter < scant_phase ? 0.95 : 1.0;
        top = fmin(top, fmax(0.95 * top, least));
        lay_out(layout, top, fineness);
    }
}

static void place_nodes(Rings *rings, double centre)
{
    RingMesh *mesh = &rings->mesh;
    for (size_t k = 0; k < mesh->spline_count; k++) {
        mesh->controls[k].z -= centre;
    }
    QuadraturePoint rule[BS_RING_NODES];
    bs_gauss_rule(BS_RING_NODES, rule);
    for (size_t q = 0; q < BS_RING_NODES * mesh->element_count; q++) {
        const RingElement *element = &mesh->elements[q / BS_RING_NODES];
        const QuadraturePoint at = bs_rule_on(rule[q % BS_RING_NODES], element->from, element->to);
        rings->nodes[q] = bs_ring_node(mesh, element, at.at, at.weight);
        rings->radius = fmax(rings->radius, rings->nodes[q].r);
    }
}

/* A vent in a stretch that another surface covers is closed. */
static void place_vent(Rings *rings, size_t curve, double s, double radius)
{
    const RingMesh *mesh = &rings->mesh;
    for (const RingElement *element = mesh->elements;
         element < mesh->elements + mesh->element_count; element++) {
        if (element->curve == curve && element->from <= s && s <= element->to) {
            RingVent *vent = &rings->vents[rings->vent_count++];
            *vent = (RingVent){.first = element->first, .radius = radius};
            memcpy(vent->values, bs_ring_point(mesh, element, s).values, sizeof(vent->values));
            return;
        }
    }
}

static void place_vents(Rings *rings, const Outline *outline)
{
    size_t count = 0;
    for (size_t c = 0; c < outline->curve_count; c++) {
        count += outline->curves[c].surface.vent_count;
    }
    rings->vents = BS_NEW(&rings->base.arena, RingVent, count);
    for (size_t c = 0; rings->vents && c < outline->curve_count; c++) {
        const Generatrix *curve = &outline->curves[c];
        for (size_t v = 0; v < curve->surface.vent_count; v++) {
            const Vent *vent = &curve->surface.vents[v];
            place_vent(rings, c, vent->fraction * curve->length, vent->radius);
        }
    }
}

static bool refuse(const Outline *outline, Error *error)
{
    double length = 0.0;
    for (size_t c = 0; c < outline->curve_count; c++) {
        length += outline->curves[c].length;
    }
    return BS_FAIL(error, BS_BAD_INPUT,
                   "the profiles of the parts and walls are too intricate for the air: %.3g m of "
                   "them make %zu pieces between corners and crossings; simplify them, or set air "
                   "to false",
                   length, outline->piece_count);
}

static bool build(Rings *rings, const Outline *outline, BoundaryReach reach, Arena *scratch,
                  Error *error)
{
    if (outline->piece_count > MOST_PIECES) {
        return refuse(outline, error);
    }
    Boundary *base = &rings->base;
    const double centre = centre_of(outline);
    Layout layout = measure(outline, centre);
    afford(&layout, outline, reach, scratch);
    rings->mesh = bs_ring_mesh_create(outline, layout.spacing, &base->arena);
    place_vents(rings, outline);
    rings->nodes = BS_NEW(&base->arena, RingNode, BS_RING_NODES * rings->mesh.element_count);
    BoundaryBlock *blocks = BS_NEW(&base->arena, BoundaryBlock, layout.harmonics);
    if (!bs_arena_ok(&base->arena, error) || !bs_arena_ok(scratch, error)) {
        return false;
    }
    if (rings->mesh.spline_count > MOST_SPLINES) {
        return refuse(outline, error);
    }
    place_nodes(rings, centre);
    rings->frame.origin = bs_add_scaled(rings->frame.origin, centre, rings->frame.axes[2]);
    blocks[0] = (BoundaryBlock){.size = rings->mesh.unknown_count, .phases = 1};
    for (size_t n = 1; n < layout.harmonics; n++) {
        blocks[n] = (BoundaryBlock){.size = rings->mesh.off_axis_count, .phases = 2};
    }
    *base = (Boundary){.methods = &methods,
                       .arena = base->arena,
                       .blocks = blocks,
                       .block_count = layout.harmonics,
                       .centre = rings->frame.origin,
                       .diameter = layout.diameter,
                       .step = step_phase / layout.diameter,
                       .top = layout.top,
                       .resolved = layout.resolved,
                       .hears_short_waves = true};
    return true;
}

Rings *bs_rings_create(const TurnedSurface *surfaces, size_t count, Frame frame,
                       BoundaryReach reach, Error *error)
{
    Arena arena = {0};
    Rings *rings = BS_NEW(&arena, Rings, 1);
    if (!bs_arena_ok(&arena, error)) {
        return NULL;
    }
    *rings = (Rings){.base.arena = arena, .frame = frame};
    Arena scratch = {0};
    const Outline outline = bs_outline_create(surfaces, count, &scratch);
    const bool ok = bs_arena_ok(&scratch, error) && bs_lapack_prepare(error) &&
                    build(rings, &outline, reach, &scratch, error);
    bs_arena_free(&scratch);
    if (!ok) {
        bs_boundary_destroy(&rings->base);
        return NULL;
    }
    return rings;
}
