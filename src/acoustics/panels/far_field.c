#include "acoustics/panels/far_field.h"

#include "acoustics/panels/layers.h"
#include "base/quadrature.h"
#include "geometry/box.h"

#include <string.h>

enum { MOST_RINGS = 512 };

/* Only the directions of one hemisphere are listed. Each stands for its opposite too. */
typedef struct {
    Vec3 unit;
    double weight; /* sr */
} Direction;

/* Four sites, with the sources that they carry. */
typedef struct {
    Quad x, y, z;
    Quad flux;
    ComplexQuad dipole[3];
} SourceQuad;

/* The highest harmonic that matters in the waves from within a radius. */
static size_t bandwidth(double phase)
{
    return (size_t)ceil(phase + 1.2 * cbrt(phase) + 1.0);
}

/* Returns their number. `directions` may be NULL. */
static size_t list_directions(const PanelElements *elements, double reach, Direction *directions)
{
    Box box = BS_EMPTY_BOX;
    for (size_t i = 0; i < elements->site_count; i++) {
        box = bs_box_with(box, bs_widen(elements->sites[i]));
    }
    const size_t axis = bs_box_longest_axis(box);
    const Vec3 pole = bs_axis(axis), x = bs_axis((axis + 1) % 3), y = bs_axis((axis + 2) % 3);
    double radius = 0.0, width = 0.0;
    for (size_t i = 0; i < elements->site_count; i++) {
        radius = fmax(radius, bs_length(bs_widen(elements->sites[i])));
        width = fmax(width, bs_length(bs_across(bs_widen(elements->sites[i]), pole)));
    }
    const size_t wanted = 2 * (bandwidth(reach * radius) / 2 + 1);
    const size_t ring_count = wanted < MOST_RINGS ? wanted : MOST_RINGS;
    QuadraturePoint rings[MOST_RINGS];
    bs_gauss_rule(ring_count, rings);
    size_t count = 0;
    for (size_t i = 0; i < ring_count / 2; i++) {
        const double sine = sqrt(1.0 - rings[i].at * rings[i].at);
        const size_t round = 2 * bandwidth(reach * width * sine) + 1;
        for (size_t j = 0; directions && j < round; j++) {
            const double angle = 2.0 * M_PI * (double)j / (double)round;
            const Vec3 out = bs_add_scaled(bs_scale(cos(angle), x), sin(angle), y);
            directions[count + j] =
                (Direction){bs_add_scaled(bs_scale(rings[i].at, pole), sine, out),
                            rings[i].weight * 2.0 * M_PI / (double)round};
        }
        count += round;
    }
    return count;
}

size_t bs_panels_far_size(const PanelElements *elements, double reach)
{
    return 2 * list_directions(elements, reach, NULL);
}

static void add_to_lane(ComplexQuad *quad, size_t lane, float complex value)
{
    quad->real[lane] += crealf(value);
    quad->imaginary[lane] += cimagf(value);
}

/* The dipoles are i k mu n, and the positions are in half turns of phase. */
static void find_sources(const PanelElements *elements, const BoundaryField *field,
                         SourceQuad *sources, size_t quad_count)
{
    memset(sources, 0, quad_count * sizeof(SourceQuad));
    const float k = (float)field->wavenumber, rate = (float)(field->wavenumber / M_PI);
    const SiteWeights *normals = &elements->normals, *fluxes = &elements->fluxes;
    for (size_t i = 0; i < elements->site_count; i++) {
        SourceQuad *quad = &sources[i / BS_QUAD];
        const size_t lane = i % BS_QUAD;
        quad->x[lane] = rate * elements->sites[i].x;
        quad->y[lane] = rate * elements->sites[i].y;
        quad->z[lane] = rate * elements->sites[i].z;
        for (size_t w = normals->site_starts[i]; w < normals->site_starts[i + 1]; w++) {
            const SiteWeight *weight = &normals->by_site[w];
            const float complex jump = field->jump[weight->unknown];
            const float complex turned = __builtin_complex(-k * cimagf(jump), k * crealf(jump));
            add_to_lane(&quad->dipole[0], lane, weight->value.x * turned);
            add_to_lane(&quad->dipole[1], lane, weight->value.y * turned);
            add_to_lane(&quad->dipole[2], lane, weight->value.z * turned);
        }
        for (size_t w = fluxes->site_starts[i]; field->source && w < fluxes->site_starts[i + 1];
             w++) {
            const SiteWeight *weight = &fluxes->by_site[w];
            quad->flux[lane] +=
                weight->value.x * field->source[elements->jump_count + weight->unknown];
        }
    }
}

static double complex sum_lanes(ComplexQuad quad)
{
    double complex sum = 0.0;
    for (size_t lane = 0; lane < BS_QUAD; lane++) {
        sum += bs_quad_lane(&quad, lane);
    }
    return sum;
}

/* F is split into the parts that are even and odd in the direction, which gives both senses. */
static void radiate(const SourceQuad *sources, size_t quad_count, Vec3 unit, double scale,
                    double complex amplitudes[2])
{
    const Quad x = bs_quad_of((float)unit.x), y = bs_quad_of((float)unit.y);
    const Quad z = bs_quad_of((float)unit.z);
    ComplexQuad even = {0}, odd = {0};
    for (const SourceQuad *at = sources; at < sources + quad_count; at++) {
        const ComplexQuad phasor = bs_quad_phasor(x * at->x + y * at->y + z * at->z);
        const ComplexQuad *dipole = at->dipole;
        const Quad real = x * dipole[0].real + y * dipole[1].real + z * dipole[2].real;
        const Quad imaginary =
            x * dipole[0].imaginary + y * dipole[1].imaginary + z * dipole[2].imaginary;
        even.real += at->flux * phasor.real - imaginary * phasor.imaginary;
        even.imaginary += real * phasor.imaginary;
        odd.real += real * phasor.real;
        odd.imaginary += at->flux * phasor.imaginary + imaginary * phasor.real;
    }
    amplitudes[0] = scale * (sum_lanes(even) + sum_lanes(odd));
    amplitudes[1] = scale * (sum_lanes(even) - sum_lanes(odd));
}

bool bs_panels_far_fields(const PanelElements *elements, double reach, const BoundaryField *fields,
                          size_t count, double complex *amplitudes, Error *error)
{
    Arena scratch = {0};
    const size_t pairs = list_directions(elements, reach, NULL);
    const size_t quad_count = (elements->site_count + BS_QUAD - 1) / BS_QUAD;
    Direction *directions = BS_NEW(&scratch, Direction, pairs);
    SourceQuad *sources = BS_NEW(&scratch, SourceQuad, quad_count);
    const bool ok = bs_arena_ok(&scratch, error);
    if (ok) {
        list_directions(elements, reach, directions);
    }
    for (size_t i = 0; ok && i < count; i++) {
        find_sources(elements, &fields[i], sources, quad_count);
        for (size_t j = 0; j < pairs; j++) {
            const double power = BS_AIR_DENSITY * fields[i].wavenumber * directions[j].weight;
            radiate(sources, quad_count, directions[j].unit, sqrt(power) / (4.0 * M_PI),
                    amplitudes + 2 * (pairs * i + j));
        }
    }
    bs_arena_free(&scratch);
    return ok;
}
