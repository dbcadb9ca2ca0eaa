/* Ring elements against theory, by direct solves. */
#include "acoustics/rings/rings.h"
#include "base/lapack.h"
#include "base/random.h"
#include "tests/support/near.h"
#include "tests/support/suite.h"

#include <stdlib.h>

enum { MOST = 400, ARC_POINTS = 361 };

#define PROFILE(...)                                                                               \
    {                                                                                              \
        (const ProfilePoint[]){__VA_ARGS__},                                                       \
            sizeof((const ProfilePoint[]){__VA_ARGS__}) / sizeof(ProfilePoint)                     \
    }
#define SHEET(...)                                                                                 \
    {                                                                                              \
        .profile = PROFILE(__VA_ARGS__), .moves = true                                             \
    }
#define WALL(...)                                                                                  \
    {                                                                                              \
        .profile = PROFILE(__VA_ARGS__), .fixed = true                                             \
    }

/* The motion along the normal at a point {r, 0, z} of the first surface. */
typedef double (*Motion)(Vec3 place, Vec3 normal, const void *context);

typedef struct {
    float source[MOST];
    float complex jump[MOST];
    BoundaryField field;
    double complex mass;
} Solution;

static Rings *rings_with(const TurnedSurface *surfaces, size_t count, BoundaryReach reach)
{
    Error error = {0};
    const Frame frame = {.axes = {bs_axis(0), bs_axis(1), bs_axis(2)}};
    Rings *rings = bs_rings_create(surfaces, count, frame, reach, &error);
    ck_assert_ptr_nonnull(rings);
    ck_assert_uint_le(rings->base.blocks[0].size, MOST);
    return rings;
}

static Rings *rings_of(const TurnedSurface *surfaces, size_t count, double top)
{
    return rings_with(surfaces, count, (BoundaryReach){top, 1.0});
}

/* The caller frees it. */
static float complex *matrix_of(Rings *rings, size_t block, double wavenumber)
{
    const size_t size = rings->base.blocks[block].size;
    BlockMatrices *blocks = calloc(rings->base.block_count, sizeof(*blocks));
    float complex *matrix = blocks[block].hypersingular = calloc(size * size, sizeof(*matrix));
    Error error = {0};
    ck_assert(rings->base.methods->assemble(&rings->base, wavenumber, blocks, &error));
    free(blocks);
    return matrix;
}

static void fill_source(const Rings *rings, size_t block, Motion motion, const void *context,
                        float *source)
{
    enum { POINTS = 24 };
    const RingMesh *mesh = &rings->mesh;
    double sums[MOST] = {0};
    for (size_t i = 0; i < POINTS * mesh->element_count; i++) {
        const RingElement *element = &mesh->elements[i / POINTS];
        const double step = (element->to - element->from) / (0.5 * POINTS);
        const double middle = element->from + step * ((double)(i % POINTS / 2) + 0.5);
        const RingPoint at =
            bs_ring_point(mesh, element, middle + step / sqrt(12.0) * (i % 2 ? 1 : -1));
        const Vec3 normal = bs_unit((Vec3){-at.slope.z, 0.0, at.slope.x});
        const double amount = (block == 0 ? 2.0 : 1.0) * M_PI * 0.5 * step * bs_length(at.slope) *
                              at.place.x *
                              motion(bs_add(at.place, rings->base.centre), normal, context);
        for (size_t k = 0; element->curve == 0 && k < BS_RING_ORDER; k++) {
            sums[element->first + k] += amount * at.values[k];
        }
    }
    for (size_t u = 0; u < rings->base.blocks[block].size; u++) {
        const RingUnknown *unknown = &mesh->unknowns[u];
        source[u] = unknown->signs[0] * (float)sums[unknown->splines[0]] +
                    unknown->signs[1] * (float)sums[unknown->splines[1]];
    }
}

