/* The modes of coaxial surfaces of revolution, as sources on ring elements. */
#include "acoustics/rings/rings.h"
#include "solver/air_field/shapes.h"
#include "solver/continuum/revolution.h"

/* Axes are one if they part by less than this share of a surface's size, anywhere on it. */
static const double axis_tolerance = 1e-4;

/* A part or a wall in the axes of the whole. */
typedef struct {
    TurnedSurface own; /* in its own axes */
    Frame frame;
} PlacedSurface;

/* An unknown's source is the sum of `weights` dotted with a shape's coefficients, from `first` to
 * before `end`. */
typedef struct {
    Vec3 *weights;
    size_t first, end;
    double size; /* the sum of the weights' lengths */
} Projection;

static size_t surface_limit(const ShapeRequest *request)
{
    return request->surfaces.system->part_count + request->surfaces.system->wall_count;
}

/* Whether a part or a wall, numbered in that order, is among the request's. One that is not turned
 * has no profile. */
static bool surface_of(const ShapeRequest *request, size_t index, PlacedSurface *surface)
{
    const BeadSystem *system = request->surfaces.system;
    if (index < system->part_count) {
        const Part *part = &system->parts[index];
        const Continuum *continuum = part->solid ? NULL : part->continuum;
        *surface = (PlacedSurface){.own.moves = true, .frame = part->frame};
        if (continuum) {
            surface->own.profile = continuum->profile;
            surface->own.fixed = continuum->rims[0].held || continuum->rims[1].held;
        }
        return request->surfaces.parts[index];
    }
    const Wall *wall = &system->walls[index - system->part_count];
    const Vec3 across = bs_normal_to(wall->axis);
    *surface = (PlacedSurface){{.profile = wall->profile,
                                .fixed = true,
                                .vents = wall->vents,
                                .vent_count = wall->vent_count},
                               {wall->origin, {across, bs_cross(wall->axis, across), wall->axis}}};
    return request->surfaces.walls[index - system->part_count];
}

static bool is_coaxial(const PlacedSurface *surface, const Frame *common)
{
    const double size = bs_profile_radius(surface->own.profile);
    const Vec3 origin = bs_frame_inside(common, surface->frame.origin);
    const Vec3 axis = bs_frame_unturn(common, surface->frame.axes[2]);
    return hypot(origin.x, origin.y) <= axis_tolerance * size &&
           hypot(axis.x, axis.y) <= axis_tolerance;
}

/* Whether a group has modes of one of the request's parts that are not its continuum's. */
static bool has_beads(const ShapeRequest *request, const AirGroup *group)
{
    for (size_t part = 0; part < request->surfaces.system->part_count; part++) {
        const bool beads = group->plan
                               ? group->part == part && bs_sheet_plan_has_mesh(group->plan, part)
                               : !group->subsystem || group->subsystem->parts[part] != BS_NONE;
        if (beads && request->surfaces.parts[part]) {
            return true;
        }
    }
    return false;
}

bool bs_ring_shapes_apply(const ShapeRequest *request)
{
    for (size_t g = 0; g < request->group_count; g++) {
        if (has_beads(request, &request->groups[g])) {
            return false;
        }
    }
    Frame common = {0};
    size_t count = 0;
    for (size_t index = 0; index < surface_limit(request); index++) {
        PlacedSurface surface;
        if (surface_of(request, index, &surface)) {
            common = count++ == 0 ? surface.frame : common;
            if (surface.own.profile.count == 0 || !is_coaxial(&surface, &common)) {
                return false;
            }
        }
    }
    return count > 0;
}

/* 1 or -1, as a frame's axis runs with the common one or against it. */
static double sense_of(const Frame *frame, const Frame *common)
{
    return copysign(1.0, bs_dot(frame->axes[2], common->axes[2]));
}

static TurnedSurface in_common_axes(const PlacedSurface *surface, const Frame *common, Arena *arena)
{
    const Profile own = surface->own.profile;
    ProfilePoint *points = bs_arena_copy(arena, own.points, own.count, 0, sizeof(ProfilePoint));
    const double height = bs_frame_inside(common, surface->frame.origin).z;
    for (size_t i = 0; points && i < own.count; i++) {
        points[i].z = height + sense_of(&surface->frame, common) * points[i].z;
    }
    TurnedSurface turned = surface->own;
    turned.profile.points = points;
    return turned;
}

