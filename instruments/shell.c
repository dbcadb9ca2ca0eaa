/* A thin shell turned about z: a gong, cymbal, bell, bowl or tube. */
#include "instruments/common/instrument.h"
#include "instruments/common/outline.h"
#include "instruments/common/turned.h"

/* So many that the chords lie within a millionth of the radius of the sphere. */
enum { CAP_POINTS = 1025 };

/* At normal quality. */
static const double wanted_cutoff = 16000.0; /* Hz */
static const double fewest_beads = 1800.0;
static const double most_beads = 3200.0;

/* With this many spacings to its radius, a tube has twelve beads round it. With six, its bending
 * modes are over a semitone too low, and its section cannot go oval as it should. */
static const double spacings_per_radius = 1.6;

typedef struct {
    BodySpec body;
    List profile; /* of ProfilePoint */
    Flag smooth;
    double radius, rise, thickness;
    Asymmetry asymmetry;
    NodeKind edge, inner_edge;
    Profile line; /* the profile, or the cap's; filled by `complete` */
} ShellSpec;

static const Param point_members[] = {
    {BS_QUANTITY(ProfilePoint, r, BS_METRE, 0, 100), .help = "From the axis."},
    {BS_QUANTITY(ProfilePoint, z, BS_METRE, -100, 100), .help = "Height."},
    {BS_THICKNESS_PARAM(ProfilePoint), .help = "Of the wall there."},
    {0},
};

static const Param point_item = {.key = "point", .kind = BS_TUPLE, .members = point_members};

static const Param members[] = {
    {BS_LIST_OF(ShellSpec, profile, ProfilePoint, &point_item, 2, 10000),
     .help = "The mid-surface, straight between points. Up is to its left: list a cymbal from its "
             "centre out, a bell from the top down."},
    {BS_KEY(ShellSpec, smooth, BS_FLAG),
     .help = "True draws a curve through the profile's points instead."},
    {BS_SIZE_PARAM(ShellSpec, radius), .help = "Of a spherical cap's rim."},
    {BS_QUANTITY(ShellSpec, rise, BS_METRE, -100, 100), .help = "Of a cap's dome above its rim."},
    {BS_THICKNESS_PARAM(ShellSpec), .help = "Of a cap."},
    {BS_KEY(ShellSpec, edge, BS_CHOICE), .choices = bs_edge_names, .fallback = "\"free\"",
     .help = "How the profile's last point is held."},
    {BS_KEY(ShellSpec, inner_edge, BS_CHOICE), .choices = bs_edge_names, .fallback = "\"free\"",
     .help = "How its first is held."},
    BS_ASYMMETRY_PARAM(ShellSpec),
    {0},
};

static Outline outline_of(const ShellSpec *shell)
{
    return (Outline){.body = &shell->body,
                     .profile = shell->line,
                     .inner_edge = shell->inner_edge,
                     .edge = shell->edge,
                     .asymmetry = shell->asymmetry};
}

static bool draw_cap(ShellSpec *shell, Arena *arena, Error *error)
{
    ProfilePoint *points = BS_NEW(arena, ProfilePoint, CAP_POINTS);
    const double sweep = 2.0 * atan(shell->rise / shell->radius);
    for (size_t i = 0; points && i < CAP_POINTS; i++) {
        const double t = (double)i / (CAP_POINTS - 1);
        const double r = sweep == 0.0 ? t : sin(t * sweep) / sin(sweep);
        const double drop = sweep == 0.0 ? 0.0 : pow(sin(t * sweep / 2.0) / sin(sweep / 2.0), 2);
        points[i] = (ProfilePoint){shell->radius * r, shell->rise * (1.0 - drop), shell->thickness};
    }
    shell->line = (Profile){points, CAP_POINTS};
    return bs_arena_ok(arena, error);
}

static bool draw(ShellSpec *shell, Arena *arena, Error *error)
{
    const char *const keys[] = {"radius", "rise", "thickness"};
    const double values[] = {shell->radius, shell->rise, shell->thickness};
    for (size_t k = 0; k < BS_COUNT_OF(keys); k++) {
        if (isnan(values[k]) == !shell->profile.items) {
            return BS_FAIL(
                error, BS_BAD_INPUT,
                "instrument.%s is %s; expected either a profile, or the radius, rise and "
                "thickness of a cap",
                keys[k], shell->profile.items ? "given beside a profile" : "missing");
        }
    }
    shell->line = (Profile){shell->profile.items, shell->profile.count};
    if (!shell->profile.items) {
        return draw_cap(shell, arena, error);
    }
    return bs_turned_draw(&shell->line, shell->smooth == BS_YES, arena, error);
}

