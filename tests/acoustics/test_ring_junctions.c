/* Ring elements on surfaces that meet, cross and overlap. */
#include "base/lapack.h"
#include "base/random.h"
#include "tests/support/near.h"
#include "tests/support/ring_solves.h"
#include "tests/support/suite.h"

#include <stdlib.h>

/* The number of independent jumps that need no motion at k = 0. No eigenvalue may be negative. */
static size_t sealed_regions(Rings *rings, size_t block)
{
    const size_t size = rings->base.blocks[block].size;
    float complex *matrix = rings_matrix(rings, block, 0.0);
    double *scaled = calloc(size * size, sizeof(double));
    for (size_t i = 0; i < size * size; i++) {
        scaled[i] = (double)(crealf(matrix[i]) / sqrtf(crealf(matrix[i / size * (size + 1)])) /
                             sqrtf(crealf(matrix[i % size * (size + 1)])));
    }
    double values[MOST_UNKNOWNS];
    double work[3 * MOST_UNKNOWNS];
    ck_assert_int_eq(LAPACKE_dsyev_work(LAPACK_COL_MAJOR, 'N', 'U', (lapack_int)size, scaled,
                                        (lapack_int)size, values, work, 3 * MOST_UNKNOWNS),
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
    ASSERT_RELATIVE(creal(rings_mass(rings, 0, 0.0, rings_rising)),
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

void add_tests(TCase *tests)
{
    tcase_add_test(tests, junctions_seal_what_they_enclose);
    tcase_add_loop_test(tests, a_piston_in_a_wide_baffle_has_rayleighs_mass, 0, 2);
    tcase_add_loop_test(tests, any_profiles_give_a_positive_operator, 0, 200);
    tcase_add_test(tests, a_tangle_is_refused);
}
