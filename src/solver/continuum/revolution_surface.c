/* The modes of a surface of revolution at places on it. */
#include "solver/continuum/revolution.h"

#include <string.h>

enum { PATCH_POINTS = 8, MOST_PATCH_PIECES = 64 };

static Vec3 from_cylindrical(Vec3 vector, double theta)
{
    return (Vec3){vector.x * cos(theta) - vector.y * sin(theta),
                  vector.x * sin(theta) + vector.y * cos(theta), vector.z};
}

static double place_of(const Meridian *meridian, Vec3 point)
{
    return bs_meridian_nearest(meridian, (Vec3){hypot(point.x, point.y), 0.0, point.z});
}

/* A pressure that is even about one meridian, as its integrals against each spline times
 * cos(n phi), where phi is the angle from that meridian. */
typedef struct {
    size_t harmonics, first, end; /* the last two bound the splines that it covers */
    double *moments;              /* for each spline, by n */
    double *ring;                 /* the same for one ring */
    double total;
} Pressure;

static void add_ring(Pressure *pressure, const SplinePoint *basis)
{
    for (size_t k = 0; k < BS_SPLINE_ORDER; k++) {
        double *moments = pressure->moments + (basis->first + k) * pressure->harmonics;
        for (size_t n = 0; n < pressure->harmonics; n++) {
            moments[n] += basis->values[k] * pressure->ring[n];
        }
    }
    pressure->total += pressure->ring[0];
    pressure->first = basis->first < pressure->first ? basis->first : pressure->first;
    pressure->end = basis->first + BS_SPLINE_ORDER;
}

/* On a ring the pressure is a + b cos(phi) where that is positive, which integrates exactly. */
static void press_ring(Pressure *pressure, const MeridianNode *node, Vec3 centre, double radius)
{
    const Vec3 offset = bs_sub(node->point.middle, centre);
    const double b = 2.0 * node->point.middle.x * centre.x;
    const double a = radius * radius - bs_dot(offset, offset) - b;
    if (a + b <= 0.0) {
        return;
    }
    const double reach = a >= b ? M_PI : acos(-a / b);
    double below = sin(reach); /* the integrals of cos(n phi) for n - 1, n and n + 1 */
    double own = reach;
    for (size_t n = 0; n < pressure->harmonics; n++) {
        const double above = sin((double)(n + 1) * reach) / (double)(n + 1);
        pressure->ring[n] = node->area * (a * own + 0.5 * b * (below + above));
        below = own;
        own = above;
    }
    add_ring(pressure, &node->point.basis);
}

static void press(Pressure *pressure, const Revolution *self, double s, double radius)
{
    const Meridian *meridian = &self->shell.meridian;
    const MeridianPoint centre = bs_meridian_at(meridian, s);
    const double wavenumber =
        bs_continuum_wavenumber(self->base.continuum, centre.thickness, self->shell.top_omega);
    if (radius * wavenumber < 0.1 && radius < 0.01 * meridian->length) {
        for (size_t n = 0; n < pressure->harmonics; n++) {
            pressure->ring[n] = 1.0;
        }
        add_ring(pressure, &centre.basis);
        return;
    }
    /* A curved wall brings more than the radius of its length within the radius. */
    const double from = fmax(0.0, s - 1.5 * radius);
    const double length = fmin(meridian->length, s + 1.5 * radius) - from;
    const size_t pieces = (size_t)fmin(3.0 + length * wavenumber / 6.0, MOST_PATCH_PIECES);
    QuadraturePoint rule[PATCH_POINTS];
    bs_gauss_rule(PATCH_POINTS, rule);
    for (size_t q = 0; q < pieces * PATCH_POINTS; q++) {
        const size_t piece = q / PATCH_POINTS;
        const double start = from + length * (double)piece / (double)pieces;
        const MeridianNode node = bs_meridian_node(
            meridian, bs_rule_on(rule[q % PATCH_POINTS], start, start + length / (double)pieces));
        press_ring(pressure, &node, centre.middle, radius);
    }
}

