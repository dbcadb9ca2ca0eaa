/* A rigid, thin surface that only the air meets: a kettle, a drum's shell, a tube or a box. */
#include "instruments/common/wall_spec.h"

#include "geometry/import/mending.h"
#include "instruments/common/cutout.h"
#include "instruments/common/turned.h"

enum { MAX_VENTS = 64 };

static const Param point_members[] = {
    {BS_QUANTITY(ProfilePoint, r, BS_METRE, 0, 100), .help = "From the axis."},
    {BS_QUANTITY(ProfilePoint, z, BS_METRE, -100, 100), .help = "Height."},
    {0},
};

static const Param point_item = {.key = "point", .kind = BS_TUPLE, .members = point_members};

static const Param centre_members[] = BS_VECTOR_MEMBERS(BS_METRE, 100);

static const Param vent_members[] = {
    {BS_KEY(Circle, centre, BS_TUPLE), .members = centre_members, .required = true,
     .help = "In the wall's own axes. It is moved to the nearest point of the sides."},
    {BS_QUANTITY(Circle, radius, BS_METRE, 1e-4, 10), .required = true, .help = "Its size."},
    {0},
};

static const Param vent_item = {.key = "vent", .kind = BS_OBJECT, .members = vent_members};

static const Param tune_members[] = {
    {BS_QUANTITY(WallTune, note, BS_PITCH, BS_LOWEST_NOTE, BS_HIGHEST_NOTE),
     .help = "It is transposed with the lead part's."},
    {BS_QUANTITY(WallTune, ratio, BS_PLAIN, 0.01, 100),
     .help = "The resonance lies at this times the note (1)."},
    {0},
};

static const Param members[] = {
    {BS_LIST_OF(WallSpec, profile, ProfilePoint, &point_item, 2, 10000),
     .help = "Turned about z, straight between points."},
    {BS_SIZE_PARAM(WallSpec, radius), .help = "Of a tube, from z = 0 down to -height."},
    {BS_LIST_OF(WallSpec, outline, Vec3, &bs_outline_point_param, 3, BS_MAX_OUTLINE_POINTS),
     .help = "Points in order round the sides of a box, from z = 0 down to -height."},
    {BS_KEY(WallSpec, smooth, BS_FLAG),
     .help = "True draws a curve through the points of the profile or the outline instead."},
    {BS_QUANTITY(WallSpec, height, BS_METRE, BS_LEAST_WALL_HEIGHT, BS_MOST_WALL_HEIGHT),
     .help = "From its top to its bottom. A profile or a file is stretched to this, and its top "
             "stays in place."},
    {BS_KEY(WallSpec, bottom, BS_FLAG), .help = "True closes the lower end of a tube or a box."},
    {BS_LIST_OF(WallSpec, vents, Circle, &vent_item, 0, MAX_VENTS),
     .help = "Round holes in the sides."},
    {BS_KEY(WallSpec, file, BS_TEXT),
     .help = "An OBJ, STL or PLY file, beside the preset or in the current folder."},
    {BS_KEY(WallSpec, unit, BS_TEXT), .help = "Of the file's coordinates, such as m, mm or in."},
    {BS_QUANTITY(WallSpec, size, BS_METRE, 1e-4, 100),
     .help = "In place of a unit, the longest side of the object's bounds."},
    {BS_KEY(WallSpec, tune, BS_OBJECT), .members = tune_members, .shorthand = "note",
     .help = "A pitch for the lowest resonance of its air, which the height is then solved for."},
    {0},
};

static const char **file_of(void *spec)
{
    return &((WallSpec *)spec)->file;
}

static bool load(void *spec, Arena *arena, Warnings *warnings, Error *error)
{
    WallSpec *wall = spec;
    if (!wall->file) {
        return true;
    }
    const MeshFile file = {wall->file, wall->unit, wall->size};
    wall->imported = bs_imported_load(file, false, &wall->metres, arena, warnings, error);
    return wall->imported;
}

