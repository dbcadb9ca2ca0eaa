#include "solver/air_field/mode_waves.h"

#include "acoustics/scenery.h"
#include "model/elements/rod.h"
#include "model/part_kind.h"
#include "model/wetted_surface.h"
#include "solver/continuum/disc.h"
#include "solver/continuum/mesh_basis.h"
#include "solver/continuum/rectangle.h"
#include "solver/continuum/revolution.h"

static SurfaceWave wave_of(WettedIntegrals sums, size_t diameters)
{
    if (!(sums.square > 0.0)) {
        return (SurfaceWave){.diameters = diameters};
    }
    return (SurfaceWave){sums.square, sqrt(sums.slope / sums.square), sums.edges / sums.square,
                         diameters};
}

static double height_at(const MeridianPoint *point, const ModeProfile *profile,
                        const double *weights)
{
    return bs_dot(point->normal, bs_shape_at(profile->shape, point->basis.first, weights));
}

static SurfaceWave measure_profile(const ModeProfile *profile, size_t n, const MeridianNode *nodes,
                                   size_t node_count, const MeridianPoint rims[2])
{
    double square = 0.0;
    double slope = 0.0;
    for (const MeridianNode *node = nodes; node < nodes + node_count; node++) {
        const MeridianPoint *at = &node->point;
        const double height = height_at(at, profile, at->basis.values);
        const double along = height_at(at, profile, at->basis.slopes);
        const double round = (double)n * height / at->middle.x;
        square += node->area * height * height;
        slope += node->area * (along * along + round * round);
    }
    double edges = 0.0;
    for (const MeridianPoint *rim = rims; rim < rims + 2; rim++) {
        edges += fabs(rim->middle.x) * pow(height_at(rim, profile, rim->basis.values), 2);
    }
    const double norm = bs_harmonic_norm(n);
    return wave_of((WettedIntegrals){norm * square, norm * slope, norm * edges}, n);
}

static void measure_revolution(const Revolution *self, PartWaves *waves, Arena *scratch)
{
    enum { PER_SPAN = 2 };
    const Meridian *meridian = &self->shell.meridian;
    const MeridianNode *nodes = bs_meridian_nodes(meridian, PER_SPAN, scratch);
    const MeridianPoint rims[2] = {bs_meridian_at(meridian, 0.0),
                                   bs_meridian_at(meridian, meridian->length)};
    waves->radius = meridian->radius;
    for (size_t end = 0; end < 2; end++) {
        if (self->base.continuum->rims[end].held) {
            waves->held_rim += 2.0 * M_PI * fabs(rims[end].middle.x) / self->base.area;
        }
    }
    for (size_t n = 0; nodes && n < self->harmonic_count; n++) {
        const Harmonic *harmonic = &self->harmonics[n];
        for (size_t m = 0; m < harmonic->count; m++) {
            const ModeProfile *profile = &harmonic->profiles[m];
            const SurfaceWave wave =
                measure_profile(profile, n, nodes, PER_SPAN * meridian->span_count, rims);
            for (size_t phase = 0; phase < 2; phase++) {
                if (profile->modes[phase] != BS_NONE) {
                    waves->surface[profile->modes[phase]] = wave;
                }
            }
        }
    }
}

/* The share of a flat plate's mode that is motion along the normal. */
static double bending_share(const SheetBasis *basis, size_t mode)
{
    if (basis->continuum->round) {
        return ((const Disc *)basis)->modes[mode].family < BS_SYMMETRIES;
    }
    const ProductSum *sum = &((const Rectangle *)basis)->modes[mode].motion[2];
    double share = 0.0;
    for (size_t k = 0; k < sum->count; k++) {
        share += sum->shares[k] * sum->shares[k];
    }
    return share;
}

/* A free beam's w^2 at its ends is 4 times its mean. An edge that the waves run along has less. */
static const double free_edge_square = 2.5;

static void measure_plate(const SheetBasis *basis, PartWaves *waves)
{
    const Continuum *plate = basis->continuum;
    const double rim = 2.0 / plate->length + 2.0 / plate->width;
    const bool held = plate->rims[1].held;
    waves->radius = 0.5 * fmax(plate->length, plate->width);
    waves->held_rim = held ? rim : 0.0;
    for (size_t m = 0; m < basis->count; m++) {
        const double omega = basis->omegas[m];
        waves->surface[m] = (SurfaceWave){
            .square = bending_share(basis, m) * basis->area / basis->mass,
            .wavenumber =
                omega > 0.0 ? bs_continuum_wavenumber(plate, plate->thickness, omega) : 0.0,
            .leak = held ? 0.0 : (omega > 0.0 ? free_edge_square : 1.0) * rim,
            .diameters = BS_NONE};
    }
}

