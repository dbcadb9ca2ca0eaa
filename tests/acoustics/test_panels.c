/* Boundary elements on triangles against theory, by direct solves on meshes that are made here. */
#include "acoustics/bem/response.h"
#include "acoustics/panels/panels.h"
#include "base/lapack.h"
#include "base/quadrature.h"
#include "tests/support/hankel.h"
#include "tests/support/near.h"
#include "tests/support/suite.h"

enum { MOST_POINTS = 4000, MOST_DEGREE = 8 };

typedef struct {
    Arena arena;
    AirMesh mesh;
    size_t unknowns[MOST_POINTS]; /* by point; BS_NONE on a free edge */
    size_t first_point;           /* of the surface that is being added */
    Boundary *boundary;
    float complex *factors, *coupling, *single_layer;
    lapack_int *pivots;
    double wavenumber;
} Bench;

/* The acceleration along the normal at a point. */
typedef double Motion(Vec3 point, Vec3 normal, double parameter);

typedef struct {
    BoundaryField field;
    double complex mass;
} Solution;

static Bench *bench_create(double spacing)
{
    Arena arena = {0};
    Bench *bench = BS_NEW(&arena, Bench, 1);
    bench->mesh = (AirMesh){.points = BS_NEW(&arena, Vec3, MOST_POINTS),
                            .triangles = BS_NEW(&arena, AirTriangle, (size_t)2 * MOST_POINTS),
                            .terms = BS_NEW(&arena, JumpTerm, (size_t)6 * MOST_POINTS),
                            .spacing = spacing};
    bench->arena = arena;
    return bench;
}

static void bench_destroy(Bench *bench)
{
    Arena arena = bench->arena;
    bs_boundary_destroy(bench->boundary);
    bs_arena_free(&arena);
}

static size_t find_point(Bench *bench, Vec3 point, bool on_edge)
{
    AirMesh *mesh = &bench->mesh;
    for (size_t i = mesh->point_count; i-- > bench->first_point;) {
        const Vec3 offset = bs_sub(mesh->points[i], point);
        if (bs_dot(offset, offset) < 1e-18) {
            return i;
        }
    }
    mesh->points[mesh->point_count] = point;
    bench->unknowns[mesh->point_count] = on_edge ? BS_NONE : mesh->unknown_count++;
    return mesh->point_count++;
}

static void add_triangle(Bench *bench, size_t a, size_t b, size_t c, bool solid)
{
    AirMesh *mesh = &bench->mesh;
    AirTriangle *triangle = &mesh->triangles[mesh->triangle_count++];
    *triangle = (AirTriangle){{a, b, c}, mesh->term_count, 0, solid ? 0 : BS_NONE};
    for (size_t i = 0; i < 3; i++) {
        if (bench->unknowns[triangle->corners[i]] != BS_NONE) {
            mesh->terms[mesh->term_count++] =
                (JumpTerm){bench->unknowns[triangle->corners[i]], {i == 0, i == 1, i == 2}};
            triangle->term_count++;
        }
    }
}

/* Divides a triangle into `count` squared. It is then blown up to a sphere, or else to a disc whose
 * rings crowd towards the rim. */
static void add_sector(Bench *bench, const Vec3 corners[3], size_t count, double radius, bool disc,
                       bool solid)
{
    size_t rows[2][32];
    for (size_t i = 0; i <= count; i++) {
        size_t *row = rows[i % 2];
        const size_t *last = rows[1 - i % 2];
        for (size_t j = 0; j <= i; j++) {
            const Vec3 flat = bs_add_scaled(bs_add_scaled(bs_scale((double)(count - i), corners[0]),
                                                          (double)(i - j), corners[1]),
                                            (double)j, corners[2]);
            const double out = disc ? sin(0.5 * M_PI * (double)i / (double)count) : 1.0;
            row[j] = find_point(bench, bs_scale(radius * out, bs_unit(flat)), disc && i == count);
        }
        for (size_t j = 0; j < i; j++) {
            add_triangle(bench, last[j], row[j], row[j + 1], solid);
            if (j + 1 < i) {
                add_triangle(bench, last[j], row[j + 1], last[j + 1], solid);
            }
        }
    }
}

