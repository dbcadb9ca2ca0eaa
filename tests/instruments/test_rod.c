/* Rods against theory: their modes, their statics, their waves and their sound. */
#include "model/elements/links.h"
#include "model/mass.h"
#include "solver/analysis/modes.h"
#include "solver/analysis/statics.h"
#include "solver/fem/potential.h"
#include "tests/support/field.h"
#include "tests/support/near.h"
#include "tests/support/rendering.h"
#include "tests/support/suite.h"

#define ROD "'instrument': {'type': 'rod', 'damping': 'none', " METAL ", "
#define TINE ROD "'length': 0.1, 'ends': ['clamped', 'free'], "

static const double shear_modulus = METAL_YOUNG / (2.0 * (1.0 + METAL_POISSON));

static Modes modes_of(const Scene *scene, size_t count)
{
    Modes modes;
    Error error = {0};
    ck_assert_msg(bs_modes_find(&scene->body, count, HUGE_VAL, &modes, &error), "%s",
                  error.message);
    return modes;
}

static double mode_hz(const Scene *scene, size_t number)
{
    Modes modes = modes_of(scene, number);
    const double hz = bs_modes_numbered(&modes, number)->hz;
    bs_arena_free(&modes.arena);
    return hz;
}

static double nearest_hz(const Modes *modes, double hz)
{
    double nearest = 0.0;
    for (size_t m = 0; m < modes->count; m++) {
        nearest = fabs(modes->modes[m].hz - hz) < fabs(nearest - hz) ? modes->modes[m].hz : nearest;
    }
    return nearest;
}

/* A thin round rod's angular frequency over its squared wavenumber. */
static double bending_constant(double diameter)
{
    return sqrt(METAL_YOUNG / METAL_DENSITY) * diameter / 4.0;
}

/* The lower root of Timoshenko's equation, for a round rod with a shear factor of 0.925. */
static double timoshenko_hz(double diameter, double k)
{
    const double stretch = METAL_YOUNG / METAL_DENSITY;
    const double shear = 0.925 * shear_modulus / METAL_DENSITY;
    const double b = k * k * (stretch + shear) + shear * 16.0 / (diameter * diameter);
    return sqrt(0.5 * (b - sqrt(b * b - 4.0 * stretch * shear * pow(k, 4)))) / (2.0 * M_PI);
}

