/* The air's networks in time, against the roots of their equations of motion. */
#include "solver/loading/network.h"
#include "tests/support/near.h"
#include "tests/support/suite.h"

enum { MODES = 2, OSCILLATORS = 2, SLOTS = MODES + OSCILLATORS, COPIES = 11 };

static const double interval = 1.0 / 96000.0;
static const double vacuum[MODES] = {900.0, 2300.0}; /* rad/s */
static const size_t numbers[MODES] = {0, 1};
static const double mass[] = {1.5, 0.4, 0.4, 0.7};
static const double omegas[OSCILLATORS] = {0.0, 3100.0};
static const double couplings[] = {700.0, 100.0, 500.0, -900.0};
static const double damping[SLOTS * SLOTS] = {40, 10, 0, 8, 10, 30, 0, 0, 0, 0, 0, 0, 8, 0, 0, 60};
static const double radiation[SLOTS * SLOTS] = {20, 5, 0, 4, 5, 15, 0, 0, 0, 0, 0, 0, 4, 0, 0, 30};

static const AirNetwork kettle = {.mode_count = MODES,
                                  .oscillator_count = OSCILLATORS,
                                  .modes = numbers,
                                  .mass = mass,
                                  .corner = 3e4,
                                  .drag = 1e4,
                                  .omegas = omegas,
                                  .couplings = couplings,
                                  .damping = damping,
                                  .radiation = radiation};

/* Some copies of the kettle, whose modes are stepped by leapfrog. */
typedef struct {
    Arena arena;
    Networks air;
    double q[MODES * COPIES], v[MODES * COPIES];
} Rig;

static void rig_create(Rig *rig, size_t copies, const Kernels *kernels)
{
    AirNetwork list[COPIES];
    for (size_t n = 0; n < copies; n++) {
        list[n] = kettle;
    }
    *rig = (Rig){0};
    rig->air = bs_networks_create(list, copies, interval, kernels, &rig->arena);
    ck_assert(!rig->arena.failed);
}

static void step(Rig *rig)
{
    const double *forces = bs_networks_kick(&rig->air);
    for (size_t i = 0; i < rig->air.count; i++) {
        rig->v[i] += interval * (forces[i] - pow(vacuum[i % MODES], 2) * rig->q[i]);
        rig->q[i] += interval * rig->v[i];
    }
    bs_networks_move(&rig->air, rig->q);
}

static double total_energy(const Rig *rig)
{
    double sum = bs_networks_energy(&rig->air) + rig->air.heat;
    for (size_t i = 0; i < rig->air.count; i++) {
        const double before = rig->q[i] - interval * rig->v[i];
        sum += 0.5 * (rig->v[i] * rig->v[i] + pow(vacuum[i % MODES], 2) * rig->q[i] * before);
    }
    return sum;
}

static void pluck(Rig *rig)
{
    for (size_t i = 0; i < rig->air.count; i++) {
        rig->q[i] = i % MODES ? -4e-4 : 1e-3;
        rig->v[i] = 0.3;
    }
    (void)bs_networks_jump(&rig->air, rig->q, rig->v);
}

/* The determinant of the equations for (q, the second y) in a motion exp(s t). */
static double complex determinant(double complex s)
{
    const double complex spring = kettle.corner * kettle.corner + kettle.drag * s;
    const size_t slots[3] = {0, 1, 3};
    const double strains[OSCILLATORS][3] = {{-couplings[0], -couplings[1], 0.0},
                                            {-couplings[2], -couplings[3], omegas[1]}};
    double complex a[3][3];
    for (size_t i = 0; i < 3; i++) {
        for (size_t j = 0; j < 3; j++) {
            a[i][j] = s * damping[slots[i] * SLOTS + slots[j]] + strains[0][i] * strains[0][j] +
                      strains[1][i] * strains[1][j];
            if (i < MODES && j < MODES) {
                a[i][j] += s * s * mass[i * MODES + j] * spring / (spring + s * s);
            }
        }
        a[i][i] += s * s + (i < MODES ? vacuum[i] * vacuum[i] : 0.0);
    }
    return a[0][0] * (a[1][1] * a[2][2] - a[1][2] * a[2][1]) -
           a[0][1] * (a[1][0] * a[2][2] - a[1][2] * a[2][0]) +
           a[0][2] * (a[1][0] * a[2][1] - a[1][1] * a[2][0]);
}

static double complex nearest_root(double complex s)
{
    for (int i = 0; i < 30; i++) {
        s -= 1e-3 * determinant(s) / (determinant(s + 1e-3) - determinant(s));
    }
    return s;
}