static void solve(Solution *self, Rings *rings, size_t block, double wavenumber, Motion motion,
                  const void *context)
{
    const lapack_int size = (lapack_int)rings->base.blocks[block].size;
    fill_source(rings, block, motion, context, self->source);
    for (lapack_int u = 0; u < size; u++) {
        self->jump[u] = self->source[u];
    }
    float complex *matrix = matrix_of(rings, block, wavenumber);
    lapack_int pivots[MOST];
    ck_assert_int_eq(
        LAPACKE_cgesv_work(LAPACK_COL_MAJOR, size, 1, matrix, size, pivots, self->jump, size), 0);
    free(matrix);
    self->field = (BoundaryField){block, wavenumber, self->source, self->jump};
    self->mass = 0.0;
    for (lapack_int u = 0; u < size; u++) {
        self->mass += BS_AIR_DENSITY * (double complex)(self->source[u] * self->jump[u]);
    }
}

static double complex mass_of(Rings *rings, size_t block, double wavenumber, Motion motion)
{
    Solution solution;
    solve(&solution, rings, block, wavenumber, motion, NULL);
    return solution.mass;
}

/* The sum of the two phases' pressures. */
static double complex pressure_at(const Rings *rings, const Solution *solution, Vec3 point)
{
    double complex pressures[1][2];
    Error error = {0};
    ck_assert(
        rings->base.methods->receive(&rings->base, point, &solution->field, 1, pressures, &error));
    return pressures[0][0] + pressures[0][1];
}

static double far_power(const Rings *rings, const Solution *solution)
{
    const Boundary *boundary = &rings->base;
    const size_t count =
        boundary->methods->far_size(boundary, solution->field.block, boundary->top);
    double complex amplitudes[MOST];
    Error error = {0};
    ck_assert(boundary->methods->far_fields(boundary, boundary->top, &solution->field, 1,
                                            amplitudes, &error));
    return pow(cblas_dznrm2((int)count, amplitudes, 1), 2);
}

static double rising(Vec3 place, Vec3 normal, const void *context)
{
    (void)place;
    (void)context;
    return normal.z;
}

static double rocking(Vec3 place, Vec3 normal, const void *context)
{
    return place.x * rising(place, normal, context);
}

static double swelling(Vec3 place, Vec3 normal, const void *context)
{
    (void)place;
    (void)normal;
    (void)context;
    return 1.0;
}

/* The masses are in Lamb's Hydrodynamics, and the resistance is that of the dipole they imply. */
START_TEST(a_disc_has_its_added_mass_and_radiates_as_a_dipole)
{
    const double a = 0.2;
    const TurnedSurface disc = SHEET({0, 0, 1e-3}, {a, 0, 1e-3});
    Rings *rings = rings_of(&disc, 1, 100.0);
    const double mass = 8.0 / 3.0 * BS_AIR_DENSITY * pow(a, 3);
    ASSERT_RELATIVE(creal(mass_of(rings, 0, 0.0, rising)), mass, 3e-4);
    ASSERT_RELATIVE(creal(mass_of(rings, 1, 0.0, rocking)), mass * a * a * 2.0 / 15.0, 5e-4);
    Solution slow;
    const double k = 0.02 / a;
    solve(&slow, rings, 0, k, rising, NULL);
    ASSERT_RELATIVE(-cimag(slow.mass), mass * pow(k * a, 3) * 2.0 / (9.0 * M_PI), 1e-3);
    ASSERT_RELATIVE(far_power(rings, &slow), -cimag(slow.mass), 1e-4);
    ASSERT_RELATIVE(cabs(pressure_at(rings, &slow, (Vec3){0, 0, 1000.0})),
                    mass * k / (4.0 * M_PI * 1000.0), 1e-3);
    /* The jump is (4 / pi) sqrt(a^2 - r^2), and each face has half of it. */
    const double height = 1e-3;
    const double ahead = BS_AIR_DENSITY * 2.0 / M_PI * (a - height * atan(a / height));
    ASSERT_RELATIVE(creal(pressure_at(rings, &slow, (Vec3){0, 0, height})), ahead, 1e-3);
    ASSERT_RELATIVE(creal(pressure_at(rings, &slow, (Vec3){0, 0, -height})), -ahead, 1e-3);
    ASSERT_RELATIVE(rings->base.methods->integrate(&rings->base, 0, slow.jump).square,
                    8.0 * pow(a, 4) / M_PI, 2e-3);
    bs_boundary_destroy(&rings->base);
}
END_TEST

