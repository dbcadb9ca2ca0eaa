/* The energy balance closes when the forces are right, and only then. */
#include "tests/support/near.h"
#include "tests/support/program.h"
#include "tests/support/rendering.h"
#include "tests/support/suite.h"
#include "tests/support/synthetic.h"
#include "tests/support/text.h"

#define STRING                                                                                     \
    "'type': 'string', 'length': 0.4, 'diameter': 0.002, 'tension': 150, 'spacing': 0.02,"         \
    "'ends': ['fixed', 'slide']"
#define MEMBRANE                                                                                   \
    "'type': 'membrane', 'radius': 0.1, 'thickness': 2e-4, 'tension': 2000, 'spacing': 0.025"
#define DOME "'type': 'shell', 'radius': 0.1, 'rise': 0.008, 'thickness': 8e-4, 'spacing': 0.02"
#define CAN                                                                                        \
    "'type': 'shell', 'profile': [[0, 0.05, 8e-4], [0.08, 0.05, 8e-4], [0.08, 0, 8e-4]],"          \
    "'edge': 'clamped', 'spacing': 0.025"
#define PAIR                                                                                       \
    "'type': 'network', 'beads': [{'position': [0, 0, 0], 'mass': 0.01},"                          \
    "{'position': [0, 0, 0.1], 'mass': 0.02}], 'anchors': [{'position': [0, 0, -0.1]}],"           \
    "'springs': [{'ends': [2, 0], 'stiffness': 1e5, 'dashpot': 2},"                                \
    "{'ends': [0, 1], 'stiffness': 3e4, 'dashpot': 1}]"

enum { ON_STRING, ON_MEMBRANE, ON_DOME, ON_CAN, ON_PAIR, BODIES };

static const char *const bodies[BODIES] = {STRING, MEMBRANE, DOME ", 'support': 'none'", CAN, PAIR};
static const char *const dampings[] = {"'none'", "{'sigma0': 20, 'sigma1': 3e-8}",
                                       "{'t60': [[100, 1], [1000, 0.2], [8000, 0.05]]}"};

static Scene *nudged(int body, const char *damping)
{
    return scene_of(
        "'instrument': {%s, 'damping': %s}, 'render': {'duration': 0.015, 'nesting': 1},"
        "'play': ["
        "{'type': 'force', 'peak': 1e-4, 'duration': 0.002},"
        "{'type': 'force', 'time': 0.0065, 'peak': -1e-4, 'duration': 0.001},"
        "{'type': 'pluck', 'amplitude': 2e-9}]",
        bodies[body], damping);
}

/* Motion this small is linear, and leapfrog conserves a quadratic energy exactly. What is left is
 * the rounding of strains near 1e-8. */
START_TEST(it_closes_on_linear_motion)
{
    const char *damping = dampings[_i / BODIES];
    for (int vector = 0; vector < 2; vector++) {
        Rendering rendering;
        Error error = {0};
        const Kernels *kernels = vector ? bs_kernels_get(BS_KERNEL_PORTABLE) : NULL;
        ck_assert_msg(rendering_try(&rendering, nudged(_i % BODIES, damping), kernels, &error),
                      "%s", error.message);
        ASSERT_WITHIN(rendering_imbalance(&rendering), 0.0, 1e-7);
        const Ledger *ledger = rendering_ledger(&rendering);
        ck_assert(_i < BODIES || ledger->last.dissipated > 0.01 * ledger->peak_energy);
        rendering_free(&rendering);
    }
}
END_TEST

/* Blows that overlap one another and a pluck, hard enough to bend a sheet by its own thickness. */
START_TEST(it_holds_through_hard_blows)
{
    Rendering rendering =
        rendering_of("'instrument': {%s}, 'render': {'duration': 0.04}, 'play': ["
                     "{'speed': 6, 'angle': 25, 'mallet': 'rubber', 'hold': 0.004},"
                     "{'time': 0.012, 'speed': 4, 'mallet': 'stick', 'angle': 50, 'heading': 70},"
                     "{'time': 0.012, 'speed': 3, 'mallet': 'felt'},"
                     "{'time': 0.0125, 'type': 'pluck', 'amplitude': 1e-4}]",
                     _i == ON_DOME ? DOME : bodies[_i]);
    ASSERT_WITHIN(rendering_imbalance(&rendering), 0.0, 1e-3);
    ASSERT_RELATIVE(rendering_ledger(&rendering)->first_energy, 0.5 * 0.025 * 36.0, 1e-12);
    ck_assert_double_gt(rendering_ledger(&rendering)->most_stretched.max_stretch, 3e-4);
    rendering_free(&rendering);
}
END_TEST