/* Adds the integrals over a stretch that lies in one element and in one of the meridian's spans. */
static void project_stretch(const Rings *rings, const RingElement *element,
                            const Meridian *meridian, const QuadraturePoint *rule,
                            const double ends[2], Vec3 *moments)
{
    for (size_t q = 0; q < BS_SPLINE_ORDER; q++) {
        const MeridianNode node = bs_meridian_node(meridian, bs_rule_on(rule[q], ends[0], ends[1]));
        const RingPoint point = bs_ring_point(&rings->mesh, element, node.s);
        for (size_t i = 0; i < BS_RING_ORDER; i++) {
            Vec3 *row = moments + (element->first + i) * meridian->spline.count;
            for (size_t j = 0; j < BS_SPLINE_ORDER; j++) {
                Vec3 *moment = &row[node.point.basis.first + j];
                *moment =
                    bs_add_scaled(*moment, node.area * point.values[i] * node.point.basis.values[j],
                                  node.point.normal);
            }
        }
    }
}

/* The integrals of each of the air's splines times each of a meridian's and its normal, for one
 * radian. They are exact, so a mode's waves may be far shorter than the air's elements. */
static Vec3 *moments_of(const Rings *rings, size_t curve, const Meridian *meridian, Arena *arena)
{
    const RingMesh *mesh = &rings->mesh;
    Vec3 *moments = BS_NEW(arena, Vec3, mesh->spline_count * meridian->spline.count);
    QuadraturePoint rule[BS_SPLINE_ORDER];
    bs_gauss_rule(BS_SPLINE_ORDER, rule);
    for (size_t e = 0; moments && e < mesh->element_count; e++) {
        const RingElement *element = &mesh->elements[e];
        for (size_t span = 0; element->curve == curve && span < meridian->span_count; span++) {
            const double ends[2] = {fmax(element->from, meridian->breaks[span]),
                                    fmin(element->to, meridian->breaks[span + 1])};
            if (ends[0] < ends[1]) {
                project_stretch(rings, element, meridian, rule, ends, moments);
            }
        }
    }
    return moments;
}

/* Turning a surface over reverses its normal in the common axes, so `sense` is a factor. */
static Projection *projections_of(const Rings *rings, size_t curve, const Meridian *meridian,
                                  double sense, Arena *arena)
{
    const size_t count = meridian->spline.count;
    const Vec3 *moments = moments_of(rings, curve, meridian, arena);
    Projection *projections = BS_NEW(arena, Projection, rings->mesh.unknown_count);
    Vec3 *weights = BS_NEW(arena, Vec3, rings->mesh.unknown_count * count);
    for (size_t u = 0; u < rings->mesh.unknown_count && !arena->failed; u++) {
        const RingUnknown *unknown = &rings->mesh.unknowns[u];
        Projection *projection = &projections[u];
        projection->weights = weights + u * count;
        for (size_t k = 0; k < count; k++) {
            Vec3 *weight = &projection->weights[k];
            for (size_t term = 0; term < 2; term++) {
                *weight = bs_add_scaled(*weight, sense * (double)unknown->signs[term],
                                        moments[unknown->splines[term] * count + k]);
            }
            if (bs_dot(*weight, *weight) > 0.0) {
                projection->first = projection->end == 0 ? k : projection->first;
                projection->end = k + 1;
                projection->size += bs_length(*weight);
            }
        }
    }
    return projections;
}

/* Returns whether the shape moves the surface along its normal by more than rounding does. */
static bool project(const Projection *projections, size_t size, size_t n, const Vec3 *shape,
                    float *source)
{
    double normal = 0.0;
    double whole = 0.0;
    for (size_t u = 0; u < size; u++) {
        const Projection *projection = &projections[u];
        double sum = 0.0;
        for (size_t k = projection->first; k < projection->end; k++) {
            sum += projection->weights[k].x * shape[k].x + projection->weights[k].z * shape[k].z;
        }
        source[u] = (float)(bs_harmonic_norm(n) * sum);
        normal += fabs(sum);
        whole += projection->size * bs_length(shape[(projection->first + projection->end) / 2]);
    }
    return normal > 1e-9 * whole;
}

/* The part's own angle is `mirror` (theta - `start`), so its psi is `mirror` (n theta - lag). */
static AirShape shape_in(const Frame *frame, const Frame *common, size_t n, double turn)
{
    const Vec3 first = bs_frame_unturn(common, frame->axes[0]);
    const Vec3 second = bs_frame_unturn(common, frame->axes[1]);
    const double mirror = copysign(1.0, bs_cross(first, second).z);
    const double lag = (double)n * atan2(first.y, first.x) - mirror * turn;
    return (AirShape){.block = n,
                      .weights = {{cos(lag), sin(lag)}, {-mirror * sin(lag), mirror * cos(lag)}}};
}