typedef struct {
    size_t degree, order;
    double ka, tolerance;
} SphereCase;

/* An associated Legendre function of the polar angle, to any scale. */
static double spherical_harmonic(Vec3 place, Vec3 normal, const void *context)
{
    (void)normal;
    const SphereCase *wave = context;
    const Vec3 ray = bs_unit(place);
    const double m = (double)wave->order;
    double below = 0.0;
    double own = pow(hypot(ray.x, ray.y), m);
    for (size_t degree = wave->order; degree < wave->degree; degree++) {
        const double l = (double)degree;
        const double above = ((2.0 * l + 1.0) * ray.z * own - (l + m) * below) / (l - m + 1.0);
        below = own;
        own = above;
    }
    return own;
}

static double harmonic_norm(const SphereCase *wave)
{
    enum { STEPS = 2000 };
    double sum = 0.0;
    for (size_t i = 0; i < STEPS; i++) {
        const double angle = M_PI * ((double)i + 0.5) / STEPS;
        sum += pow(spherical_harmonic((Vec3){sin(angle), 0.0, cos(angle)}, (Vec3){0}, wave), 2) *
               sin(angle) * M_PI / STEPS;
    }
    return (wave->order == 0 ? 2.0 : 1.0) * M_PI * sum;
}

/* The outgoing spherical Hankel function, whose real part is Bessel's. That part is from Miller's
 * recurrence, scaled by the Wronskian. */
static double complex hankel(size_t degree, double x)
{
    double y[2] = {sin(x) / x, -cos(x) / x};
    for (size_t l = 0; l <= degree; l++) {
        const double next = (2.0 * (double)l + 1.0) / x * y[1] - y[0];
        y[0] = y[1];
        y[1] = next;
    }
    double ratio = 0.0;
    for (size_t l = degree + 40 + 2 * (size_t)x; l > degree; l--) {
        ratio = 1.0 / ((2.0 * (double)l + 1.0) / x - ratio);
    }
    return bs_complex(1.0 / (x * x * (ratio * y[0] - y[1])), -y[0]);
}

static double complex hankel_slope(size_t degree, double x)
{
    return (double)degree / x * hankel(degree, x) - hankel(degree + 1, x);
}

/* Over the density and the harmonic, at a distance from the centre of a sphere of radius 1. */
static double complex sphere_pressure(const SphereCase *wave, double r, bool inside)
{
    const double complex value = hankel(wave->degree, wave->ka * r);
    const double complex slope = wave->ka * hankel_slope(wave->degree, wave->ka);
    return inside ? -creal(value) / creal(slope) : -value / slope;
}

static Profile arc_of(ProfilePoint *points, double radius, double from, double to)
{
    for (size_t i = 0; i < ARC_POINTS; i++) {
        const double angle = from + (to - from) * (double)i / (ARC_POINTS - 1);
        points[i] =
            (ProfilePoint){angle < 3.1415 ? radius * sin(angle) : 0.0, radius * cos(angle), 1e-3};
    }
    return (Profile){points, ARC_POINTS};
}

/* The last few lie near the top, where the splines have three spans to a wave. */
static const SphereCase sphere_cases[] = {
    {0, 0, 0.3, 2e-4},   {1, 0, 0.1, 2e-4},    {1, 1, 1.0, 2e-4}, {2, 2, 0.2, 2e-4},
    {2, 0, 2.5, 2e-4},   {6, 5, 1.5, 5e-4},    {5, 1, 8.0, 1e-3}, {3, 0, 16.5, 2e-3},
    {12, 9, 16.0, 1e-2}, {24, 24, 12.0, 1e-2},
};

