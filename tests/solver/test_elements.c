/* A type of element that is defined here alone works throughout the solver, with and without a
 * vector form. It is a Duffing spring: V = k |d|^2 / 2 + b |d|^4 / 4, with d = u1 - u0. */
#include "model/elements/links.h"
#include "model/elements/strain.h"
#include "model/merge.h"
#include "solver/analysis/modes.h"
#include "solver/leapfrog/step_plan.h"
#include "solver/run/equilibrium.h"
#include "tests/support/near.h"
#include "tests/support/suite.h"

#ifndef BS_VECTOR_BYTES
#define BS_VECTOR_BYTES 16
#endif
#include "solver/simd/element_passes.inc"

#include <check.h>

static const double mass = 0.002, linear = 5e4, cubic = 3e10, spacing = 0.01;

typedef struct {
    size_t nodes[2];
    double linear, cubic;
} Duffing;

static double energy(const BeadSystem *system, const void *element, const Vec3 *displacement,
                     Vec3 *forces)
{
    (void)system;
    const Duffing *spring = element;
    const Vec3 d = bs_sub(displacement[spring->nodes[1]], displacement[spring->nodes[0]]);
    const Strain half_square = bs_strain_between(spring->nodes, 0.5 * bs_dot(d, d), d);
    bs_strain_apply(&half_square, spring->linear + 2.0 * spring->cubic * half_square.value, forces);
    return (spring->linear + spring->cubic * half_square.value) * half_square.value;
}

static void add_tangent(const BeadSystem *system, const void *element, const Vec3 *displacement,
                        const Tangent *tangent)
{
    (void)system;
    const Duffing *spring = element;
    const Vec3 d = bs_sub(displacement[spring->nodes[1]], displacement[spring->nodes[0]]);
    const Strain half_square = bs_strain_between(spring->nodes, 0.5 * bs_dot(d, d), d);
    bs_isotropic_tangent(
        bs_isotropic_between(spring->nodes, spring->linear + spring->cubic * bs_dot(d, d)),
        tangent);
    tangent->add(tangent, &half_square, &half_square, 2.0 * spring->cubic);
}

static Link link_of(const void *element, size_t index)
{
    (void)index;
    const Duffing *spring = element;
    return (Link){{spring->nodes[0], spring->nodes[1]}, spacing};
}

static const ElementType duffing_element = {.size = sizeof(Duffing),
                                            .arity = 2,
                                            .energy = energy,
                                            .tangent = add_tangent,
                                            .link_count = 1,
                                            .link = link_of};

static bool duffing_pack(const BeadSystem *system, const void *element, double dt,
                         double *constants)
{
    (void)system;
    (void)dt;
    constants[0] = ((const Duffing *)element)->linear;
    constants[1] = ((const Duffing *)element)->cubic;
    return true;
}

INLINE void duffing_stress(double *constants, const Vec3F64 *displacement, Vec3F64 *pull)
{
    const Vec3F64 d = sub(displacement[1], displacement[0]);
    *pull = scale(constant(constants, 0) + constant(constants, 1) * dot(d, d), d);
}

INLINE Vec3F64 duffing_force(const double *constants, const Vec3F64 *pull, size_t end)
{
    (void)constants;
    return end == 0 ? *pull : negate(*pull);
}

ELEMENT_KERNEL(duffing, duffing_element, 2, 1, 2, false);

/* Place 0 is a pinned bead, and each of `beads` more hangs from the one before, along x. A place's
 * node is its `power`th power modulo their number. Cubes modulo 23 are distinct and make no runs.
 */
static size_t node_at(size_t place, size_t beads, size_t power)
{
    return (size_t)pow((double)place, (double)power) % (beads + 1);
}

static BeadSystem chain_of(size_t beads, size_t power)
{
    BeadSystem system = {0};
    Node *nodes = BS_APPEND(&system, node, beads + 1);
    Duffing *springs = bs_elements_append(&system, &duffing_element, beads);
    ck_assert(nodes && springs && bs_system_close_part(&system));
    for (size_t place = 0; place <= beads; place++) {
        const size_t node = node_at(place, beads, power);
        nodes[node] = (Node){.position = {spacing * (double)place, 0.0, 0.0},
                             .mass = mass,
                             .kind = place > 0 ? BS_FREE : BS_PINNED};
        if (place > 0) {
            springs[place - 1] = (Duffing){{node_at(place - 1, beads, power), node}, linear, cubic};
        }
    }
    return system;
}

