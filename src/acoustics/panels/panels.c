#include "acoustics/panels/panels.h"

#include "acoustics/panels/assembly.h"
#include "acoustics/panels/budget.h"
#include "acoustics/panels/far_field.h"
#include "acoustics/panels/interior.h"
#include "acoustics/panels/layers.h"
#include "base/lapack.h"

#include <string.h>

typedef struct {
    Boundary boundary;
    BoundaryBlock block;
    PanelElements elements;
    NearPairs near;
    Interior interior;
    double *flux_mass; /* the Cholesky factor of sigma's mass matrix, as LAPACK's lower band */
    size_t flux_band;  /* the rows of that */
} Panels;

static const PanelElements *elements_of(const Boundary *boundary)
{
    return &((const Panels *)boundary)->elements;
}

/* Copies the upper triangle to the lower, in tiles that stay in the cache. */
static void mirror(float complex *matrix, size_t size)
{
    enum { TILE = 16 };
    for (size_t first = 0; first < size; first += TILE) {
        for (size_t row = first; row < size; row++) {
            for (size_t column = first; column < first + TILE && column < row; column++) {
                matrix[row + size * column] = matrix[column + size * row];
            }
        }
    }
}

static bool assemble(Boundary *boundary, double wavenumber, const BlockMatrices *blocks,
                     Error *error)
{
    const Panels *panels = (const Panels *)boundary;
    if (!blocks->hypersingular) {
        return true;
    }
    if (!bs_panels_assemble(&panels->elements, &panels->near, wavenumber, blocks, error) ||
        !bs_interior_add(&panels->interior, &panels->elements, wavenumber, blocks, error)) {
        return false;
    }
    mirror(blocks->hypersingular, panels->block.size);
    mirror(blocks->single_layer, panels->block.solid_size);
    return true;
}

static double complex sum_potentials(const Layers *layers, size_t lane, const float *corrections,
                                     const BoundaryField *field)
{
    const size_t jumps = layers->elements->jump_count;
    double complex sum = 0.0;
    for (size_t i = 0; i < jumps; i++) {
        sum += (bs_quad_lane(&layers->potentials[i], lane) + corrections[i]) * field->jump[i];
    }
    for (size_t i = jumps; field->source && i < jumps + layers->elements->flux_count; i++) {
        sum += (bs_quad_lane(&layers->potentials[i], lane) + corrections[i]) * field->source[i];
    }
    return sum;
}

static bool receive(const Boundary *boundary, Vec3 point, const BoundaryField *fields, size_t count,
                    double complex (*pressures)[2], Error *error)
{
    const PanelElements *elements = elements_of(boundary);
    const Vec3 place = bs_sub(point, elements->centre);
    Arena scratch = {0};
    const Layers layers = bs_layers_create(elements, &scratch);
    float *corrections = BS_NEW(&scratch, float, bs_block_length(boundary->blocks));
    const bool ok = bs_arena_ok(&scratch, error);
    if (ok) {
        bs_layers_correct(elements, place, corrections);
    }
    for (size_t first = 0; ok && first < count; first += BS_QUAD) {
        const size_t lanes = count - first < BS_QUAD ? count - first : BS_QUAD;
        LayerTargets targets = {0};
        for (size_t lane = 0; lane < lanes; lane++) {
            bs_targets_set(&targets, lane, place, fields[first + lane].wavenumber);
        }
        bs_layers_find(&layers, &targets);
        for (size_t lane = 0; lane < lanes; lane++) {
            pressures[first + lane][0] =
                BS_AIR_DENSITY * sum_potentials(&layers, lane, corrections, &fields[first + lane]);
            pressures[first + lane][1] = 0.0;
        }
    }
    bs_arena_free(&scratch);
    return ok;
}

static size_t far_size(const Boundary *boundary, size_t block, double reach)
{
    (void)block;
    return bs_panels_far_size(elements_of(boundary), reach);
}

static bool far_fields(const Boundary *boundary, double reach, const BoundaryField *fields,
                       size_t count, double complex *amplitudes, Error *error)
{
    return bs_panels_far_fields(elements_of(boundary), reach, fields, count, amplitudes, error);
}