/* Of the shape as it is given, before it is stretched. A tube or an outline is flat. */
static Box given_bounds(const WallSpec *wall)
{
    Box box =
        wall->outline.items ? bs_box_round(wall->outline.items, wall->outline.count) : BS_EMPTY_BOX;
    if (wall->imported) {
        box = bs_box_round(wall->imported->surface.points, wall->imported->surface.point_count);
        return (Box){bs_scale(wall->metres, box.low), bs_scale(wall->metres, box.high)};
    }
    const ProfilePoint tube = {.r = wall->radius};
    const Profile line = isnan(wall->radius) ? (Profile){wall->profile.items, wall->profile.count}
                                             : (Profile){&tube, 1};
    for (size_t i = 0; i < line.count; i++) {
        const ProfilePoint point = line.points[i];
        box = bs_box_with(bs_box_with(box, (Vec3){point.r, point.r, point.z}),
                          (Vec3){-point.r, -point.r, point.z});
    }
    return box;
}

double bs_wall_pitch(const WallSpec *wall)
{
    return wall->tune.note * (isnan(wall->tune.ratio) ? 1.0 : wall->tune.ratio);
}

/* Levine and Schwinger's 0.61 of the radius, and a little more for the bar that it usually faces.
 */
double bs_wall_end_correction(const WallSpec *wall)
{
    const Box box = given_bounds(wall);
    return 0.35 * sqrt((box.high.x - box.low.x) * (box.high.y - box.low.y));
}

static bool check_shape(const WallSpec *wall, Error *error)
{
    static const char *const keys[] = {"profile", "radius", "outline", "file"};
    const bool given[] = {wall->profile.items, !isnan(wall->radius), wall->outline.items,
                          wall->file};
    const char *shape = NULL;
    for (size_t k = 0; k < BS_COUNT_OF(keys); k++) {
        if (given[k] && shape) {
            return BS_FAIL(error, BS_BAD_INPUT,
                           "instrument.%s and instrument.%s are both given; expected one of them",
                           shape, keys[k]);
        }
        shape = given[k] ? keys[k] : shape;
    }
    if (!shape) {
        return BS_FAIL(error, BS_BAD_INPUT,
                       "instrument.profile is missing; expected a profile, a radius or an outline "
                       "with a height, or a file");
    }
    const char *stray = wall->bottom == BS_YES && (given[0] || given[3])   ? "bottom"
                        : wall->smooth == BS_YES && (given[1] || given[3]) ? "smooth"
                        : wall->vents.count > 0 && given[3]                ? "vents"
                        : wall->unit && !given[3]                          ? "unit"
                        : !isnan(wall->size) && !given[3]                  ? "size"
                                                                           : NULL;
    return !stray ||
           BS_FAIL(error, BS_BAD_INPUT,
                   "instrument.%s does not go with instrument.%s; leave it out", stray, shape);
}

/* A wall that is still to be tuned starts as a quarter of a wave. */
static bool complete(void *spec, Quality quality, Arena *arena, Error *error)
{
    (void)quality;
    (void)arena;
    WallSpec *wall = spec;
    if (!check_shape(wall, error)) {
        return false;
    }
    if (isnan(wall->tune.note) && !isnan(wall->tune.ratio)) {
        return BS_FAIL(error, BS_BAD_INPUT,
                       "instrument.tune.note is missing; expected a note such as \"A4\", or hertz");
    }
    if (!isnan(wall->tune.note)) {
        const double quarter = 0.25 * BS_SOUND_SPEED / bs_wall_pitch(wall);
        const double height = fmax(quarter - bs_wall_end_correction(wall), 0.2 * quarter);
        bs_default(&wall->height, bs_round_digits(fmin(height, BS_MOST_WALL_HEIGHT), 5));
    }
    if (!wall->profile.items && !wall->file) {
        return !isnan(wall->height) ||
               BS_FAIL(error, BS_BAD_INPUT,
                       "instrument.height is missing; expected a length such as \"20 cm\", or a "
                       "note in instrument.tune");
    }
    const Box box = given_bounds(wall);
    return isnan(wall->height) || box.high.z - box.low.z > 1e-9 ||
           BS_FAIL(error, BS_BAD_INPUT,
                   "instrument.%s is given for a flat wall; expected one that reaches down along z",
                   isnan(wall->tune.note) ? "height" : "tune");
}