START_TEST(a_thin_sphere_follows_its_bessel_functions)
{
    const SphereCase *wave = &sphere_cases[_i];
    ProfilePoint points[ARC_POINTS];
    const TurnedSurface sphere = {.profile = arc_of(points, 1.0, 0.0, M_PI), .moves = true};
    Rings *rings = rings_of(&sphere, 1, 18.0);
    Solution solution;
    solve(&solution, rings, wave->order, wave->ka, spherical_harmonic, wave);
    const double complex jump =
        sphere_pressure(wave, 1.0, false) - sphere_pressure(wave, 1.0, true);
    const double complex mass = BS_AIR_DENSITY * harmonic_norm(wave) * jump;
    ASSERT_WITHIN(cabs(solution.mass / mass - 1.0), 0.0, wave->tolerance);
    ASSERT_RELATIVE(far_power(rings, &solution), -cimag(mass), 5.0 * wave->tolerance);
    if (-cimag(mass) > 1e-5 * cabs(mass)) {
        ASSERT_RELATIVE(far_power(rings, &solution), -cimag(solution.mass), wave->tolerance);
    }
    const double distances[] = {0.8, 0.997, 1.003, 1.2, wave->order < 20 ? 6.0 : 1.5};
    for (size_t d = 0; d < BS_COUNT_OF(distances); d++) {
        const double theta = 0.1 / (1.0 + (double)wave->order);
        const Vec3 ray = {0.97 * cos(theta), 0.97 * sin(theta), sqrt(1.0 - 0.97 * 0.97)};
        const double psi = (double)wave->order * theta;
        const double complex expected = BS_AIR_DENSITY * (cos(psi) + sin(psi)) *
                                        spherical_harmonic(ray, ray, wave) *
                                        sphere_pressure(wave, distances[d], distances[d] < 1.0);
        const double complex heard = pressure_at(rings, &solution, bs_scale(distances[d], ray));
        ASSERT_WITHIN(cabs(heard / expected - 1.0), 0.0, 10.0 * wave->tolerance);
    }
    bs_boundary_destroy(&rings->base);
}
END_TEST

/* The real part of the pole of the added mass that lies near a wavenumber, by the secant method on
 * its reciprocal. */
static double resonance_near(Rings *rings, size_t block, double wavenumber, Motion motion)
{
    double spread = 0.01;
    for (size_t step = 0; step < 3; step++, spread *= 0.2) {
        double complex masses[3];
        for (size_t i = 0; i < 3; i++) {
            masses[i] =
                mass_of(rings, block, wavenumber * (1.0 + spread * ((double)i - 1.0)), motion);
        }
        const double complex rises[2] = {masses[1] - masses[0], masses[2] - masses[1]};
        wavenumber *= 1.0 + spread * creal((rises[0] + rises[1]) / (rises[1] - rises[0]));
    }
    return wavenumber;
}

/* The number of independent jumps that need no motion at k = 0. No eigenvalue may be negative. */
static size_t sealed_regions(Rings *rings, size_t block)
{
    const lapack_int size = (lapack_int)rings->base.blocks[block].size;
    float complex *matrix = matrix_of(rings, block, 0.0);
    double *scaled = calloc((size_t)(size * size), sizeof(double));
    for (lapack_int i = 0; i < size * size; i++) {
        scaled[i] = (double)(crealf(matrix[i]) / sqrtf(crealf(matrix[i / size * (size + 1)])) /
                             sqrtf(crealf(matrix[i % size * (size + 1)])));
    }
    double values[MOST];
    double work[3 * MOST];
    ck_assert_int_eq(
        LAPACKE_dsyev_work(LAPACK_COL_MAJOR, 'N', 'U', size, scaled, size, values, work, 3 * MOST),
        0);
    free(scaled);
    free(matrix);
    ck_assert_double_gt(values[0], -2e-6);
    size_t count = 0;
    while (values[count] < 2e-6) {
        count++;
    }
    return count;
}