static Body body_of(BeadSystem *system)
{
    Body body;
    Error error = {0};
    ck_assert_msg(bs_body_settle(&body, system, &system->arena, &error), "%s", error.message);
    return body;
}

/* Of a chain of `beads` with one end fixed and the other free; `number` counts from 0. */
static double chain_omega(double stiffness, size_t beads, size_t number)
{
    return 2.0 * sqrt(stiffness / mass) *
           sin(M_PI * (2.0 * (double)number + 1.0) / (4.0 * (double)beads + 2.0));
}

/* A pull on the last bead lengthens every spring alike, and stiffens it by b d^2 across and by
 * 3 b d^2 along. */
START_TEST(a_loaded_chain_rests_and_rings_as_theory_says)
{
    const size_t beads = 12;
    const double d = 5e-4;
    BeadSystem system = chain_of(beads, 1);
    system.nodes[beads].force.x = linear * d + cubic * d * d * d;
    const Body body = body_of(&system);
    ASSERT_RELATIVE(body.settled[beads].x, (double)beads * d, 1e-8);
    size_t node = 0;
    ASSERT_RELATIVE(bs_max_stretch(&system, body.settled, &node), d / spacing, 1e-8);

    Modes modes = {0};
    Error error = {0};
    ck_assert_msg(bs_modes_find(&body, 5, 1e5, &modes, &error), "%s", error.message);
    const double across = linear + cubic * d * d;
    const double along = linear + 3.0 * cubic * d * d;
    ASSERT_RELATIVE(modes.modes[1].omega, chain_omega(across, beads, 0), 1e-7);
    ASSERT_RELATIVE(modes.modes[2].omega, chain_omega(along, beads, 0), 1e-7);
    ASSERT_RELATIVE(modes.modes[3].omega, chain_omega(across, beads, 1), 1e-7);
    bs_arena_free(&modes.arena);
    bs_arena_free(&system.arena);
}
END_TEST

START_TEST(merged_chains_keep_their_own_elements)
{
    BeadSystem pieces[2] = {chain_of(4, 1), chain_of(7, 1)};
    pieces[1].parts[0].frame.origin.z = 1.0;
    BeadSystem system = {0};
    Error error = {0};
    ck_assert(bs_system_merge(&system, pieces, 2, &error));
    const Body body = body_of(&system);
    Modes modes = {0};
    ck_assert_msg(bs_modes_find(&body, 6, 1e5, &modes, &error), "%s", error.message);
    ASSERT_RELATIVE(modes.modes[2].omega, chain_omega(linear, 7, 0), 1e-9);
    ASSERT_RELATIVE(modes.modes[3].omega, chain_omega(linear, 4, 0), 1e-9);
    bs_arena_free(&modes.arena);
    bs_arena_free(&system.arena);
    bs_arena_free(&pieces[0].arena);
    bs_arena_free(&pieces[1].arena);
}
END_TEST

enum { SCALAR_STEPPER, WITHOUT_KERNEL, WITH_KERNEL, FORMS };

/* With the plan's own step, at `cfl`. `kernels` is room for the stepper's table. */
static Stepper *stepper_of(const Body *body, int form, double cfl, Kernels *kernels, double *dt)
{
    static const ElementKernel *const registry[] = {&duffing_kernel};
    *kernels = *bs_kernels_get(bs_kernels_best());
    if (form == WITH_KERNEL) {
        kernels->elements = registry;
        kernels->element_count = BS_COUNT_OF(registry);
    }
    const Schedule schedule = {.tick_rate = 100.0};
    StepLimits limits;
    Error error = {0};
    ck_assert(bs_step_limits(body, &schedule, (StepBounds){0}, &limits, &error));
    const Timing timing = bs_step_plan(body->system, &schedule, &limits, cfl, BS_NONE);
    *dt = timing.dt;
    Stepper *stepper =
        bs_stepper_create(body, timing, form == SCALAR_STEPPER ? NULL : kernels, 1, &error);
    ck_assert_msg(stepper, "%s", error.message);
    return stepper;
}

static StepAudit take_step(Stepper *stepper)
{
    StepAudit audit = {0};
    stepper->methods->forces(stepper, true);
    stepper->methods->advance(stepper, &audit);
    return audit;
}

