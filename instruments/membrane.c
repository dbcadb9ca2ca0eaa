/* A taut skin on a fixed rim, with no stiffness in bending. */
#include "instruments/common/instrument.h"
#include "instruments/common/outline.h"

typedef struct {
    FlatSpec flat;
    double tension;
} MembraneSpec;

static const Param members[] = {
    BS_FLAT_PARAMS,
    {BS_QUANTITY(MembraneSpec, tension, BS_NEWTON_PER_METRE, 0.01, 1e6),
     .help = "At rest; four times as much raises the pitch an octave."},
    {0},
};

static bool complete(void *spec, Quality quality, Arena *arena, Error *error)
{
    MembraneSpec *membrane = spec;
    BodySpec *body = &membrane->flat.body;
    const Outline outline = bs_flat_outline(&membrane->flat, BS_PINNED);
    if (!bs_flat_complete(&membrane->flat, error) ||
        !bs_body_complete_material(body, "mylar", error) ||
        !bs_body_require(membrane->tension, "tension", "N/m, such as 3000", error)) {
        return false;
    }
    const double rigidity = bs_material_rigidity(&body->material, membrane->flat.thickness);
    const double density = body->material.density * membrane->flat.thickness;
    const Losses losses = {.mounting = 4.0,
                           .air = 0.008,
                           .stiff_hz = membrane->tension / sqrt(rigidity * density) / (2.0 * M_PI)};
    return bs_body_complete(body, bs_spacing_for(bs_outline_area(&outline), 1600, quality), false,
                            losses, arena, error);
}

static bool build(const void *spec, const void *plan, BeadSystem *system, Error *error)
{
    const Outline outline = bs_flat_outline(spec, BS_PINNED);
    const Outline planned = bs_flat_outline(plan, BS_PINNED);
    return bs_outline_build(&outline, &planned, ((const MembraneSpec *)spec)->tension, system,
                            error);
}

static bool locate(const void *spec, const BeadSystem *system, const Place *place, double radius,
                   Patch *patch, Arena *arena, Error *error)
{
    const Outline outline = bs_flat_outline(spec, BS_PINNED);
    return bs_outline_locate(&outline, system, place, radius, patch, arena, error);
}

static Place place_of(const void *spec, const BeadSystem *system, size_t node)
{
    const Outline outline = bs_flat_outline(spec, BS_PINNED);
    return bs_outline_place_of(&outline, system->nodes[node].position);
}

static PlayDefaults play_defaults(const void *spec)
{
    const bool disc = !isnan(((const FlatSpec *)spec)->radius);
    return (PlayDefaults){.stroke = disc ? bs_place_pair(0.35, 0.0) : bs_place_pair(0.41, 0.37),
                          .mallet = "felt",
                          .speed = 2.0,
                          .contact = disc ? bs_place_pair(0.6, 110.0) : bs_place_pair(0.71, 0.23),
                          .microphones = true};
}

static const Freedom freedoms[] = {
    {.paths = "tension", .spread = 0.6},
    {.paths = "thickness", .spread = 0.3},
    {.paths = "width", .spread = 0.15},
    {0},
};

const Instrument bs_membrane = {
    .param = {.key = "membrane",
              .kind = BS_OBJECT,
              .size = sizeof(MembraneSpec),
              .members = members,
              .shared = bs_body_params,
              .help = "A drum head on a fixed rim. `at` is [fraction of radius, degrees], or "
                      "[fraction of length, fraction of width]."},
    .complete = complete,
    .build = build,
    .locate = locate,
    .place_of = place_of,
    .play_defaults = play_defaults,
    .tuner = {.by = "tension", .guess = 2000.0},
    .fitter = {.freedoms = freedoms},
    .damping_offset = offsetof(BodySpec, damping),
    .has_body = true,
};
