/* The sweep and its poles, on a boundary whose operators are known in closed form. Each unknown is
 * a harmonic of a thin sphere or an oscillator, and a reflection mixes them all. */
#include "acoustics/bem/response.h"
#include "base/random.h"
#include "tests/support/hankel.h"
#include "tests/support/near.h"
#include "tests/support/suite.h"

enum { DEGREES = 9, HARMONICS = DEGREES * DEGREES, SIZE = HARMONICS + 1, SOLID = 2 };
enum { LENGTH = SIZE + SOLID };

/* The sphere has unit radius. These are the zeros of j_n' under 5, and their degrees. */
static const double zeros[] = {0.0, 2.0815760, 3.3420937, 4.4934095, 4.5140997};
static const size_t degrees[] = {0, 1, 2, 0, 3};
static const double top = 4.6;

typedef struct {
    Boundary boundary;
    double complex pole; /* of the last unknown */
    double mirror[SIZE]; /* the unit normal of the reflection */
    float source[LENGTH];
} Sphere;

/* k j_n'(k). */
static double bessel_slope(int n, double k)
{
    double term = 1.0;
    for (int i = 1; i <= n; i++) {
        term *= k / (2 * i + 1);
    }
    double sum = 0.0;
    for (int i = 0; i < 40; i++) {
        sum += (n + 2 * i) * term;
        term *= -0.5 * k * k / ((i + 1) * (2 * n + 2 * i + 3));
    }
    return sum;
}

static double complex eigenvalue(const Sphere *sphere, size_t i, double k)
{
    if (i == HARMONICS) {
        /* It has a root at the pole, and like any N it has no slope at 0. */
        const double complex pole = sphere->pole;
        const double complex rest = pole * pole;
        const double loss = -cimag(rest) / creal(pole * rest);
        return creal(rest) - loss * cimag(pole * rest) - k * k - bs_complex(0.0, loss) * k * k * k;
    }
    const int n = (int)sqrt((double)i);
    if (k == 0.0) {
        return n * (n + 1.0) / (2.0 * n + 1.0);
    }
    return bs_complex(0.0, k) * bessel_slope(n, k) * k * hankel_slope(n, k);
}

static void reflect(const Sphere *sphere, double complex *vector)
{
    double complex along = 0.0;
    for (size_t i = 0; i < SIZE; i++) {
        along += sphere->mirror[i] * vector[i];
    }
    for (size_t i = 0; i < SIZE; i++) {
        vector[i] -= 2.0 * along * sphere->mirror[i];
    }
}

/* A coupling and a single layer that are smooth, and have no slope at 0. */
static double complex delayed(size_t i, size_t j, double k)
{
    const double delay = 0.5 + 0.5 * sin((double)(i * j + i + j));
    return 0.3 * bs_complex(1.0, k * delay) * cexp(bs_complex(0.0, -k * delay));
}

static bool assemble(Boundary *boundary, double k, const BlockMatrices *blocks, Error *error)
{
    (void)error;
    const Sphere *sphere = (const Sphere *)boundary;
    double complex values[SIZE];
    for (size_t i = 0; i < SIZE; i++) {
        values[i] = eigenvalue(sphere, i, k);
    }
    for (size_t j = 0; j < SIZE; j++) {
        double complex column[SIZE] = {0};
        column[j] = 1.0;
        reflect(sphere, column);
        for (size_t i = 0; i < SIZE; i++) {
            column[i] *= values[i];
        }
        reflect(sphere, column);
        for (size_t i = 0; i < SIZE; i++) {
            blocks->hypersingular[j * SIZE + i] = (float complex)column[i];
        }
    }
    for (size_t j = 0; j < SOLID; j++) {
        for (size_t i = 0; i < SIZE; i++) {
            blocks->coupling[j * SIZE + i] = (float complex)delayed(i, j, k);
        }
        for (size_t i = 0; i < SOLID; i++) {
            blocks->single_layer[j * SOLID + i] = (float complex)delayed(i, j, k);
        }
    }
    return true;
}

static JumpIntegrals integrate(const Boundary *boundary, size_t block, const float complex *jump)
{
    (void)block;
    double complex harmonics[SIZE];
    for (size_t i = 0; i < SIZE; i++) {
        harmonics[i] = jump[i];
    }
    reflect((const Sphere *)boundary, harmonics);
    JumpIntegrals integrals = {0};
    for (size_t i = 0; i < HARMONICS; i++) {
        const double n = floor(sqrt((double)i));
        integrals.square += pow(cabs(harmonics[i]), 2.0);
        integrals.slope += n * (n + 1.0) * pow(cabs(harmonics[i]), 2.0);
    }
    return integrals;
}

static Response *respond(Sphere *sphere, double step, double complex pole)
{
    static const BoundaryMethods methods = {.assemble = assemble, .integrate = integrate};
    static const BoundaryBlock block = {SIZE, SOLID, 1};
    *sphere = (Sphere){.pole = pole};
    sphere->boundary = (Boundary){.methods = &methods,
                                  .blocks = &block,
                                  .block_count = 1,
                                  .diameter = 2.0,
                                  .step = step,
                                  .top = top};
    uint64_t seed = 1;
    for (size_t i = 0; i < SIZE; i++) {
        sphere->mirror[i] = copysign(1.0 / sqrt(SIZE), bs_random_signed(&seed));
    }
    for (size_t i = 0; i < LENGTH; i++) {
        sphere->source[i] = (float)bs_random_signed(&seed);
    }
    const ResponseShape shapes[] = {{0, sphere->source, 0.0, top}, {0, sphere->source, 3.0, 3.0}};
    Error error = {0};
    Response *response = bs_response_create(&sphere->boundary, shapes, 2, 0.0, &error);
    ck_assert_msg(response, "%s", error.message);
    return response;
}

