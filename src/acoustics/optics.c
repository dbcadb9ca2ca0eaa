#include "acoustics/optics.h"

#include "acoustics/scenery.h"

#include <float.h>

/* A band reaches this factor either side of its middle, so the weights err by 6% at most. */
static const double half_band = 1.06;

/* The wave from the rim is followed about this far in, m. That bounds the spread of the delays. */
static const double ripple_reach = 0.15;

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

/* Along a straight rim at d, the integral of 1 / distance^5 is 4 / (3 d^4). */
static RimBearing *bearings_of(const WettedSurface *wetted, const Part *part, Arena *arena)
{
    const Node *nodes = wetted->system->nodes + part->first;
    RimBearing *bearings = BS_NEW(arena, RimBearing, part->count);
    for (const WettedEdge *edge = wetted->edges; edge < wetted->edges + wetted->edge_count;
         edge++) {
        for (size_t i = 0; bearings && edge->panels[1] == BS_NONE && i < part->count; i++) {
            const Vec3 ray = bs_sub(edge->middle, nodes[i].position);
            const double square = bs_dot(ray, ray) + 1e-6 * edge->length * edge->length;
            const double term = edge->length / (square * square * sqrt(square));
            bearings[i].inset += term;
            bearings[i].outwards = bs_add_scaled(bearings[i].outwards, term / square, ray);
        }
    }
    for (size_t i = 0; bearings && i < part->count; i++) {
        const double sum = bearings[i].inset;
        if (sum > 0.0) {
            const double inset = pow(0.75 * sum, -0.25);
            bearings[i] = (RimBearing){inset, bs_scale(1.25 * inset / sum, bearings[i].outwards)};
        }
    }
    return bearings;
}

/* The size gives a disc and a strip about their strengths as dipoles. The other factors here are
 * rounded fits to boundary elements. */
Optics bs_optics_create(const WettedSurface *wetted, const Part *part, Vec3 microphone,
                        Arena *arena)
{
    const double distance = signed_distance(wetted, microphone);
    Optics optics = {.microphone = microphone,
                     .distance = fmax(fabs(distance), 1e-4 * wetted->radius),
                     .closed = is_closed(wetted),
                     .first = part->first,
                     .bearings = bearings_of(wetted, part, arena)};
    optics.size = 1.4 / bs_wetted_leak(wetted);
    optics.lift = copysign(0.5 * depth_of(wetted) * exp(-optics.distance / optics.size), distance);
    Arena scratch = {0};
    const Scenery scenery = bs_scenery_create(wetted, part, &scratch);
    bs_shadows_cast(&scenery, microphone, optics.shadows, &scratch);
    arena->failed = arena->failed || scratch.failed;
    bs_arena_free(&scratch);
    return optics;
}

/* The rim is taken as a straight line in the tangent plane. */
OpticsPlace bs_optics_place(Vec3 ray, Vec3 normal, RimBearing rim)
{
    const Vec3 outwards = bs_across(rim.outwards, normal);
    const double height = bs_dot(ray, normal);
    const double ahead = bs_dot(ray, bs_unit(outwards));
    const double square = bs_dot(ray, ray);
    const double aside = fmax(0.0, square - height * height - ahead * ahead);
    const double round = rim.inset + sqrt(pow(ahead - rim.inset, 2) + height * height);
    const double detour = fmax(0.0, sqrt(round * round + aside) - sqrt(square));
    const double sure = fmin(1.0, bs_dot(outwards, outwards));
    return (OpticsPlace){height, sure * detour + (1.0 - sure) * rim.inset, rim.inset};
}

/* A loose bead among sheets is taken as a disc. */
OpticsPlace bs_optics_of_face(const Optics *optics, const BeadSystem *system, size_t face)
{
    const size_t index = face % system->node_count;
    const Node *node = &system->nodes[index];
    const RimBearing disc = {.inset = 0.5 * sqrt(bs_length(node->sides[0]) / M_PI)};
    return bs_optics_place(bs_sub(optics->microphone, node->position),
                           bs_unit(bs_face_area(system, face)),
                           disc.inset > 0.0 ? disc : optics->bearings[index - optics->first]);
}

double bs_optics_longest_detour(const Optics *optics, double inset)
{
    return optics->closed ? 0.0 : 2.0 * fmin(inset, ripple_reach);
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
    band->root = csqrt(band->z);
    band->blur =
        pow(optics->distance, 2) / (band->z * 0.7 * optics->size) + pow(0.5 * optics->lift, 2);
    for (size_t face = 0; face < 2; face++) {
        band->faces[face] = bs_shadow_gain(&optics->shadows[face], middle);
    }
    /* Where a wall parts the faces, their sounds come by different ways, and add as powers. */
    const size_t weaker = creal(band->faces[1]) < creal(band->faces[0]);
    band->faces[weaker] *= cexp(bs_complex(0.0, -M_PI * fmin(0.5, optics->shadows[weaker].rim)));
    band->least_rise = middle / (2.0 + middle * optics->size);
    band->rim = band->faces[0] * optics->shadows[0].rim - band->faces[1] * optics->shadows[1].rim;
    return true;
}

/* These two spare the library's care for overflow, which costs more than all the rest. */
static double complex inverse(double complex value)
{
    return conj(value) / (creal(value) * creal(value) + cimag(value) * cimag(value));
}

/* For a real part above 0. */
static double complex root_of(double complex value)
{
    const double size = sqrt(creal(value) * creal(value) + cimag(value) * cimag(value));
    const double real = sqrt(0.5 * (size + creal(value)));
    return bs_complex(real, 0.5 * cimag(value) / real);
}

/* What T multiplies. At the rim, where T is 0, the weight is the band's `rim`. */
static double complex rise_from_rim(const OpticsBand *band, double height)
{
    height += band->optics->lift;
    const double complex grazing = height * inverse(root_of(height * height + band->blur));
    return 0.5 * (band->faces[0] * (1.0 + grazing) - band->faces[1] * (1.0 - grazing)) - band->rim;
}

/* It starts and ends as T does, without its ripples. */
static double complex plain_taper(const OpticsBand *band, double detour)
{
    return band->root * sqrt(detour) * inverse(root_of(band->z * detour + M_PI_4));
}

/* exp(s^2) erfc(s), as the simplest rational function that has its slope at 0 and its tail. */
static double complex scaled_erfc(double complex s)
{
    const double a = 0.42;
    return (1.0 + a * s) * inverse(1.0 + s * (a + M_2_SQRTPI + 2.0 * a / M_2_SQRTPI * s));
}

OpticsWeight bs_optics_weight(const OpticsBand *band, OpticsPlace place)
{
    const Optics *optics = band->optics;
    const double complex rise = rise_from_rim(band, place.height);
    if (optics->closed) {
        return (OpticsWeight){band->rim + rise * plain_taper(band, optics->size), 0.0};
    }
    const double complex exponent =
        band->z * place.detour + band->least_rise * place.inset + DBL_EPSILON;
    const double fade = exp(-creal(exponent) - pow(place.inset / ripple_reach, 2));
    return (OpticsWeight){band->rim + rise, -rise * fade * scaled_erfc(root_of(exponent))};
}

double bs_optics_plain_weight(const OpticsBand *band, OpticsPlace place)
{
    const double detour = band->optics->closed ? band->optics->size : place.inset;
    return creal(band->rim + rise_from_rim(band, place.height) * plain_taper(band, detour));
}
