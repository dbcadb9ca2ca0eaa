/* Any object, from an OBJ, STL or PLY file: a solid, or with a thickness a sheet. */
#include "base/spelling.h"
#include "instruments/common/imported.h"
#include "instruments/common/instrument.h"
#include "instruments/common/usual_points.h"
#include "model/patch.h"

enum { MAX_BOXES = 100, SCALE_MEMBER = 6 };

/* At normal quality. A wall that is much thinner than its cells are wide bends too stiffly, so such
 * a solid gets more beads. */
static const double sheet_beads = 2000.0;
static const double solid_beads = 12000.0;
static const double thin_solid_beads = 16000.0;

/* Its lengths, and the places on it, are those before `scale`. */
typedef struct {
    BodySpec body;
    const char *file, *unit;
    double size, thickness, scale;
    NodeKind edge;
    List fixed;         /* of Box */
    Imported *imported; /* these two are filled by `load` */
    double metres;      /* in the file's unit */
    UsualPoints usual;  /* filled by `complete` */
} MeshSpec;

static const Param corner_members[] = BS_VECTOR_MEMBERS(BS_METRE, 1e4);

static const Param box_members[] = {
    {BS_KEY(Box, low, BS_TUPLE), .members = corner_members, .help = "One corner."},
    {BS_KEY(Box, high, BS_TUPLE), .members = corner_members, .help = "The opposite one."},
    {0},
};

static const Param box_item = {.key = "box", .kind = BS_TUPLE, .members = box_members};

static const Param members[] = {
    {BS_KEY(MeshSpec, file, BS_TEXT), .required = true,
     .help = "An OBJ, STL or PLY file, beside the preset or in the current folder."},
    {BS_KEY(MeshSpec, unit, BS_TEXT), .help = "Of the file's coordinates, such as m, mm or in."},
    {BS_QUANTITY(MeshSpec, size, BS_METRE, 1e-4, 100),
     .help = "In place of a unit, the longest side of the object's bounds."},
    {BS_QUANTITY(MeshSpec, thickness, BS_METRE, 1e-6, 1),
     .help = "With this the surface is the middle of a sheet. Without, it encloses a solid."},
    {BS_KEY(MeshSpec, edge, BS_CHOICE), .choices = bs_edge_names, .fallback = "\"free\"",
     .help = "How a sheet's rims are held."},
    {BS_LIST_OF(MeshSpec, fixed, Box, &box_item, 0, MAX_BOXES),
     .help = "Boxes whose inside is clamped."},
    [SCALE_MEMBER] =
        {BS_QUANTITY(MeshSpec, scale, BS_PLAIN, 1e-3, 1e3),
         .help =
             "Multiplies all its lengths, and every `at` on it (1). Tuning by size solves for it."},
    {0},
};

static const char **file_of(void *spec)
{
    return &((MeshSpec *)spec)->file;
}

static bool blame_file(const MeshSpec *mesh, Error *error)
{
    bs_error_prefix(error, "instrument.file, %.300s: ", mesh->file);
    return false;
}

static bool load(void *spec, Arena *arena, Warnings *warnings, Error *error)
{
    MeshSpec *mesh = spec;
    const TuneSpec *tune = &mesh->body.tune;
    const bool sheet =
        !isnan(mesh->thickness) || (tune->by && bs_spelling_matches(tune->by, "thickness"));
    if (!sheet && mesh->edge != BS_FREE) {
        return BS_FAIL(error, BS_BAD_INPUT,
                       "instrument.edge is for a sheet; give instrument.thickness, or hold a solid "
                       "with instrument.fixed");
    }
    const MeshFile file = {mesh->file, mesh->unit, mesh->size};
    mesh->imported = bs_imported_load(file, !sheet, &mesh->metres, arena, warnings, error);
    return mesh->imported;
}

/* The fixed boxes in the file's unit, with their corners in order. */
static void file_boxes(const MeshSpec *mesh, Box boxes[MAX_BOXES])
{
    for (size_t b = 0; b < mesh->fixed.count; b++) {
        const Box *given = (const Box *)mesh->fixed.items + b;
        const Vec3 corners[2] = {bs_scale(1.0 / mesh->metres, given->low),
                                 bs_scale(1.0 / mesh->metres, given->high)};
        boxes[b] = bs_box_round(corners, 2);
    }
}

static size_t beads_of_solid(const Imported *imported, Quality quality)
{
    const double wall = 2.0 * imported->volume / imported->area;
    const bool thin = bs_imported_beads(imported, 2.0 * wall) > solid_beads;
    return (size_t)((thin ? thin_solid_beads : solid_beads) * bs_quality_share(quality));
}

static bool choose_spacing(MeshSpec *mesh, Quality quality, Error *error)
{
    double spacing = bs_round_digits(bs_spacing_for(mesh->imported->area, sheet_beads, quality), 3);
    if (isnan(mesh->body.spacing) && mesh->imported->solid &&
        !bs_imported_spacing_for(mesh->imported, beads_of_solid(mesh->imported, quality), &spacing,
                                 error)) {
        return blame_file(mesh, error);
    }
    bs_default(&mesh->body.spacing, bs_round_digits(spacing * mesh->metres, 9));
    return true;
}

