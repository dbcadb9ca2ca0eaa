#include "acoustics/panels/layers.h"

/* A face is near a point within this many of its radii. */
static const double near_radii = 6.0;

Layers bs_layers_create(const PanelElements *elements, Arena *arena)
{
    return (Layers){
        .elements = elements,
        .distances = BS_NEW(arena, Quad, elements->site_count),
        .green = BS_NEW(arena, ComplexQuad, elements->site_count),
        .slopes = BS_NEW(arena, ComplexQuad, elements->site_count),
        .potentials = BS_NEW(arena, ComplexQuad, elements->jump_count + elements->flux_count),
    };
}

/* The steps from distance to phase to kernel are separate loops. In one, the chain of dependent
 * operations is too long for the processor to overlap one site with the next. */
static void find_phasors(const Layers *layers, LayerTargets at, size_t count)
{
    const FloatVec3 *sites = layers->elements->sites;
    const float least = (float)(1e-12 * layers->elements->core * layers->elements->core);
    const Quad rate = at.wavenumber * (float)M_1_PI;
    Quad *distances = layers->distances;
    ComplexQuad *phasors = layers->green;
    for (size_t i = 0; i < count; i++) {
        const Quad x = at.x - sites[i].x, y = at.y - sites[i].y, z = at.z - sites[i].z;
        const Quad square = (x * x + y * y) + (z * z + least);
        distances[i] =
            (Quad){sqrtf(square[0]), sqrtf(square[1]), sqrtf(square[2]), sqrtf(square[3])};
    }
    for (size_t i = 0; i < count; i++) {
        phasors[i] = bs_quad_phasor(rate * distances[i]);
    }
}

/* 1 / r, times (r / core)^2 within the core. */
static inline Quad soften(Quad distance, Quad inverse, float core)
{
    const QuadBits within = (QuadBits)(distance < core);
    const Quad inner = distance * (1.0F / (core * core));
    return (Quad)((within & (QuadBits)inner) | (~within & (QuadBits)inverse));
}

/* The imaginary part has no singularity to soften. */
static inline ComplexQuad green_of(ComplexQuad phasor, Quad inverse, Quad softened)
{
    return (ComplexQuad){phasor.real * (softened * (float)(0.25 / M_PI)),
                         phasor.imaginary * (inverse * (float)(-0.25 / M_PI))};
}

void bs_layers_find_green(const Layers *layers, const LayerTargets *targets, size_t site_count)
{
    const float core = (float)layers->elements->core;
    const Quad *distances = layers->distances;
    ComplexQuad *green = layers->green;
    find_phasors(layers, *targets, site_count);
    for (size_t i = 0; i < site_count; i++) {
        const Quad inverse = 1.0F / distances[i];
        green[i] = green_of(green[i], inverse, soften(distances[i], inverse, core));
    }
}

/* -G' / r = (1 + i k r) exp(-i k r) / (4 pi r^3) */
static void find_kernels(const Layers *layers, LayerTargets at)
{
    const size_t count = layers->elements->site_count;
    const float core = (float)layers->elements->core;
    const Quad *distances = layers->distances;
    ComplexQuad *green = layers->green, *slopes = layers->slopes;
    find_phasors(layers, at, count);
    for (size_t i = 0; i < count; i++) {
        const ComplexQuad phasor = green[i];
        const Quad inverse = 1.0F / distances[i], phase = at.wavenumber * distances[i];
        const Quad softened = soften(distances[i], inverse, core);
        const Quad cube = (softened * softened) * (softened * (float)(0.25 / M_PI));
        green[i] = green_of(phasor, inverse, softened);
        slopes[i] = (ComplexQuad){cube * (phasor.real + phase * phasor.imaginary),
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