static int by_value(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Rank by rank, so a spurious mode fails it too. The default spacing aims at 6 cents. Without shear
 * and rotary inertia the highest would be 200 cents sharp. */
START_TEST(a_pinned_rod_has_timoshenkos_modes_up_to_20_khz)
{
    const double length = 0.3;
    const double diameter = 0.01;
    double expected[4 * 12];
    for (size_t n = 0; n < 12; n++) {
        const double k = (double)(n + 1) * M_PI / length;
        expected[4 * n] = expected[4 * n + 1] = timoshenko_hz(diameter, k);
        expected[4 * n + 2] = k * sqrt(shear_modulus / METAL_DENSITY) / (2.0 * M_PI);
        expected[4 * n + 3] = k * sqrt(METAL_YOUNG / METAL_DENSITY) / (2.0 * M_PI);
    }
    qsort(expected, BS_COUNT_OF(expected), sizeof(double), by_value);
    Scene *scene = scene_of(ROD "'path': [[0, 0, 0], [0.1, 0.2, 0.2]], 'diameter': %g,"
                                "'ends': ['pinned', 'pinned']}",
                            diameter);
    Modes modes = modes_of(scene, 28);
    for (size_t m = 0; expected[m] < 20000.0; m++) {
        ASSERT_CENTS(bs_modes_numbered(&modes, m + 1)->hz, expected[m], m < 6 ? 0.2 : 6.0);
    }
    bs_arena_free(&modes.arena);
    bs_scene_destroy(scene);
}
END_TEST

/* Love's formulas for a thin ring, out of its plane and in it. Shear lowers these by under a cent.
 */
START_TEST(a_smooth_path_through_uneven_points_rings_as_a_ring)
{
    const double radius = 0.1;
    Scene *scene = scene_of(ROD "'path': [[0.1, 0, 0], [0.08, 0.06, 0], [0, 0.1, 0], [0, 0.1, 0],"
                                "[-0.1, 0, 0], [-0.06, -0.08, 0], [0.028, -0.096, 0], [0.1, 0, 0]],"
                                "'smooth': true, 'diameter': 0.002, 'spacing': 0.012}");
    Modes modes = modes_of(scene, 8);
    for (size_t m = 0; m < 8; m++) {
        const double n = m < 4 ? 2.0 : 3.0;
        const double omega = bending_constant(0.002) / (radius * radius) * n * (n * n - 1.0) /
                             sqrt(n * n + 1.0 + (m % 4 < 2 ? METAL_POISSON : 0.0));
        ASSERT_CENTS(bs_modes_numbered(&modes, m + 1)->omega, omega, 1.5);
    }
    bs_arena_free(&modes.arena);
    bs_scene_destroy(scene);
}
END_TEST

/* Saint-Venant's torsion constant is beta * width * thickness^3. In the orthotropic case the shear
 * moduli make a square twist as a rectangle of 2 to 1 would, at a modulus of Gxy. */
START_TEST(a_rectangle_twists_at_saint_venants_pitch)
{
    static const struct {
        double width, beta, g_xz;
    } cases[] = {{0.01, 0.1406, 1e9}, {0.02, 0.2287, 1e9}, {0.1, 0.3123, 1e9}, {0.01, 0.2287, 4e9}};
    const double width = cases[_i].width;
    Scene *scene = scene_of("'instrument': {'type': 'rod', 'damping': 'none', 'length': 0.4,"
                            "'width': %g, 'thickness': 0.01, 'spacing': 0.01, 'material':"
                            "{'young': [1e10, 1e9, 1e9], 'shear': [1e9, %g, 1e8], 'poisson':"
                            "[0.3, 0.3, 0.3], 'density': 500}}",
                            width, cases[_i].g_xz);
    const double speed = sqrt(1e9 / 500.0 * 12.0 * cases[_i].beta / (1.0 + pow(width / 0.01, 2)));
    Modes modes = modes_of(scene, 10);
    ASSERT_CENTS(nearest_hz(&modes, speed / 0.8), speed / 0.8, 1.0);
    bs_arena_free(&modes.arena);
    bs_scene_destroy(scene);
}
END_TEST

static Patch patch_at(Scene *scene, double fraction, double radius)
{
    const Tagged *own = &scene->preset.instrument;
    const Place place = bs_place_number(fraction);
    Patch patch;
    Error error = {0};
    ck_assert(bs_instrument_of(own)->locate(own->spec, &scene->system, &place, radius, &patch,
                                            &scene->system.arena, &error));
    return patch;
}

/* Pulls the end of the rod along z, and returns the force that holds it there. */
static double pull_end(Scene *scene, double amplitude, Vec3 *deflection)
{
    const Patch patch = patch_at(scene, 1.0, 0.0);
    const Port port = bs_port_along(&patch, bs_axis(2), &scene->system.arena);
    Error error = {0};
    ck_assert_msg(
        bs_body_deflect(&scene->body, &port, amplitude, deflection, field_zero(scene), &error),
        "%s", error.message);
    Vec3 *forces = field_zero(scene);
    bs_potential(&scene->system, deflection, forces);
    double force = 0.0;
    for (size_t i = 0; i < patch.count; i++) {
        force -= forces[patch.nodes[i]].z;
    }
    return force;
}

/* The elastica: a dead load of E I / L^2 moves the tip across by 0.30172 L and back by 0.05643 L.
 * Linear theory is 10% out. The strain is greatest on the surface at the clamp. */
START_TEST(a_tine_bends_far_as_eulers_elastica)
{
    Scene *scene = scene_of(TINE "'width': 0.002, 'thickness': 0.001, 'spacing': 0.002}");
    Vec3 *deflection = field_zero(scene);
    const double load = METAL_YOUNG * 0.002 * 1e-9 / 12.0 / 0.01;
    ASSERT_RELATIVE(pull_end(scene, 0.030172, deflection), load, 1e-3);
    ASSERT_RELATIVE(deflection[patch_at(scene, 1.0, 0.0).nodes[0]].x, -0.005643, 2e-3);
    size_t node = 0;
    ASSERT_RELATIVE(bs_max_stretch(&scene->system, deflection, &node), 0.0005 * 9.4357, 0.02);
    bs_scene_destroy(scene);
}
END_TEST

/* By Castigliano's theorem. A load at the end of the wire has an arm of 2 R sin(angle / 2), and it
 * twists and bends the wire of a flat coil in the ratio 3 to 1. Four cells to a turn are enough. */
START_TEST(a_coil_has_castiglianos_stiffness_however_coarse_it_is)
{
    Scene *scene = scene_of(ROD "'helix': {'radius': 0.05, 'turns': 3, 'length': 0.003},"
                                "'diameter': 0.001, 'ends': ['clamped', 'free'], 'spacing': %g}",
                            _i ? 0.08 : 0.02);
    const double moment = M_PI * 1e-12 / 64.0;
    const double compliance = 3.0 * M_PI * pow(0.05, 3) *
                              (3.0 / (shear_modulus * 2.0 * moment) + 1.0 / (METAL_YOUNG * moment));
    ASSERT_RELATIVE(pull_end(scene, 1e-6, field_zero(scene)) * compliance, 1e-6, 5e-4);
    bs_scene_destroy(scene);
}
END_TEST

START_TEST(a_large_rotation_changes_no_energy)
{
    Scene *scene = scene_of(ROD "'helix': {'radius': 0.02, 'turns': 1.3, 'length': 0.05},"
                                "'width': 0.004, 'thickness': 0.002}");
    const BeadSystem *system = &scene->system;
    const Vec3 *strained = field_random(scene, 1e-5, 1);
    Vec3 *turned = field_zero(scene);
    for (size_t i = 0; i < system->node_count; i++) {
        const Vec3 place = bs_add(system->nodes[i].position, strained[i]);
        turned[i] = bs_add(strained[i], bs_turn_change(place, (Vec3){1.0, -2.0, 1.5}));
    }
    ASSERT_RELATIVE(bs_potential(system, turned, NULL), bs_potential(system, strained, NULL), 1e-9);
    bs_scene_destroy(scene);
}
END_TEST

/* The trapezoidal rule alone would put the inertia across the rod 0.8% too high. */
START_TEST(the_beads_have_a_bars_mass_and_inertia_and_the_panels_its_volume)
{
    Scene *scene =
        scene_of(ROD "'length': 0.16, 'width': 0.03, 'thickness': 0.02, 'spacing': 0.01}");
    const BeadSystem *system = &scene->system;
    const double volume = 0.16 * 0.03 * 0.02;
    const double mass = METAL_DENSITY * volume;
    ASSERT_RELATIVE(bs_part_mass(system, system->parts), mass, 1e-12);
    Vec3 moments = {0};
    for (size_t i = 0; i < system->node_count; i++) {
        const Vec3 arm = bs_sub(system->nodes[i].position, (Vec3){0.08, 0.0, 0.0});
        moments = bs_add_scaled(moments, 12.0 * bs_mass_diagonal(system, i) / mass,
                                (Vec3){arm.x * arm.x, arm.y * arm.y, arm.z * arm.z});
    }
    ASSERT_RELATIVE(moments.x, 0.16 * 0.16, 1e-12);
    ASSERT_RELATIVE(moments.y, 0.03 * 0.03, 1e-12);
    ASSERT_RELATIVE(moments.z, 0.02 * 0.02, 1e-12);
    double enclosed = 0.0;
    for (const Panel *p = system->panels; p < system->panels + system->panel_count; p++) {
        const Vec3 normal = bs_cross(bs_span(system, p->corners[0], p->corners[1]),
                                     bs_span(system, p->corners[0], p->corners[2]));
        enclosed += bs_dot(bs_add(system->nodes[p->corners[0]].position, bs_axis(0)), normal) / 6.0;
    }
    ASSERT_RELATIVE(enclosed, volume, 1e-12);
    bs_scene_destroy(scene);
}
END_TEST

START_TEST(a_place_is_a_fraction_of_the_length_with_up_carried_round_the_bends)
{
    Scene *scene =
        scene_of(ROD "'path': [[0, 0, 0], [0.01, 0, 0], [0.1, 0, 0], [0.1, 0, 0.3]], %s}",
                 _i ? "'diameter': 0.005" : "'width': 0.005, 'thickness': 0.002");
    const Patch level = patch_at(scene, 0.11, 0.0);
    const Patch upright = patch_at(scene, 0.7, 0.02);
    const Vec3 differences[] = {
        bs_sub(bs_patch_place(&scene->system, &level), (Vec3){0.044, 0.0, 0.0}),
        bs_sub(bs_patch_place(&scene->system, &upright), (Vec3){0.1, 0.0, 0.18}),
        bs_sub(level.up, bs_axis(2)),
        bs_add(upright.up, bs_axis(0)),
        bs_sub(upright.ahead, bs_axis(2)),
    };
    for (size_t d = 0; d < BS_COUNT_OF(differences); d++) {
        ASSERT_WITHIN(bs_length(differences[d]), 0.0, 1e-9);
    }
    const Tagged *own = &scene->preset.instrument;
    const size_t node = level.nodes[level.count - 1];
    ASSERT_WITHIN(bs_instrument_of(own)->place_of(own->spec, &scene->system, node).number,
                  scene->system.nodes[node].position.x / 0.4, 1e-12);
    bs_scene_destroy(scene);
}
END_TEST

/* The wave along the axis of a flat coil, at n cycles to a turn; Love's ring again. */
static double coil_omega(double radius, double diameter, double n)
{
    return bending_constant(diameter) / (radius * radius) * n * (n * n - 1.0) /
           sqrt(n * n + 1.0 + METAL_POISSON);
}

/* When the tone at `hz` is strongest, before `latest`. */
static double arrival(Wave wave, double hz, double latest)
{
    const double half = 3.0 / hz;
    double strongest = 0.0;
    double time = 0.0;
    for (int step = 0; step < 300; step++) {
        const double middle = half + (latest - half) * step / 300.0;
        const double size = cabs(wave_tone(wave_between(wave, middle - half, middle + half), hz));
        time = size > strongest ? middle : time;
        strongest = fmax(strongest, size);
    }
    return time;
}

/* Each frequency of a click arrives at its own group velocity. */
START_TEST(a_coil_chirps)
{
    const double radius = 0.025;
    Rendering rendering =
        rendering_of(ROD "'helix': {'radius': %g, 'turns': 12, 'length': 0.02}, 'diameter': 0.001,"
                         "'ends': ['clamped', 'clamped'], 'spacing': 0.007}, 'play': [{'type':"
                         "'force', 'at': 0.004, 'peak': 0.01, 'duration': 1e-4}], 'pickups':"
                         "[{'at': 1, 'quantity': 'force'}], 'render': {'duration': 0.024}",
                     radius);
    for (int n = 2; n <= 4; n++) {
        const double slope =
            (coil_omega(radius, 0.001, n + 0.01) - coil_omega(radius, 0.001, n - 0.01)) / 0.02;
        const double delay = 12.0 * 2.0 * M_PI / slope;
        const double hz = coil_omega(radius, 0.001, n) / (2.0 * M_PI);
        ASSERT_RELATIVE(arrival(rendering_wave(&rendering, 0), hz, 2.0 * delay), delay, 0.03);
    }
    rendering_free(&rendering);
}
END_TEST

/* A compact dipole gives density omega^2 k D cos(angle) / (4 pi r), where D sums the displacement
 * times twice the section's area. A cantilever's first mode averages 0.3915 of its tip's. */
START_TEST(a_tine_is_heard_as_a_dipole)
{
    Rendering rendering = rendering_on(
        engine_name(_i),
        TINE "'diameter': 0.004, 'spacing': 0.01}, 'play': [{'type': 'pluck', 'at': 1,"
             "'amplitude': 1e-5}], 'pickups': [{'at': 1, 'quantity': 'displacement'},"
             "{'type': 'microphone', 'position': [0.07, 0, 5]},"
             "{'type': 'microphone', 'position': [0.07, 4, 3]}], 'render': {'duration': 0.06}");
    const double omega = bending_constant(0.004) * pow(1.87510 / 0.1, 2);
    double sizes[3];
    for (size_t c = 0; c < 3; c++) {
        const Wave wave = wave_between(rendering_wave(&rendering, c), 0.02, 0.06);
        sizes[c] = cabs(wave_tone(wave, omega / (2.0 * M_PI)));
    }
    const double strength = 0.3915 * sizes[0] * 0.1 * 2.0 * M_PI * 0.002 * 0.002;
    ASSERT_RELATIVE(sizes[1],
                    BS_AIR_DENSITY * pow(omega, 3) / BS_SOUND_SPEED * strength / (4.0 * M_PI * 5.0),
                    0.02);
    ASSERT_RELATIVE(sizes[2], 0.6 * sizes[1], 0.01);
    rendering_free(&rendering);
}
END_TEST

/* A hard tap rings modes a hundred times as high as the lowest, which cannot follow them. */
START_TEST(the_modes_and_leapfrog_agree_on_a_tapped_coils_stretch)
{
    double stretches[ENGINES];
    for (int e = 0; e < ENGINES; e++) {
        Rendering rendering = rendering_on(
            engine_name(e),
            ROD "'helix': {'radius': 0.01, 'turns': 6, 'length': 0.04}, 'diameter': 0.0015, 'ends':"
                "['clamped', 'clamped']}, 'play': [{'at': 0.1, 'speed': 2, 'mallet': {'name':"
                "'metal', 'mass': 0.001}}], 'render': {'duration': 0.01, 'quality': 'draft'}");
        stretches[e] = rendering_ledger(&rendering)->most_stretched.max_stretch;
        rendering_free(&rendering);
    }
    ASSERT_RELATIVE(stretches[1], stretches[0], 0.3);
}
END_TEST

/* The first mode of this U lies in its plane, across `up`. */
START_TEST(tuning_finds_a_forks_pitch_by_any_of_its_sizes)
{
    static const char *const keys[] = {"size", "length", "diameter"};
    Scene *scene =
        scene_of(ROD "'path': [[0.08, 0, 0], [0, 0, 0], [0, 0.012, 0], [0.08, 0.012, 0]],"
                     "%s 'tune': {'note': 'A4', 'by': '%s'}}",
                 _i < 2 ? "'diameter': 0.004," : "", keys[_i]);
    ASSERT_CENTS(mode_hz(scene, 1), 440.0, 0.1);
    bs_scene_destroy(scene);
}
END_TEST

/* Two like tines, joined stiffly at their tips, move as one or prop each other. They then have the
 * other. Then it is that of a clamped and pinned rod, a little less for the joint's own give. */
START_TEST(a_joint_finds_the_nearest_point_of_a_rod)
{
#define PART                                                                                       \
    "'instrument': {'type': 'rod', 'damping': 'none', " METAL ", 'length': 0.2,"                   \
    "'diameter': 0.002, 'ends': ['clamped', 'free']}"
    Scene *scene = scene_of("'instrument': {'type': 'assembly', 'parts': [{'name': 'a', " PART "},"
                            "{'name': 'b', 'position': [0.0001, 0, 0], " PART "}], 'joints': [{"
                            "'from': {'part': 'a', 'at': 1}, 'to': 'b', 'stiffness': 1e7}]},"
                            "'play': []");
    const double scale = bending_constant(0.002) / (2.0 * M_PI * 0.2 * 0.2);
    ASSERT_CENTS(mode_hz(scene, 1), scale * pow(1.87510, 2), 3.0);
    ASSERT_CENTS(mode_hz(scene, 3), scale * pow(3.92660, 2), 3.0);
    bs_scene_destroy(scene);
}
END_TEST

static const struct {
    const char *keys, *message;
} refusals[] = {
    {"'diameter': 0.01", "instrument.path is missing"},
    {"'length': 1", "instrument.diameter is missing"},
    {"'length': 1, 'width': 0.01", "instrument.thickness is missing"},
    {"'length': 1, 'width': 0.01, 'diameter': 0.01", "instrument.diameter is given beside width"},
    {"'diameter': 0.01, 'path': [[1, 1, 1], [1, 1, 1]]", "instrument.path is 0 m long"},
    {"'diameter': 0.01, 'path': [[0, 0, 0], [1, 0, 0], [0.5, 0, 0]]", "180 degrees at [1, 0, 0]"},
    {"'diameter': 0.01, 'path': [[0, 0, 0], [1, 0, 0]], 'helix': {'radius': 1, 'turns': 1,"
     "'length': 1}",
     "instrument.helix is given beside path"},
    {"'diameter': 0.001, 'helix': {'radius': 0.01, 'turns': 10, 'length': 0.02}, 'spacing': 0.06",
     "instrument.spacing is 0.06 m, which is too coarse"},
    {"'diameter': 0.01, 'length': 10, 'spacing': 1e-6", "use a larger spacing"},
    {"'diameter': 0.01, 'length': 1, 'support': [{'at': 2}]", "instrument.support.0.at is 2"},
};

START_TEST(a_bad_rod_is_refused)
{
    const Error error = scene_refusal(ROD "%s}", refusals[_i].keys);
    ck_assert_int_eq(error.status, BS_BAD_INPUT);
    ck_assert_msg(strstr(error.message, refusals[_i].message), "%s", error.message);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_pinned_rod_has_timoshenkos_modes_up_to_20_khz);
    tcase_add_test(tests, a_smooth_path_through_uneven_points_rings_as_a_ring);
    tcase_add_loop_test(tests, a_rectangle_twists_at_saint_venants_pitch, 0, 4);
    tcase_add_test(tests, a_tine_bends_far_as_eulers_elastica);
    tcase_add_loop_test(tests, a_coil_has_castiglianos_stiffness_however_coarse_it_is, 0, 2);
    tcase_add_test(tests, a_large_rotation_changes_no_energy);
    tcase_add_test(tests, the_beads_have_a_bars_mass_and_inertia_and_the_panels_its_volume);
    tcase_add_loop_test(tests, a_place_is_a_fraction_of_the_length_with_up_carried_round_the_bends,
                        0, 2);
    tcase_add_test(tests, a_coil_chirps);
    tcase_add_loop_test(tests, a_tine_is_heard_as_a_dipole, 0, ENGINES);
    tcase_add_test(tests, the_modes_and_leapfrog_agree_on_a_tapped_coils_stretch);
    tcase_add_loop_test(tests, tuning_finds_a_forks_pitch_by_any_of_its_sizes, 0, 3);
    tcase_add_test(tests, a_joint_finds_the_nearest_point_of_a_rod);
    tcase_add_loop_test(tests, a_bad_rod_is_refused, 0, BS_COUNT_OF(refusals));
}