/* Across the patch, r and theta turn by phi, which mixes harmonic n with its two neighbours. */
static Vec3 mean_of(const Pressure *pressure, size_t n, const Vec3 *shape)
{
    Vec3 mean = {0};
    for (size_t k = pressure->first; k < pressure->end; k++) {
        const double *moments = pressure->moments + k * pressure->harmonics;
        const double below = moments[n > 0 ? n - 1 : 1];
        const double cosines = 0.5 * (below + moments[n + 1]);
        const double sines = 0.5 * (below - moments[n + 1]);
        mean = bs_add(mean,
                      (Vec3){shape[k].x * cosines - shape[k].y * sines,
                             shape[k].y * cosines - shape[k].x * sines, shape[k].z * moments[n]});
    }
    return bs_scale(1.0 / pressure->total, mean);
}

/* What multiplies U, V and W in a profile's two modes, at one angle. */
static void phases_at(const Revolution *self, size_t n, double theta, Vec3 factors[2])
{
    const double psi = (double)n * theta + self->harmonics[n].turn;
    factors[0] = (Vec3){cos(psi), sin(psi), cos(psi)};
    factors[1] = (Vec3){factors[0].y, -factors[0].x, factors[0].y};
}

bool bs_revolution_sample(const SheetBasis *basis, Vec3 point, double radius, Vec3 *motions,
                          WallPoint *wall, Error *error)
{
    const Revolution *self = (const Revolution *)basis;
    const Meridian *meridian = &self->shell.meridian;
    Arena scratch = {0};
    Pressure pressure = {.harmonics = self->harmonic_count + 2, .first = BS_NONE};
    pressure.moments = BS_NEW(&scratch, double, meridian->spline.count *pressure.harmonics);
    pressure.ring = BS_NEW(&scratch, double, pressure.harmonics);
    const bool ok = bs_arena_ok(&scratch, error);
    const double s = place_of(meridian, point);
    const double theta = atan2(point.y, point.x);
    const MeridianPoint centre = bs_meridian_at(meridian, s);
    *wall = (WallPoint){from_cylindrical(centre.normal, theta), centre.thickness};
    if (ok) {
        press(&pressure, self, s, radius);
    }
    const Vec3 outwards = from_cylindrical(bs_axis(0), theta);
    for (size_t n = 0; ok && n < self->harmonic_count; n++) {
        Vec3 factors[2];
        phases_at(self, n, theta, factors);
        for (size_t m = 0; m < self->harmonics[n].count; m++) {
            const ModeProfile *profile = &self->harmonics[n].profiles[m];
            const Vec3 mean = mean_of(&pressure, n, profile->shape);
            for (size_t phase = 0; phase < 2; phase++) {
                const double u = factors[phase].x * mean.x;
                const double v = factors[phase].y * mean.y;
                if (profile->modes[phase] != BS_NONE) {
                    motions[profile->modes[phase]] =
                        (Vec3){u * outwards.x - v * outwards.y, u * outwards.y + v * outwards.x,
                               factors[phase].z * mean.z};
                }
            }
        }
    }
    if (ok) {
        bs_mixing_apply(&self->mixing, (double *)motions, 3);
    }
    bs_arena_free(&scratch);
    return ok;
}

bool bs_revolution_sweep(const SheetBasis *basis, double *volumes, Error *error)
{
    (void)error;
    const Revolution *self = (const Revolution *)basis;
    memset(volumes, 0, basis->count * sizeof(double));
    for (size_t m = 0; m < self->harmonics[0].count; m++) {
        const ModeProfile *profile = &self->harmonics[0].profiles[m];
        for (size_t q = 0; q < self->shell.node_count && profile->modes[0] != BS_NONE; q++) {
            const MeridianNode *node = &self->shell.nodes[q];
            const SplinePoint *at = &node->point.basis;
            volumes[profile->modes[0]] +=
                2.0 * M_PI * node->area *
                bs_dot(node->point.normal, bs_shape_at(profile->shape, at->first, at->values));
        }
    }
    bs_mixing_apply(&self->mixing, volumes, 1);
    return true;
}