static void solve_directly(const Sphere *sphere, double k, double complex *solution)
{
    for (size_t i = 0; i < LENGTH; i++) {
        solution[i] = i < SIZE ? sphere->source[i] : 0.0;
        for (size_t j = 0; j < SOLID; j++) {
            solution[i] += delayed(i < SIZE ? i : i - SIZE, j, k) * sphere->source[SIZE + j];
        }
    }
    reflect(sphere, solution);
    for (size_t i = 0; i < SIZE; i++) {
        solution[i] /= eigenvalue(sphere, i, k);
    }
    reflect(sphere, solution);
    for (size_t j = 0; j < SOLID; j++) {
        for (size_t i = 0; i < SIZE; i++) {
            solution[SIZE + j] += delayed(i, j, k) * solution[i];
        }
    }
}

/* Of the smooth part with the resonances added back, against the whole. */
static double error_at(const Sphere *sphere, const Response *response, size_t shape, double k)
{
    float complex found[LENGTH] = {0};
    bs_response_add_smooth(response, shape, k, 1.0, found);
    size_t count = 0;
    const Resonance *resonances = bs_response_resonances(response, 0, &count);
    for (const Resonance *r = resonances; r < resonances + count; r++) {
        const double complex pole = bs_complex(r->wavenumber, r->width);
        double complex drive = 0.0;
        for (size_t i = 0; i < LENGTH; i++) {
            drive += r->jump[i] * sphere->source[i];
        }
        for (size_t i = 0; i < LENGTH; i++) {
            found[i] += (float complex)(r->jump[i] * drive / (pole * pole - k * k));
        }
    }
    double complex exact[LENGTH];
    solve_directly(sphere, k, exact);
    double error = 0.0;
    double size = 0.0;
    for (size_t i = 0; i < LENGTH; i++) {
        error = hypot(error, cabs(found[i] - exact[i]));
        size = hypot(size, cabs(exact[i]));
    }
    return error / size;
}

/* Steps that put a repeated pole near a sample, on one, and midway between two. The last unknown is
 * a Helmholtz resonance far under the first sample, or one that is close to another, or broad. */
static const struct {
    double step, wavenumber, width, error;
} cases[] = {
    {0.4, 0.03, 1e-6, 0.001},
    {2.0815760 / 4.51, 1.0, 0.1, 0.002},
    {2.0815760 / 4.5, 3.343, 1e-4, 0.015},
    {3.3420937 / 8.0, 2.5, 0.2, 0.002},
    {4.5140997 / 9.501, 1.3, 0.25, 0.01},
    {0.5, 4.5, 0.01, 0.005},
};

START_TEST(the_smooth_part_and_the_resonances_make_up_the_solution)
{
    Sphere sphere;
    Response *response =
        respond(&sphere, cases[_i].step, bs_complex(cases[_i].wavenumber, cases[_i].width));
    for (int i = 0; i < 46; i++) {
        ASSERT_WITHIN(error_at(&sphere, response, 0, 0.06 + 0.1 * i), 0.0, cases[_i].error);
    }
    ASSERT_WITHIN(error_at(&sphere, response, 1, 3.0), 0.0, 0.001);
    bs_response_destroy(response);
}
END_TEST

/* A mode whose pressure squared has a unit integral over the sphere has this one over its wall. */
static double wall_square(size_t degree, double k)
{
    return k == 0.0 ? 3.0 : 2.0 / (1.0 - (double)(degree * (degree + 1)) / (k * k));
}

START_TEST(every_resonance_is_found_once_with_a_real_vector_of_the_right_size)
{
    Sphere sphere;
    Response *response =
        respond(&sphere, cases[_i].step, bs_complex(cases[_i].wavenumber, cases[_i].width));
    size_t count = 0;
    const Resonance *resonances = bs_response_resonances(response, 0, &count);
    size_t found[BS_COUNT_OF(zeros)] = {0};
    size_t others = 0;
    for (const Resonance *r = resonances; r < resonances + count; r++) {
        float complex real[SIZE];
        for (size_t i = 0; i < SIZE; i++) {
            real[i] = r->vector[i];
        }
        const double square = integrate(&sphere.boundary, 0, real).square;
        if (square < 0.5) {
            ASSERT_WITHIN(r->wavenumber, cases[_i].wavenumber, 3e-4);
            ASSERT_WITHIN(r->width, cases[_i].width,
                          1e-4 * cases[_i].step + 0.01 * cases[_i].width);
            others++;
        }
        for (size_t z = 0; square >= 0.5 && z < BS_COUNT_OF(zeros); z++) {
            if (fabs(r->wavenumber - zeros[z]) <= 1e-4 * zeros[z]) {
                ASSERT_RELATIVE(square, wall_square(degrees[z], zeros[z]), 0.003);
                ASSERT_WITHIN(r->width, 0.0, 1e-4 * cases[_i].step);
                found[z]++;
            }
        }
    }
    for (size_t z = 0; z < BS_COUNT_OF(zeros); z++) {
        ck_assert_uint_eq(found[z], 2 * degrees[z] + 1);
    }
    ck_assert_uint_eq(others, cases[_i].wavenumber > 8.0 * cases[_i].width);
    ck_assert_uint_eq(count, 17 + others);
    bs_response_destroy(response);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_smooth_part_and_the_resonances_make_up_the_solution, 0,
                        BS_COUNT_OF(cases));
    tcase_add_loop_test(tests, every_resonance_is_found_once_with_a_real_vector_of_the_right_size,
                        0, BS_COUNT_OF(cases));
}