static Vec3 in_metres(const MeshSpec *mesh, Vec3 point)
{
    const double step = pow(10.0, floor(log10(1e-4 * mesh->imported->size * mesh->metres)));
    point = bs_scale(mesh->metres / step, point);
    return (Vec3){bs_round_digits(round(point.x) * step, 12),
                  bs_round_digits(round(point.y) * step, 12),
                  bs_round_digits(round(point.z) * step, 12)};
}

static bool complete(void *spec, Quality quality, Arena *arena, Error *error)
{
    MeshSpec *mesh = spec;
    bs_default(&mesh->scale, 1.0);
    Box boxes[MAX_BOXES];
    file_boxes(mesh, boxes);
    const UsualPoints usual =
        bs_usual_points(&mesh->imported->surface, boxes, mesh->fixed.count, mesh->edge != BS_FREE);
    mesh->usual = (UsualPoints){in_metres(mesh, usual.stroke), in_metres(mesh, usual.contact)};
    const bool floats = mesh->fixed.count == 0 && mesh->edge == BS_FREE;
    return bs_body_complete_material(&mesh->body, "steel", error) &&
           choose_spacing(mesh, quality, error) &&
           bs_body_complete(&mesh->body, mesh->body.spacing, floats,
                            (Losses){.mounting = floats ? 0.8 : 2.0}, arena, error);
}

static bool build(const void *spec, const void *plan, BeadSystem *system, Error *error)
{
    const MeshSpec *mesh = spec;
    Imported *imported = mesh->imported;
    const double asked = ((const BodySpec *)plan)->spacing;
    /* Rounding undoes that of the change of unit, so that a default spacing finds its mesh. */
    const double spacing = bs_round_digits(asked / mesh->metres, 6);
    if (!bs_body_check_beads(system, asked, bs_imported_beads(imported, spacing), error)) {
        return false;
    }
    if (!bs_imported_mesh(imported, spacing, error)) {
        return blame_file(mesh, error);
    }
    Box boxes[MAX_BOXES];
    file_boxes(mesh, boxes);
    const Realisation how = {mesh->scale * mesh->metres,
                             mesh->scale * mesh->thickness,
                             &mesh->body.material,
                             mesh->edge,
                             boxes,
                             mesh->fixed.count};
    /* Air slips round the shorter way, which on a long strip is across it. */
    const double face = imported->area / (imported->solid ? 2.0 : 1.0);
    Part traits = {.baffled = mesh->edge != BS_FREE,
                   .baffle_size = 0.6 * how.unit * fmin(imported->size, face / imported->size)};
    if (!bs_imported_add(imported, &how, system, &traits.bandwidth, error) ||
        !bs_body_close(&mesh->body, system, traits, error)) {
        return false;
    }
    system->parts[system->part_count - 1].solid = imported->solid;
    return true;
}

static bool locate(const void *spec, const BeadSystem *system, const Place *place, double radius,
                   Patch *patch, Arena *arena, Error *error)
{
    const MeshSpec *mesh = spec;
    if (isnan(place->point.x)) {
        return bs_place_refuse(place, "[x, y, z], on or near the object", error);
    }
    Vec3 point = bs_scale(mesh->scale, place->point);
    if (place->stray != 0.0) {
        if (!bs_patch_on_surface(system, point, 0.0, patch, arena, error)) {
            return false;
        }
        const double size = mesh->scale * mesh->metres * mesh->imported->size;
        point = bs_add_scaled(bs_patch_place(system, patch), place->stray * size, patch->ahead);
    }
    return bs_patch_on_surface(system, point, radius, patch, arena, error);
}

static Place place_of(const void *spec, const BeadSystem *system, size_t node)
{
    const double scale = ((const MeshSpec *)spec)->scale;
    return bs_place_point(bs_scale(1.0 / scale, system->nodes[node].position));
}

/* A solid rings higher than a sheet, and needs a harder mallet. */
static PlayDefaults play_defaults(const void *spec)
{
    const MeshSpec *mesh = spec;
    return (PlayDefaults){.stroke = bs_place_point(mesh->usual.stroke),
                          .mallet = isnan(mesh->thickness) ? "wood" : "rubber",
                          .speed = 1.0,
                          .contact = bs_place_point(mesh->usual.contact),
                          .microphones = true};
}

static void prepare_fit(void *spec, bool beats, Arena *arena)
{
    (void)beats;
    (void)arena;
    bs_default(&((MeshSpec *)spec)->scale, 1.0);
}

static const Freedom freedoms[] = {{.paths = "thickness", .spread = 0.3}, {0}};

const Instrument bs_mesh = {
    .param = {.key = "mesh",
              .kind = BS_OBJECT,
              .size = sizeof(MeshSpec),
              .members = members,
              .shared = bs_body_params,
              .help = "Any object, from a file. `at` is [x, y, z], lengths that are moved to the "
                      "nearest point of its surface."},
    .file = file_of,
    .load = load,
    .complete = complete,
    .build = build,
    .locate = locate,
    .place_of = place_of,
    .play_defaults = play_defaults,
    .tuner = {.scale = &members[SCALE_MEMBER]},
    .fitter = {.freedoms = freedoms, .prepare = prepare_fit},
    .damping_offset = offsetof(BodySpec, damping),
    .has_body = true,
};
