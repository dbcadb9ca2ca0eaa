#include "model/mesh/rod_mesh.h"

#include "base/lapack.h"
#include "model/elements/rod.h"
#include "model/patch.h"

/* The sections' own modes, in units of the speed of sound over the spacing. The rod's stretching
 * reaches 2, so they never set the step, and its bandwidth is under 1. */
static const double section_frequency = 1.7;

/* Like beads of all sections are consecutive, so that the vector kernel needs no gathering. */
typedef struct {
    const RodMesh *mesh;
    size_t first, sections, cells;
    bool closed;
    double air; /* that it carries along, kg/m */
} Layout;

static size_t node_of(const Layout *layout, size_t station, size_t bead)
{
    return layout->first + bead * layout->sections + (station < layout->sections ? station : 0);
}

static double distance_of(const Layout *layout, size_t station)
{
    const RodMesh *mesh = layout->mesh;
    return mesh->stations.stations[station].at * bs_centreline_length(&mesh->centreline);
}

static Vec3 centre_of(const Layout *layout, size_t station)
{
    return bs_centreline_point(&layout->mesh->centreline, distance_of(layout, station));
}

static Vec3 chord_direction(const Layout *layout, size_t cell)
{
    return bs_unit(bs_sub(centre_of(layout, cell + 1), centre_of(layout, cell)));
}

/* A section bisects the angle between the chords on either side. */
static Frame frame_of(const Layout *layout, size_t station)
{
    const size_t last = layout->cells - 1;
    const size_t before = station > 0 ? station - 1 : layout->closed ? last : 0;
    const Vec3 ahead = bs_unit(bs_add(chord_direction(layout, before),
                                      chord_direction(layout, station > last ? last : station)));
    const Vec3 up =
        bs_centreline_up(&layout->mesh->centreline, distance_of(layout, station), ahead);
    return (Frame){centre_of(layout, station), {ahead, bs_cross(up, ahead), up}};
}

/* With this share of the mass on the surface, the beads have the section's moments of inertia. */
static double corner_share_of(const RodSection *section)
{
    return section->round ? 1.0 / 2.0 : 1.0 / 3.0;
}

/* A round section's first corner is at its top. */
static Vec3 corner_place(const RodSection *section, size_t corner)
{
    const double y = bs_rod_corner_signs[corner][0] * section->width / 2.0;
    const double z = bs_rod_corner_signs[corner][1] * section->thickness / 2.0;
    return section->round ? (Vec3){0.0, (y - z) / 2.0, (y + z) / 2.0} : (Vec3){0.0, y, z};
}

/* A corner's area for each metre. Together they are heard as faces of the rod's width when it moves
 * along z, and of its thickness when it moves along y. */
static Vec3 corner_area(const RodSection *section, size_t corner)
{
    if (section->round) {
        return bs_scale(2.0, corner_place(section, corner));
    }
    const Vec3 normal = {0.0, bs_rod_corner_signs[corner][0] * sqrt(section->thickness),
                         bs_rod_corner_signs[corner][1] * sqrt(section->width)};
    return bs_scale(0.5 * sqrt(section->width + section->thickness), normal);
}

static NodeKind holding_of(const Layout *layout, size_t station)
{
    const NodeKind *ends = layout->mesh->ends;
    if (station == 0) {
        return layout->closed && ends[1] > ends[0] ? ends[1] : ends[0];
    }
    return station == layout->cells ? ends[1] : BS_FREE;
}

static void place_section(const Layout *layout, size_t station, Node *nodes)
{
    const RodSection *section = &layout->mesh->section;
    const Station *stations = layout->mesh->stations.stations;
    const bool seam = layout->closed && station == 0;
    const double length = bs_centreline_length(&layout->mesh->centreline) *
                          (stations[station].share + (seam ? stations[layout->cells].share : 0.0));
    const double mass = section->linear_density * length;
    const double cap = layout->closed ? 0.0 : (station == layout->cells) - (station == 0);
    const Frame frame = frame_of(layout, station);
    const NodeKind kind = holding_of(layout, station);
    nodes[node_of(layout, station, 0)] =
        (Node){.position = frame.origin,
               .mass = mass * (1.0 - corner_share_of(section)) + layout->air * length,
               .kind = kind,
               .area = bs_scale(cap * section->area, frame.axes[0])};
    for (size_t c = 0; c < BS_ROD_CORNERS; c++) {
        nodes[node_of(layout, station, 1 + c)] = (Node){
            .position = bs_add(frame.origin, bs_frame_turn(&frame, corner_place(section, c))),
            .mass = mass * corner_share_of(section) / BS_ROD_CORNERS,
            .kind = kind == BS_CLAMPED ? BS_CLAMPED : BS_FREE,
            .area = bs_scale(length, bs_frame_turn(&frame, corner_area(section, c)))};
    }
}

static double complementary_work(Vec3 a, Vec3 b, Vec3 rigidity)
{
    return a.x * b.x / rigidity.x + a.y * b.y / rigidity.y + a.z * b.z / rigidity.z;
}