/* The real or the imaginary part's share. */
static void integrate_part(JumpIntegrals *integrals, const PanelElement *element,
                           const float complex *jump, bool imaginary)
{
    JumpTerm sum = {0};
    for (const JumpTerm *term = element->terms; term < element->terms + element->term_count;
         term++) {
        const double value = imaginary ? cimagf(jump[term->unknown]) : crealf(jump[term->unknown]);
        for (size_t c = 0; c < 3; c++) {
            sum.values[c] += value * term->values[c];
        }
    }
    for (size_t c = 0; c < 3; c++) {
        const double middle = 0.5 * (sum.values[c] + sum.values[(c + 1) % 3]);
        integrals->square += element->face.area / 3.0 * middle * middle;
    }
    const Vec3 gradient = bs_term_gradient(&element->face, &sum);
    integrals->slope += element->face.area * bs_dot(gradient, gradient);
}

static JumpIntegrals integrate(const Boundary *boundary, size_t block, const float complex *jump)
{
    (void)block;
    const PanelElements *elements = elements_of(boundary);
    JumpIntegrals integrals = {0};
    for (size_t i = 0; i < elements->count; i++) {
        integrate_part(&integrals, &elements->items[i], jump, false);
        integrate_part(&integrals, &elements->items[i], jump, true);
    }
    return integrals;
}

/* A mode of the air has no pressure inside, so pi is the integral of mu against each of sigma's
 * elements. A mode of the inside has none outside, and pi is nothing. */
static bool lies_in_solid(const Boundary *boundary, const float complex *vector)
{
    const PanelElements *elements = elements_of(boundary);
    const SiteWeights *fluxes = &elements->fluxes;
    double inside = 0.0;
    for (size_t i = 0; i < elements->count; i++) {
        const PanelElement *element = &elements->items[i];
        for (size_t c = 0; bs_element_is_solid(element) && c < 3; c++) {
            const size_t flux = element->fluxes[c];
            double area = 0.0;
            for (size_t w = fluxes->unknown_starts[flux]; w < fluxes->unknown_starts[flux + 1];
                 w++) {
                area += fluxes->by_unknown[w].value.x;
            }
            double complex jump = 0.0;
            for (size_t t = 0; t < element->term_count; t++) {
                jump += element->terms[t].values[c] * vector[element->terms[t].unknown];
            }
            const double complex pressure = vector[elements->jump_count + flux] / area - jump;
            inside += element->face.area / 3.0 * creal(pressure * conj(pressure));
        }
    }
    return inside > 0.5 * integrate(boundary, 0, vector).square;
}

static const BoundaryMethods methods = {
    .assemble = assemble,
    .receive = receive,
    .far_size = far_size,
    .far_fields = far_fields,
    .integrate = integrate,
    .lies_in_solid = lies_in_solid,
};

static size_t find_flux_band(const PanelElements *elements)
{
    size_t band = 1;
    for (size_t i = 0; i < elements->count; i++) {
        const size_t *fluxes = elements->items[i].fluxes;
        for (size_t j = 0; j < 9; j++) {
            if (fluxes[j / 3] > fluxes[j % 3] && fluxes[j / 3] - fluxes[j % 3] >= band) {
                band = fluxes[j / 3] - fluxes[j % 3] + 1;
            }
        }
    }
    return band;
}

/* sigma is the projection of the faces' motion, so it sweeps exactly the same volume. */
static bool factor_flux_mass(Panels *panels, Error *error)
{
    const PanelElements *elements = &panels->elements;
    const size_t band = panels->flux_band = find_flux_band(elements);
    panels->flux_mass = BS_NEW(&panels->boundary.arena, double, band * elements->flux_count);
    if (!bs_arena_ok(&panels->boundary.arena, error) || !bs_lapack_prepare(error)) {
        return false;
    }
    for (size_t i = 0; i < elements->count; i++) {
        const PanelElement *element = &elements->items[i];
        /* The least area keeps the matrix definite where a face has none. */
        const double area = fmax(element->face.area, 1e-12 * pow(elements->spacing, 2));
        for (size_t j = 0; bs_element_is_solid(element) && j < 9; j++) {
            const size_t row = element->fluxes[j / 3], column = element->fluxes[j % 3];
            if (row >= column) {
                panels->flux_mass[row - column + band * column] +=
                    area / (j / 3 == j % 3 ? 6.0 : 12.0);
            }
        }
    }
    LAPACKE_dpbtrf_work(LAPACK_COL_MAJOR, 'L', (int)elements->flux_count, (int)band - 1,
                        panels->flux_mass, (int)band);
    return true;
}