enum { SPRINGS, BEAMS, DASHPOTS }; /* in the kernels' registry */

static bool doubled_spring(const BeadSystem *system, const void *element, double dt,
                           double *constants)
{
    Spring doubled = *(const Spring *)element;
    doubled.stiffness *= 2.0;
    return bs_kernels_portable.elements[SPRINGS]->pack(system, &doubled, dt, constants);
}

static void missing_pass(const Fields *fields, const ElementGroup *group, double *scratch)
{
    (void)fields;
    (void)group;
    (void)scratch;
}

/* Books the dashpots' heat, and takes their force back. */
static void idle_dashpots(const Fields *fields, const ElementGroup *group, double *scratch)
{
    Arena arena = {0};
    Fields aside = *fields;
    aside.force = BS_NEW(&arena, double, 3 * fields->axis_stride);
    if (aside.force) {
        bs_kernels_portable.elements[DASHPOTS]->indexed(&aside, group, scratch);
    }
    bs_arena_free(&arena);
}

static void weak_sheet(const Fields *fields, const SweepRange *range, bool energies,
                       SweepRings *rings)
{
    bs_kernels_portable.sheet(fields, range, energies, rings);
    for (size_t b = range->firsts[0]; b < range->ends[0]; b++) {
        for (size_t lane = 0; lane < BS_BLOCK; lane++) {
            fields->force[2 * fields->axis_stride + range->lattice->blocks[b].slot + lane] *= 0.8;
        }
    }
}

static const int victims[] = {ON_PAIR, ON_STRING, ON_PAIR, ON_MEMBRANE};

START_TEST(it_fails_when_a_force_is_wrong)
{
    Kernels wrong[] = {bs_kernels_portable, bs_kernels_portable, bs_kernels_portable,
                       bs_kernels_portable};
    ElementKernel elements[] = {*wrong->elements[SPRINGS], *wrong->elements[BEAMS],
                                *wrong->elements[DASHPOTS]};
    elements[SPRINGS].pack = doubled_spring;
    elements[BEAMS].strided = missing_pass;
    elements[DASHPOTS].indexed = idle_dashpots;
    const ElementKernel *registries[3][3];
    for (size_t w = 0; w < 3; w++) {
        for (size_t k = 0; k < 3; k++) {
            registries[w][k] = k == w ? &elements[k] : bs_kernels_portable.elements[k];
        }
        wrong[w].elements = registries[w];
        wrong[w].element_count = 3;
    }
    wrong[3].sheet = weak_sheet;
    Rendering rendering;
    Error error = {0};
    ck_assert(!rendering_try(&rendering, nudged(victims[_i], "'none'"), &wrong[_i], &error));
    ck_assert_int_eq(error.status, BS_SIMULATION_FAILED);
    ASSERT_CONTAINS(error.message, "diverged");
    rendering_free(&rendering);
}
END_TEST

/* The planner is told a limit that is twice too generous. */
START_TEST(an_unstable_run_is_redone_at_a_finer_step)
{
    Rendering runs[2];
    for (size_t r = 0; r < 2; r++) {
        Scene *scene = nudged(ON_STRING, dampings[_i]);
        scene->limits.stable_rate *= r ? 0.5 : 1.0;
        Error error = {0};
        ck_assert_msg(rendering_try(&runs[r], scene, bs_kernels_get(BS_KERNEL_PORTABLE), &error),
                      "%s", error.message);
        ck_assert_int_eq(scene_warning(scene, "redone at a finer step") != NULL, r == 1);
    }
    ASSERT_WITHIN(bs_ledger_error(rendering_ledger(&runs[1])), 0.0, 1e-7);
    /* Nothing of the failed attempt is left; the two steps differ, at second order. */
    ASSERT_RELATIVE(wave_peak(rendering_wave(&runs[1], 0)), wave_peak(rendering_wave(&runs[0], 0)),
                    0.01);
    ck_assert_uint_eq(rendering_ledger(&runs[1])->entries, rendering_ledger(&runs[0])->entries);
    rendering_free(&runs[0]);
    rendering_free(&runs[1]);
}
END_TEST

