#include "acoustics/panels/layers.h"

/* A face is near a point within this many of its radii. */
static const double near_radii = 6.0;

Layers bs_layers_create(const PanelElements *elements, Arena *arena)
{
    return (Layers){
        .elements = elements,
        .green = BS_NEW(arena, ComplexQuad, elements->site_count),
        .slopes = BS_NEW(arena, ComplexQuad, elements->site_count),
        .potentials = BS_NEW(arena, ComplexQuad, elements->jump_count + elements->flux_count),
    };
}

/* The distance to a site, its inverse, and that inverse times (r / core)^2 within the core. */
typedef struct {
    Quad length, inverse, softened;
} Distance;

static inline Distance measure(const LayerTargets *targets, FloatVec3 site, float core)
{
    const Quad x = targets->x - site.x, y = targets->y - site.y, z = targets->z - site.z;
    const Quad square = (x * x + y * y) + (z * z + 1e-12F * core * core);
    const Quad length = {sqrtf(square[0]), sqrtf(square[1]), sqrtf(square[2]), sqrtf(square[3])};
    const Quad inverse = 1.0F / length;
    const QuadBits within = (QuadBits)(square < core * core);
    const Quad inner = length * (1.0F / (core * core));
    return (Distance){length, inverse,
                      (Quad)((within & (QuadBits)inner) | (~within & (QuadBits)inverse))};
}

/* The imaginary part has no singularity to soften. */
static inline ComplexQuad green_of(Distance distance, ComplexQuad phasor)
{
    return (ComplexQuad){phasor.real * (distance.softened * (float)(0.25 / M_PI)),
                         phasor.imaginary * (distance.inverse * (float)(-0.25 / M_PI))};
}

void bs_layers_find_green(const Layers *layers, const LayerTargets *targets, size_t site_count)
{
    const LayerTargets at = *targets;
    const FloatVec3 *sites = layers->elements->sites;
    const float core = (float)layers->elements->core;
    const Quad rate = at.wavenumber * (float)M_1_PI;
    for (size_t i = 0; i < site_count; i++) {
        const Distance distance = measure(&at, sites[i], core);
        layers->green[i] = green_of(distance, bs_quad_phasor(rate * distance.length));
    }
}

/* -G' / r = (1 + i k r) exp(-i k r) / (4 pi r^3) */
static void find_kernels(const Layers *layers, LayerTargets at)
{
    const FloatVec3 *sites = layers->elements->sites;
    const float core = (float)layers->elements->core;
    const Quad rate = at.wavenumber * (float)M_1_PI;
    for (size_t i = 0; i < layers->elements->site_count; i++) {
        const Distance distance = measure(&at, sites[i], core);
        const ComplexQuad phasor = bs_quad_phasor(rate * distance.length);
        const Quad phase = at.wavenumber * distance.length;
        const Quad cube =
            (distance.softened * distance.softened) * (distance.softened * (float)(0.25 / M_PI));
        layers->green[i] = green_of(distance, phasor);
        layers->slopes[i] = (ComplexQuad){cube * (phasor.real + phase * phasor.imaginary),
                                          cube * (phase * phasor.real - phasor.imaginary)};
    }
}

static void sum_double_layers(const Layers *layers, LayerTargets at)
{
    const PanelElements *elements = layers->elements;
    const SiteWeights *weights = &elements->normals;
    for (size_t i = 0; i < elements->jump_count; i++) {
        ComplexQuad sum = {0};
        for (size_t w = weights->unknown_starts[i]; w < weights->unknown_starts[i + 1]; w++) {
            const SiteWeight *weight = &weights->by_unknown[w];
            const FloatVec3 site = elements->sites[weight->site];
            const Quad height = (at.x - site.x) * weight->value.x +
                                (at.y - site.y) * weight->value.y +
                                (at.z - site.z) * weight->value.z;
            sum = bs_quad_add_scaled(sum, height, layers->slopes[weight->site]);
        }
        layers->potentials[i] = sum;
    }
}

static void sum_single_layers(const Layers *layers)
{
    const PanelElements *elements = layers->elements;
    const SiteWeights *weights = &elements->fluxes;
    for (size_t i = 0; i < elements->flux_count; i++) {
        ComplexQuad sum = {0};
        for (size_t w = weights->unknown_starts[i]; w < weights->unknown_starts[i + 1]; w++) {
            const SiteWeight *weight = &weights->by_unknown[w];
            sum = bs_quad_add_scaled(sum, bs_quad_of(weight->value.x), layers->green[weight->site]);
        }
        layers->potentials[elements->jump_count + i] = sum;
    }
}

void bs_layers_find(const Layers *layers, const LayerTargets *targets)
{
    find_kernels(layers, *targets);
    sum_double_layers(layers, *targets);
    sum_single_layers(layers);
}

FacePotentials bs_layers_summed(const PanelElements *elements, const PanelElement *element,
                                Vec3 point)
{
    const double weight = element->face.area / (24.0 * M_PI), core = elements->core;
    FacePotentials sums = {0};
    for (size_t side = 0; side < 3; side++) {
        const Vec3 offset = bs_sub(point, bs_widen(elements->sites[element->sites[side]]));
        const double length = bs_length(offset);
        const double softened = length < core ? length / (core * core) : 1.0 / length;
        const double slope = bs_dot(offset, element->face.normal) * softened * softened * softened;
        for (size_t step = 1; step < 3; step++) {
            sums.single_layer[(side + step) % 3] += weight * softened;
            sums.double_layer[(side + step) % 3] += weight * slope;
        }
    }
    return sums;
}

void bs_layers_correct(const PanelElements *elements, Vec3 point, float *row)
{
    for (size_t i = 0; i < elements->count; i++) {
        const PanelElement *element = &elements->items[i];
        const Vec3 offset = bs_sub(point, element->face.centre);
        const double reach = near_radii * element->face.radius + elements->core;
        if (bs_dot(offset, offset) > reach * reach) {
            continue;
        }
        const FacePotentials exact = bs_face_potentials(&element->face, point);
        const FacePotentials summed = bs_layers_summed(elements, element, point);
        for (size_t c = 0; c < 3; c++) {
            const double missing = exact.double_layer[c] - summed.double_layer[c];
            for (size_t t = 0; t < element->term_count; t++) {
                row[element->terms[t].unknown] += (float)(element->terms[t].values[c] * missing);
            }
            if (bs_element_is_solid(element)) {
                row[elements->jump_count + element->fluxes[c]] +=
                    (float)(exact.single_layer[c] - summed.single_layer[c]);
            }
        }
    }
}
