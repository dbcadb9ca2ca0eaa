/* The generic system, written out bead by bead. */
#include "instruments/common/damping_spec.h"
#include "instruments/common/instrument.h"
#include "model/components.h"
#include "model/mesh/shell.h"
#include "model/ordering.h"

/* What a bead on no sheet radiates from, m^2, facing up. */
static const double bare_area = 1e-4;

typedef struct {
    Vec3 position;
    double mass;
    Flag pinned;
} BeadSpec;

typedef struct {
    Vec3 position;
    size_t slide;
} AnchorSpec;

typedef struct {
    size_t a, b, c;
} Indices;

typedef struct {
    Indices ends;
    double stiffness, rest_length, dashpot;
} SpringSpec;

typedef struct {
    List triangles; /* of Indices */
    Material material;
    double thickness;
} SheetSpec;

typedef struct {
    List beads, anchors, springs, sheets;
    DampingSpec damping;
} NetworkSpec;

static const Param position_members[] = BS_VECTOR_MEMBERS(BS_METRE, 1e4);
static const Param end_members[] = {
    {BS_KEY(Indices, a, BS_COUNT)}, {BS_KEY(Indices, b, BS_COUNT)}, {0}};
static const Param corner_members[] = {{BS_KEY(Indices, a, BS_COUNT)},
                                       {BS_KEY(Indices, b, BS_COUNT)},
                                       {BS_KEY(Indices, c, BS_COUNT)},
                                       {0}};

static const Param bead_members[] = {
    {BS_KEY(BeadSpec, position, BS_TUPLE), .members = position_members, .required = true,
     .help = "At rest."},
    {BS_QUANTITY(BeadSpec, mass, BS_KILOGRAM, 0, 1e6), .fallback = "0",
     .help = "Besides its share of any sheet."},
    {BS_KEY(BeadSpec, pinned, BS_FLAG), .fallback = "false", .help = "Held in place."},
    {0},
};

static const Param anchor_members[] = {
    {BS_KEY(AnchorSpec, position, BS_TUPLE), .members = position_members, .required = true,
     .help = "Where it is fixed."},
    {BS_KEY(AnchorSpec, slide, BS_COUNT),
     .help = "Makes it a ring on a rod along x, whose y and z follow this bead."},
    {0},
};

static const Param spring_members[] = {
    {BS_KEY(SpringSpec, ends, BS_TUPLE), .members = end_members, .required = true,
     .help = "Two nodes: the beads from 0, and then the anchors."},
    {BS_QUANTITY(SpringSpec, stiffness, BS_NEWTON_PER_METRE, 0, 1e13), .required = true,
     .help = "Force per extension."},
    {BS_QUANTITY(SpringSpec, rest_length, BS_METRE, 1e-9, 1e5),
     .help = "The distance between the ends if left out; shorter makes tension."},
    {BS_QUANTITY(SpringSpec, dashpot, BS_NEWTON_SECOND_PER_METRE, 0, 1e7), .fallback = "0",
     .help = "On all three components of the relative velocity."},
    {0},
};

static const Param triangle_item = {.key = "triangle", .kind = BS_TUPLE, .members = corner_members};

static const Param sheet_members[] = {
    {BS_LIST_OF(SheetSpec, triangles, Indices, &triangle_item, 1, 2 * BS_MAX_BEADS),
     .required = true, .help = "Three beads each, wound either way."},
    BS_MATERIAL_PARAM(SheetSpec),
    {BS_QUANTITY(SheetSpec, thickness, BS_METRE, 1e-6, 1), .required = true,
     .help = "The same all over."},
    {0},
};

static const Param bead_item = {.key = "bead", .kind = BS_OBJECT, .members = bead_members};
static const Param anchor_item = {.key = "anchor", .kind = BS_OBJECT, .members = anchor_members};
static const Param spring_item = {.key = "spring", .kind = BS_OBJECT, .members = spring_members};
static const Param sheet_item = {.key = "sheet", .kind = BS_OBJECT, .members = sheet_members};

static const Param members[] = {
    {BS_LIST_OF(NetworkSpec, beads, BeadSpec, &bead_item, 1, BS_MAX_BEADS), .required = true,
     .help = "Point masses, numbered from 0."},
    {BS_LIST_OF(NetworkSpec, anchors, AnchorSpec, &anchor_item, 0, BS_MAX_BEADS),
     .help = "Fixed points, numbered on from the beads."},
    {BS_LIST_OF(NetworkSpec, springs, SpringSpec, &spring_item, 0, 4 * BS_MAX_BEADS),
     .help = "Between beads and anchors."},
    {BS_LIST_OF(NetworkSpec, sheets, SheetSpec, &sheet_item, 0, BS_MAX_BEADS),
     .help = "Each adds its mass, stretching and hinges. Sheets that share an edge are joined."},
    {BS_KEY(NetworkSpec, damping, BS_EITHER), .members = bs_damping_params, .fallback = "\"none\"",
     .help = "How the sound dies away."},
    {0},
};