static Vec3 round_z(double turns, double radius, double z)
{
    return (Vec3){radius * cos(2.0 * M_PI * turns), radius * sin(2.0 * M_PI * turns), z};
}

/* An icosahedron's faces, each side in `count`. The points lie outside the radius by as much as the
 * faces then lie inside it. */
static void add_sphere(Bench *bench, double radius, size_t count, bool solid)
{
    const double outer = radius * (1.0 + 0.18 / (double)(count * count));
    bench->first_point = bench->mesh.point_count;
    for (int i = 0; i < 10; i++) {
        const double up = i % 2 ? -1.0 : 1.0;
        const Vec3 a = round_z(0.1 * (i - up), 2.0, up), b = round_z(0.1 * (i + up), 2.0, up);
        add_sector(bench, (Vec3[]){{0.0, 0.0, up * sqrt(5.0)}, a, b}, count, outer, false, solid);
        add_sector(bench, (Vec3[]){round_z(0.1 * i, 2.0, -up), b, a}, count, outer, false, solid);
    }
}

static void add_disc(Bench *bench, double radius, size_t count)
{
    bench->first_point = bench->mesh.point_count;
    for (int i = 0; i < 6; i++) {
        add_sector(bench,
                   (Vec3[]){{0}, round_z(i / 6.0, 1.0, 0.0), round_z((i + 1) / 6.0, 1.0, 0.0)},
                   count, radius, true, false);
    }
}

/* A solid about the origin, with each edge in so many parts. */
static void add_box(Bench *bench, Vec3 size, const size_t counts[3])
{
    bench->first_point = bench->mesh.point_count;
    for (size_t side = 0; side < 6; side++) {
        const size_t w = side / 2, u = (w + 1 + side % 2) % 3, v = 3 - w - u;
        for (size_t cell = 0; cell < counts[u] * counts[v]; cell++) {
            size_t points[4];
            for (size_t c = 0; c < 4; c++) {
                const size_t i = cell % counts[u] + c % 2, j = cell / counts[u] + c / 2;
                double at[3];
                at[u] = (double)i / (double)counts[u] - 0.5;
                at[v] = (double)j / (double)counts[v] - 0.5;
                at[w] = side % 2 ? -0.5 : 0.5;
                points[c] = find_point(
                    bench, (Vec3){size.x * at[0], size.y * at[1], size.z * at[2]}, false);
            }
            add_triangle(bench, points[0], points[1], points[3], true);
            add_triangle(bench, points[0], points[3], points[2], true);
        }
    }
}

static void assemble_at(Bench *bench, double wavenumber)
{
    Error error;
    if (!bench->boundary) {
        bench->boundary = bs_panels_create(&bench->mesh, (BoundaryReach){1e3, 10.0}, &error);
        ck_assert_ptr_nonnull(bench->boundary);
        const size_t size = bench->boundary->blocks->size;
        const size_t solid_size = bench->boundary->blocks->solid_size;
        bench->factors = BS_NEW(&bench->arena, float complex, size *size);
        bench->coupling = BS_NEW(&bench->arena, float complex, size *solid_size);
        bench->single_layer = BS_NEW(&bench->arena, float complex, solid_size *solid_size);
        bench->pivots = BS_NEW(&bench->arena, lapack_int, size);
    }
    bench->wavenumber = wavenumber;
    const BlockMatrices matrices = {bench->factors, bench->coupling, bench->single_layer};
    ck_assert(bench->boundary->methods->assemble(bench->boundary, wavenumber, &matrices, &error));
}

static void factor_at(Bench *bench, double wavenumber)
{
    assemble_at(bench, wavenumber);
    const int size = (int)bench->boundary->blocks->size;
    ck_assert_int_eq(
        LAPACKE_cgetrf_work(LAPACK_COL_MAJOR, size, size, bench->factors, size, bench->pivots), 0);
}

