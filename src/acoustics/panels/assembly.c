#include "acoustics/panels/assembly.h"

#include "acoustics/panels/layers.h"

#include <string.h>

/* Four sites at a time are targets. The kernel is summed over each unknown's sites, the sums are
 * laid out as a column for each target, and those are added to the columns of the target's own
 * unknowns. */
typedef struct {
    const PanelElements *elements;
    const BlockMatrices *matrices;
    double wavenumber;
    Layers layers;
    size_t *site_ends;      /* the sites of an unknown, and of all before it, lie under this */
    float complex *columns; /* for each target, three of `stride` values */
    size_t stride;
    size_t first, count; /* of the targets */
} Assembly;

static Quad load(const float complex *from)
{
    Quad value;
    memcpy(&value, from, sizeof value);
    return value;
}

static void store(float complex *to, Quad value)
{
    memcpy(to, &value, sizeof value);
}

static float complex *column_of(const Assembly *assembly, size_t lane, size_t axis)
{
    return assembly->columns + (3 * lane + axis) * assembly->stride;
}

static inline void spread(float complex *to, size_t stride, ComplexQuad value)
{
    const Quad low = __builtin_shufflevector(value.real, value.imaginary, 0, 4, 1, 5);
    const Quad high = __builtin_shufflevector(value.real, value.imaginary, 2, 6, 3, 7);
    memcpy(to, &low, sizeof *to);
    memcpy(to + stride, (const char *)&low + sizeof *to, sizeof *to);
    memcpy(to + 2 * stride, &high, sizeof *to);
    memcpy(to + 3 * stride, (const char *)&high + sizeof *to, sizeof *to);
}

/* One more than the highest unknown at any target. */
static size_t unknown_end(const Assembly *assembly, const SiteWeights *weights)
{
    size_t end = 0;
    for (size_t w = weights->site_starts[assembly->first];
         w < weights->site_starts[assembly->first + assembly->count]; w++) {
        end = weights->by_site[w].unknown >= end ? weights->by_site[w].unknown + 1 : end;
    }
    return end;
}

static void gather_vectors(const Assembly *assembly, const SiteWeights *weights, size_t rows)
{
    const ComplexQuad *green = assembly->layers.green;
    const size_t stride = assembly->stride;
    float complex *columns = assembly->columns;
    const SiteWeight *weight = weights->by_unknown;
    for (size_t i = 0; i < rows; i++) {
        ComplexQuad x = {0}, y = {0}, z = {0};
        for (const SiteWeight *end = weights->by_unknown + weights->unknown_starts[i + 1];
             weight < end; weight++) {
            const ComplexQuad value = green[weight->site];
            x = bs_quad_add_scaled(x, bs_quad_of(weight->value.x), value);
            y = bs_quad_add_scaled(y, bs_quad_of(weight->value.y), value);
            z = bs_quad_add_scaled(z, bs_quad_of(weight->value.z), value);
        }
        spread(columns + i, 3 * stride, x);
        spread(columns + i + stride, 3 * stride, y);
        spread(columns + i + 2 * stride, 3 * stride, z);
    }
}

/* Adds `factor` times the integral of G times the dot product of two such weights to N. */
static void add_vectors(const Assembly *assembly, const SiteWeights *weights, float factor)
{
    gather_vectors(assembly, weights, unknown_end(assembly, weights));
    for (size_t w = weights->site_starts[assembly->first];
         w < weights->site_starts[assembly->first + assembly->count]; w++) {
        const SiteWeight weight = weights->by_site[w];
        const size_t lane = weight.site - assembly->first, rows = weight.unknown + 1;
        const float complex *x = column_of(assembly, lane, 0), *y = column_of(assembly, lane, 1);
        const float complex *z = column_of(assembly, lane, 2);
        const float a = factor * weight.value.x, b = factor * weight.value.y;
        const float c = factor * weight.value.z;
        float complex *to =
            assembly->matrices->hypersingular + assembly->elements->jump_count * weight.unknown;
        for (size_t i = 0; i + 1 < rows; i += 2) {
            store(to + i, (load(to + i) + a * load(x + i)) + (b * load(y + i) + c * load(z + i)));
        }
        if (rows % 2) {
            to[rows - 1] += a * x[rows - 1] + b * y[rows - 1] + c * z[rows - 1];
        }
    }
}

static void add_scaled(float complex *to, float factor, const float complex *from, size_t rows)
{
    for (size_t i = 0; i + 1 < rows; i += 2) {
        store(to + i, load(to + i) + factor * load(from + i));
    }
    if (rows % 2) {
        to[rows - 1] += factor * from[rows - 1];
    }
}

