/* A flag or a cape: links with a little give, and hinges between their triangles. */
#include "instruments/common/body_spec.h"
#include "instruments/common/instrument.h"
#include "instruments/common/pbd_spec.h"
#include "model/elements/edge.h"
#include "model/mesh/grid.h"
#include "model/patch.h"

static const double step_rate = 6000.0;
/* `bend` and `drag` are defined in terms of frames at this rate, Hz. It is not the rate of the
 * steps. */
static const double frame_rate = 60.0;
static const double loosest = 0.25, tightest = 0.001;
static const double softest = 0.001, stiffest = 8.0;

typedef enum { FLAG, CAPE, FLAT } Posture;
typedef enum { EDGE, CORNERS, NOWHERE } Holding;

typedef struct {
    PbdSpec pbd;
    double length, width, mass, thickness, spacing;
    double stretch, bend, drag;
    Posture pose;
    Holding held;
} ClothSpec;

static const Choice pose_names[] = {
    {"flag", NULL, "Its first edge is upright, and its length runs along x."},
    {"cape", NULL, "Its first edge lies along x, and its length hangs down."},
    {"flat", NULL, "It lies in z = 0, with its length along x."},
    {0},
};

/* Where its length and its width run. */
static const Vec3 pose_axes[][2] = {[FLAG] = {{1, 0, 0}, {0, 0, 1}},
                                    [CAPE] = {{0, 0, -1}, {1, 0, 0}},
                                    [FLAT] = {{1, 0, 0}, {0, 1, 0}}};

static const Choice held_names[] = {
    {"edge", NULL, "All along its first edge."},
    {"corners", NULL, "At the two ends of that edge."},
    {"none", NULL, "Nowhere."},
    {0},
};

static const Param members[] = {
    {BS_QUANTITY(ClothSpec, length, BS_METRE, 1e-2, 100), .required = true,
     .help = "Away from its first edge, whose middle is at the origin."},
    {BS_QUANTITY(ClothSpec, width, BS_METRE, 1e-2, 100), .required = true,
     .help = "Along that edge."},
    {BS_QUANTITY(ClothSpec, mass, BS_KILOGRAM, 1e-7, 1e5),
     .help = "Of it all; 100 g a square metre by default."},
    {BS_QUANTITY(ClothSpec, thickness, BS_METRE, 1e-5, 1), .fallback = "0.002",
     .help = "Its beads keep half of this from what they touch."},
    {BS_QUANTITY(ClothSpec, spacing, BS_METRE, 1e-4, 100),
     .help = "The usual distance between beads; the default follows render.quality."},
    {BS_QUANTITY(ClothSpec, stretch, BS_PLAIN, 0, 1), .fallback = "0.6",
     .help = "How far a link may extend: 25% at 0, falling by equal ratios to 0.1% at 1."},
    {BS_QUANTITY(ClothSpec, bend, BS_PLAIN, 0, 1), .fallback = "0.3",
     .help = "None at 0; otherwise a hinge's stiffness rises by equal ratios from 0.001 to 8 times "
             "its effective mass over (1/60 s)^2."},
    {BS_QUANTITY(ClothSpec, drag, BS_PLAIN, 0, 1), .fallback = "0.1",
     .help = "Velocity relaxes to the wind's at 60 * drag per second."},
    {BS_KEY(ClothSpec, pose, BS_CHOICE), .choices = pose_names, .fallback = "\"flag\"",
     .help = "How it is laid."},
    {BS_KEY(ClothSpec, held, BS_CHOICE), .choices = held_names, .fallback = "\"edge\"",
     .help = "Where it is held, until a move or a release."},
    {0},
};

static bool complete(void *spec, Quality quality, Arena *arena, Error *error)
{
    (void)arena;
    ClothSpec *cloth = spec;
    const double area = cloth->length * cloth->width;
    bs_default(&cloth->mass, bs_round_digits(0.1 * area, 3));
    bs_default(&cloth->spacing, bs_round_digits(bs_spacing_for(area, 200, quality), 3));
    return bs_pbd_complete(&cloth->pbd, 0.02, 4, cloth->held != NOWHERE, error);
}

static void lay_beads(const ClothSpec *cloth, const BeadSystem *flat, PbdModel *pbd, Node *nodes)
{
    const Vec3 *axes = pose_axes[cloth->pose];
    for (size_t i = 0; i < flat->node_count; i++) {
        const Vec3 point = pbd->mesh.flat[i] = flat->nodes[i].position;
        const double along = point.x + cloth->length / 2.0;
        nodes[i] = (Node){.position = bs_add_scaled(bs_scale(along, axes[0]), point.y, axes[1]),
                          .kind = BS_PBD};
        const bool corner = fabs(point.y) > 0.499999 * cloth->width;
        if (along == 0.0 && (cloth->held == EDGE || (cloth->held == CORNERS && corner))) {
            pbd->anchors[i] = 0;
        }
    }
}

/* Each corner gets a third of its triangle's mass. */
static void add_triangles(const ClothSpec *cloth, const BeadSystem *flat, ConstraintMesh *mesh,
                          Node *nodes)
{
    for (size_t t = 0; t < flat->triangle_count; t++) {
        const size_t *corners = flat->triangles[t].corners;
        mesh->triangles[mesh->triangle_count++] =
            (PbdTriangle){{corners[0], corners[1], corners[2]}};
        const double share =
            bs_length(bs_area_between(flat, corners)) / (cloth->length * cloth->width);
        for (size_t c = 0; c < 3; c++) {
            nodes[corners[c]].mass += cloth->mass * share / 3.0;
        }
    }
}