static const float *source_of(Bench *bench, Motion *motion, double parameter)
{
    const AirMesh *mesh = &bench->mesh;
    double *integrals = BS_NEW(&bench->arena, double, 3 * mesh->triangle_count);
    for (size_t slot = 0; slot < 3 * mesh->triangle_count; slot++) {
        const size_t *corners = mesh->triangles[slot / 3].corners;
        const Vec3 a = mesh->points[corners[slot % 3]], b = mesh->points[corners[(slot + 1) % 3]];
        const Vec3 c = mesh->points[corners[(slot + 2) % 3]];
        const Vec3 area = bs_scale(0.5, bs_cross(bs_sub(b, a), bs_sub(c, a)));
        integrals[slot] = bs_length(area) / 6.0 *
                          (motion(bs_scale(0.5, bs_add(a, b)), bs_unit(area), parameter) +
                           motion(bs_scale(0.5, bs_add(a, c)), bs_unit(area), parameter));
    }
    const size_t length = bs_block_length(bench->boundary->blocks);
    float *source = BS_NEW(&bench->arena, float, length);
    bs_panels_source(bench->boundary, integrals, BS_NEW(&bench->arena, double, length), source);
    return source;
}

static Solution solve(Bench *bench, Motion *motion, double parameter)
{
    const size_t size = bench->boundary->blocks->size;
    const size_t solid_size = bench->boundary->blocks->solid_size;
    const float *source = source_of(bench, motion, parameter), *sigma = source + size;
    float complex *jump = BS_NEW(&bench->arena, float complex, size);
    double complex *right = BS_NEW(&bench->arena, double complex, size);
    double complex mass = 0.0;
    for (size_t j = 0; j < solid_size; j++) {
        for (size_t i = 0; i < size; i++) {
            right[i] += bench->coupling[i + size * j] * sigma[j];
        }
        for (size_t i = 0; i < solid_size; i++) {
            mass += bench->single_layer[i + solid_size * j] * sigma[i] * sigma[j];
        }
    }
    for (size_t i = 0; i < size; i++) {
        right[i] += source[i];
        jump[i] = (float complex)right[i];
    }
    LAPACKE_cgetrs_work(LAPACK_COL_MAJOR, 'N', (int)size, 1, bench->factors, (int)size,
                        bench->pivots, jump, (int)size);
    for (size_t i = 0; i < size; i++) {
        mass += right[i] * jump[i];
    }
    return (Solution){{0, bench->wavenumber, source, jump}, BS_AIR_DENSITY * mass};
}

static double complex pressure_at(const Bench *bench, const Solution *solution, Vec3 point)
{
    Error error;
    double complex pressures[1][2];
    ck_assert(bench->boundary->methods->receive(bench->boundary, point, &solution->field, 1,
                                                pressures, &error));
    return pressures[0][0];
}

static double far_power(Bench *bench, const Solution *solution)
{
    Error error;
    const Boundary *boundary = bench->boundary;
    const size_t size = boundary->methods->far_size(boundary, 0, bench->wavenumber);
    double complex *amplitudes = BS_NEW(&bench->arena, double complex, size);
    ck_assert(boundary->methods->far_fields(boundary, bench->wavenumber, &solution->field, 1,
                                            amplitudes, &error));
    return pow(cblas_dznrm2((int)size, amplitudes, 1), 2);
}

/* Legendre's polynomial of that degree in the cosine from the z axis. */
static double harmonic(Vec3 point, Vec3 normal, double degree)
{
    (void)normal;
    double values[MOST_DEGREE + 1];
    bs_legendre(MOST_DEGREE + 1, bs_unit(point).z, values, NULL);
    return values[(size_t)degree];
}

static double along_z(Vec3 point, Vec3 normal, double unused)
{
    (void)point;
    (void)unused;
    return normal.z;
}