START_TEST(a_closed_cylinder_resonates_at_its_modes)
{
    const double a = 0.15;
    const double length = 0.25;
    const TurnedSurface can[] = {SHEET({0, 0, 1e-4}, {a, 0, 1e-4}),
                                 WALL({a, 0, 0}, {a, -length, 0}, {0, -length, 0})};
    Rings *rings = rings_of(can, 2, 110.0);
    /* The roots are those of the slope of J(n). */
    const struct {
        size_t block;
        double root, half_waves;
    } modes[] = {{0, 0.0, 1}, {1, 1.841184, 0}, {0, 3.831706, 2}, {7, 8.577836, 0}};
    for (size_t m = 0; m < BS_COUNT_OF(modes); m++) {
        const double k = hypot(modes[m].root / a, modes[m].half_waves * M_PI / length);
        ASSERT_CENTS(resonance_near(rings, modes[m].block, 1.001 * k, rocking), k, 0.5);
    }
    /* The sealed air is a spring, beside which the open air's mass is slight. */
    const double k = 0.4;
    ASSERT_RELATIVE(creal(mass_of(rings, 0, k, rising)),
                    BS_AIR_DENSITY * a * a * (2.0 * a - M_PI / (k * tan(k * length))), 1e-3);
    bs_boundary_destroy(&rings->base);
}
END_TEST

/* Levine and Schwinger's end correction is 0.6127 radii for a narrow tube. */
START_TEST(a_stopped_tube_resonates_at_a_quarter_wave)
{
    const double a = _i ? 0.002 : 0.01;
    const TurnedSurface tube = SHEET({a, 0, 0}, {a, -0.3, 0}, {0, -0.3, 0});
    Rings *rings = rings_of(&tube, 1, 100.0);
    const double k = 0.5 * M_PI / (0.3 + 0.6127 * a);
    ASSERT_CENTS(resonance_near(rings, 0, 1.002 * k, swelling), k, 0.5);
    bs_boundary_destroy(&rings->base);
}
END_TEST

/* Rayleigh's conductivity of a small hole is its diameter. */
START_TEST(a_hole_and_a_vent_make_helmholtz_resonators)
{
    const double radius = 0.15;
    const Vent vent = {.fraction = 0.4, .radius = 3e-4};
    ProfilePoint points[ARC_POINTS];
    const TurnedSurface sphere = {arc_of(points, radius, _i ? 0.0 : vent.radius / radius, M_PI),
                                  true, false, &vent, (size_t)_i};
    Rings *rings = rings_of(&sphere, 1, 50.0);
    const double k = sqrt(2.0 * vent.radius / (4.0 / 3.0 * M_PI * pow(radius, 3)));
    ASSERT_CENTS(resonance_near(rings, 0, 1.002 * k, swelling), k, 2.0);
    bs_boundary_destroy(&rings->base);
}
END_TEST

/* The air between two discs is squeezed out: by thin-film theory its mass is density pi a^4 / (8
 * gap). The rim adds a share of about (4 gap / (pi a)) log(a / gap). */
START_TEST(a_narrow_gap_has_the_mass_of_a_squeezed_film)
{
    const double a = 0.18;
    const double gap = 2e-4;
    const TurnedSurface discs[] = {SHEET({0, gap, 1e-3}, {a, gap, 1e-3}),
                                   SHEET({a, 0, 1e-3}, {0, 0, 1e-3})};
    Rings *rings = rings_of(discs, 2, 100.0);
    const double rim = 2.0 * gap / (M_PI * a) * log(16.0 * M_PI * a / gap);
    ASSERT_RELATIVE(creal(mass_of(rings, 0, 0.0, rising)),
                    BS_AIR_DENSITY * M_PI * pow(a, 4) / (8.0 * gap) * (1.0 + rim), 5e-3);
    bs_boundary_destroy(&rings->base);
}
END_TEST

typedef struct {
    TurnedSurface surfaces[3];
    size_t count, sealed;
} JunctionCase;