/* A thin shell gets more beads than a thick one, so that its modes reach the top of the band. The
 * highest on a lattice of side h is at about 6.9 sqrt(rigidity / mass per area) / h^2. */
static double usual_spacing(const ShellSpec *shell, Quality quality)
{
    const Material *material = &shell->body.material;
    const double thickness = bs_profile_thickness(shell->line);
    const double stiffness =
        sqrt(bs_material_rigidity(material, thickness) / (material->density * thickness));
    const double area = bs_profile_area(shell->line);
    const double needed = area * 2.0 * M_PI * wanted_cutoff / (6.9 * stiffness);
    const double beads = fmax(fewest_beads, fmin(needed, most_beads));
    const double round_enough = fmax(bs_profile_radius(shell->line) / spacings_per_radius,
                                     bs_spacing_for(area, beads, BS_NORMAL));
    return fmin(bs_spacing_for(area, beads, quality), round_enough);
}

static bool complete(void *spec, Quality quality, Arena *arena, Error *error)
{
    ShellSpec *shell = spec;
    return draw(shell, arena, error) && bs_body_complete_material(&shell->body, "bronze", error) &&
           bs_body_complete(&shell->body, usual_spacing(shell, quality),
                            shell->edge == BS_FREE && shell->inner_edge == BS_FREE,
                            (Losses){.mounting = 0.4}, arena, error);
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

static Place place_of(const void *spec, const BeadSystem *system, size_t node)
{
    const Outline outline = outline_of(spec);
    return bs_outline_place_of(&outline, system->nodes[node].position);
}

static PlayDefaults play_defaults(const void *spec)
{
    const bool free_rim = ((const ShellSpec *)spec)->edge == BS_FREE;
    return (PlayDefaults){.stroke = bs_place_pair(free_rim ? 0.85 : 0.35, 0.0),
                          .mallet = "rubber",
                          .speed = 1.5,
                          .contact = bs_place_pair(free_rim ? 0.9 : 0.6, 110.0),
                          .microphones = true};
}

/* A profile of a few straight pieces, such as a tube's, gets points along them. */
static void prepare_fit(void *spec, bool beats, Arena *arena)
{
    enum { LEAST_PIECES = 6 };
    ShellSpec *shell = spec;
    if (beats && !(shell->asymmetry.amount > 0.0)) {
        shell->asymmetry.amount = 1e-3;
    }
    const ProfilePoint *given = shell->profile.items;
    const size_t pieces = shell->profile.count - 1;
    if (!given || shell->smooth == BS_YES || pieces >= LEAST_PIECES) {
        return;
    }
    const size_t cuts = (LEAST_PIECES + pieces - 1) / pieces;
    ProfilePoint *points = BS_NEW(arena, ProfilePoint, pieces * cuts + 1);
    for (size_t i = 0; points && i <= pieces * cuts; i++) {
        const ProfilePoint from = given[i / cuts];
        const ProfilePoint to = given[(i + cuts - 1) / cuts];
        const double share = (double)(i % cuts) / (double)cuts;
        points[i] =
            (ProfilePoint){from.r + share * (to.r - from.r), from.z + share * (to.z - from.z),
                           from.thickness + share * (to.thickness - from.thickness)};
    }
    shell->profile = points ? (List){points, pieces * cuts + 1} : shell->profile;
}

static const Freedom freedoms[] = {
    {.paths = "profile.*.r", .spread = 0.1, .series = BS_COSINES},
    {.paths = "profile.*.z rise", .spread = 0.2, .series = BS_COSINES},
    {.paths = "profile.*.thickness thickness", .spread = 0.3, .series = BS_COSINES},
    {0},
};

const Instrument bs_shell = {
    .param = {.key = "shell",
              .kind = BS_OBJECT,
              .size = sizeof(ShellSpec),
              .members = members,
              .shared = bs_body_params,
              .help = "A profile or spherical cap turned about z. `at` is [fraction of the "
                      "profile's length, degrees]."},
    .complete = complete,
    .build = build,
    .locate = locate,
    .place_of = place_of,
    .play_defaults = play_defaults,
    .fitter = {.freedoms = freedoms, .prepare = prepare_fit},
    .damping_offset = offsetof(BodySpec, damping),
    .has_body = true,
};
