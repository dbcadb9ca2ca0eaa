/* A thin shell turned about z: a gong, cymbal, bell, bowl or tube. */
#include "instruments/outline.h"

/* So many that the chords lie within a millionth of the radius of the sphere. */
enum { CAP_POINTS = 1025 };

typedef struct {
    BodySpec body;
    List profile; /* of ProfilePoint */
    double radius, rise, thickness;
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
    {BS_SIZE_PARAM(ShellSpec, radius), .help = "Of a spherical cap's rim."},
    {BS_QUANTITY(ShellSpec, rise, BS_METRE, -100, 100), .help = "Of a cap's dome above its rim."},
    {BS_THICKNESS_PARAM(ShellSpec), .help = "Of a cap."},
    {BS_KEY(ShellSpec, edge, BS_CHOICE), .choices = bs_edge_names, .fallback = "\"free\"",
     .help = "How the profile's last point is held."},
    {BS_KEY(ShellSpec, inner_edge, BS_CHOICE), .choices = bs_edge_names, .fallback = "\"free\"",
     .help = "How its first is held."},
    {0},
};

static Outline outline_of(const ShellSpec *shell)
{
    return (Outline){.body = &shell->body,
                     .profile = shell->line,
                     .inner_edge = shell->inner_edge,
                     .edge = shell->edge};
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

static bool check_profile(Profile profile, Error *error)
{
    for (size_t i = 1; i < profile.count; i++) {
        const ProfilePoint point = profile.points[i];
        if (bs_profile_stride(profile, i - 1) < 1e-9) {
            return BS_FAIL(error, BS_BAD_INPUT,
                           "instrument.profile.%zu is at [%g, %g], like the point before it; "
                           "expected a step between them",
                           i, point.r, point.z);
        }
        if (point.r == 0.0 && (i + 1 < profile.count || profile.points[i - 1].r == 0.0)) {
            return BS_FAIL(
                error, BS_BAD_INPUT,
                "instrument.profile.%zu has r = 0; only the two ends may touch the axis, "
                "with a point off it between them",
                i);
        }
    }
    return true;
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
    return shell->profile.items ? check_profile(shell->line, error) : draw_cap(shell, arena, error);
}

static bool complete(void *spec, Quality quality, Arena *arena, Error *error)
{
    ShellSpec *shell = spec;
    return draw(shell, arena, error) && bs_body_complete_material(&shell->body, "bronze", error) &&
           bs_body_complete(&shell->body,
                            bs_spacing_for(bs_profile_area(shell->line), 1800, quality),
                            shell->edge == BS_FREE && shell->inner_edge == BS_FREE,
                            (Losses){.mounting = 0.4}, arena, error);
}

static bool build(const void *spec, const void *plan, BeadSystem *system, Error *error)
{
    const Outline outline = outline_of(spec);
    const Outline planned = outline_of(plan);
    Mesh mesh;
    return bs_outline_mesh(&outline, &planned, system, &mesh, error) &&
           bs_outline_close(&outline, &mesh, 0.0, system, error);
}

static bool locate(const void *spec, const BeadSystem *system, const Place *place, double radius,
                   Patch *patch, Arena *arena, Error *error)
{
    const Outline outline = outline_of(spec);
    return bs_outline_locate(&outline, system, place, radius, patch, arena, error);
}

static Habits habits(const void *spec)
{
    const bool free_rim = ((const ShellSpec *)spec)->edge == BS_FREE;
    return (Habits){.stroke = bs_place_pair(free_rim ? 0.85 : 0.35, 0.0),
                    .mallet = "rubber",
                    .speed = 1.5,
                    .contact = bs_place_pair(free_rim ? 0.9 : 0.6, 110.0),
                    .microphones = true};
}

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
    .habits = habits,
    .damping_offset = offsetof(BodySpec, damping),
    .has_body = true,
};
