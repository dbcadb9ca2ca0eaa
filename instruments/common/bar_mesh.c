#include "instruments/common/bar_mesh.h"

#include "model/mesh/brick.h"

/* Twisting needs the high orders across the section. A rough mesh gets only bending right. A draft
 * has a low order through the thickness, which is what sets leapfrog's step. */
enum { ALONG_ORDER = 3, SECTION_ORDER = 4, DRAFT_THICKNESS_ORDER = 2 };
enum { ROUGH_WIDTH_ORDER = 2, ROUGH_THICKNESS_ORDER = 3 };

/* Beads along the bar at normal quality, at least and at most, and to a wave at its bandwidth. */
static const double fewest_beads = 36.0;
static const double most_beads = 120.0;
static const double beads_per_wave = 3.0;
static const double wanted_bandwidth = 20000.0;
/* A bar this many times as wide as it is thick has a narrow cell at each edge, where it shears. */
static const double edged_width = 10.0;

static double bandwidth_at(const BarShape *shape, double spacing)
{
    const Material *material = &shape->body->material;
    return bs_solid_wave_hz((WaveMedium){material->young, material->shear.y, material->density,
                                         bs_side_view_mean(shape->side)},
                            2.0 * M_PI / (beads_per_wave * spacing));
}

double bs_bar_spacing(const BarShape *shape, Quality quality)
{
    static const double fineness[] = {[BS_DRAFT] = 2.0 / 3.0, [BS_NORMAL] = 1.0, [BS_HIGH] = 1.5};
    const double longest = fmax(shape->side.length, shape->width);
    const double most = fmax(fewest_beads, most_beads * fmin(1.0, 0.2 * longest / shape->width));
    double beads = fewest_beads;
    while (beads < most && bandwidth_at(shape, longest / beads) < wanted_bandwidth) {
        beads += 4.0 * ALONG_ORDER;
    }
    return longest / (beads * fineness[quality]);
}

/* The coordinates are fractions of the length, the width and the thickness. */
static Vec3 place_in(const void *context, Vec3 at)
{
    const BarShape *shape = context;
    return (Vec3){(at.x - 0.5) * shape->side.length, (at.y - 0.5) * shape->width,
                  (at.z - 1.0) * bs_side_view_thickness(shape->side, at.x)};
}

/* From 0 to 1. The first and last cells are `edge` long, unless that is 0. */
static BrickAxis divide(double cells, double edge, size_t order, Arena *arena)
{
    double *breaks = BS_NEW(arena, double, (size_t)cells + 1);
    for (size_t k = 0; breaks && k <= (size_t)cells; k++) {
        const bool even = edge == 0.0 || k == 0 || k == (size_t)cells;
        breaks[k] = even ? (double)k / cells
                         : edge + (1.0 - 2.0 * edge) * ((double)k - 1.0) / (cells - 2.0);
    }
    return (BrickAxis){breaks, (size_t)cells, order};
}

/* A cell of this order that is as small as the section's lesser side would gain little. */
static double cells_across(double side, double other_side, double spacing)
{
    return ceil(side / fmax((SECTION_ORDER + 1) * spacing, 1.5 * fmin(side, other_side)));
}

static bool lay_out(const BarShape *shape, const BarShape *plan, BeadSystem *system,
                    BrickAxis axes[3], Error *error)
{
    const double spacing = plan->body->spacing;
    const double thickness = bs_side_view_mean(plan->side);
    const Division division = {plan->side,
                               ALONG_ORDER * spacing,
                               {plan->ends.first == BS_CLAMPED, plan->ends.last == BS_CLAMPED}};
    const double along = bs_side_view_divide(shape->side, &division, NULL);
    const bool edged = !plan->draft && plan->width > edged_width * thickness;
    const double inner = cells_across(plan->width, thickness, spacing);
    const double wide = edged ? inner + 2.0 : fmax(plan->draft ? 1.0 : 2.0, inner);
    const double deep = fmax(bs_side_view_has_step(plan->side) ? 2.0 : 1.0,
                             cells_across(thickness, plan->width, spacing));
    const double beads =
        (ALONG_ORDER * along + 1.0) * (SECTION_ORDER * wide + 1.0) * (SECTION_ORDER * deep + 1.0);
    if (!bs_body_check_beads(system, spacing, beads, error)) {
        return false;
    }
    Arena *arena = &system->arena;
    double *breaks = BS_NEW(arena, double, (size_t)along + 1);
    bs_side_view_divide(shape->side, &division, breaks);
    const double edge =
        edged ? fmin(2.0 * bs_side_view_mean(shape->side) / shape->width, 1.0 / wide) : 0.0;
    const bool rough = shape->body->rough && !plan->draft && plan->width < plan->side.length &&
                       plan->ends.first != BS_PINNED && plan->ends.last != BS_PINNED;
    axes[0] = (BrickAxis){breaks, (size_t)along, ALONG_ORDER};
    axes[1] = rough ? divide(1.0, 0.0, ROUGH_WIDTH_ORDER, arena)
                    : divide(wide, edge, SECTION_ORDER, arena);
    axes[2] = divide(deep, 0.0,
                     plan->draft ? DRAFT_THICKNESS_ORDER
                     : rough     ? ROUGH_THICKNESS_ORDER
                                 : SECTION_ORDER,
                     arena);
    return bs_arena_ok(arena, error);
}

static void hold_end(Node *section, const Bricks *bricks, NodeKind kind)
{
    const size_t deep = bs_brick_axis_nodes(bricks->axes[2]);
    for (size_t i = 0; i < bs_brick_axis_nodes(bricks->axes[1]) * deep; i++) {
        section[i].kind = kind == BS_CLAMPED || i % deep == deep / 2 ? kind : BS_FREE;
    }
}

bool bs_bar_build(const BarShape *shape, const BarShape *plan, BeadSystem *system, Error *error)
{
    const size_t first = system->node_count;
    Bricks bricks = {.map = place_in, .context = shape};
    if (!lay_out(shape, plan, system, bricks.axes, error) ||
        !bs_solid_add_bricks(system, &bricks, &shape->body->material, error)) {
        return false;
    }
    const size_t along = bs_brick_axis_nodes(bricks.axes[0]);
    const size_t section = (system->node_count - first) / along;
    hold_end(system->nodes + first, &bricks, shape->ends.first);
    hold_end(system->nodes + system->node_count - section, &bricks, shape->ends.last);
    const Part traits = {.bandwidth = bandwidth_at(shape, shape->side.length / (double)(along - 1)),
                         .baffle_size = 0.6 * fmin(shape->side.length, shape->width)};
    if (!bs_body_close(shape->body, system, traits, error)) {
        return false;
    }
    system->parts[system->part_count - 1].solid = true;
    return true;
}