static const Revolution *revolution_of(const ShapeRequest *request, size_t group)
{
    const AirGroup *own = &request->groups[group];
    return own->plan && own->count > 0 && request->surfaces.parts[own->part]
               ? (const Revolution *)own->plan->parts[own->part].basis
               : NULL;
}

static void add_harmonic(AirShapes *shapes, const ShapeRequest *request, AirShape shape,
                         const Harmonic *harmonic, const Projection *projections)
{
    const size_t count = request->groups[shape.group].count;
    const size_t size = shapes->boundary->blocks[shape.block].size;
    for (size_t m = 0; m < harmonic->count; m++) {
        const ModeProfile *profile = &harmonic->profiles[m];
        for (size_t phase = 0; phase < 2; phase++) {
            shape.modes[phase] = profile->modes[phase] < count ? profile->modes[phase] : BS_NONE;
        }
        const size_t first = shape.modes[shape.modes[0] == BS_NONE && shape.block > 0];
        if (first == BS_NONE ||
            !request->wanted(request->context, shapes->boundary, shape.group, first)) {
            continue;
        }
        float *source = BS_NEW(&shapes->boundary->arena, float, size);
        if (source && project(projections, size, shape.block, profile->shape, source)) {
            shape.source = source;
            shapes->shapes[shapes->count++] = shape;
        }
    }
}

static bool add_group(AirShapes *shapes, const ShapeRequest *request, size_t group, Error *error)
{
    const Rings *rings = (const Rings *)shapes->boundary;
    const Revolution *basis = revolution_of(request, group);
    const size_t part = request->groups[group].part;
    const Frame *frame = &request->surfaces.system->parts[part].frame;
    size_t curve = 0;
    for (size_t before = 0; before < part; before++) {
        curve += request->surfaces.parts[before];
    }
    Arena scratch = {0};
    const Projection *projections = projections_of(rings, curve, &basis->shell.meridian,
                                                   sense_of(frame, &rings->frame), &scratch);
    const bool ok = bs_arena_ok(&scratch, error);
    for (size_t n = 0; ok && n < basis->harmonic_count && n < rings->base.block_count; n++) {
        AirShape shape = shape_in(frame, &rings->frame, n, basis->harmonics[n].turn);
        shape.group = group;
        add_harmonic(shapes, request, shape, &basis->harmonics[n], projections);
    }
    bs_arena_free(&scratch);
    return ok && bs_arena_ok(&shapes->boundary->arena, error);
}

static Rings *rings_for(const ShapeRequest *request, Error *error)
{
    Arena scratch = {0};
    TurnedSurface *surfaces = BS_NEW(&scratch, TurnedSurface, surface_limit(request));
    Frame common = {0};
    size_t count = 0;
    for (size_t index = 0; surfaces && index < surface_limit(request); index++) {
        PlacedSurface surface;
        if (surface_of(request, index, &surface)) {
            common = count == 0 ? surface.frame : common;
            surfaces[count++] = in_common_axes(&surface, &common, &scratch);
        }
    }
    Rings *rings = bs_arena_ok(&scratch, error)
                       ? bs_rings_create(surfaces, count, common, request->reach, error)
                       : NULL;
    bs_arena_free(&scratch);
    return rings;
}

bool bs_ring_shapes_create(AirShapes *shapes, const ShapeRequest *request, Error *error)
{
    Rings *rings = rings_for(request, error);
    *shapes = (AirShapes){.unmixed = true};
    if (!rings) {
        return false;
    }
    size_t most = 0;
    for (size_t g = 0; g < request->group_count; g++) {
        most += revolution_of(request, g) ? request->groups[g].count : 0;
    }
    shapes->boundary = &rings->base;
    shapes->shapes = BS_NEW(&rings->base.arena, AirShape, most);
    bool ok = bs_arena_ok(&rings->base.arena, error);
    for (size_t g = 0; ok && g < request->group_count; g++) {
        ok = !revolution_of(request, g) || add_group(shapes, request, g, error);
    }
    if (!ok) {
        bs_boundary_destroy(shapes->boundary);
        *shapes = (AirShapes){0};
    }
    return ok;
}
