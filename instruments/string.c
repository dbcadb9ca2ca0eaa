/* A stiff string along x. */
#include "instruments/common/body_spec.h"
#include "instruments/common/instrument.h"
#include "instruments/common/obstacle_spec.h"
#include "model/mesh/string_mesh.h"
#include "model/obstacle.h"
#include "model/patch.h"

typedef enum { FIXED, SLIDE } End;

typedef struct {
    End first, last;
} Ends;

typedef struct {
    BodySpec body;
    double length, diameter, tension, linear_density;
    Ends ends;
    Surroundings around;
} StringSpec;

static const Choice end_names[] = {
    {"fixed", NULL, "Held in place, carrying no moment."},
    {"slide", NULL, "Free to move across the string, and kept level."},
    {0},
};

static const Param end_members[] = {
    {BS_KEY(Ends, first, BS_CHOICE), .choices = end_names, .help = "At 0."},
    {BS_KEY(Ends, last, BS_CHOICE), .choices = end_names, .help = "At 1."},
    {0},
};

static const Param members[] = {
    {BS_QUANTITY(StringSpec, length, BS_METRE, 1e-3, 1000), .help = "Between its ends."},
    {BS_QUANTITY(StringSpec, diameter, BS_METRE, 1e-6, 0.2),
     .help = "Sets its stiffness; of the core, for a wound string."},
    {BS_QUANTITY(StringSpec, tension, BS_NEWTON, 1e-3, 1e7),
     .help = "At rest; four times as much raises the pitch an octave."},
    {BS_QUANTITY(StringSpec, linear_density, BS_KILOGRAM_PER_METRE, 1e-9, 1e3),
     .help = "For a wound string; otherwise it follows from the diameter."},
    {BS_KEY(StringSpec, ends, BS_TUPLE), .members = end_members,
     .fallback = "[\"fixed\", \"fixed\"]", .help = "How each is held."},
    BS_SURROUNDINGS_PARAMS(StringSpec, &bs_yielding_peg, bs_yielding_floor),
    {0},
};

static double density_of(const StringSpec *string)
{
    return isnan(string->linear_density)
               ? string->body.material.density * bs_wire_section(string->diameter)
               : string->linear_density;
}

static bool complete(void *spec, Quality quality, Arena *arena, Error *error)
{
    static const double cells[] = {[BS_DRAFT] = 46.0, [BS_NORMAL] = 128.0, [BS_HIGH] = 256.0};
    StringSpec *string = spec;
    if (!bs_body_require(string->length, "length", "a length such as \"65 cm\"", error) ||
        !bs_body_require(string->diameter, "diameter", "a length such as \"0.5 mm\"", error) ||
        !bs_body_complete_material(&string->body, "steel", error) ||
        !bs_surroundings_complete(&string->around, true, error) ||
        !bs_body_require(string->tension, "tension", "newtons, such as 80", error)) {
        return false;
    }
    const double rigidity = bs_wire_rigidity(string->body.material.young, string->diameter);
    const double stiff_omega = string->tension / sqrt(rigidity * density_of(string));
    const Losses losses = {.mounting = 0.8, .air = 1e-3, .stiff_hz = stiff_omega / (2.0 * M_PI)};
    return bs_body_complete(&string->body, string->length / cells[quality], false, losses, arena,
                            error);
}

static bool build(const void *spec, const void *plan, BeadSystem *system, Error *error)
{
    const StringSpec *string = spec;
    const StringSpec *planned = plan;
    const double count = fmax(3.0, round(planned->length / planned->body.spacing));
    if (!bs_body_check_beads(system, planned->body.spacing, count + 1.0, error)) {
        return false;
    }
    const StringMesh mesh = {.length = string->length,
                             .diameter = string->diameter,
                             .tension = string->tension,
                             .density = density_of(string),
                             .young = string->body.material.young,
                             .slides = {string->ends.first == SLIDE, string->ends.last == SLIDE},
                             .cells = (size_t)count};
    Part traits;
    return bs_strings_append(system, &mesh, 1, &traits, error) &&
           bs_body_close(&string->body, system, traits, error) &&
           bs_surroundings_add(&string->around, string->length, string->diameter / 2.0, system,
                               error) &&
           bs_obstacles_meet_string(system, string->diameter / 2.0, error);
}

static bool locate(const void *spec, const BeadSystem *system, const Place *place, double radius,
                   Patch *patch, Arena *arena, Error *error)
{
    if (!(place->number <= 1.0)) {
        return bs_place_refuse(place, "a fraction of the length, from 0 to 1", error);
    }
    const Vec3 centre = {(place->number - 0.5) * ((const StringSpec *)spec)->length, 0.0, 0.0};
    *patch = (Patch){.up = bs_axis(2), .ahead = bs_axis(0)};
    return bs_patch_on_springs(system, centre, radius, patch, arena, error);
}

static Place place_of(const void *spec, const BeadSystem *system, size_t node)
{
    const double length = ((const StringSpec *)spec)->length;
    return bs_place_number(fmax(0.0, fmin(0.5 + system->nodes[node].position.x / length, 1.0)));
}

static PlayDefaults play_defaults(const void *spec)
{
    const StringSpec *string = spec;
    const bool bridged = string->ends.first == FIXED || string->ends.last == FIXED;
    return (PlayDefaults){.stroke = bs_place_number(0.18),
                          .mallet = "hammer",
                          .speed = 2.0,
                          .pluck = string->length / 500.0,
                          .contact = bs_place_number(string->ends.first == FIXED ? 0.0 : 1.0),
                          .contact_force = bridged};
}

static const Freedom freedoms[] = {
    {.paths = "tension", .spread = 0.6},
    {.paths = "diameter", .spread = 0.4},
    {0},
};

const Instrument bs_string = {
    .param = {.key = "string",
              .kind = BS_OBJECT,
              .size = sizeof(StringSpec),
              .members = members,
              .shared = bs_body_params,
              .help = "A stiff string along x. `at` is a fraction of its length."},
    .complete = complete,
    .build = build,
    .locate = locate,
    .place_of = place_of,
    .play_defaults = play_defaults,
    .tuner = {.by = "tension", .guess = 100.0, .pitched = true},
    .fitter = {.freedoms = freedoms},
    .damping_offset = offsetof(BodySpec, damping),
    .has_body = true,
};
