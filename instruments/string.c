/* A stiff string along x. */
#include "instruments/common/body_spec.h"
#include "instruments/common/instrument.h"
#include "instruments/common/obstacle_spec.h"
#include "model/elements/beam.h"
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

static double section_of(const StringSpec *string)
{
    return M_PI * string->diameter * string->diameter / 4.0;
}

static double density_of(const StringSpec *string)
{
    return isnan(string->linear_density) ? string->body.material.density * section_of(string)
                                         : string->linear_density;
}

/* E I, N m^2. */
static double rigidity_of(const StringSpec *string)
{
    return string->body.material.young * M_PI * pow(string->diameter, 4) / 64.0;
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
    const double stiff_omega = string->tension / sqrt(rigidity_of(string) * density_of(string));
    const Losses losses = {.mounting = 0.8, .air = 1e-3, .stiff_hz = stiff_omega / (2.0 * M_PI)};
    return bs_body_complete(&string->body, string->length / cells[quality], false, losses, arena,
                            error);
}

/* A chain of beads `cell` apart sees the wavenumber k as 2 sin(k cell / 2) / cell. */
static double bandwidth_of(const StringSpec *string, double cell)
{
    double hz = 0.0;
    for (int step = 1; step <= 1000; step++) {
        const double k = M_PI * step / (1000.0 * cell);
        const double seen = 2.0 * sin(k * cell / 2.0) / cell;
        const double exact = k * sqrt(string->tension + rigidity_of(string) * k * k);
        const double meshed = seen * sqrt(string->tension + rigidity_of(string) * seen * seen);
        if (meshed >= 0.9 * exact) {
            hz = meshed / sqrt(density_of(string)) / (2.0 * M_PI);
        }
    }
    return hz;
}

/* A sliding end is a massless anchor half a cell beyond the last bead, which mirrors the string
 * there. */
static void place_nodes(const StringSpec *string, Node *nodes, size_t first, size_t cells,
                        double cell)
{
    const double inset = string->ends.first == SLIDE ? 0.5 : 0.0;
    for (size_t i = 0; i <= cells; i++) {
        nodes[i] = (Node){.position = {((double)i - inset) * cell - string->length / 2.0, 0.0, 0.0},
                          .mass = density_of(string) * cell,
                          .area = {0.0, 0.0, string->diameter * cell},
                          .sides = {{0.0, string->diameter * cell, 0.0}}};
    }
    for (size_t last = 0; last < 2; last++) {
        const bool slides = (last ? string->ends.last : string->ends.first) == SLIDE;
        nodes[last ? cells : 0] =
            (Node){.position = {((double)last - 0.5) * string->length, 0.0, 0.0},
                   .mass = slides ? 0.0 : density_of(string) * cell / 2.0,
                   .kind = slides ? BS_SLIDER : BS_PINNED,
                   .leader = first + (last ? cells - 1 : 1)};
    }
}

/* A cylinder carries along as much air as it displaces, and is a dipole as strong as both. */
static void immerse(const StringSpec *string, Node *nodes, size_t count, Part *traits)
{
    const double air = BS_AIR_DENSITY * M_PI * pow(string->diameter, 2) / 4.0;
    for (size_t i = 0; i < count; i++) {
        nodes[i].mass *= 1.0 + air / density_of(string);
    }
    traits->carried_air = air / (air + density_of(string));
    traits->baffle_size = bs_dipole_baffle_size(2.0 * air / BS_AIR_DENSITY, string->diameter);
}

static bool build(const void *spec, const void *plan, BeadSystem *system, Error *error)
{
    const StringSpec *string = spec;
    const StringSpec *planned = plan;
    const double count = fmax(3.0, round(planned->length / planned->body.spacing));
    if (!bs_body_check_beads(system, planned->body.spacing, count + 1.0, error)) {
        return false;
    }
    const size_t cells = (size_t)count;
    const size_t first = system->node_count;
    const double cell = string->length / (count - 0.5 * (string->ends.first + string->ends.last));
    Node *nodes = BS_APPEND(system, node, cells + 1);
    Spring *springs = BS_APPEND(system, spring, cells);
    BeamElement *beams = bs_elements_append(system, &bs_beam_element, cells - 1);
    if (!nodes || !springs || !beams) {
        return BS_FAIL_MEMORY(error);
    }
    place_nodes(string, nodes, first, cells, cell);
    const double stretching = string->body.material.young * section_of(string);
    for (size_t i = 0; i < cells; i++) {
        const double span = nodes[i + 1].position.x - nodes[i].position.x;
        const double rest_length = span / (1.0 + string->tension / stretching);
        springs[i] =
            (Spring){{first + i, first + i + 1}, stretching / rest_length, rest_length, 0.0};
    }
    for (size_t i = 1; i < cells; i++) {
        const double before = nodes[i - 1].kind == BS_SLIDER ? 2.0 : 1.0;
        const double after = nodes[i + 1].kind == BS_SLIDER ? 2.0 : 1.0;
        beams[i - 1] = (BeamElement){{first + i - 1, first + i, first + i + 1},
                                     {before, -before - after, after},
                                     rigidity_of(string) / pow(cell, 3)};
    }
    Part traits = {.bandwidth = bandwidth_of(string, cell), .baffle_size = string->diameter};
    if (system->air) {
        immerse(string, nodes, cells + 1, &traits);
    }
    return bs_body_close(&string->body, system, traits, error) &&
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
    .damping_offset = offsetof(BodySpec, damping),
    .has_body = true,
};
