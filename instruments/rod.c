/* A round or rectangular rod along a path or a helix. */
#include "model/elements/rod.h"
#include "instruments/common/ends.h"
#include "instruments/common/instrument.h"
#include "model/mesh/rod_mesh.h"
#include "model/patch.h"

typedef struct {
    double radius, turns, length;
} Helix;

typedef struct {
    BodySpec body;
    List path; /* of Vec3 */
    Flag smooth;
    Helix helix;
    double length, diameter, width, thickness;
    HeldEnds ends;
} RodSpec;

static const double sharpest_turn = 170.0; /* degrees */
static const double top_hz = 20000.0;

static const Param point_members[] = BS_VECTOR_MEMBERS(BS_METRE, 1000);
static const Param point_item = {.key = "point", .kind = BS_TUPLE, .members = point_members};

static const Param helix_members[] = {
    {BS_QUANTITY(Helix, radius, BS_METRE, 1e-4, 100), .required = true,
     .help = "From the z axis to the middle of the wire."},
    {BS_QUANTITY(Helix, turns, BS_PLAIN, 0.05, 1000), .required = true,
     .help = "Anticlockwise from +x as it rises; it need not be whole."},
    {BS_QUANTITY(Helix, length, BS_METRE, 1e-5, 100), .required = true, .help = "Along z, from 0."},
    {0},
};

static const Param members[] = {
    {BS_LIST_OF(RodSpec, path, Vec3, &point_item, 2, 100000),
     .help = "Points of its axis. It is closed if it ends where it starts."},
    {BS_KEY(RodSpec, smooth, BS_FLAG),
     .help = "Whether the path is a curve through the points, rather than straight between them."},
    {BS_KEY(RodSpec, helix, BS_OBJECT), .members = helix_members,
     .help = "A coil about z, in place of a path."},
    {BS_QUANTITY(RodSpec, length, BS_METRE, 1e-3, 100),
     .help = "Scales the path or helix to this length along the rod, and leaves the section. By "
             "itself it makes a straight rod from the origin along x."},
    {BS_QUANTITY(RodSpec, diameter, BS_METRE, 1e-5, 1), .help = "Of a round section."},
    {BS_QUANTITY(RodSpec, width, BS_METRE, 1e-5, 1),
     .help = "Of a rectangular section: level where the path starts, and radial on a helix."},
    {BS_QUANTITY(RodSpec, thickness, BS_METRE, 1e-5, 1),
     .help = "Its other side, along which it is struck."},
    BS_ENDS_PARAM(RodSpec),
    {0},
};

static bool check_keys(const RodSpec *rod, Error *error)
{
    const bool wound = !isnan(rod->helix.turns);
    if (wound && rod->path.items) {
        return BS_FAIL(error, BS_BAD_INPUT,
                       "instrument.helix is given beside path; expected only one of them");
    }
    if (!wound && !rod->path.items && isnan(rod->length)) {
        return BS_FAIL(
            error, BS_BAD_INPUT,
            "instrument.path is missing; expected points such as [[0, 0, 0], [0.3, 0, 0]], a "
            "helix, a length, or a note in instrument.tune and \"by\": \"length\"");
    }
    if (isnan(rod->width) && isnan(rod->thickness)) {
        return bs_body_require(rod->diameter, "diameter",
                               "a length such as \"8 mm\", or width and thickness", error);
    }
    if (!isnan(rod->diameter)) {
        return BS_FAIL(error, BS_BAD_INPUT,
                       "instrument.diameter is given beside %s; expected either a diameter, or "
                       "width and thickness",
                       isnan(rod->width) ? "thickness" : "width");
    }
    return bs_body_require(rod->width, "width", "a length such as \"5 mm\"", error) &&
           bs_body_require(rod->thickness, "thickness", "a length such as \"1 mm\"", error);
}

static bool check_path(Polyline line, Error *error)
{
    if (bs_polyline_length(line) < 1e-4) {
        return BS_FAIL(error, BS_BAD_INPUT,
                       "instrument.path is %g m long; expected points at least 0.1 mm apart",
                       bs_polyline_length(line));
    }
    for (size_t i = 0; i < line.count; i++) {
        const double degrees = bs_polyline_turn(line, i) * 180.0 / M_PI;
        if (degrees > sharpest_turn) {
            return BS_FAIL(error, BS_BAD_INPUT,
                           "instrument.path turns by %.0f degrees at [%g, %g, %g]; expected at "
                           "most %g, so add points to round that bend",
                           degrees, line.points[i].x, line.points[i].y, line.points[i].z,
                           sharpest_turn);
        }
    }
    return true;
}