static bool complete(void *spec, Quality quality, Arena *arena, Error *error)
{
    (void)quality;
    (void)arena;
    const NetworkSpec *network = spec;
    for (size_t s = 0; s < network->sheets.count; s++) {
        if (!bs_material_complete(&((SheetSpec *)network->sheets.items)[s].material, "steel",
                                  error)) {
            bs_error_prefix(error, "instrument.sheets.%zu.", s);
            return false;
        }
    }
    return bs_damping_spec_check(&network->damping, error);
}

static bool add_nodes(const NetworkSpec *network, BeadSystem *system, Error *error)
{
    const size_t beads = network->beads.count;
    Node *nodes = BS_APPEND(system, node, beads + network->anchors.count);
    if (!nodes) {
        return BS_FAIL_MEMORY(error);
    }
    for (size_t i = 0; i < beads; i++) {
        const BeadSpec *bead = (const BeadSpec *)network->beads.items + i;
        nodes[i] = (Node){.position = bead->position,
                          .mass = bead->mass,
                          .kind = bead->pinned == BS_YES ? BS_PINNED : BS_FREE};
    }
    for (size_t a = 0; a < network->anchors.count; a++) {
        const AnchorSpec *anchor = (const AnchorSpec *)network->anchors.items + a;
        Node *node = &nodes[beads + a];
        *node = (Node){.position = anchor->position, .kind = BS_ANCHOR};
        if (anchor->slide != BS_NONE && anchor->slide >= beads) {
            return BS_FAIL(error, BS_BAD_INPUT,
                           "instrument.anchors.%zu.slide is %zu; expected a bead, from 0 to %zu", a,
                           anchor->slide, beads - 1);
        }
        if (anchor->slide != BS_NONE) {
            const Vec3 leader = nodes[anchor->slide].position;
            *node = (Node){.position = {anchor->position.x, leader.y, leader.z},
                           .kind = BS_SLIDER,
                           .leader = anchor->slide};
        }
    }
    return true;
}

static bool add_springs(const NetworkSpec *network, BeadSystem *system, Error *error)
{
    Spring *springs = BS_APPEND(system, spring, network->springs.count);
    for (size_t s = 0; springs && s < network->springs.count; s++) {
        const SpringSpec *spring = (const SpringSpec *)network->springs.items + s;
        const Indices ends = spring->ends;
        if (ends.a >= system->node_count || ends.b >= system->node_count) {
            return BS_FAIL(error, BS_BAD_INPUT,
                           "instrument.springs.%zu.ends is [%zu, %zu]; expected beads or anchors, "
                           "from 0 to %zu",
                           s, ends.a, ends.b, system->node_count - 1);
        }
        const double span =
            bs_length(bs_sub(system->nodes[ends.a].position, system->nodes[ends.b].position));
        if (span < 1e-9) {
            return BS_FAIL(
                error, BS_BAD_INPUT,
                "instrument.springs.%zu.ends is [%zu, %zu], which are at the same place; "
                "expected two nodes apart",
                s, ends.a, ends.b);
        }
        springs[s] =
            (Spring){{ends.a, ends.b}, spring->stiffness, spring->rest_length, spring->dashpot};
        bs_default(&springs[s].rest_length, span);
    }
    if (springs) {
        bs_springs_sort(springs, network->springs.count);
    }
    return bs_arena_ok(&system->arena, error);
}

/* Facets are turned to face up; each piece then follows its first. */
static bool list_facets(const NetworkSpec *network, const BeadSystem *system, Mesh *mesh,
                        Error *error)
{
    const size_t beads = network->beads.count;
    for (size_t s = 0; s < network->sheets.count; s++) {
        const SheetSpec *sheet = (const SheetSpec *)network->sheets.items + s;
        for (size_t t = 0; t < sheet->triangles.count; t++) {
            const Indices at = ((const Indices *)sheet->triangles.items)[t];
            if (at.a >= beads || at.b >= beads || at.c >= beads) {
                return BS_FAIL(error, BS_BAD_INPUT,
                               "instrument.sheets.%zu.triangles.%zu is [%zu, %zu, %zu]; expected "
                               "beads, from 0 to %zu",
                               s, t, at.a, at.b, at.c, beads - 1);
            }
            const bool flipped = bs_area_between(system, (size_t[]){at.a, at.b, at.c}).z < 0.0;
            mesh->facets[mesh->count++] =
                (Facet){.corners = {at.a, flipped ? at.c : at.b, flipped ? at.b : at.c},
                        .thickness = sheet->thickness,
                        .material = &sheet->material};
        }
    }
    return true;
}

static bool add_sheets(const NetworkSpec *network, BeadSystem *system, Part *part, Error *error)
{
    size_t count = 0;
    for (size_t s = 0; s < network->sheets.count; s++) {
        const SheetSpec *sheet = (const SheetSpec *)network->sheets.items + s;
        count += sheet->triangles.count;
        if (network->springs.count == 0) {
            part->strain_limit = fmin(part->strain_limit, sheet->material.strain_limit);
        }
    }
    Mesh mesh = {.facets = BS_NEW(&system->arena, Facet, count)};
    if (!bs_arena_ok(&system->arena, error) || !list_facets(network, system, &mesh, error)) {
        return false;
    }
    if (count > 0 && !bs_shell_add(system, &mesh, &part->bandwidth, error)) {
        bs_error_prefix(error, "instrument.sheets: ");
        return false;
    }
    return true;
}