/* A hinge's stiffness is set by the omega^2 at which it would swing if its four beads were free. */
static void add_edges(const ClothSpec *cloth, const BeadSystem *flat, ConstraintMesh *mesh,
                      const Node *nodes, const Vec3 *no_displacement)
{
    const double square = softest * pow(stiffest / softest, cloth->bend) * frame_rate * frame_rate;
    for (const Edge *edge = flat->edges; edge < flat->edges + flat->edge_count; edge++) {
        const size_t *ends = edge->ends;
        mesh->links[mesh->link_count++] =
            (PbdLink){{ends[0], ends[1]}, bs_length(bs_span(flat, ends[0], ends[1]))};
        if (cloth->bend > 0.0 && edge->wings[0] != BS_NONE && edge->wings[1] != BS_NONE) {
            PbdHinge *hinge = &mesh->hinges[mesh->hinge_count++];
            *hinge = (PbdHinge){.nodes = {ends[0], ends[1], edge->wings[0], edge->wings[1]}};
            const Strain angle = bs_strain_dihedral(mesh->flat, hinge->nodes, no_displacement);
            double mobility = 0.0;
            for (size_t k = 0; k < angle.count; k++) {
                mobility +=
                    bs_dot(angle.gradient[k], angle.gradient[k]) / nodes[angle.nodes[k]].mass;
            }
            hinge->stiffness = square / mobility;
        }
    }
}

/* Appends the beads to `system`, and fills the model's mesh and anchors. */
static bool weave(const ClothSpec *cloth, Grid grid, PbdModel *pbd, BeadSystem *system,
                  Error *error)
{
    BeadSystem flat = {0};
    Mesh facets;
    bool ok = bs_grid_mesh(&flat, grid, cloth->length, cloth->width, BS_FREE, &facets, error) &&
              bs_mesh_connect(&flat, &facets, error);
    Arena *arena = &system->arena;
    pbd->mesh = (ConstraintMesh){.links = BS_NEW(arena, PbdLink, flat.edge_count),
                                 .hinges = BS_NEW(arena, PbdHinge, flat.edge_count),
                                 .triangles = BS_NEW(arena, PbdTriangle, flat.triangle_count),
                                 .flat = BS_NEW(arena, Vec3, flat.node_count)};
    Node *nodes = BS_APPEND(system, node, flat.node_count);
    const Vec3 *no_displacement = BS_NEW(&flat.arena, Vec3, flat.node_count);
    ok = ok && bs_arena_ok(arena, error) && bs_arena_ok(&flat.arena, error);
    if (ok) {
        lay_beads(cloth, &flat, pbd, nodes);
        add_triangles(cloth, &flat, &pbd->mesh, nodes);
        add_edges(cloth, &flat, &pbd->mesh, nodes, no_displacement);
    }
    bs_arena_free(&flat.arena);
    return ok;
}

static bool build(const void *spec, const void *plan, BeadSystem *system, Error *error)
{
    (void)plan;
    const ClothSpec *cloth = spec;
    const Grid grid = bs_grid_plan(cloth->length, cloth->width, cloth->spacing);
    if (!bs_body_check_beads(system, cloth->spacing, bs_grid_beads(grid), error)) {
        return false;
    }
    PbdModel *pbd = bs_pbd_start(&cloth->pbd, (size_t)bs_grid_beads(grid), system);
    if (!pbd) {
        return BS_FAIL_MEMORY(error);
    }
    if (!weave(cloth, grid, pbd, system, error)) {
        return false;
    }
    pbd->slack = loosest * pow(tightest / loosest, cloth->stretch);
    pbd->length = cloth->length;
    pbd->radius = cloth->thickness / 2.0;
    pbd->rate = step_rate;
    pbd->drag = frame_rate * cloth->drag;
    return bs_pbd_finish(&cloth->pbd, pbd, system, error);
}

static bool locate(const void *spec, const BeadSystem *system, const Place *place, double radius,
                   Patch *patch, Arena *arena, Error *error)
{
    const ClothSpec *cloth = spec;
    const Pair at = place->pair;
    if (!(at.v >= 0.0 && at.v <= 1.0)) {
        return bs_place_refuse(place, "[fraction of length, fraction of width], each 0 to 1",
                               error);
    }
    const Vec3 *axes = pose_axes[cloth->pose];
    *patch = (Patch){.up = bs_cross(axes[0], axes[1]), .ahead = axes[0]};
    const Vec3 centre = {(at.u - 0.5) * cloth->length, (at.v - 0.5) * cloth->width, 0.0};
    return bs_patch_on_cloth(system, centre, radius, patch, arena, error);
}

static Place place_of(const void *spec, const BeadSystem *system, size_t node)
{
    const ClothSpec *cloth = spec;
    const Vec3 flat = system->parts[0].pbd->mesh.flat[node];
    return bs_place_pair(0.5 + flat.x / cloth->length, 0.5 + flat.y / cloth->width);
}

static PlayDefaults play_defaults(const void *spec)
{
    const ClothSpec *cloth = spec;
    return bs_pbd_play_defaults(&cloth->pbd, cloth->held != NOWHERE, bs_place_pair(0.7, 0.5));
}

const Instrument bs_cloth = {
    .param =
        {.key = "cloth",
         .kind = BS_OBJECT,
         .size = sizeof(ClothSpec),
         .members = members,
         .shared = bs_pbd_params,
         .help =
             "A flag or a cape under gravity. `at` is [fraction of length, fraction of width]."},
    .complete = complete,
    .build = build,
    .locate = locate,
    .place_of = place_of,
    .play_defaults = play_defaults,
    .damping_offset = BS_NONE,
};