START_TEST(junctions_seal_what_they_enclose)
{
    const TurnedSurface head = SHEET({0, 0, 2e-4}, {0.1, 0, 2e-4});
    const JunctionCase cases[] = {
        /* A head on a rim that is a little too wide, and on one that is far too wide. */
        {{head, WALL({0.1002, 0, 0}, {0.1, -0.1, 0}, {0, -0.1, 0})}, 2, 1},
        {{head, WALL({0.102, 0, 0}, {0.1, -0.1, 0}, {0, -0.1, 0})}, 2, 0},
        /* A vent. */
        {{head, WALL({0.1, 0, 0}, {0.1, -0.1, 0}, {0.001, -0.1, 0})}, 2, 0},
        /* A head inside a longer shell, which is open or closed above it. */
        {{head, WALL({0.1, 0.05, 0}, {0.1, -0.1, 0}, {0, -0.1, 0})}, 2, 1},
        {{head, WALL({0, 0.05, 0}, {0.1, 0.05, 0}, {0.1, -0.1, 0}, {0, -0.1, 0})}, 2, 2},
        /* A baffle as well, and a cone that crosses the head. */
        {{head, WALL({0, -0.1, 0}, {0.1, 0, 0}), WALL({0.3, 0, 0}, {0.1, 0, 0})}, 3, 1},
        {{head, WALL({0, -0.1, 0}, {0.08, 0.05, 0})}, 2, 1},
        /* A lid that lies on the head, a wall that is given twice, and a hollow ring. */
        {{head, WALL({0.05, 0, 0}, {0.15, 0, 0}, {0.15, -0.1, 0}, {0, -0.1, 0})}, 2, 1},
        {{head, WALL({0.1, 0, 0}, {0, -0.1, 0}), WALL({0, -0.1, 0}, {0.1, 0, 0})}, 3, 1},
        {{WALL({0.1, 0, 0}, {0.2, 0, 0}, {0.15, 0.1, 0}, {0.1, 0, 0})}, 1, 1},
    };
    for (size_t c = 0; c < BS_COUNT_OF(cases); c++) {
        Rings *rings = rings_of(cases[c].surfaces, cases[c].count, 30.0);
        const size_t sealed = sealed_regions(rings, 0);
        ck_assert_msg(sealed == cases[c].sealed, "case %zu seals %zu regions", c, sealed);
        ck_assert_uint_eq(sealed_regions(rings, 1), 0);
        bs_boundary_destroy(&rings->base);
    }
}
END_TEST

/* Rayleigh's piston in an endless baffle has (8 / 3) density a^3 on each face. A baffle of radius b
 * takes density a^4 / b from each, by Kelvin's inversion of the charged disc. */
START_TEST(a_piston_in_a_wide_baffle_has_rayleighs_mass)
{
    const double a = 0.05;
    const double b = 1.0;
    const TurnedSurface piston[] = {SHEET({0, 0, 1e-3}, {a, 0, 1e-3}),
                                    WALL({b, 0, 0}, {_i ? 0.5 * a : a, 0, 0})};
    Rings *rings = rings_of(piston, 2, 10.0);
    ASSERT_RELATIVE(creal(mass_of(rings, 0, 0.0, rising)),
                    BS_AIR_DENSITY * (16.0 / 3.0 * pow(a, 3) - 2.0 * pow(a, 4) / b), 1e-3);
    bs_boundary_destroy(&rings->base);
}
END_TEST

/* Points lie on a coarse grid or a little off it, so that profiles often touch, cross and overlap.
 */
static Profile random_profile(ProfilePoint *points, uint64_t *state)
{
    const size_t wanted = 2 + bs_random_bits(state) % 3;
    const double jitter = pow(10.0, -(double)(bs_random_bits(state) % 6) - 1.5);
    size_t count = 0;
    for (uint64_t last = UINT64_MAX; count < wanted;) {
        const uint64_t cell = bs_random_bits(state) % 16;
        const Vec3 shift = bs_scale(jitter, bs_random_vector(state));
        if (cell != last && (count == 0 || cell % 4 > 0 || last % 4 > 0)) {
            points[count++] = (ProfilePoint){cell % 4 ? 0.1 * (double)(cell % 4) + shift.x : 0.0,
                                             0.1 * (double)(cell >> 2U) + shift.z, 5e-4};
            last = cell;
        }
    }
    return (Profile){points, count};
}