START_TEST(a_taut_body_may_wait_for_its_first_force)
{
    Rendering rendering = rendering_of(
        "'instrument': {'type': 'membrane', 'radius': 0.15, 'thickness': 2e-4, 'tension': 2000,"
        "'spacing': 0.02, 'damping': 'none'}, 'render': {'duration': 0.02},"
        "'play': [{'type': 'force', 'time': 0.01, 'peak': 1, 'duration': 0.002}]");
    ASSERT_WITHIN(rendering_imbalance(&rendering), 0.0, 1e-4);
    rendering_free(&rendering);
}
END_TEST

START_TEST(a_finer_step_balances_a_cavity_better)
{
    double errors[2];
    for (size_t r = 0; r < 2; r++) {
        Rendering rendering = rendering_of(
            "'instrument': {'type': 'assembly', 'parts': [{'name': 'head', 'instrument':"
            "{'type': 'membrane', 'radius': 0.15, 'thickness': 2e-4, 'tension': 2000, 'spacing': "
            "0.02}}],"
            "'joints': [{'type': 'cavity', 'parts': ['head'], 'volume': 0.01}]},"
            "'play': [{'speed': 10}], 'render': {'duration': 0.02, 'cfl': %g}",
            r ? 0.1 : 0.9);
        errors[r] = rendering_imbalance(&rendering);
        rendering_free(&rendering);
    }
    ck_assert_double_lt(errors[1], errors[0] / 4.0);
}
END_TEST

/* A bead that is free to go along comes up to the tip's speed, and no further. */
START_TEST(a_scrapes_friction_makes_no_energy)
{
    Rendering rendering =
        rendering_of("'instrument': {" OSCILLATOR "}, 'render': {'duration': 0.2},"
                     "'play': [{'type': 'scrape', 'speed': 0.01, 'attack': 0.002, 'roughness': 0}]",
                     0.01, 1e5, 0.0);
    ck_assert_double_ge(rendering_ledger(&rendering)->last.dissipated, 0.0);
    ASSERT_RELATIVE(rendering_beads(&rendering)[0].x, 0.002, 0.15);
    rendering_free(&rendering);
}
END_TEST

/* A drive off resonance passes many times the peak energy through the soft support and the nested
 * steps, so any bias in their heat adds up. */
START_TEST(a_faint_drive_balances)
{
    Scratch scratch = scratch_create();
    const char *file =
        signal_write(&scratch, "sine.wav", (Signal){.seconds = 0.1, .sines = {{700.0, 1.0, 0.0}}});
    Rendering rendering = rendering_of(
        "'instrument': {'type': 'plate', 'length': 0.35, 'width': 0.04, 'thickness': 0.012,"
        "'spacing': 0.011},"
        "'play': [{'type': 'drive', 'file': '%s', 'at': [0.3, 0.5], 'peak': %g}],"
        "'render': {'duration': 0.1, 'quality': 'draft'}",
        file, _i ? 1e-6 : 1.0);
    ASSERT_WITHIN(rendering_imbalance(&rendering), 0.0, 1e-4);
    rendering_free(&rendering);
    scratch_destroy(&scratch);
}
END_TEST

/* A coarse mesh of a small shell has its highest modes near the rate of the hinges. */
static const char *const small_shells[][2] = {{"wine-glass", "F5"}, {"singing-bowl", "C6"}};

START_TEST(a_small_shell_at_draft_is_rendered_once)
{
    Scratch scratch = scratch_create();
    const Outcome outcome =
        RUN(&scratch, "render", small_shells[_i][0], "out.wav", "--note", small_shells[_i][1],
            "--quality", "draft", "--engine", "leapfrog", "--duration", "0.3");
    ck_assert_msg(outcome.status == 0 && !strstr(outcome.err, "balance"), "%s", outcome.err);
    scratch_destroy(&scratch);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_taut_body_may_wait_for_its_first_force);
    tcase_add_test(tests, a_finer_step_balances_a_cavity_better);
    tcase_add_test(tests, a_scrapes_friction_makes_no_energy);
    tcase_add_loop_test(tests, it_closes_on_linear_motion, 0, BODIES * BS_COUNT_OF(dampings));
    tcase_add_loop_test(tests, it_holds_through_hard_blows, 0, BODIES);
    tcase_add_loop_test(tests, it_fails_when_a_force_is_wrong, 0, BS_COUNT_OF(victims));
    tcase_add_loop_test(tests, an_unstable_run_is_redone_at_a_finer_step, 0, BS_COUNT_OF(dampings));
    tcase_add_loop_test(tests, a_faint_drive_balances, 0, 2);
    tcase_add_loop_test(tests, a_small_shell_at_draft_is_rendered_once, 0,
                        BS_COUNT_OF(small_shells));
}