/* Outside a sphere of unit radius, where the harmonic is 1. */
static double complex outer_pressure(int degree, double k, double r)
{
    return -BS_AIR_DENSITY * hankel(degree, k * r) / (k * hankel_slope(degree, k));
}

static double complex inner_pressure(int degree, double k, double r)
{
    return -BS_AIR_DENSITY * creal(hankel(degree, k * r)) / (k * creal(hankel_slope(degree, k)));
}

static double mismatch(double complex value, double complex expected)
{
    return cabs(value / expected - 1.0);
}

/* Zeros of j_n and of its slope for n = 0, 1 and 2, where the inside of a sphere resonates, and two
 * lower values. */
static const double sphere_wavenumbers[] = {0.5,    2.0,    2.0816, M_PI,  3.3421,
                                            4.4934, 5.7635, 7.2899, 9.0950};

/* At the last wavenumber there are 4.6 sides to a wavelength. */
START_TEST(a_solid_sphere_radiates_its_harmonics)
{
    Bench *bench = bench_create(0.15);
    add_sphere(bench, 1.0, 8, true);
    for (size_t i = 0; i < BS_COUNT_OF(sphere_wavenumbers); i++) {
        const double k = sphere_wavenumbers[i];
        factor_at(bench, k);
        for (int n = 0; n <= (k < 2.0 ? 2 : 5); n++) {
            const Solution solution = solve(bench, harmonic, n);
            const double complex mass = outer_pressure(n, k, 1.0) * 4.0 * M_PI / (2 * n + 1);
            ASSERT_WITHIN(mismatch(solution.mass, mass), 0.0, 0.006);
            ASSERT_RELATIVE(far_power(bench, &solution), -cimag(mass), 0.015);
            const double radii[] = {1.01, 1.5, 10.0};
            for (size_t j = 0; j < BS_COUNT_OF(radii); j++) {
                const double complex heard = pressure_at(bench, &solution, (Vec3){.z = radii[j]});
                ASSERT_WITHIN(mismatch(heard, outer_pressure(n, k, radii[j])), 0.0, 0.025);
            }
            ASSERT_WITHIN(cabs(pressure_at(bench, &solution, (Vec3){0.0, 0.1, 0.7})), 0.0,
                          0.03 * cabs(outer_pressure(n, k, 1.0)));
        }
    }
    bench_destroy(bench);
}
END_TEST

/* The inside's resonances are far closer than the samples here, so some would show. */
START_TEST(a_solid_has_no_irregular_frequency)
{
    Bench *bench = bench_create(0.3);
    add_sphere(bench, 1.0, 4, true);
    for (int i = 0; i <= 46; i++) {
        const double k = fmax(0.1 * i, 1e-3);
        factor_at(bench, 0.1 * i);
        for (int n = 0; n <= 2; n++) {
            const double complex mass = outer_pressure(n, k, 1.0) * 4.0 * M_PI / (2 * n + 1);
            ASSERT_WITHIN(mismatch(solve(bench, harmonic, n).mass, mass), 0.0, 0.02);
        }
    }
    bench_destroy(bench);
}
END_TEST

START_TEST(a_thin_sphere_is_loaded_on_both_sides)
{
    const double k = 2.7;
    Bench *bench = bench_create(0.2);
    add_sphere(bench, 1.0, 6, false);
    factor_at(bench, k);
    for (int n = 0; n <= 3; n++) {
        const Solution solution = solve(bench, harmonic, n);
        const double complex jump = outer_pressure(n, k, 1.0) - inner_pressure(n, k, 1.0);
        ASSERT_WITHIN(mismatch(solution.mass, jump * 4.0 * M_PI / (2 * n + 1)), 0.0, 0.02);
        ASSERT_WITHIN(
            mismatch(pressure_at(bench, &solution, (Vec3){.z = 0.95}), inner_pressure(n, k, 0.95)),
            0.0, 0.03);
        ASSERT_WITHIN(
            mismatch(pressure_at(bench, &solution, (Vec3){.z = 3.0}), outer_pressure(n, k, 3.0)),
            0.0, 0.02);
        const JumpIntegrals integrals =
            bench->boundary->methods->integrate(bench->boundary, 0, solution.field.jump);
        const double square = pow(cabs(jump) / BS_AIR_DENSITY, 2) * 4.0 * M_PI / (2 * n + 1);
        ASSERT_RELATIVE(integrals.square, square, 0.05);
        ASSERT_WITHIN(integrals.slope, n * (n + 1) * square, 0.05 * (n * (n + 1) + 1) * square);
    }
    bench_destroy(bench);
}
END_TEST