/* Sums a harmonic's modes into two shapes, which go as those of a mode with no `turn`. */
static void sum_harmonic(const Revolution *self, size_t n, const double *amplitudes, Vec3 *sums)
{
    const Harmonic *harmonic = &self->harmonics[n];
    const size_t splines = self->shell.meridian.spline.count;
    for (const ModeProfile *profile = harmonic->profiles;
         profile < harmonic->profiles + harmonic->count; profile++) {
        const double a = profile->modes[0] == BS_NONE ? 0.0 : amplitudes[profile->modes[0]];
        const double b = profile->modes[1] == BS_NONE ? 0.0 : amplitudes[profile->modes[1]];
        const double complex turned = bs_complex(a, b) * cexp(bs_complex(0.0, -harmonic->turn));
        for (size_t k = 0; k < splines && (a != 0.0 || b != 0.0); k++) {
            sums[k] = bs_add_scaled(sums[k], creal(turned), profile->shape[k]);
            sums[splines + k] = bs_add_scaled(sums[splines + k], cimag(turned), profile->shape[k]);
        }
    }
}

/* `ring` has two vectors for each harmonic. */
static Vec3 sum_round(const Vec3 *ring, size_t harmonics, double theta)
{
    const double turn[2] = {cos(theta), sin(theta)};
    double cosine = 1.0;
    double sine = 0.0;
    Vec3 sum = {0};
    for (const Vec3 *pair = ring; pair < ring + 2 * harmonics; pair += 2) {
        sum = bs_add(sum, (Vec3){pair[0].x * cosine + pair[1].x * sine,
                                 pair[0].y * sine - pair[1].y * cosine,
                                 pair[0].z * cosine + pair[1].z * sine});
        const double last = cosine;
        cosine = last * turn[0] - sine * turn[1];
        sine = last * turn[1] + sine * turn[0];
    }
    return from_cylindrical(sum, theta);
}

/* Points that follow one another round a ring share its work. */
bool bs_revolution_expand(const SheetBasis *basis, const double *amplitudes, const Vec3 *points,
                          size_t point_count, Vec3 *field, Error *error)
{
    const Revolution *self = (const Revolution *)basis;
    const Meridian *meridian = &self->shell.meridian;
    const size_t splines = meridian->spline.count;
    Arena scratch = {0};
    Vec3 *sums = BS_NEW(&scratch, Vec3, 2 * self->harmonic_count * splines);
    Vec3 *ring = BS_NEW(&scratch, Vec3, 2 * self->harmonic_count);
    double *unmixed = bs_arena_copy(&scratch, amplitudes, basis->count, 0, sizeof(double));
    const bool ok = bs_arena_ok(&scratch, error);
    if (ok) {
        bs_mixing_undo(&self->mixing, unmixed);
    }
    for (size_t n = 0; ok && n < self->harmonic_count; n++) {
        sum_harmonic(self, n, unmixed, sums + 2 * n * splines);
    }
    Vec3 last = {HUGE_VAL, 0.0, 0.0};
    for (size_t i = 0; ok && i < point_count; i++) {
        const Vec3 section = {hypot(points[i].x, points[i].y), 0.0, points[i].z};
        if (bs_length(bs_sub(section, last)) > 1e-12 * meridian->length) {
            last = section;
            const SplinePoint at = bs_spline_at(&meridian->spline, place_of(meridian, points[i]));
            for (size_t k = 0; k < 2 * self->harmonic_count; k++) {
                ring[k] = bs_shape_at(sums + k * splines, at.first, at.values);
            }
        }
        field[i] = sum_round(ring, self->harmonic_count, atan2(points[i].y, points[i].x));
    }
    bs_arena_free(&scratch);
    return ok;
}
