#include "instruments/common/outline.h"

#include "model/mesh/grid.h"
#include "model/mesh/lathe.h"
#include "model/mesh/sheet.h"
#include "model/patch.h"

bool bs_flat_complete(FlatSpec *flat, Error *error)
{
    const bool sided = !isnan(flat->length) || !isnan(flat->width);
    if (!isnan(flat->radius) && sided) {
        return BS_FAIL(error, BS_BAD_INPUT,
                       "instrument.radius and instrument.%s are both given; expected radius for a "
                       "disc, or length and width for a rectangle",
                       isnan(flat->length) ? "width" : "length");
    }
    if (isnan(flat->radius) && (isnan(flat->length) || isnan(flat->width))) {
        return BS_FAIL(error, BS_BAD_INPUT,
                       "instrument.%s is missing; expected radius for a disc, or length and width "
                       "for a rectangle",
                       !sided                ? "radius"
                       : isnan(flat->length) ? "length"
                                             : "width");
    }
    flat->disc[0] = (ProfilePoint){0.0, 0.0, flat->thickness};
    flat->disc[1] = (ProfilePoint){flat->radius, 0.0, flat->thickness};
    return bs_body_require(flat->thickness, "thickness", "a length such as \"1 mm\"", error);
}

Outline bs_flat_outline(const FlatSpec *flat, NodeKind edge)
{
    return (Outline){.body = &flat->body,
                     .profile = {flat->disc, isnan(flat->radius) ? 0 : 2},
                     .length = flat->length,
                     .width = flat->width,
                     .thickness = flat->thickness,
                     .inner_edge = BS_FREE,
                     .edge = edge};
}

static bool is_turned(const Outline *outline)
{
    return outline->profile.count > 0;
}

double bs_outline_area(const Outline *outline)
{
    return is_turned(outline) ? bs_profile_area(outline->profile)
                              : outline->length * outline->width;
}

static bool mesh_turned(const Outline *outline, const Outline *plan, BeadSystem *system, Mesh *mesh,
                        Error *error)
{
    const double spacing = plan->body->spacing;
    const NodeKind ends[2] = {outline->inner_edge, outline->edge};
    Rings rings;
    return bs_body_check_beads(system, spacing, bs_rings_estimate(plan->profile, spacing), error) &&
           bs_rings_plan(plan->profile, spacing, &rings, &system->arena, error) &&
           bs_lathe_mesh(system, outline->profile, rings, ends, mesh, error);
}

static bool mesh_rectangle(const Outline *outline, const Outline *plan, BeadSystem *system,
                           Mesh *mesh, Error *error)
{
    const Grid grid = bs_grid_plan(plan->length, plan->width, plan->body->spacing);
    if (!bs_body_check_beads(system, plan->body->spacing, bs_grid_beads(grid), error) ||
        !bs_grid_mesh(system, grid, outline->length, outline->width, outline->edge, mesh, error)) {
        return false;
    }
    for (size_t f = 0; f < mesh->count; f++) {
        mesh->facets[f].thickness = outline->thickness;
    }
    return true;
}

bool bs_outline_mesh(const Outline *outline, const Outline *plan, BeadSystem *system, Mesh *mesh,
                     Error *error)
{
    if (!(is_turned(outline) ? mesh_turned : mesh_rectangle)(outline, plan, system, mesh, error)) {
        return false;
    }
    for (size_t f = 0; f < mesh->count; f++) {
        mesh->facets[f].material = &outline->body->material;
    }
    return true;
}

bool bs_outline_close(const Outline *outline, const Mesh *mesh, double tension, BeadSystem *system,
                      Error *error)
{
    Part traits = {.baffled = outline->edge != BS_FREE,
                   .baffle_size = is_turned(outline) ? bs_profile_radius(outline->profile)
                                                     : 0.6 * fmin(outline->length, outline->width)};
    if (!bs_sheet_add(system, mesh, tension, &traits.bandwidth, error)) {
        if (error->status == BS_BAD_INPUT) {
            bs_error_prefix(error, "instrument.spacing is %g m, at which this shape has no mesh: ",
                            outline->body->spacing);
        }
        return false;
    }
    return bs_body_close(outline->body, system, traits, error);
}