static double stretched(const WallSpec *wall, Box given, double z)
{
    return isnan(wall->height)
               ? z
               : given.high.z - (given.high.z - z) / (given.high.z - given.low.z) * wall->height;
}

/* `span` is the length of the line along which `vent.fraction` is measured. */
static bool check_vent(const Vent *vents, const Vec3 *places, size_t index, double span,
                       double girth, Error *error)
{
    const Vent vent = vents[index];
    const double room = fmin(span * fmin(vent.fraction, 1.0 - vent.fraction), girth / 6.0);
    if (vent.radius > 0.99 * room) {
        return BS_FAIL(error, BS_BAD_INPUT,
                       "instrument.vents.%zu.radius is %g m; expected under %.3g m, to fit in the "
                       "wall's side at " BS_POINT_FORMAT,
                       index, vent.radius, 0.99 * room, BS_POINT_PARTS(places[index]));
    }
    for (size_t other = 0; other < index; other++) {
        if (bs_length(bs_sub(places[other], places[index])) <
            1.05 * (vent.radius + vents[other].radius)) {
            return BS_FAIL(error, BS_BAD_INPUT,
                           "instrument.vents.%zu meets vents.%zu; expected them further apart",
                           index, other);
        }
    }
    return true;
}

static bool draw_profile(const WallSpec *wall, Profile *line, Arena *arena, Error *error)
{
    const ProfilePoint tube[] = {
        {wall->radius, 0.0, 0.0}, {wall->radius, -wall->height, 0.0}, {0.0, -wall->height, 0.0}};
    *line = wall->profile.items ? (Profile){wall->profile.items, wall->profile.count}
                                : (Profile){tube, wall->bottom == BS_YES ? 3 : 2};
    ProfilePoint *points = bs_arena_copy(arena, line->points, line->count, 0, sizeof(ProfilePoint));
    const Box given = given_bounds(wall);
    for (size_t i = 0; points && i < wall->profile.count; i++) {
        points[i] = (ProfilePoint){points[i].r, stretched(wall, given, points[i].z), 0.0};
    }
    line->points = points;
    return bs_arena_ok(arena, error) && bs_turned_draw(line, wall->smooth == BS_YES, arena, error);
}

static bool build_turned(const WallSpec *spec, Wall *wall, Arena *arena, Error *error)
{
    Profile line;
    if (!draw_profile(spec, &line, arena, error)) {
        return false;
    }
    Vent vents[MAX_VENTS];
    Vec3 places[MAX_VENTS];
    for (size_t h = 0; h < spec->vents.count; h++) {
        const Circle hole = ((const Circle *)spec->vents.items)[h];
        const Vec3 at = hole.centre;
        const double angle = atan2(at.y, at.x);
        vents[h] = (Vent){bs_profile_fraction(line, hypot(at.x, at.y), at.z), angle / (2.0 * M_PI),
                          hole.radius};
        const ProfilePoint point = bs_profile_at(line, vents[h].fraction, NULL);
        places[h] = bs_profile_turn((Vec3){point.r, 0.0, point.z}, angle);
        if (!check_vent(vents, places, h, bs_profile_length(line), 2.0 * M_PI * point.r, error)) {
            return false;
        }
    }
    *wall = bs_wall_turned(line, vents, spec->vents.count, arena);
    return true;
}