/* The Fourier transform at a complex frequency, under a Gaussian window about `middle`. */
static double complex windowed(const double *signal, size_t middle, double complex s)
{
    double complex sum = 0.0;
    for (int i = -3000; i <= 3000; i++) {
        sum += signal[(int)middle + i] * exp(-pow(i / 700.0, 2)) * cexp(-s * (i * interval));
    }
    return sum;
}

START_TEST(the_motion_has_the_roots_of_its_equations)
{
    Rig rig;
    rig_create(&rig, 1, bs_kernels_get(bs_kernels_best()));
    pluck(&rig);
    static double signal[12000];
    for (size_t n = 0; n < BS_COUNT_OF(signal); n++) {
        step(&rig);
        signal[n] = rig.air.coordinates[bs_networks_slot(&rig.air, 0, 3)];
    }
    const double complex root = nearest_root((const double[]){720.0, 1900.0, 3200.0}[_i] * I);
    const double span = 4000 * interval;
    const double complex miss =
        clog(windowed(signal, 8000, root) / windowed(signal, 4000, root) / cexp(root * span)) /
        span;
    ck_assert_double_lt(creal(root), -5.0);
    /* Leapfrog sharpens the second mode by (omega dt)^2 / 24, which is 0.03 cents. */
    ASSERT_CENTS(cimag(root + miss), cimag(root), 0.1);
    ASSERT_RELATIVE(creal(root + miss), creal(root), 0.005);
    bs_arena_free(&rig.arena);
}
END_TEST

START_TEST(energy_and_heat_are_conserved_through_jumps)
{
    Rig rig;
    rig_create(&rig, COPIES, bs_kernels_get(bs_kernels_best()));
    for (int round = 0; round < 2; round++) {
        double jumps[MODES * COPIES] = {0};
        for (size_t i = 0; i < rig.air.count; i++) {
            jumps[i] = 1e-3 * cos((double)i);
            rig.q[i] += jumps[i];
            rig.v[i] += jumps[i] * 300.0;
        }
        (void)bs_networks_jump(&rig.air, jumps, NULL);
        for (size_t i = 0; i < rig.air.count; i++) {
            jumps[i] *= 300.0;
        }
        (void)bs_networks_jump(&rig.air, NULL, jumps);
        const double start = total_energy(&rig);
        for (int n = 0; n < 5000; n++) {
            step(&rig);
            ASSERT_RELATIVE(total_energy(&rig), start, 1e-6);
        }
        ck_assert_double_gt(rig.air.heat, 0.3 * start);
    }
    /* Half of the damping is radiation, and the drag takes next to nothing. */
    ASSERT_RELATIVE(rig.air.radiated, 0.5 * rig.air.heat, 0.02);
    bs_arena_free(&rig.arena);
}
END_TEST

START_TEST(a_held_displacement_leaves_the_air_at_rest)
{
    Rig rig;
    rig_create(&rig, 1, bs_kernels_get(bs_kernels_best()));
    const double held[MODES] = {1e-3, -4e-4};
    const double squeeze = couplings[0] * held[0] + couplings[1] * held[1];
    ASSERT_RELATIVE(bs_networks_jump(&rig.air, held, NULL), 0.5 * squeeze * squeeze, 1e-6);
    for (int n = 0; n < 100; n++) {
        ASSERT_RELATIVE(bs_networks_kick(&rig.air)[0], -couplings[0] * squeeze, 1e-6);
        bs_networks_move(&rig.air, held);
    }
    ASSERT_WITHIN(rig.air.heat, 0.0, 0.0);
    bs_arena_free(&rig.arena);
}
END_TEST

START_TEST(every_kernel_and_every_copy_moves_alike)
{
    Rig best;
    rig_create(&best, COPIES, bs_kernels_get(bs_kernels_best()));
    pluck(&best);
    for (int n = 0; n < 500; n++) {
        step(&best);
    }
    for (size_t i = MODES; i < best.air.count; i++) {
        ASSERT_RELATIVE(best.q[i], best.q[i % MODES], 1e-5);
    }
    for (KernelKind kind = BS_KERNEL_PORTABLE; kind < BS_KERNEL_KINDS; kind++) {
        if (bs_kernels_get(kind)) {
            Rig rig;
            rig_create(&rig, COPIES, bs_kernels_get(kind));
            pluck(&rig);
            for (int n = 0; n < 500; n++) {
                step(&rig);
            }
            ck_assert_mem_eq(rig.q, best.q, sizeof(rig.q));
            bs_arena_free(&rig.arena);
        }
    }
    bs_arena_free(&best.arena);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_motion_has_the_roots_of_its_equations, 0, 3);
    tcase_add_test(tests, energy_and_heat_are_conserved_through_jumps);
    tcase_add_test(tests, a_held_displacement_leaves_the_air_at_rest);
    tcase_add_test(tests, every_kernel_and_every_copy_moves_alike);
}