void bs_panels_source(const Boundary *boundary, const double *integrals, double *work,
                      float *source)
{
    const Panels *panels = (const Panels *)boundary;
    const PanelElements *elements = &panels->elements;
    const size_t length = bs_block_length(&panels->block);
    double *fluxes = work + elements->jump_count;
    memset(work, 0, length * sizeof(double));
    for (size_t slot = 0; slot < 3 * elements->count; slot++) {
        const PanelElement *element = &elements->items[slot / 3];
        if (bs_element_is_solid(element)) {
            fluxes[element->fluxes[slot % 3]] += integrals[slot];
            continue;
        }
        for (size_t t = 0; t < element->term_count; t++) {
            work[element->terms[t].unknown] += element->terms[t].values[slot % 3] * integrals[slot];
        }
    }
    if (elements->flux_count > 0) {
        LAPACKE_dpbtrs_work(LAPACK_COL_MAJOR, 'L', (int)elements->flux_count,
                            (int)panels->flux_band - 1, 1, panels->flux_mass,
                            (int)panels->flux_band, fluxes, (int)elements->flux_count);
    }
    for (size_t i = 0; i < length; i++) {
        source[i] = (float)work[i];
    }
}

/* Returns the greatest distance between two points, and finds that of any from their line. */
static double find_diameter(const AirMesh *mesh, double *width)
{
    Vec3 longest = {0}, end = {0};
    for (size_t i = 0; i < mesh->point_count; i++) {
        for (size_t j = 0; j < i; j++) {
            const Vec3 span = bs_sub(mesh->points[i], mesh->points[j]);
            if (bs_dot(span, span) > bs_dot(longest, longest)) {
                longest = span;
                end = mesh->points[i];
            }
        }
    }
    const Vec3 along = bs_unit(longest);
    *width = mesh->spacing;
    for (size_t i = 0; i < mesh->point_count; i++) {
        *width = fmax(*width, bs_length(bs_across(bs_sub(mesh->points[i], end), along)));
    }
    return fmax(bs_length(longest), mesh->spacing);
}

/* The distance times the cosine at which a face sees along a vector. A solid's has only a front. */
static double sight(const PanelElement *element, Vec3 along)
{
    const double height = bs_dot(element->face.normal, along);
    return bs_element_is_solid(element) && height < 0.0 ? 0.0 : fabs(height);
}

/* The air is held by faces that meet at a right angle or less, as do the ends of an arc of 80
 * degrees. */
static bool is_open(const PanelElements *elements)
{
    const double least_cosines = 0.4;
    for (const PanelElement *a = elements->items; a < elements->items + elements->count; a++) {
        for (const PanelElement *b = elements->items; b < a; b++) {
            const Vec3 span = bs_sub(b->face.centre, a->face.centre);
            if (sight(a, span) * sight(b, bs_scale(-1.0, span)) >
                least_cosines * bs_dot(span, span)) {
                return false;
            }
        }
    }
    return true;
}

static bool build(Panels *panels, const AirMesh *mesh, BoundaryReach reach, Error *error)
{
    Boundary *boundary = &panels->boundary;
    PanelElements *elements = &panels->elements;
    if (!bs_panel_elements_create(elements, mesh, &boundary->arena, error)) {
        return false;
    }
    panels->block = (BoundaryBlock){elements->jump_count, elements->flux_count, 1};
    boundary->centre = elements->centre;
    double width = 0.0;
    boundary->diameter = find_diameter(mesh, &width);
    boundary->open = is_open(elements);
    bs_panels_set_range(boundary, elements, width, reach);
    return bs_near_pairs_create(&panels->near, elements, &boundary->arena, error) &&
           bs_interior_create(&panels->interior, elements, boundary->top, &boundary->arena,
                              error) &&
           factor_flux_mass(panels, error);
}

Boundary *bs_panels_create(const AirMesh *mesh, BoundaryReach reach, Error *error)
{
    Arena arena = {0};
    Panels *panels = BS_NEW(&arena, Panels, 1);
    if (!bs_arena_ok(&arena, error)) {
        return NULL;
    }
    panels->boundary =
        (Boundary){.methods = &methods, .arena = arena, .blocks = &panels->block, .block_count = 1};
    if (!build(panels, mesh, reach, error)) {
        bs_boundary_destroy(&panels->boundary);
        return NULL;
    }
    return &panels->boundary;
}