static double held_rim_of(const WettedSurface *wetted)
{
    const Node *nodes = wetted->system->nodes;
    double length = 0.0;
    for (const WettedEdge *edge = wetted->edges; edge < wetted->edges + wetted->edge_count;
         edge++) {
        if (edge->panels[1] == BS_NONE && nodes[edge->ends[0]].kind != BS_FREE &&
            nodes[edge->ends[1]].kind != BS_FREE) {
            length += edge->length;
        }
    }
    return length / wetted->area;
}

/* Some modes, as fields over one part of a system. */
typedef struct {
    const BeadSystem *system;
    const Part *part;
    const Mode *modes;
    size_t count;
} PartModes;

static void measure_surface(PartModes modes, PartWaves *waves, Arena *arena)
{
    Arena scratch = {0};
    const WettedSurface wetted = bs_wetted_create(modes.system, modes.part, &scratch);
    if (wetted.panel_count > 0) {
        waves->radius = wetted.radius;
        waves->held_rim = held_rim_of(&wetted);
        waves->surface = BS_NEW(arena, SurfaceWave, modes.count);
    }
    for (size_t m = 0; waves->surface && m < modes.count; m++) {
        waves->surface[m] = wave_of(bs_wetted_integrate(&wetted, modes.modes[m].shape), BS_NONE);
    }
    arena->failed = arena->failed || scratch.failed;
    bs_arena_free(&scratch);
}

/* The springs and the rod's elements that lie in a part, as pairs of nodes. */
typedef struct {
    size_t (*ends)[2];
    size_t count;
} Links;

static void add_link(Links *links, const Part *part, size_t from, size_t to)
{
    if (bs_part_has(part, from) && bs_part_has(part, to)) {
        links->ends[links->count][0] = from;
        links->ends[links->count++][1] = to;
    }
}

static Links links_of(const BeadSystem *system, const Part *part, Arena *arena)
{
    const ElementBlock *block = bs_elements_find(system, &bs_rod_element);
    const size_t rods = block ? block->count : 0;
    Links links = {.ends = bs_arena_take(arena, system->spring_count + rods, sizeof(*links.ends))};
    for (size_t s = 0; links.ends && s < system->spring_count; s++) {
        add_link(&links, part, system->springs[s].ends[0], system->springs[s].ends[1]);
    }
    for (size_t r = 0; links.ends && r < rods; r++) {
        const RodElement *rod = (const RodElement *)block->elements + r;
        add_link(&links, part, rod->nodes[0], rod->nodes[BS_SECTION_BEADS]);
    }
    return links;
}

/* A rod's faces come in opposite pairs, and a string's bead stands for both. */
static double square_across(const BeadSystem *system, const Part *part, const Vec3 *field)
{
    double square = 0.0;
    for (size_t i = part->first; i < part->first + part->count; i++) {
        const bool slender = part->solid || bs_length(system->nodes[i].sides[0]) > 0.0;
        for (size_t k = 0; slender && k < BS_FACES_PER_NODE; k++) {
            const Vec3 area = bs_face_area(system, i + k * system->node_count);
            const double swept = bs_dot(area, field[i]);
            square += swept != 0.0 ? swept * swept / bs_length(area) : 0.0;
        }
    }
    return part->solid ? 0.5 * square : square;
}

static double wavenumber_along(const BeadSystem *system, Links links, const Vec3 *field)
{
    double square = 0.0;
    double slope = 0.0;
    for (size_t i = 0; i < links.count; i++) {
        const Vec3 from = field[links.ends[i][0]];
        const Vec3 to = field[links.ends[i][1]];
        const double length = bs_length(bs_span(system, links.ends[i][0], links.ends[i][1]));
        square += 0.5 * length * (bs_dot(from, from) + bs_dot(to, to));
        slope += length > 0.0 ? bs_dot(bs_sub(to, from), bs_sub(to, from)) / length : 0.0;
    }
    return square > 0.0 ? sqrt(slope / square) : 0.0;
}

