/* A flat plate that bends: a disc, a rectangle or any outline, with any holes and braces. */
#include "instruments/common/cutout.h"
#include "instruments/common/instrument.h"
#include "model/patch.h"

static const Param members[] = {
    BS_FLAT_PARAMS,
    {BS_LIST_OF(PlateSpec, outline, Vec3, &bs_outline_point_param, 3, BS_MAX_OUTLINE_POINTS),
     .help = "Points in order round the rim, in place of a radius or a length and width."},
    {BS_LIST_OF(PlateSpec, holes, Hole, &bs_hole_param, 0, BS_MAX_HOLES),
     .help = "Each is an outline or a circle, with a free rim. A disc or a rectangle has its "
             "middle at [0, 0]."},
    {BS_KEY(PlateSpec, smooth, BS_FLAG),
     .help = "True draws curves through the points of the outline and of the holes."},
    {BS_LIST_OF(PlateSpec, braces, Rib, &bs_brace_param, 0, BS_MAX_BRACES),
     .help = "Ribs that are glued on, of the plate's material unless they give one."},
    {BS_KEY(PlateSpec, edge, BS_CHOICE), .choices = bs_edge_names, .fallback = "\"free\"",
     .help = "How the outer rim is held."},
    BS_ASYMMETRY_PARAM(PlateSpec),
    {0},
};

static Outline outline_of(const PlateSpec *plate)
{
    Outline outline = bs_flat_outline(&plate->flat, plate->edge);
    outline.asymmetry = plate->asymmetry;
    return outline;
}

static bool complete_shape(PlateSpec *plate, Error *error)
{
    FlatSpec *flat = &plate->flat;
    const char *size = !isnan(flat->radius)   ? "radius"
                       : !isnan(flat->length) ? "length"
                       : !isnan(flat->width)  ? "width"
                                              : NULL;
    if (!plate->outline.items) {
        return bs_flat_complete(flat, error);
    }
    if (size) {
        return BS_FAIL(error, BS_BAD_INPUT,
                       "instrument.outline and instrument.%s are both given; expected the outline "
                       "alone, since its points give the size",
                       size);
    }
    return bs_body_require(flat->thickness, "thickness", "a length such as \"1 mm\"", error);
}

/* Sets `bounds` and `thick` too. */
static bool measure(PlateSpec *plate, double *area, Error *error)
{
    if (!bs_plate_is_cut(plate)) {
        const Outline outline = outline_of(plate);
        *area = bs_outline_area(&outline);
        return true;
    }
    Arena scratch = {0};
    Cutout cutout;
    const bool ok = bs_cutout_draw(plate, &cutout, &scratch, error);
    if (ok) {
        plate->bounds = cutout.bounds;
        plate->thick = bs_cutout_is_thick(plate, &cutout);
        *area = cutout.area;
    }
    bs_arena_free(&scratch);
    return ok;
}

static bool complete(void *spec, Quality quality, Arena *arena, Error *error)
{
    PlateSpec *plate = spec;
    double area = NAN;
    return complete_shape(plate, error) &&
           bs_body_complete_material(&plate->flat.body, "steel", error) &&
           bs_cutout_complete_braces(plate, arena, error) && measure(plate, &area, error) &&
           bs_body_complete(&plate->flat.body, bs_spacing_for(area, 1600, quality),
                            plate->edge == BS_FREE, (Losses){.mounting = 0.8}, arena, error);
}

static bool build(const void *spec, const void *plan, BeadSystem *system, Error *error)
{
    if (bs_plate_is_cut(spec)) {
        return bs_cutout_build(spec, plan, system, error);
    }
    const Outline outline = outline_of(spec);
    const Outline planned = outline_of(plan);
    return bs_outline_build(&outline, &planned, 0.0, system, error);
}

static bool locate(const void *spec, const BeadSystem *system, const Place *place, double radius,
                   Patch *patch, Arena *arena, Error *error)
{
    const PlateSpec *plate = spec;
    if (!plate->outline.items) {
        const Outline outline = outline_of(plate);
        return bs_outline_locate(&outline, system, place, radius, patch, arena, error);
    }
    const Pair at = place->pair;
    if (!(at.v >= 0.0 && at.v <= 1.0)) {
        return bs_place_refuse(place, "[x, y] as fractions of the outline's bounds, each 0 to 1",
                               error);
    }
    const Box bounds = plate->bounds;
    const Vec3 sides = bs_sub(bounds.high, bounds.low);
    *patch = (Patch){.up = bs_axis(2), .ahead = bs_axis(0)};
    return bs_patch_on_sheet(system,
                             bs_add(bounds.low, (Vec3){at.u * sides.x, at.v * sides.y, 0.0}),
                             radius, patch, arena, error);
}

static Place place_of(const void *spec, const BeadSystem *system, size_t node)
{
    const PlateSpec *plate = spec;
    const Vec3 point = system->nodes[node].position;
    if (!plate->outline.items) {
        const Outline outline = outline_of(plate);
        return bs_outline_place_of(&outline, point);
    }
    const Box bounds = plate->bounds;
    const Vec3 offset = bs_sub(bs_box_nearest(bounds, point), bounds.low);
    const Vec3 sides = bs_sub(bounds.high, bounds.low);
    return bs_place_pair(offset.x / sides.x, offset.y / sides.y);
}

/* A thick plate is only tapped, since a blow that bends its pitch would take leapfrog minutes. */
static PlayDefaults play_defaults(const void *spec)
{
    const PlateSpec *plate = spec;
    const bool disc = !isnan(plate->flat.radius);
    return (PlayDefaults){.stroke = disc ? bs_place_pair(0.55, 0.0) : bs_place_pair(0.37, 0.41),
                          .mallet = "rubber",
                          .speed = plate->thick ? 0.1 : 1.5,
                          .contact = disc ? bs_place_pair(0.8, 110.0) : bs_place_pair(0.71, 0.23),
                          .microphones = true};
}

static const Freedom freedoms[] = {
    {.paths = "thickness", .spread = 0.3},
    {.paths = "width outline.*.y", .spread = 0.2},
    {0},
};

const Instrument bs_plate = {
    .param = {.key = "plate",
              .kind = BS_OBJECT,
              .size = sizeof(PlateSpec),
              .members = members,
              .shared = bs_body_params,
              .help =
                  "A flat disc, rectangle or outline. `at` is [fraction of radius, degrees], "
                  "[fraction of length, fraction of width], or fractions of the outline's bounds."},
    .complete = complete,
    .build = build,
    .locate = locate,
    .place_of = place_of,
    .play_defaults = play_defaults,
    .fitter = {.freedoms = freedoms},
    .damping_offset = offsetof(BodySpec, damping),
    .has_body = true,
};