static bool draw_path(const RodSpec *rod, Polyline *line, Arena *arena, Error *error)
{
    static const Vec3 straight[] = {{0.0, 0.0, 0.0}, {1.0, 0.0, 0.0}};
    *line = rod->path.items ? bs_polyline_through(rod->path.items, rod->path.count, arena)
                            : (Polyline){straight, BS_COUNT_OF(straight)};
    if (!bs_arena_ok(arena, error) || !check_path(*line, error)) {
        return false;
    }
    *line = rod->smooth == BS_YES ? bs_polyline_smooth(*line, arena) : *line;
    return true;
}

static Polyline scaled_to(Polyline line, double length, Arena *arena)
{
    const double factor = length / bs_polyline_length(line);
    Vec3 *points = BS_NEW(arena, Vec3, line.count);
    for (size_t i = 0; points && i < line.count; i++) {
        points[i] = bs_scale(factor, line.points[i]);
    }
    return (Polyline){points, points ? line.count : 0};
}

static bool draw(const RodSpec *rod, Centreline *centreline, Arena *arena, Error *error)
{
    const Helix helix = rod->helix;
    const bool wound = !isnan(helix.turns);
    Polyline line = {0};
    if (wound) {
        line = bs_polyline_helix(helix.radius, helix.turns, helix.length, arena);
    } else if (!draw_path(rod, &line, arena, error)) {
        return false;
    }
    line = isnan(rod->length) ? line : scaled_to(line, rod->length, arena);
    *centreline = wound ? bs_centreline_wound(line, arena) : bs_centreline_bent(line, arena);
    return bs_arena_ok(arena, error);
}

static RodSection section_of(const RodSpec *rod)
{
    const Material *material = &rod->body.material;
    return isnan(rod->diameter) ? bs_rod_section_rectangular(material, rod->width, rod->thickness)
                                : bs_rod_section_round(material, rod->diameter);
}

/* The spacing keeps modes in tune to the top of the band, unless that takes too many cells. It is
 * shortened to follow the mean curvature, but not below what the section itself could follow. */
static double spacing_for(const Centreline *centreline, const RodSection *section, Quality quality)
{
    static const struct {
        double cents, least_cells, most_cells, turn;
    } limits[] = {[BS_DRAFT] = {30.0, 12.0, 600.0, 1.0},
                  [BS_NORMAL] = {6.0, 20.0, 2000.0, 0.6},
                  [BS_HIGH] = {2.0, 36.0, 5000.0, 0.35}};
    const double length = bs_centreline_length(centreline);
    double turning = 0.0;
    for (size_t i = 1; i < centreline->line.count; i++) {
        turning += bs_polyline_turn(centreline->line, i);
    }
    const double radius = fmax(turning > 0.0 ? length / turning : HUGE_VAL, section->width / 2.0);
    const double in_tune =
        bs_rod_section_spacing(section, top_hz, 1.0 - exp2(-limits[quality].cents / 1200.0));
    return fmin(fmax(in_tune, length / limits[quality].most_cells),
                fmin(limits[quality].turn * radius, length / limits[quality].least_cells));
}

static bool complete(void *spec, Quality quality, Arena *arena, Error *error)
{
    RodSpec *rod = spec;
    Arena scratch = {0};
    Centreline centreline;
    bool ok = check_keys(rod, error) && bs_body_complete_material(&rod->body, "steel", error) &&
              draw(rod, &centreline, &scratch, error);
    if (ok) {
        const RodSection section = section_of(rod);
        ok = bs_body_complete(&rod->body, spacing_for(&centreline, &section, quality),
                              bs_ends_free(rod->ends), (Losses){.mounting = 0.6}, arena, error);
    }
    bs_arena_free(&scratch);
    return ok;
}

/* Tuning only scales a centreline, so the plan's stations suit it. */
static bool divide(const RodSpec *plan, const BeadSystem *system, Stations *stations, Arena *arena,
                   Error *error)
{
    const double spacing = plan->body.spacing;
    const bool held[2] = {plan->ends.first != BS_FREE, plan->ends.last != BS_FREE};
    Centreline centreline;
    if (!draw(plan, &centreline, arena, error) ||
        !bs_body_check_beads(system, spacing,
                             BS_SECTION_BEADS * bs_centreline_length(&centreline) / spacing,
                             error)) {
        return false;
    }
    *stations = bs_centreline_divide(&centreline, spacing, held, arena);
    return bs_arena_ok(arena, error) &&
           bs_body_check_beads(system, spacing, BS_SECTION_BEADS * (double)stations->count, error);
}