START_TEST(sealed_air_is_a_null_vector_at_rest)
{
    Bench *bench = bench_create(0.3);
    add_sphere(bench, 1.0, 4, false);
    assemble_at(bench, 0.0);
    const size_t size = bench->boundary->blocks->size;
    for (size_t j = 0; j < size; j++) {
        double complex sum = 0.0;
        for (size_t i = 0; i < size; i++) {
            sum += bench->factors[i + size * j];
            ck_assert(bench->factors[i + size * j] == bench->factors[j + size * i]);
        }
        ASSERT_WITHIN(cabs(sum), 0.0, 3e-6 * crealf(bench->factors[j + size * j]));
    }
    bench_destroy(bench);
}
END_TEST

/* Its added mass is 8 rho a^3 / 3, and the pressure on its face 2 rho sqrt(a^2 - r^2) / pi. On the
 * axis that falls as 1 - z acot z. */
START_TEST(an_oscillating_disc_has_lambs_added_mass)
{
    const double k = 0.05;
    Bench *bench = bench_create(0.15);
    add_disc(bench, 1.0, 10);
    factor_at(bench, k);
    const Solution solution = solve(bench, along_z, 0.0);
    const double resistance = BS_AIR_DENSITY * 16.0 / (27.0 * M_PI) * pow(k, 3);
    ASSERT_RELATIVE(creal(solution.mass), 8.0 / 3.0 * BS_AIR_DENSITY, 0.008);
    ASSERT_RELATIVE(-cimag(solution.mass), resistance, 0.016);
    ASSERT_RELATIVE(far_power(bench, &solution), -cimag(solution.mass), 0.003);
    const double heights[] = {1e-4, -0.003, 0.05, -0.4};
    for (size_t i = 0; i < BS_COUNT_OF(heights); i++) {
        const double z = fabs(heights[i]);
        const double expected = 2.0 / M_PI * BS_AIR_DENSITY * (1.0 - z * atan(1.0 / z));
        ASSERT_RELATIVE(creal(pressure_at(bench, &solution, (Vec3){.z = heights[i]})),
                        copysign(expected, heights[i]), 0.01);
    }
    bench_destroy(bench);
}
END_TEST

static double inner_harmonic(Vec3 point, Vec3 normal, double degree)
{
    return bs_length(point) < 1.05 ? harmonic(point, normal, degree) : 0.0;
}

/* The gap is a third of a side. The pressure in it is the sum of Bessel's and Neumann's functions
 * that has no slope at the wall, and nothing is heard outside. */
START_TEST(a_solid_close_inside_a_wall_drives_the_gap)
{
    const double k = 2.0, wall = 1.08;
    Bench *bench = bench_create(0.25);
    add_sphere(bench, 1.0, 5, true);
    add_sphere(bench, wall, 5, false);
    factor_at(bench, k);
    for (int n = 0; n <= 3; n += 3) {
        const Solution solution = solve(bench, inner_harmonic, n);
        const double complex at_wall = conj(hankel_slope(n, k * wall));
        const double scale = -BS_AIR_DENSITY / (k * cimag(hankel_slope(n, k) * at_wall));
        const double pressure = scale * cimag(hankel(n, k) * at_wall);
        ASSERT_WITHIN(mismatch(solution.mass, pressure * 4.0 * M_PI / (2 * n + 1)), 0.0, 0.05);
        ASSERT_WITHIN(mismatch(pressure_at(bench, &solution, (Vec3){.z = 1.04}), pressure), 0.0,
                      0.06);
        ASSERT_WITHIN(cabs(pressure_at(bench, &solution, (Vec3){.z = 1.5})), 0.0,
                      0.003 * fabs(pressure));
    }
    bench_destroy(bench);
}
END_TEST