/* The unit load method: adds the work of each pair of unit loads at `tip` on a length of the rod
 * at `frame`. */
static void add_flexibility(const RodSection *section, const Frame *frame, Vec3 tip, double length,
                            RodPiece *piece)
{
    Vec3 forces[6] = {0};
    Vec3 moments[6];
    for (size_t axis = 0; axis < 3; axis++) {
        forces[axis] = moments[3 + axis] = bs_frame_unturn(frame, bs_axis(axis));
        moments[axis] = bs_cross(bs_frame_inside(frame, tip), forces[axis]);
    }
    for (size_t a = 0; a < 6; a++) {
        for (size_t b = 0; b < 6; b++) {
            piece->flexibility[a][b] +=
                length * (complementary_work(forces[a], forces[b], section->force_rigidity) +
                          complementary_work(moments[a], moments[b], section->moment_rigidity));
        }
    }
}

/* Two Gauss points on each straight piece of the centreline integrate the flexibility exactly. */
static RodPiece piece_of(const Layout *layout, size_t cell)
{
    const Centreline *centreline = &layout->mesh->centreline;
    const RodSection *section = &layout->mesh->section;
    const double from = distance_of(layout, cell);
    const double to = distance_of(layout, cell + 1);
    const Vec3 tip = centre_of(layout, cell + 1);
    const double speed = sqrt(section->force_rigidity.x / section->linear_density);
    RodPiece piece = {.length = to - from,
                      .mass = section->linear_density * (to - from),
                      .corner_share = corner_share_of(section),
                      .section_omega = section_frequency * speed / (to - from)};
    const size_t last = bs_centreline_piece(centreline, to);
    for (size_t i = bs_centreline_piece(centreline, from); i <= last; i++) {
        const double start = fmax(from, centreline->distances[i]);
        const double half = 0.5 * (fmin(to, centreline->distances[i + 1]) - start);
        const Vec3 ahead = bs_polyline_direction(centreline->line, i);
        const Vec3 up = centreline->ups[i];
        for (int side = -1; side <= 1; side += 2) {
            const double distance = start + half * (1.0 + side / sqrt(3.0));
            const Frame frame = {bs_centreline_point(centreline, distance),
                                 {ahead, bs_cross(up, ahead), up}};
            add_flexibility(section, &frame, tip, half, &piece);
        }
    }
    return piece;
}

static bool join_sections(const Layout *layout, size_t cell, const BeadSystem *system,
                          RodElement *rod, Error *error)
{
    for (size_t n = 0; n < BS_ROD_NODES; n++) {
        rod->nodes[n] = node_of(layout, cell + n / BS_SECTION_BEADS, n % BS_SECTION_BEADS);
    }
    const RodPiece piece = piece_of(layout, cell);
    return bs_rod_element_set(system, &piece, rod) ||
           BS_FAIL(error, BS_BAD_INPUT,
                   " is too coarse for the bend at %.3g of the length; use a smaller one",
                   layout->mesh->stations.stations[cell].at);
}

static void cover(const Layout *layout, Panel *panels)
{
    for (size_t c = 0; c < BS_ROD_CORNERS; c++) {
        const size_t own = 1 + c;
        const size_t next = 1 + (c + 1) % BS_ROD_CORNERS;
        for (size_t i = 0; i < layout->cells; i++) {
            const size_t quad[4] = {node_of(layout, i, own), node_of(layout, i, next),
                                    node_of(layout, i + 1, next), node_of(layout, i + 1, own)};
            *panels++ = (Panel){{quad[0], quad[1], quad[2]}};
            *panels++ = (Panel){{quad[0], quad[2], quad[3]}};
        }
        for (size_t end = 0; end < 2 && !layout->closed; end++) {
            const size_t i = end * layout->cells;
            *panels++ = (Panel){{node_of(layout, i, 0), node_of(layout, i, end ? own : next),
                                 node_of(layout, i, end ? next : own)}};
        }
    }
}

/* At low frequency a rod is a dipole as strong as the air that it displaces and carries along. The
 * latter is that of a circle round its broad face. This size gives a microphone that strength. */
static double baffle_size_of(const RodSection *section)
{
    const double broad = fmax(section->width, section->thickness);
    return bs_dipole_baffle_size(section->area + M_PI * broad * broad / 4.0, broad);
}

/* A bead has one mass for all directions. This is right for a round rod, and for a flat one that
 * moves through its thickness. It goes on the centre beads, since a twist moves far less air. */
static double carried_air(const RodSection *section)
{
    return BS_AIR_DENSITY * M_PI * pow(section->width, 2) / 4.0;
}