static void vary_thickness(const ThicknessWave *waves, const BeadSystem *system, Mesh *mesh)
{
    for (size_t f = 0; waves[0].size > 0.0 && f < mesh->count; f++) {
        Vec3 middle = {0};
        for (size_t c = 0; c < 3; c++) {
            middle = bs_add(middle, system->nodes[mesh->facets[f].corners[c]].position);
        }
        mesh->facets[f].thickness *= bs_asymmetry_factor(waves, middle);
    }
}

static Rim rim_of(NodeKind kind)
{
    return (Rim){.held = kind != BS_FREE, .clamped = kind == BS_CLAMPED};
}

/* A grain spoils the symmetry of revolution, but a flat disc can be played as a plate. */
static void flatten_grained_disc(Continuum *continuum)
{
    const ProfilePoint *points = continuum->profile.points;
    if (!bs_material_is_isotropic(&continuum->material) && continuum->profile.count == 2 &&
        points[0].r == 0.0 && points[0].z == 0.0 && points[1].z == 0.0 &&
        points[0].thickness == points[1].thickness && !continuum->rims[0].held) {
        continuum->round = true;
        continuum->length = continuum->width = 2.0 * points[1].r;
        continuum->thickness = points[0].thickness;
        continuum->profile = (Profile){0};
    }
}

bool bs_outline_build(const Outline *outline, const Outline *plan, double tension,
                      BeadSystem *system, Error *error)
{
    Continuum continuum = {
        .profile = {bs_arena_copy(&system->arena, outline->profile.points, outline->profile.count,
                                  0, sizeof(ProfilePoint)),
                    outline->profile.count},
        .length = outline->length,
        .width = outline->width,
        .thickness = outline->thickness,
        .material = outline->body->material,
        .tension = tension,
        .rims = {rim_of(outline->inner_edge), rim_of(outline->edge)}};
    bs_asymmetry_waves(outline->asymmetry, continuum.waves);
    flatten_grained_disc(&continuum);
    Mesh mesh;
    if (!bs_outline_mesh(outline, plan, system, &mesh, error)) {
        return false;
    }
    vary_thickness(continuum.waves, system, &mesh);
    if (!bs_outline_close(outline, &mesh, tension, system, error)) {
        return false;
    }
    system->parts[system->part_count - 1].continuum =
        bs_arena_copy(&system->arena, &continuum, 1, 0, sizeof(continuum));
    return bs_arena_ok(&system->arena, error);
}

bool bs_outline_locate(const Outline *outline, const BeadSystem *system, const Place *place,
                       double radius, Patch *patch, Arena *arena, Error *error)
{
    const Pair at = place->pair;
    Vec3 centre = {(at.u - 0.5) * outline->length, (at.v - 0.5) * outline->width, 0.0};
    *patch = (Patch){.up = bs_axis(2), .ahead = bs_axis(0)};
    if (is_turned(outline)) {
        if (isnan(at.u)) {
            return bs_place_refuse(place, "[fraction from the centre, degrees]", error);
        }
        Vec3 tangent;
        const ProfilePoint point = bs_profile_at(outline->profile, at.u, &tangent);
        const double angle = at.v * M_PI / 180.0;
        centre = bs_profile_turn((Vec3){point.r, 0.0, point.z}, angle);
        if (point.r == 0.0) {
            tangent = (Vec3){copysign(1.0, tangent.x), 0.0, 0.0};
        }
        patch->ahead = bs_profile_turn(tangent, angle);
        patch->up = bs_profile_turn((Vec3){-tangent.z, 0.0, tangent.x}, angle);
    } else if (!(at.v >= 0.0 && at.v <= 1.0)) {
        return bs_place_refuse(place, "[fraction of length, fraction of width], each 0 to 1",
                               error);
    }
    return bs_patch_on_sheet(system, centre, radius, patch, arena, error);
}

Place bs_outline_place_of(const Outline *outline, Vec3 point)
{
    if (!is_turned(outline)) {
        return bs_place_pair(0.5 + point.x / outline->length, 0.5 + point.y / outline->width);
    }
    const double radius = hypot(point.x, point.y);
    Place place = bs_place_pair(bs_profile_fraction(outline->profile, radius, point.z),
                                radius > 0.0 ? atan2(point.y, point.x) * 180.0 / M_PI : NAN);
    place.polar = true;
    return place;
}