static bool build(const void *spec, const void *plan, BeadSystem *system, Error *error)
{
    const RodSpec *rod = spec;
    Arena scratch = {0};
    RodMesh mesh = {.section = section_of(rod), .ends = {rod->ends.first, rod->ends.last}};
    Part traits;
    bool ok = divide(plan, system, &mesh.stations, &scratch, error) &&
              draw(rod, &mesh.centreline, &scratch, error);
    if (ok && !bs_rod_add(system, &mesh, &traits, error)) {
        ok = false;
        if (error->status == BS_BAD_INPUT) {
            bs_error_prefix(error, "instrument.spacing is %g m, which", rod->body.spacing);
        }
    }
    bs_arena_free(&scratch);
    return ok && bs_body_close(&rod->body, system, traits, error);
}

static bool locate(const void *spec, const BeadSystem *system, const Place *place, double radius,
                   Patch *patch, Arena *arena, Error *error)
{
    if (!isnan(place->point.x)) {
        *patch = (Patch){0};
        return bs_patch_on_surface(system, place->point, radius, patch, arena, error);
    }
    if (!(place->number <= 1.0)) {
        return bs_place_refuse(place, "a fraction of the length from 0 to 1, or a point [x, y, z]",
                               error);
    }
    const bool round = !isnan(((const RodSpec *)spec)->diameter);
    return bs_patch_on_rod(system, round, place->number, radius, patch, arena, error);
}

static Place place_of(const void *spec, const BeadSystem *system, size_t node)
{
    (void)spec;
    return bs_place_number(bs_rod_fraction(system, node));
}

static double length_of(const RodSpec *rod)
{
    Arena scratch = {0};
    Centreline centreline;
    Error ignored;
    const double length =
        draw(rod, &centreline, &scratch, &ignored) ? bs_centreline_length(&centreline) : 1.0;
    bs_arena_free(&scratch);
    return length;
}

/* The speed at which a mallet of 20 g could bend the whole rod through 0.02 rad. A thin wire under
 * an ordinary stroke would flail rather than ring. */
static double gentle_speed(const RodSpec *rod, double length)
{
    const Vec3 rigidity = section_of(rod).moment_rigidity;
    const double speed = 0.02 * sqrt(fmin(rigidity.y, rigidity.z) / (0.02 * length));
    return bs_round_digits(fmax(1e-3, fmin(speed, 1.0)), 2);
}

/* A tine is plucked at its free end, and any other rod is struck. */
static PlayDefaults play_defaults(const void *spec)
{
    const RodSpec *rod = spec;
    const HeldEnds ends = rod->ends;
    const bool tine = (ends.first == BS_CLAMPED && ends.last == BS_FREE) ||
                      (ends.first == BS_FREE && ends.last == BS_CLAMPED);
    const double length = length_of(rod);
    const double far = ends.last == BS_FREE ? 1.0 : ends.first == BS_FREE ? 0.0 : 0.87;
    return (PlayDefaults){.stroke = bs_place_number(tine ? far : 0.42),
                          .mallet = "plastic",
                          .speed = gentle_speed(rod, length),
                          .pluck = tine ? bs_round_digits(length / 500.0, 2) : 0.0,
                          .contact = bs_place_number(far),
                          .microphones = true};
}

static const Freedom freedoms[] = {
    {.paths = "diameter thickness", .spread = 0.25},
    {.paths = "width", .spread = 0.25},
    {.paths = "path.*.x helix.radius", .spread = 0.1},
    {.paths = "path.*.y helix.length", .spread = 0.1},
    {.paths = "path.*.x", .spread = 0.08, .series = BS_ARCHES},
    {.paths = "path.*.y", .spread = 0.08, .series = BS_ARCHES},
    {0},
};

const Instrument bs_rod = {
    .param = {.key = "rod",
              .kind = BS_OBJECT,
              .size = sizeof(RodSpec),
              .members = members,
              .shared = bs_body_params,
              .help = "A rod or wire of any shape, which bends, twists and stretches. `at` is a "
                      "fraction of its length, or a point [x, y, z] of its surface."},
    .complete = complete,
    .build = build,
    .locate = locate,
    .place_of = place_of,
    .play_defaults = play_defaults,
    .fitter = {.freedoms = freedoms},
    .damping_offset = offsetof(BodySpec, damping),
    .has_body = true,
};