static bool finish_beads(const NetworkSpec *network, BeadSystem *system, Part *part, Error *error)
{
    double area = 0.0;
    for (size_t i = 0; i < network->beads.count; i++) {
        Node *node = &system->nodes[i];
        if (node->kind == BS_FREE && node->mass < 1e-15) {
            return BS_FAIL(error, BS_BAD_INPUT,
                           "instrument.beads.%zu.mass is %g kg; expected at least 1e-15 kg for a "
                           "bead that is neither pinned nor on a sheet",
                           i, node->mass);
        }
        if (bs_length(node->area) == 0.0) {
            node->area.z = node->sides[0].x = node->sides[1].y = bare_area;
        }
        area += bs_length(node->area);
    }
    /* In air, each loose bead is a sphere. */
    const double sphere = 2.0 * M_PI * pow(bare_area / M_PI, 1.5);
    part->baffle_size = system->air && system->panel_count == 0
                            ? bs_dipole_baffle_size(sphere, bare_area)
                            : sqrt(area / M_PI);
    return true;
}

static bool build(const void *spec, const void *plan, BeadSystem *system, Error *error)
{
    (void)plan;
    if (!add_nodes(spec, system, error) || !add_springs(spec, system, error)) {
        return false;
    }
    Part *part = bs_system_close_part(system);
    if (!part) {
        return BS_FAIL_MEMORY(error);
    }
    return add_sheets(spec, system, part, error) && finish_beads(spec, system, part, error);
}

/* Separate oscillators that are each held are a common model, and draw no warning. */
static bool review(const BeadSystem *system, Warnings *warnings, Error *error)
{
    Arena scratch = {0};
    size_t count = 0;
    const Component *pieces = bs_components_find(system, &count, &scratch);
    size_t sheets = 0;
    bool loose = false;
    for (size_t i = 0; i < count; i++) {
        sheets += pieces[i].sheet;
        loose = loose || !pieces[i].held;
    }
    if (count > 1 && (loose || sheets > 1)) {
        bs_warn(
            warnings,
            "the network is in %zu loose pieces: no spring or sheet joins bead %zu to bead %zu; "
            "to make one body, give triangles that meet the same beads, or use a mesh, which "
            "welds them",
            count, pieces[0].first, pieces[1].first);
    }
    const bool ok = bs_arena_ok(&scratch, error);
    bs_arena_free(&scratch);
    return ok;
}

static bool locate(const void *spec, const BeadSystem *system, const Place *place, double radius,
                   Patch *patch, Arena *arena, Error *error)
{
    (void)system;
    (void)radius;
    const size_t beads = ((const NetworkSpec *)spec)->beads.count;
    const BeadWeight *weights = place->beads.items;
    if (!weights && !(place->number < (double)beads && place->number == floor(place->number))) {
        bs_place_refuse(place, "a bead's index or [[bead, weight], ...]", error);
        const Error cause = *error;
        return BS_FAIL(error, BS_BAD_INPUT, "%s, with beads from 0 to %zu", cause.message,
                       beads - 1);
    }
    const size_t count = weights ? place->beads.count : 1;
    *patch = (Patch){.count = count,
                     .nodes = BS_NEW(arena, size_t, count),
                     .shares = BS_NEW(arena, double, count),
                     .up = bs_axis(2),
                     .ahead = bs_axis(0)};
    for (size_t i = 0; i < count && !arena->failed; i++) {
        patch->nodes[i] = weights ? weights[i].bead : (size_t)place->number;
        patch->shares[i] = weights ? weights[i].weight : 1.0;
        if (patch->nodes[i] >= beads) {
            return BS_FAIL(error, BS_BAD_INPUT, ".%zu.0 is %zu; expected a bead, from 0 to %zu", i,
                           patch->nodes[i], beads - 1);
        }
    }
    return bs_arena_ok(arena, error);
}

static PlayDefaults play_defaults(const void *spec)
{
    const NetworkSpec *network = spec;
    const BeadSpec *beads = network->beads.items;
    size_t first = 0;
    size_t last = network->beads.count - 1;
    while (first < last && beads[first].pinned == BS_YES) {
        first++;
    }
    while (last > first && beads[last].pinned == BS_YES) {
        last--;
    }
    return (PlayDefaults){.stroke = bs_place_number((double)first),
                          .mallet = "hammer",
                          .speed = 0.5,
                          .contact = bs_place_number((double)last)};
}

const Instrument bs_network = {
    .param = {.key = "network",
              .kind = BS_OBJECT,
              .size = sizeof(NetworkSpec),
              .members = members,
              .help = "Beads, anchors, springs and sheets. `at` is a bead's index, or [[bead, "
                      "weight], ...]."},
    .complete = complete,
    .build = build,
    .review = review,
    .locate = locate,
    .play_defaults = play_defaults,
    .damping_offset = offsetof(NetworkSpec, damping),
    .has_numbered_places = true,
};