/* The complete elliptic integral of the first kind, by the arithmetic-geometric mean. */
static double elliptic_k(double parameter)
{
    double means[2] = {1.0, sqrt(1.0 - parameter)};
    for (int i = 0; i < 8; i++) {
        const double product = means[0] * means[1];
        means[0] = 0.5 * (means[0] + means[1]);
        means[1] = sqrt(product);
    }
    return M_PI / (2.0 * means[0]);
}

/* At this amplitude the period is 40% under the linear one. Leapfrog's error is (omega dt)^2 / 24,
 * which is about 3e-6. Half a period lies between the first two crossings of zero. */
START_TEST(one_bead_swings_with_duffings_period)
{
    const double amplitude = 2e-3;
    BeadSystem system = chain_of(1, 1);
    const Body body = body_of(&system);
    Kernels kernels;
    double dt = 0.0;
    Stepper *stepper = stepper_of(&body, _i, 0.002, &kernels, &dt);
    stepper->methods->set_state(stepper, (Vec3[2]){[1] = {0.0, amplitude, 0.0}}, (Vec3[2]){{0}});
    const Port port = {.count = 1, .nodes = (size_t[]){1}, .weights = (Vec3[]){{0.0, 1.0, 0.0}}};
    double crossings[2] = {0};
    double last = amplitude;
    for (size_t step = 1, found = 0; found < 2 && step < 5000; step++) {
        take_step(stepper);
        const double now = stepper->methods->position(stepper, &port);
        if (now * last < 0.0) {
            crossings[found++] = dt * ((double)step - now / (now - last));
        }
        last = now;
    }
    const double stiffest = linear + cubic * amplitude * amplitude;
    ASSERT_RELATIVE(crossings[1] - crossings[0],
                    2.0 * elliptic_k(0.5 * (1.0 - linear / stiffest)) * sqrt(mass / stiffest),
                    2e-5);
    stepper->methods->destroy(stepper);
    bs_arena_free(&system.arena);
}
END_TEST

/* Returns the last bead's displacement after 500 steps, through which the energy must hold. */
static Vec3 swing_chain(int form, size_t numbering)
{
    enum { BEADS = 22 };
    BeadSystem system = chain_of(BEADS, numbering);
    const Body body = body_of(&system);
    Kernels kernels;
    double dt = 0.0;
    Stepper *stepper = stepper_of(&body, form, 0.02, &kernels, &dt);
    Vec3 displacement[BEADS + 1] = {{0}};
    Vec3 velocity[BEADS + 1] = {{0}};
    for (size_t place = 1; place <= BEADS; place++) {
        const double p = (double)place;
        displacement[node_at(place, BEADS, numbering)] =
            bs_scale(5e-4, (Vec3){sin(p), cos(2.0 * p), sin(0.3 * p)});
    }
    stepper->methods->set_state(stepper, displacement, velocity);
    const StepAudit first = take_step(stepper);
    StepAudit last = first;
    for (int step = 0; step < 500; step++) {
        last = take_step(stepper);
    }
    ck_assert_double_gt(last.kinetic, 0.1 * first.elastic);
    ASSERT_RELATIVE(last.kinetic + last.elastic, first.kinetic + first.elastic, 1e-3);
    stepper->methods->get_state(stepper, displacement, velocity);
    stepper->methods->destroy(stepper);
    bs_arena_free(&system.arena);
    return displacement[node_at(BEADS, BEADS, numbering)];
}

/* In order the chain is one run, and renumbered it is indexed. */
START_TEST(every_form_moves_a_chain_alike_however_it_is_numbered)
{
    const Vec3 expected = swing_chain(SCALAR_STEPPER, 1);
    for (size_t numbering = 1; numbering <= 3; numbering += 2) {
        ASSERT_WITHIN(bs_length(bs_sub(swing_chain(_i, numbering), expected)), 0.0,
                      1e-10 * bs_length(expected));
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_loaded_chain_rests_and_rings_as_theory_says);
    tcase_add_test(tests, merged_chains_keep_their_own_elements);
    tcase_add_loop_test(tests, one_bead_swings_with_duffings_period, 0, FORMS);
    tcase_add_loop_test(tests, every_form_moves_a_chain_alike_however_it_is_numbered, 0, FORMS);
}
