#include "acoustics/optics.h"

#include "acoustics/scenery.h"

/* A band reaches this factor either side of its middle, so the weights err by 4% at most. */
static const double half_band = 1.04;

static bool is_closed(const WettedSurface *wetted)
{
    bool closed = true;
    for (const WettedEdge *edge = wetted->edges; edge < wetted->edges + wetted->edge_count;
         edge++) {
        closed = closed && edge->panels[1] != BS_NONE;
    }
    return closed;
}

/* How far it is from flat. */
static double depth_of(const WettedSurface *wetted)
{
    const Vec3 axis = bs_wetted_broadside(wetted);
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    for (const WettedEdge *edge = wetted->edges; edge < wetted->edges + wetted->edge_count;
         edge++) {
        const double level = bs_dot(axis, wetted->system->nodes[edge->ends[0]].position);
        low = fmin(low, level);
        high = fmax(high, level);
    }
    return high - low;
}

/* The distance to the nearest panel, taken as a disc; it is negative behind that panel. */
static double signed_distance(const WettedSurface *wetted, Vec3 point)
{
    double nearest = HUGE_VAL;
    for (const WettedPanel *panel = wetted->panels; panel < wetted->panels + wetted->panel_count;
         panel++) {
        const Vec3 ray = bs_sub(point, panel->centre);
        const double height = bs_dot(ray, panel->normal);
        const double aside = bs_length(bs_across(ray, panel->normal)) - sqrt(panel->area);
        const double distance = hypot(height, fmax(0.0, aside));
        nearest = distance < fabs(nearest) ? copysign(distance, height) : nearest;
    }
    return nearest;
}

/* The sizes give a disc, a strip and a sphere their strengths as dipoles, to a tenth. */
Optics bs_optics_create(const WettedSurface *wetted, const Part *part, Vec3 microphone,
                        Arena *scratch)
{
    const double distance = signed_distance(wetted, microphone);
    Optics optics = {.distance = fmax(fabs(distance), 1e-4 * wetted->radius),
                     .closed = is_closed(wetted)};
    optics.size = (optics.closed ? 0.886 : 1.4) / bs_wetted_leak(wetted);
    optics.lift = copysign(0.5 * depth_of(wetted) * exp(-optics.distance / optics.size), distance);
    const Scenery scenery = bs_scenery_create(wetted, part, scratch);
    bs_shadows_cast(&scenery, microphone, optics.shadows, scratch);
    return optics;
}

bool bs_optics_follow(OpticsBand *band, double wavenumber)
{
    const Optics *optics = band->optics;
    const double floor = 0.01 / (optics->distance + optics->size);
    const double k = fmax(wavenumber, floor);
    if (k >= band->low && k < band->high) {
        return false;
    }
    const double middle = pow(half_band, 2.0 * round(0.5 * log(k) / log(half_band)));
    band->low = middle / half_band;
    band->high = middle * half_band;
    band->z = bs_complex(1.0 / optics->distance, middle);
    band->blur = pow(optics->distance, 2) / (band->z * optics->size) + pow(0.5 * optics->lift, 2);
    for (size_t face = 0; face < 2; face++) {
        band->faces[face] = bs_shadow_gain(&optics->shadows[face], middle);
    }
    band->rim = band->faces[0] * optics->shadows[0].rim - band->faces[1] * optics->shadows[1].rim;
    return true;
}

double complex bs_optics_taper(const OpticsBand *band, double inset)
{
    const double complex reach = band->z * (band->optics->closed ? band->optics->size : inset);
    return csqrt(reach / (reach + M_PI_4));
}

double complex bs_optics_inside(const OpticsBand *band, double height)
{
    height += band->optics->lift;
    const double complex grazing = height / csqrt(height * height + band->blur);
    return 0.5 * (band->faces[0] * (1.0 + grazing) - band->faces[1] * (1.0 - grazing));
}

/* Along a straight rim, the integral of 1 / distance^3 is 2 / d^2. */
double *bs_optics_insets(const WettedSurface *wetted, const Part *part, Arena *arena)
{
    const Node *nodes = wetted->system->nodes;
    double *insets = BS_NEW(arena, double, part->count);
    for (const WettedEdge *edge = wetted->edges; edge < wetted->edges + wetted->edge_count;
         edge++) {
        for (size_t i = 0; insets && edge->panels[1] == BS_NONE && i < part->count; i++) {
            const double distance =
                bs_length(bs_sub(nodes[part->first + i].position, edge->middle)) +
                1e-3 * edge->length;
            insets[i] += 0.5 * edge->length / (distance * distance * distance);
        }
    }
    for (size_t i = 0; insets && i < part->count; i++) {
        insets[i] = insets[i] > 0.0 ? 1.0 / sqrt(insets[i]) : 0.0;
    }
    return insets;
}