/* The triangulation of its inside shows whether its sides cross. */
static bool draw_outline(const WallSpec *spec, Loop *outline, Arena *arena, Error *error)
{
    const Loop drawn = bs_outline_loop(spec->outline, spec->smooth == BS_YES, arena);
    const double size = bs_box_longest_side(bs_box_round(drawn.points, drawn.count));
    if (!(bs_loop_area(&drawn) > fmax(1e-9, 1e-6 * size * size))) {
        return BS_FAIL(error, BS_BAD_INPUT,
                       "instrument.outline encloses %.3g m^2; expected points in order round the "
                       "box, which are not in a line and whose sides do not cross",
                       bs_loop_area(&drawn));
    }
    Surface inside;
    if (!bs_region_triangulate(&drawn, 1, size / 8.0, &inside, arena, error)) {
        bs_error_prefix(error, "instrument.outline: ");
        return false;
    }
    Vec3 *points = BS_NEW(arena, Vec3, drawn.count);
    *outline = (Loop){points, 0};
    for (size_t i = 0; points && i < drawn.count; i++) {
        points[outline->count] = drawn.points[i];
        outline->count +=
            bs_length(bs_sub(drawn.points[i], drawn.points[(i + 1) % drawn.count])) > 1e-6 * size;
    }
    return bs_arena_ok(arena, error);
}

static bool build_upright(const WallSpec *spec, Wall *wall, Arena *arena, Error *error)
{
    Loop outline;
    if (!draw_outline(spec, &outline, arena, error)) {
        return false;
    }
    Vent vents[MAX_VENTS];
    Vec3 places[MAX_VENTS];
    for (size_t h = 0; h < spec->vents.count; h++) {
        const Circle hole = ((const Circle *)spec->vents.items)[h];
        const Vec3 plan = {hole.centre.x, hole.centre.y, 0.0};
        vents[h] = (Vent){fmax(0.0, fmin(-hole.centre.z / spec->height, 1.0)),
                          bs_loop_fraction(&outline, plan), hole.radius};
        places[h] = bs_loop_nearest_point(&outline, plan);
        places[h].z = -vents[h].fraction * spec->height;
        if (!check_vent(vents, places, h, spec->height, bs_loop_length(&outline), error)) {
            return false;
        }
    }
    *wall = bs_wall_upright(outline, spec->height, spec->bottom == BS_YES, vents, spec->vents.count,
                            arena);
    return true;
}

static bool build_imported(const WallSpec *spec, Wall *wall, Arena *arena, Error *error)
{
    const Box given = given_bounds(spec);
    Surface *surface = &wall->surface;
    *surface = spec->imported->surface;
    surface->points = bs_arena_copy(arena, surface->points, surface->point_count, 0, sizeof(Vec3));
    for (size_t i = 0; surface->points && i < surface->point_count; i++) {
        surface->points[i] = bs_scale(spec->metres, surface->points[i]);
        surface->points[i].z = stretched(spec, given, surface->points[i].z);
    }
    return bs_arena_ok(arena, error);
}

static bool build(const void *spec, const void *plan, BeadSystem *system, Error *error)
{
    (void)plan;
    const WallSpec *own = spec;
    Wall *wall = BS_APPEND(system, wall, 1);
    return bs_arena_ok(&system->arena, error) &&
           (own->file            ? build_imported
            : own->outline.items ? build_upright
                                 : build_turned)(own, wall, &system->arena, error) &&
           bs_arena_ok(&system->arena, error);
}

const Instrument bs_wall = {
    .param = {.key = "wall",
              .kind = BS_OBJECT,
              .size = sizeof(WallSpec),
              .members = members,
              .help = "A rigid, thin surface that only the air meets, in an assembly: a kettle, a "
                      "drum's shell, a tube or a box. It has no `at`."},
    .file = file_of,
    .load = load,
    .complete = complete,
    .build = build,
    .damping_offset = BS_NONE,
};