/* Adds the layers' potentials at the targets, times sigma's weights there, to R and V. */
static void add_potentials(const Assembly *assembly, size_t flux_end)
{
    const PanelElements *elements = assembly->elements;
    const size_t jumps = elements->jump_count;
    for (size_t i = 0; i < jumps + flux_end; i++) {
        spread(assembly->columns + i, 3 * assembly->stride, assembly->layers.potentials[i]);
    }
    const SiteWeights *weights = &elements->fluxes;
    for (size_t w = weights->site_starts[assembly->first];
         w < weights->site_starts[assembly->first + assembly->count]; w++) {
        const SiteWeight weight = weights->by_site[w];
        const float complex *from = column_of(assembly, weight.site - assembly->first, 0);
        add_scaled(assembly->matrices->coupling + jumps * weight.unknown, weight.value.x, from,
                   jumps);
        add_scaled(assembly->matrices->single_layer + elements->flux_count * weight.unknown,
                   weight.value.x, from + jumps, weight.unknown + 1);
    }
}

static void add_targets(const Assembly *assembly)
{
    const PanelElements *elements = assembly->elements;
    const double k = assembly->wavenumber;
    LayerTargets targets = {0};
    for (size_t lane = 0; lane < assembly->count; lane++) {
        bs_targets_set(&targets, lane, bs_widen(elements->sites[assembly->first + lane]), k);
    }
    const size_t flux_end = unknown_end(assembly, &elements->fluxes);
    if (flux_end > 0) {
        bs_layers_find(&assembly->layers, &targets);
        add_potentials(assembly, flux_end);
    } else {
        const size_t curl_end = unknown_end(assembly, &elements->curls);
        const size_t normal_end = unknown_end(assembly, &elements->normals);
        bs_layers_find_green(&assembly->layers, &targets,
                             assembly->site_ends[curl_end > normal_end ? curl_end : normal_end]);
    }
    add_vectors(assembly, &elements->curls, 1.0F);
    if (k > 0.0) {
        add_vectors(assembly, &elements->normals, (float)(-k * k));
    }
}

static void find_site_ends(const PanelElements *elements, size_t *ends)
{
    for (size_t i = 0; i < elements->count; i++) {
        const PanelElement *element = &elements->items[i];
        for (size_t j = 0; j < 3 * element->term_count; j++) {
            size_t *end = &ends[element->terms[j / 3].unknown + 1];
            *end = element->sites[j % 3] >= *end ? element->sites[j % 3] + 1 : *end;
        }
    }
    for (size_t i = 0; i < elements->jump_count; i++) {
        ends[i + 1] = ends[i] > ends[i + 1] ? ends[i] : ends[i + 1];
    }
}

static void start_from_near_pairs(const Assembly *assembly, const NearPairs *near)
{
    const BlockMatrices *matrices = assembly->matrices;
    const size_t jumps = assembly->elements->jump_count, fluxes = assembly->elements->flux_count;
    const float square = (float)(assembly->wavenumber * assembly->wavenumber);
    for (size_t i = 0; i < jumps * jumps; i++) {
        matrices->hypersingular[i] = near->curls[i] - square * near->normals[i];
    }
    for (size_t i = 0; i < jumps * fluxes; i++) {
        matrices->coupling[i] = near->coupling[i];
    }
    for (size_t i = 0; i < fluxes * fluxes; i++) {
        matrices->single_layer[i] = near->single_layer[i];
    }
}

bool bs_panels_assemble(const PanelElements *elements, const NearPairs *near, double wavenumber,
                        const BlockMatrices *matrices, Error *error)
{
    Arena scratch = {0};
    const size_t stride = elements->jump_count + elements->flux_count;
    Assembly assembly = {
        .elements = elements,
        .matrices = matrices,
        .wavenumber = wavenumber,
        .layers = bs_layers_create(elements, &scratch),
        .site_ends = BS_NEW(&scratch, size_t, elements->jump_count + 1),
        .columns = BS_NEW(&scratch, float complex, stride * 3 * BS_QUAD),
        .stride = stride,
    };
    const bool ok = bs_arena_ok(&scratch, error);
    if (ok) {
        find_site_ends(elements, assembly.site_ends);
        start_from_near_pairs(&assembly, near);
        for (; assembly.first < elements->site_count; assembly.first += BS_QUAD) {
            const size_t left = elements->site_count - assembly.first;
            assembly.count = left < BS_QUAD ? left : BS_QUAD;
            add_targets(&assembly);
        }
    }
    bs_arena_free(&scratch);
    return ok;
}