bool bs_rod_add(BeadSystem *system, const RodMesh *mesh, Part *traits, Error *error)
{
    const bool closed = bs_polyline_is_closed(mesh->centreline.line);
    const size_t cells = mesh->stations.count - 1;
    const double air = system->air ? carried_air(&mesh->section) : 0.0;
    const Layout layout = {mesh, system->node_count, closed ? cells : cells + 1, cells, closed,
                           air};
    const Node *nodes = BS_APPEND(system, node, BS_SECTION_BEADS * layout.sections);
    Panel *panels = BS_APPEND(system, panel, layout.sections * 2 * BS_ROD_CORNERS);
    RodElement *rods = bs_elements_append(system, &bs_rod_element, cells);
    if (!nodes || !panels || !rods) {
        return BS_FAIL_MEMORY(error);
    }
    for (size_t station = 0; station < layout.sections; station++) {
        place_section(&layout, station, system->nodes);
    }
    cover(&layout, panels);
    bool ok = bs_lapack_prepare(error);
    double longest = 0.0;
    for (size_t cell = 0; ok && cell < cells; cell++) {
        ok = join_sections(&layout, cell, system, &rods[cell], error);
        longest = fmax(longest, rods[cell].length);
    }
    *traits = (Part){.bandwidth = bs_rod_section_bandwidth(&mesh->section, longest, 0.1),
                     .baffle_size = baffle_size_of(&mesh->section),
                     .carried_air = air / (air + mesh->section.linear_density),
                     .solid = true};
    return ok;
}

/* Shares an amount between an element's sections, `along` of the way from the first to the second,
 * and among their beads so that it moves each section as a whole. */
static void deposit(const RodElement *rod, double along, double amount, double *shares)
{
    for (size_t n = 0; n < BS_ROD_NODES; n++) {
        const size_t end = n / BS_SECTION_BEADS;
        const double corners = rod->corner_share[end];
        shares[rod->nodes[n]] += amount * (end ? along : 1.0 - along) *
                                 (n % BS_SECTION_BEADS ? corners / BS_ROD_CORNERS : 1.0 - corners);
    }
}

/* Of the first `count` elements. */
static double length_of(const ElementBlock *block, size_t count)
{
    double length = 0.0;
    for (size_t i = 0; i < count; i++) {
        length += ((const RodElement *)block->elements)[i].length;
    }
    return length;
}

double bs_rod_fraction(const BeadSystem *system, size_t node)
{
    const ElementBlock *block = bs_elements_find(system, &bs_rod_element);
    const size_t station = node % (system->node_count / BS_SECTION_BEADS);
    return length_of(block, station) / length_of(block, block->count);
}

/* The element at a distance along the rod. `along` receives how far along that element it is. */
static const RodElement *element_at(const ElementBlock *block, double distance, double *along)
{
    const RodElement *rod = block->elements;
    for (size_t i = 0; i + 1 < block->count && distance > rod->length; i++) {
        distance -= rod++->length;
    }
    *along = fmin(distance / rod->length, 1.0);
    return rod;
}

/* Integrates the parabolic pressure by the midpoint rule. On a closed rod it passes the seam. */
static void spread(const ElementBlock *block, double length, double centre, double radius,
                   double *shares)
{
    const RodElement *rods = block->elements;
    const bool closed = rods[0].nodes[0] == rods[block->count - 1].nodes[BS_SECTION_BEADS];
    const double from = closed ? centre - fmin(radius, length / 2.0) : fmax(centre - radius, 0.0);
    const double to = closed ? centre + fmin(radius, length / 2.0) : fmin(centre + radius, length);
    const size_t cuts = 1 + (size_t)(8.0 * (double)block->count * (to - from) / length);
    for (size_t k = 0; k < cuts; k++) {
        const double distance = from + (to - from) * ((double)k + 0.5) / (double)cuts;
        const double pressure = radius > 0.0 ? 1.0 - pow((distance - centre) / radius, 2) : 1.0;
        double along = 0.0;
        const RodElement *rod =
            element_at(block, closed ? fmod(distance + length, length) : distance, &along);
        deposit(rod, along, pressure, shares);
    }
}

static void orient(const BeadSystem *system, const RodElement *rod, double along, bool round,
                   Patch *patch)
{
    Vec3 rest[BS_ROD_VECTORS];
    bs_rod_rest_vectors(system, rod, rest);
    Vec3 directors[2];
    for (size_t d = 0; d < 2; d++) {
        directors[d] =
            bs_add_scaled(bs_scale(1.0 - along, rest[BS_ROD_A1 + d]), along, rest[BS_ROD_B1 + d]);
    }
    patch->ahead = bs_unit(bs_cross(directors[0], directors[1]));
    patch->up = bs_unit(round ? bs_add(directors[0], directors[1]) : directors[1]);
}

bool bs_patch_on_rod(const BeadSystem *system, bool round, double fraction, double radius,
                     Patch *patch, Arena *arena, Error *error)
{
    const ElementBlock *block = bs_elements_find(system, &bs_rod_element);
    const double length = length_of(block, block->count);
    *patch = (Patch){0};
    double along = 0.0;
    const RodElement *home = element_at(block, fraction * length, &along);
    orient(system, home, along, round, patch);
    Arena scratch = {0};
    double *shares = BS_NEW(&scratch, double, system->node_count);
    if (!shares) {
        return BS_FAIL_MEMORY(error);
    }
    spread(block, length, fraction * length, radius, shares);
    const bool ok = bs_patch_collect(system, shares, patch, arena, error);
    bs_arena_free(&scratch);
    return ok;
}