static void measure_lines(PartModes modes, PartWaves *waves, Arena *arena)
{
    const BeadSystem *system = modes.system;
    Arena scratch = {0};
    const Links links = links_of(system, modes.part, &scratch);
    for (size_t i = 0; i < links.count; i++) {
        waves->length += bs_length(bs_span(system, links.ends[i][0], links.ends[i][1]));
    }
    waves->line = waves->length > 0.0 ? BS_NEW(arena, LineWave, modes.count) : NULL;
    for (size_t m = 0; waves->line && m < modes.count; m++) {
        const Vec3 *field = modes.modes[m].shape;
        waves->line[m] = (LineWave){square_across(system, modes.part, field),
                                    wavenumber_along(system, links, field)};
    }
    arena->failed = arena->failed || scratch.failed;
    bs_arena_free(&scratch);
}

static PartWaves measure_beads(PartModes modes, size_t part, Arena *arena)
{
    PartWaves waves = {.part = part, .faces = modes.part->solid ? 1.0 : 2.0};
    measure_lines(modes, &waves, arena);
    if (!(waves.line && modes.part->solid)) {
        measure_surface(modes, &waves, arena);
    }
    return waves;
}

static PartWaves measure_basis(const AirGroup *group, Arena *arena)
{
    SheetBasis *basis = group->plan->parts[group->part].basis;
    const MeshBasis *mesh = bs_mesh_basis_of(basis);
    if (mesh) {
        const BeadSystem *own = mesh->body.system;
        return measure_beads((PartModes){own, own->parts, mesh->vectors.modes, group->count},
                             group->part, arena);
    }
    PartWaves waves = {
        .part = group->part, .faces = 2.0, .surface = BS_NEW(arena, SurfaceWave, basis->count)};
    Arena scratch = {0};
    if (waves.surface && bs_continuum_is_turned(basis->continuum)) {
        measure_revolution((const Revolution *)basis, &waves, &scratch);
    } else if (waves.surface) {
        measure_plate(basis, &waves);
    }
    arena->failed = arena->failed || scratch.failed;
    bs_arena_free(&scratch);
    return waves;
}

/* What its rim is held by, and what lies round it. */
static void survey(const BeadSystem *whole, PartWaves *waves, Arena *arena)
{
    const Part *part = &whole->parts[waves->part];
    const bool taut = part->continuum && part->continuum->tension > 0.0;
    for (size_t i = part->first; !taut && i < part->first + part->count; i++) {
        waves->clamped = waves->clamped || whole->nodes[i].kind == BS_CLAMPED;
    }
    waves->open = 1.0;
    Arena scratch = {0};
    const WettedSurface wetted = waves->surface && bs_part_bounds_air(whole, part)
                                     ? bs_wetted_create(whole, part, &scratch)
                                     : (WettedSurface){0};
    if (wetted.panel_count > 0) {
        const Scenery scenery = bs_scenery_create(&wetted, part, &scratch);
        Shadow faces[2];
        bs_shadows_cast(&scenery, scenery.spots[0].point, faces, &scratch);
        for (const Shadow *face = faces; face < faces + (size_t)waves->faces; face++) {
            waves->open -= face->sealed ? 1.0 / waves->faces : 0.0;
            waves->joined += face->sealed ? 0.0 : face->rim;
        }
    }
    arena->failed = arena->failed || scratch.failed;
    bs_arena_free(&scratch);
}

const PartWaves *bs_mode_waves(const BeadSystem *whole, const AirGroup *group, size_t *count,
                               Arena *arena)
{
    PartWaves *waves = BS_NEW(arena, PartWaves, whole->part_count);
    *count = 0;
    const BeadSystem *system = group->subsystem ? &group->subsystem->system : whole;
    for (size_t p = 0; waves && p < whole->part_count; p++) {
        if (bs_group_has_part(group, p) && !whole->parts[p].pbd) {
            const size_t own = group->subsystem ? group->subsystem->parts[p] : p;
            waves[*count] = group->plan ? measure_basis(group, arena)
                                        : measure_beads((PartModes){system, &system->parts[own],
                                                                    group->modes, group->count},
                                                        p, arena);
            survey(whole, &waves[(*count)++], arena);
        }
    }
    return waves;
}
