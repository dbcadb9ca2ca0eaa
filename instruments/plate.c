/* A flat disc or rectangle that bends. */
#include "instruments/common/instrument.h"
#include "instruments/common/outline.h"

typedef struct {
    FlatSpec flat;
    NodeKind edge;
    Asymmetry asymmetry;
} PlateSpec;

static const Param members[] = {
    BS_FLAT_PARAMS,
    {BS_KEY(PlateSpec, edge, BS_CHOICE), .choices = bs_edge_names, .fallback = "\"free\"",
     .help = "How the rim is held."},
    BS_ASYMMETRY_PARAM(PlateSpec),
    {0},
};

static Outline outline_of(const PlateSpec *plate)
{
    Outline outline = bs_flat_outline(&plate->flat, plate->edge);
    outline.asymmetry = plate->asymmetry;
    return outline;
}

static bool complete(void *spec, Quality quality, Arena *arena, Error *error)
{
    PlateSpec *plate = spec;
    const Outline outline = outline_of(plate);
    return bs_flat_complete(&plate->flat, error) &&
           bs_body_complete_material(&plate->flat.body, "steel", error) &&
           bs_body_complete(&plate->flat.body,
                            bs_spacing_for(bs_outline_area(&outline), 1600, quality),
                            plate->edge == BS_FREE, (Losses){.mounting = 0.8}, arena, error);
}

static bool build(const void *spec, const void *plan, BeadSystem *system, Error *error)
{
    const Outline outline = outline_of(spec);
    const Outline planned = outline_of(plan);
    return bs_outline_build(&outline, &planned, 0.0, system, error);
}

static bool locate(const void *spec, const BeadSystem *system, const Place *place, double radius,
                   Patch *patch, Arena *arena, Error *error)
{
    const Outline outline = outline_of(spec);
    return bs_outline_locate(&outline, system, place, radius, patch, arena, error);
}

static PlayDefaults play_defaults(const void *spec)
{
    const bool disc = !isnan(((const FlatSpec *)spec)->radius);
    return (PlayDefaults){.stroke = disc ? bs_place_pair(0.55, 0.0) : bs_place_pair(0.37, 0.41),
                          .mallet = "rubber",
                          .speed = 1.5,
                          .contact = disc ? bs_place_pair(0.8, 110.0) : bs_place_pair(0.71, 0.23),
                          .microphones = true};
}

const Instrument bs_plate = {
    .param = {.key = "plate",
              .kind = BS_OBJECT,
              .size = sizeof(PlateSpec),
              .members = members,
              .shared = bs_body_params,
              .help = "A flat disc or rectangle. `at` is [fraction of radius, degrees], or "
                      "[fraction of length, fraction of width]."},
    .complete = complete,
    .build = build,
    .locate = locate,
    .play_defaults = play_defaults,
    .damping_offset = offsetof(BodySpec, damping),
    .has_body = true,
};
