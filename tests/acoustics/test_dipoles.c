/* Strings, rods and dropped parts in air, against the theory of a cylinder and of a sphere. */
#include "base/complex_number.h"
#include "model/mass.h"
#include "tests/support/near.h"
#include "tests/support/rendering.h"
#include "tests/support/suite.h"

static const double air_density = 1.204;
static const double sound_speed = 343.0;

/* It is thick and light, and its first mode is near 250 Hz. */
#define STRING                                                                                     \
    "{'type': 'string', 'length': 0.4, 'diameter': 0.002, 'linear_density': 2e-4, 'tension': 8,"   \
    "'spacing': 0.01, 'damping': 'none', 'material': {'young': 1e6, 'poisson': 0.3, 'density': "   \
    "60}}"
#define FIRST_MODE                                                                                 \
    "'play': [{'type': 'pluck', 'at': 0.5, 'amplitude': 1e-6, 'direction': [0, 0, 1]}],"           \
    "'render': {'duration': 0.1}"
static const double string_length = 0.4;
static const double string_section = M_PI * 1e-6;

static Wave steady(const Rendering *rendering, size_t channel)
{
    return wave_between(rendering_wave(rendering, channel), 0.02, 0.1);
}

START_TEST(a_string_carries_the_air_that_it_displaces)
{
    double hz[2];
    for (int air = 0; air < 2; air++) {
        Rendering rendering = rendering_on(engine_name(_i),
                                           "'air': %s, 'instrument': " STRING "," FIRST_MODE
                                           ", 'pickups': [{'at': 0.5}]",
                                           air ? "true" : "false");
        hz[air] = wave_pitch(steady(&rendering, 0), 250.0, 0.05);
        rendering_free(&rendering);
    }
    /* The air lowers it by 16 cents. */
    ASSERT_CENTS(hz[1], hz[0] / sqrt(1.0 + air_density * string_section / 2e-4), 0.1);
}
END_TEST

START_TEST(a_flat_rod_carries_a_cylinder_of_air_that_weighs_nothing)
{
    double masses[2];
    double weights[2] = {0};
    for (int air = 0; air < 2; air++) {
        Scene *scene = scene_of(
            "'air': %s, 'instrument': {'type': 'assembly', 'parts': [{'name': 'reed', 'weight':"
            "true, 'instrument': {'type': 'rod', " METAL ", 'length': 0.1, 'width': 0.02,"
            "'thickness': 0.001, 'ends': ['clamped', 'free']}}]}",
            air ? "true" : "false");
        masses[air] = 0.0;
        for (size_t i = 0; i < scene->system.node_count; i++) {
            masses[air] += bs_mass_diagonal(&scene->system, i);
            weights[air] -= scene->system.nodes[i].force.z;
        }
        bs_scene_destroy(scene);
    }
    ASSERT_RELATIVE(masses[1] - masses[0], air_density * M_PI * 0.01 * 0.01 * 0.1, 1e-6);
    ASSERT_RELATIVE(weights[1], masses[0] * BS_GRAVITY, 1e-12);
}
END_TEST

/* The pressure for a unit acceleration of the middle, from a line of dipoles of twice its volume.
 */
static double complex line_of_dipoles(Vec3 place, double k)
{
    enum { PIECES = 400 };
    double complex sum = 0.0;
    for (int i = 0; i < PIECES; i++) {
        const double x = ((i + 0.5) / PIECES - 0.5) * string_length;
        const double r = bs_length(bs_sub(place, (Vec3){x, 0.0, 0.0}));
        sum += cos(M_PI * x / string_length) * place.z / r * bs_complex(1.0 / r, k) / r *
               cexp(bs_complex(0.0, -k * r));
    }
    return air_density * 2.0 * string_section * string_length / PIECES * sum / (4.0 * M_PI);
}

static const Vec3 places[] = {{0.0, 0.0, 0.02}, {0.05, 0.1, -0.2}, {1.0, 0.5, 2.0}};

START_TEST(a_string_is_a_line_of_dipoles_near_and_far)
{
    const Vec3 place = places[_i / ENGINES];
    Rendering rendering = rendering_on(
        engine_name(_i),
        IN_AIR "'instrument': " STRING "," FIRST_MODE ", 'pickups': [{'at': 0.5,"
               "'quantity': 'acceleration'}, {'type': 'microphone', 'position': [%g, %g, %g]}]",
        place.x, place.y, place.z);
    const double hz = wave_pitch(steady(&rendering, 0), 250.0, 0.05);
    const double complex heard =
        wave_tone(steady(&rendering, 1), hz) / wave_tone(steady(&rendering, 0), hz);
    /* The near field takes one mean distance for the whole string. */
    ASSERT_WITHIN(cabs(heard / line_of_dipoles(place, 2.0 * M_PI * hz / sound_speed) - 1.0), 0.0,
                  place.z == 0.02 ? 0.07 : 0.03);
    rendering_free(&rendering);
}
END_TEST