START_TEST(any_profiles_give_a_positive_operator)
{
    uint64_t state = (uint64_t)_i;
    ProfilePoint points[3][4];
    TurnedSurface surfaces[3];
    const size_t count = 2 + (size_t)_i % 2;
    for (size_t s = 0; s < count; s++) {
        surfaces[s] = (TurnedSurface){
            .profile = random_profile(points[s], &state), .moves = s == 0, .fixed = s > 0};
    }
    Rings *rings = rings_with(surfaces, count, (BoundaryReach){20.0, 0.1});
    ck_assert_uint_le(sealed_regions(rings, 0), rings->mesh.spline_count / BS_RING_ORDER);
    ck_assert_uint_eq(sealed_regions(rings, 1), 0);
    bs_boundary_destroy(&rings->base);
}
END_TEST

START_TEST(a_tangle_is_refused)
{
    uint64_t state = 1;
    ProfilePoint points[60];
    for (size_t i = 0; i < BS_COUNT_OF(points); i++) {
        const Vec3 place = bs_random_vector(&state);
        points[i] = (ProfilePoint){1.1 + place.x, place.z, 0.0};
    }
    const TurnedSurface wall = {.profile = {points, BS_COUNT_OF(points)}, .fixed = true};
    Error error = {0};
    ck_assert_ptr_null(bs_rings_create(&wall, 1, (Frame){0}, (BoundaryReach){10.0, 1.0}, &error));
    ck_assert_ptr_nonnull(strstr(error.message, "too intricate"));
}
END_TEST

typedef struct {
    double order, wavenumber;
} HeadMode;

static double head_mode(Vec3 place, Vec3 normal, const void *context)
{
    (void)normal;
    const HeadMode *mode = context;
    return jn((int)mode->order, mode->wavenumber * place.x);
}

/* These have up to three times as many waves as the coarser splines can follow. The roots of J(n)
 * are by McMahon's expansion. */
START_TEST(slow_modes_sound_as_they_do_on_a_finer_mesh)
{
    const TurnedSurface head = SHEET({0, 0, 1e-4}, {1, 0, 1e-4});
    Rings *meshes[2] = {rings_of(&head, 1, 28.0),
                        rings_with(&head, 1, (BoundaryReach){100.0, 100.0})};
    for (size_t radial = 12; radial <= 36; radial += 8) {
        const double beta = ((double)radial + 0.25) * M_PI;
        const HeadMode mode = {1.0, beta - 3.0 / (8.0 * beta)};
        Solution solutions[2];
        for (size_t m = 0; m < 2; m++) {
            solve(&solutions[m], meshes[m], 1, 0.2 * mode.wavenumber, head_mode, &mode);
        }
        ASSERT_RELATIVE(far_power(meshes[0], &solutions[0]), far_power(meshes[1], &solutions[1]),
                        0.1);
    }
    bs_boundary_destroy(&meshes[0]->base);
    bs_boundary_destroy(&meshes[1]->base);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_disc_has_its_added_mass_and_radiates_as_a_dipole);
    tcase_add_loop_test(tests, a_thin_sphere_follows_its_bessel_functions, 0,
                        BS_COUNT_OF(sphere_cases));
    tcase_add_test(tests, a_closed_cylinder_resonates_at_its_modes);
    tcase_add_loop_test(tests, a_stopped_tube_resonates_at_a_quarter_wave, 0, 2);
    tcase_add_loop_test(tests, a_hole_and_a_vent_make_helmholtz_resonators, 0, 2);
    tcase_add_test(tests, a_narrow_gap_has_the_mass_of_a_squeezed_film);
    tcase_add_test(tests, junctions_seal_what_they_enclose);
    tcase_add_loop_test(tests, a_piston_in_a_wide_baffle_has_rayleighs_mass, 0, 2);
    tcase_add_loop_test(tests, any_profiles_give_a_positive_operator, 0, 200);
    tcase_add_test(tests, a_tangle_is_refused);
    tcase_add_test(tests, slow_modes_sound_as_they_do_on_a_finer_mesh);
}
