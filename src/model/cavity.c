#include "model/cavity.h"

typedef struct {
    Vec3 area, middle;
} Outline;

static Outline outline_of(const BeadSystem *system, const Part *wall)
{
    Outline outline = {0};
    double total = 0.0;
    for (size_t i = wall->first; i < wall->first + wall->count; i++) {
        const Node *node = &system->nodes[i];
        outline.area = bs_add(outline.area, node->area);
        outline.middle = bs_add_scaled(outline.middle, bs_length(node->area), node->position);
        total += bs_length(node->area);
    }
    outline.middle = bs_scale(1.0 / total, outline.middle);
    return outline;
}

bool bs_cavity_create(BeadSystem *system, Part *const walls[2], double volume, Support *air,
                      Error *error)
{
    const size_t count = walls[1] ? 2 : 1;
    const Outline outlines[2] = {outline_of(system, walls[0]),
                                 outline_of(system, walls[count - 1])};
    const double area = 0.5 * (bs_length(outlines[0].area) + bs_length(outlines[1].area));
    const Vec3 apart = bs_sub(outlines[1].middle, outlines[0].middle);
    volume = isnan(volume) ? area * fabs(bs_dot(apart, bs_unit(outlines[0].area))) : volume;
    if (!(volume >= 1e-9 && area > 1e-12)) {
        return BS_FAIL(error, BS_BAD_INPUT, "%s",
                       area > 1e-12 ? "volume is missing; expected one such as \"20 l\", or two "
                                      "parts that are placed apart"
                                    : "parts are closed on themselves; expected sheets with a rim");
    }
    const size_t nodes = walls[0]->count + (walls[1] ? walls[1]->count : 0);
    Footprint *footprints = BS_NEW(&system->arena, Footprint, count);
    Port port = {.nodes = BS_NEW(&system->arena, size_t, nodes),
                 .weights = BS_NEW(&system->arena, Vec3, nodes),
                 .footprints = footprints,
                 .footprint_count = count};
    for (size_t w = 0; w < count && !system->arena.failed; w++) {
        const int outside = (w == 0 ? 1.0 : -1.0) * bs_dot(apart, outlines[w].area) > 0.0 ? -1 : 1;
        walls[w]->outside = outside;
        footprints[w] =
            (Footprint){.node = walls[w]->first, .radius = INFINITY, .share = -outside / area};
        for (size_t i = walls[w]->first; i < walls[w]->first + walls[w]->count; i++) {
            port.nodes[port.count] = i;
            port.weights[port.count++] = bs_scale(-outside / area, system->nodes[i].area);
        }
    }
    *air = (Support){.port = port,
                     .stiffness =
                         BS_AIR_DENSITY * BS_SOUND_SPEED * BS_SOUND_SPEED * area * area / volume,
                     .wide = true};
    return bs_arena_ok(&system->arena, error);
}