/* A lid 60 cm wide lies 5 cm over the string. */
START_TEST(a_wall_shades_a_string_and_its_treble_most)
{
    Rendering rendering = rendering_on(
        engine_name(_i), IN_AIR
        "'instrument': {'type': 'assembly', 'parts': [{'name': 'string', 'instrument': " STRING
        "}, {'name': 'lid', 'instrument': {'type': 'wall', 'profile': [[0, 0.05], [0.3, "
        "0.05]]}}]}," FIRST_MODE ", 'pickups': [{'type': 'microphone', 'position': [0.1, 0, 1]},"
        "{'type': 'microphone', 'position': [0.1, 0, -1]}]");
    double shares[2];
    for (size_t mode = 0; mode < 2; mode++) {
        const double hz = wave_pitch(steady(&rendering, 1), mode ? 1720.0 : 250.0, 0.05);
        shares[mode] =
            cabs(wave_tone(steady(&rendering, 0), hz) / wave_tone(steady(&rendering, 1), hz));
    }
    /* Maekawa's chart, for a detour of 0.2 m, gives 9 and 16 dB behind a straight edge. */
    ASSERT_WITHIN(20.0 * log10(shares[0]), -9.0, 3.0);
    ASSERT_WITHIN(20.0 * log10(shares[1]), -16.0, 3.0);
    rendering_free(&rendering);
}
END_TEST

static const char *write_sphere(Scratch *scratch, double radius)
{
    enum { RINGS = 16, AROUND = 32 };
    const char *path = scratch_path(scratch, "sphere.obj");
    FILE *file = fopen(path, "w");
    ck_assert_ptr_nonnull(file);
    for (int i = 0; i < (RINGS + 1) * AROUND; i++) {
        const int ring = i / AROUND;
        const double up = M_PI * ring / RINGS;
        const double round = 2.0 * M_PI * (i % AROUND) / AROUND;
        fprintf(file, "v %.9f %.9f %.9f\n", radius * sin(up) * cos(round),
                radius * sin(up) * sin(round), -radius * cos(up));
    }
    for (int i = 0; i < RINGS * AROUND; i++) {
        const int next = i - i % AROUND + (i + 1) % AROUND;
        fprintf(file, "f %d %d %d %d\n", i + 1, next + 1, next + AROUND + 1, i + AROUND + 1);
    }
    ck_assert_int_eq(fclose(file), 0);
    return path;
}

/* The start is left out, since a contact pickup hears the part's first speed as a jump. */
static double complex spectrum_at(Wave wave, double hz)
{
    double complex sum = 0.0;
    for (size_t i = 0; i < wave.count; i++) {
        const double share = (double)i / (double)wave.count;
        const double fade = bs_ease(10.0 * share - 1.0) * bs_ease(4.0 * (1.0 - share));
        sum += fade * wave_sample(wave, i) *
               cexp(bs_complex(0.0, -2.0 * M_PI * hz * wave_time(wave, i)));
    }
    return sum;
}

/* Kirchhoff's oscillating sphere, on its axis. The sound of the blow is heard from 8 cm and 1 m. */
START_TEST(a_dropped_ball_clicks_as_an_oscillating_sphere)
{
    const double radius = 0.02;
    Scratch scratch = scratch_create();
    Rendering rendering = rendering_on(
        "auto",
        IN_AIR "'instrument': {'type': 'assembly', 'floor': {'height': -0.021, 'stiffness': 2e10},"
               "'parts': [{'name': 'ball', 'velocity': [0, 0, -0.2], 'instrument': {'type': 'mesh',"
               "'file': '%s', 'unit': 'm', 'spacing': 0.009, " METAL
               "}}]}, 'render': {'duration': 0.014},"
               "'pickups': [{'part': 'ball', 'at': [0, 0, 0.02], 'quantity': 'acceleration',"
               "'direction': [0, 0, 1]}, {'type': 'microphone', 'position': [0, 0, 0.08]},"
               "{'type': 'microphone', 'position': [0, 0, 1]}]",
        write_sphere(&scratch, radius));
    for (size_t test = 0; test < 10; test++) {
        const double hz = 400.0 * pow(2.0, (double)(test % 5));
        const double r = (test < 5 ? 0.08 : 1.0) + 0.001;
        const double complex s = bs_complex(0.0, 2.0 * M_PI * hz / sound_speed);
        const double complex exact = air_density * pow(radius, 3) * (s + 1.0 / r) / r *
                                     cexp(-s * (r - radius)) /
                                     (2.0 + s * radius * (2.0 + s * radius));
        const double complex heard = spectrum_at(rendering_wave(&rendering, 1 + test / 5), hz) /
                                     spectrum_at(rendering_wave(&rendering, 0), hz);
        ASSERT_WITHIN(20.0 * log10(cabs(heard / exact)), 0.0, 1.5);
        ASSERT_WITHIN(carg(heard / exact), 0.0, 0.2);
    }
    rendering_free(&rendering);
    scratch_destroy(&scratch);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_string_carries_the_air_that_it_displaces, 0, ENGINES);
    tcase_add_test(tests, a_flat_rod_carries_a_cylinder_of_air_that_weighs_nothing);
    tcase_add_loop_test(tests, a_string_is_a_line_of_dipoles_near_and_far, 0,
                        ENGINES * BS_COUNT_OF(places));
    tcase_add_loop_test(tests, a_wall_shades_a_string_and_its_treble_most, 0, ENGINES);
    tcase_add_test(tests, a_dropped_ball_clicks_as_an_oscillating_sphere);
}
