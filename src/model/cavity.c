#include "model/cavity.h"

typedef struct {
    Vec3 area, middle;
} Outline;

static Outline outline_of(const BeadSystem *system, const Part *sheet)
{
    Outline outline = {0};
    double total = 0.0;
    for (size_t i = sheet->first; i < sheet->first + sheet->count; i++) {
        const Node *node = &system->nodes[i];
        outline.area = bs_add(outline.area, node->area);
        outline.middle = bs_add_scaled(outline.middle, bs_length(node->area), node->position);
        total += bs_length(node->area);
    }
    outline.middle = bs_scale(1.0 / total, outline.middle);
    return outline;
}

bool bs_cavity_create(BeadSystem *system, Cavity *cavity, Error *error)
{
    Part *const *sheets = cavity->sheets;
    const size_t count = sheets[1] ? 2 : 1;
    const Outline outlines[2] = {outline_of(system, sheets[0]),
                                 outline_of(system, sheets[count - 1])};
    const double area = 0.5 * (bs_length(outlines[0].area) + bs_length(outlines[1].area));
    const Vec3 apart = bs_sub(outlines[1].middle, outlines[0].middle);
    const double volume = cavity->volume =
        cavity->volume_given ? cavity->volume
                             : area * fabs(bs_dot(apart, bs_unit(outlines[0].area)));
    if (!(volume >= 1e-9 && area > 1e-12)) {
        return BS_FAIL(error, BS_BAD_INPUT, "%s",
                       area > 1e-12 ? "volume is missing; expected one such as \"20 l\", or two "
                                      "parts that are placed apart"
                                    : "parts are closed on themselves; expected sheets with a rim");
    }
    const size_t nodes = sheets[0]->count + (sheets[1] ? sheets[1]->count : 0);
    Footprint *footprints = BS_NEW(&system->arena, Footprint, count);
    Port port = {.nodes = BS_NEW(&system->arena, size_t, nodes),
                 .weights = BS_NEW(&system->arena, Vec3, nodes),
                 .footprints = footprints,
                 .footprint_count = count};
    for (size_t w = 0; w < count && !system->arena.failed; w++) {
        const int outside = (w == 0 ? 1.0 : -1.0) * bs_dot(apart, outlines[w].area) > 0.0 ? -1 : 1;
        sheets[w]->outside = cavity->outsides[w] = outside;
        footprints[w] =
            (Footprint){.node = sheets[w]->first, .radius = INFINITY, .share = -outside / area};
        for (size_t i = sheets[w]->first; i < sheets[w]->first + sheets[w]->count; i++) {
            port.nodes[port.count] = i;
            port.weights[port.count++] = bs_scale(-outside / area, system->nodes[i].area);
        }
    }
    *cavity->spring = (Support){.port = port,
                                .stiffness = BS_AIR_DENSITY * BS_SOUND_SPEED * BS_SOUND_SPEED *
                                             area * area / volume,
                                .wide = true};
    return bs_arena_ok(&system->arena, error);
}