/* Between the two, the first harmonic round the gap lies near sqrt(2) over its mean radius, and the
 * second near sqrt(6). The modes of the solid's inside are not among them. */
START_TEST(only_the_air_round_a_solid_resonates)
{
    Bench *bench = bench_create(0.45);
    add_sphere(bench, 1.0, 3, true);
    if (_i == 1) {
        add_sphere(bench, 1.2, 3, false);
    }
    assemble_at(bench, 0.0);
    Boundary *boundary = bench->boundary;
    ck_assert(boundary->open == (_i == 0));
    boundary->open = false;
    Error error;
    const double top = _i == 0 ? boundary->top : 2.4;
    const ResponseShape shape = {0, source_of(bench, inner_harmonic, 1.0), 0.0, top};
    Response *response = bs_response_create(boundary, &shape, 1, top, &error);
    ck_assert_ptr_nonnull(response);
    size_t count = 0;
    const Resonance *resonances = bs_response_resonances(response, 0, &count);
    ck_assert_uint_eq(count, _i == 0 ? 0 : 9);
    for (size_t j = 0; j < count; j++) {
        const double n = floor(sqrt((double)j));
        ASSERT_RELATIVE(resonances[j].wavenumber, sqrt(n * (n + 1.0)) / 1.1, 0.04);
    }
    bs_response_destroy(response);
    bench_destroy(bench);
}
END_TEST

static double bending(Vec3 point, Vec3 normal, double length)
{
    return normal.z * cos(3.0 * M_PI * point.x / length);
}

/* The bar is 6 mm thick under sides of 20 mm. Its own plane is one of silence, where a monopole
 * would be heard. The second wavenumber is that of the lowest mode of its inside. */
START_TEST(a_thin_bar_converges_and_is_no_monopole)
{
    const double length = 0.4, k = _i == 0 ? 1.2 : M_PI / length;
    double complex masses[2];
    for (size_t fineness = 1; fineness <= 2; fineness++) {
        Bench *bench = bench_create(0.02 / (double)fineness);
        add_box(bench, (Vec3){length, 0.06, 0.006}, (size_t[]){20 * fineness, 3 * fineness, 1});
        factor_at(bench, k);
        const Solution solution = solve(bench, bending, length);
        masses[fineness - 1] = solution.mass;
        ASSERT_RELATIVE(far_power(bench, &solution), -cimag(solution.mass), 0.005);
        ASSERT_WITHIN(cabs(pressure_at(bench, &solution, (Vec3){3.0, 4.0, 0.0})), 0.0,
                      0.003 * cabs(pressure_at(bench, &solution, (Vec3){.z = 5.0})));
        bench_destroy(bench);
    }
    ASSERT_RELATIVE(creal(masses[0]), creal(masses[1]), 0.025);
    ASSERT_RELATIVE(cimag(masses[0]), cimag(masses[1]), 0.04);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_solid_sphere_radiates_its_harmonics);
    tcase_add_test(tests, a_solid_has_no_irregular_frequency);
    tcase_add_test(tests, a_thin_sphere_is_loaded_on_both_sides);
    tcase_add_test(tests, sealed_air_is_a_null_vector_at_rest);
    tcase_add_test(tests, an_oscillating_disc_has_lambs_added_mass);
    tcase_add_test(tests, a_solid_close_inside_a_wall_drives_the_gap);
    tcase_add_loop_test(tests, only_the_air_round_a_solid_resonates, 0, 2);
    tcase_add_loop_test(tests, a_thin_bar_converges_and_is_no_monopole, 0, 2);
}
