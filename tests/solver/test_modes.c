/* The modes that `beadsynth modes` lists, against theory. */
#include "tests/support/json.h"
#include "tests/support/near.h"
#include "tests/support/rendering.h"
#include "tests/support/suite.h"

enum { MOST = 64 };

typedef struct {
    size_t count;
    double hz[MOST], t60[MOST], energy[MOST]; /* NAN for null */
} Listing;

/* `keys` are those of the preset. */
static Listing list_modes(const char *keys, int wanted)
{
    Scratch scratch = scratch_create();
    preset_write(&scratch, "body.json", "%s", keys);
    char count[16];
    snprintf(count, sizeof count, "%d", wanted);
    cJSON *json = json_of(RUN(&scratch, "modes", "body.json", "--json", "--count", count));
    Listing listing = {0};
    const cJSON *mode = NULL;
    cJSON_ArrayForEach (mode, json_at(json, "modes")) {
        ck_assert_uint_lt(listing.count, MOST);
        const cJSON *t60 = json_at(mode, "t60");
        listing.hz[listing.count] = json_number(mode, "hz");
        listing.t60[listing.count] = cJSON_IsNull(t60) ? (double)NAN : json_number(mode, "t60");
        listing.energy[listing.count++] = json_number(mode, "energy");
    }
    cJSON_Delete(json);
    scratch_destroy(&scratch);
    return listing;
}

/* The modes are `unit` times `ratios`, with none missing and none besides. */
static void assert_modes(const char *keys, double unit, const double *ratios, size_t count,
                         double fraction)
{
    const Listing listing = list_modes(keys, (int)count);
    ck_assert_uint_eq(listing.count, count);
    for (size_t m = 0; m < count; m++) {
        ASSERT_RELATIVE(listing.hz[m], unit * ratios[m], fraction);
    }
}

static double plate_hz(double thickness, double radius)
{
    const double stiffness = METAL_YOUNG / (12.0 * (1.0 - METAL_POISSON * METAL_POISSON));
    return thickness * sqrt(stiffness / METAL_DENSITY) / (2.0 * M_PI * radius * radius);
}

#define WIRE "'type': 'string', 'length': 0.5, 'diameter': 5e-4, 'tension': 80, " METAL

/* Sines are the exact modes of beads on a string, with (2 / h) sin(k h / 2) for the wavenumber. */
START_TEST(a_string_lists_both_polarisations)
{
    const Listing listing =
        list_modes("'instrument': {" WIRE ", 'spacing': 0.005, 'damping': 'none'}", 20);
    ck_assert_uint_eq(listing.count, 20);
    const double section = M_PI * 25e-8 / 4.0;
    const double bending = METAL_YOUNG * section * 25e-8 / 16.0;
    for (size_t m = 0; m < listing.count; m++) {
        const double k = 400.0 * sin(floor((double)m / 2.0 + 1.0) * M_PI / 200.0);
        const double omega = k * sqrt((80.0 + bending * k * k) / (METAL_DENSITY * section));
        ASSERT_RELATIVE(listing.hz[m], omega / (2.0 * M_PI), 1e-7);
        ck_assert_double_nan(listing.t60[m]);
    }
}
END_TEST

/* The zeros of the Bessel functions. All but those of J0 come twice. */
START_TEST(a_round_membrane_keeps_its_pairs)
{
    const double zeros[] = {2.40483, 3.83171, 3.83171, 5.13562, 5.13562, 5.52008,
                            6.38016, 6.38016, 7.01559, 7.01559, 7.58834, 7.58834};
    assert_modes("'instrument': {'type': 'membrane', 'radius': 0.1, 'thickness': 1e-4,"
                 "'tension': 2000, 'spacing': 0.005, 'damping': 'none', " METAL
                 "}, 'render': {'engine': 'leapfrog'}",
                 50.0 / (2.0 * M_PI * 0.1), zeros, BS_COUNT_OF(zeros), 0.01);
}
END_TEST

/* m^2 + n^2, which coincide in pairs. */
START_TEST(a_pinned_square_keeps_its_pairs)
{
    const double sums[] = {2, 5, 5, 8, 10, 10, 13, 13, 17, 17};
    assert_modes("'instrument': {'type': 'plate', 'length': 0.2, 'width': 0.2, 'thickness': 0.001,"
                 "'edge': 'pinned', 'spacing': 0.007, 'damping': 'none', " METAL "}",
                 M_PI * M_PI * plate_hz(0.001, 0.2), sums, BS_COUNT_OF(sums), 0.02);
}
END_TEST

static const char *const disc_supports[] = {
    "'soft'", "'none'",
    ("[{'at': [0.68, 0], 'stiffness': 20}, {'at': [0.68, 120], 'stiffness': 20},"
     "{'at': [0.68, 240], 'stiffness': 20}]")};

/* Kirchhoff's free disc at a Poisson's ratio of 0.3. Its six rigid motions are not listed, whatever
 * holds them. */
START_TEST(a_free_disc_lists_only_what_bends)
{
    const double roots[] = {5.3583, 5.3583, 9.0031, 12.439, 12.439, 20.475, 20.475, 21.835, 21.835};
    char keys[400];
    snprintf(keys, sizeof keys,
             "'instrument': {'type': 'plate', 'radius': 0.1, 'thickness': 0.002, 'spacing': 0.006,"
             "'damping': 'none', 'support': %s, " METAL "}",
             disc_supports[_i]);
    assert_modes(keys, plate_hz(0.002, 0.1), roots, BS_COUNT_OF(roots), 0.025);
}
END_TEST

/* Euler's free beam, so thin that it bends three times before it twists. */
START_TEST(a_free_bar_bends_as_a_beam)
{
    const double roots[] = {22.3733, 61.6728, 120.903};
    assert_modes("'instrument': {'type': 'bar', 'length': 0.4, 'width': 0.02, 'thickness': 0.002,"
                 "'spacing': 0.005, 'damping': 'none', " METAL "}",
                 plate_hz(0.002, 0.4) * sqrt(1.0 - METAL_POISSON * METAL_POISSON), roots,
                 BS_COUNT_OF(roots), 0.006);
}
END_TEST

/* A tetrahedron of equal beads and springs has omega^2 = 1, 1, 2, 2, 2 and 4 times stiffness /
 * mass, and no more however many are asked for. */
START_TEST(a_tetrahedron_keeps_its_pair_and_its_triple)
{
    const Listing listing = list_modes(
        "'instrument': {'type': 'network', 'beads': [{'position': [1, 1, 1], 'mass': 0.01},"
        "{'position': [1, -1, -1], 'mass': 0.01}, {'position': [-1, 1, -1], 'mass': 0.01},"
        "{'position': [-1, -1, 1], 'mass': 0.01}], 'springs': [{'ends': [0, 1], 'stiffness': 1e4},"
        "{'ends': [0, 2], 'stiffness': 1e4}, {'ends': [0, 3], 'stiffness': 1e4},"
        "{'ends': [1, 2], 'stiffness': 1e4}, {'ends': [1, 3], 'stiffness': 1e4},"
        "{'ends': [2, 3], 'stiffness': 1e4}]}",
        20);
    const double squares[] = {1, 1, 2, 2, 2, 4};
    ck_assert_uint_eq(listing.count, BS_COUNT_OF(squares));
    for (size_t m = 0; m < listing.count; m++) {
        ASSERT_RELATIVE(listing.hz[m], 1000.0 * sqrt(squares[m]) / (2.0 * M_PI), 1e-9);
    }
}
END_TEST

/* A search that stops in the middle of a pair must still find the lower modes. */
START_TEST(the_count_changes_no_mode)
{
    const char *keys = "'instrument': {'type': 'shell', 'radius': 0.1, 'rise': 0.03,"
                       "'thickness': 0.001, 'spacing': 0.0125, " METAL "}";
    const Listing all = list_modes(keys, 40);
    ck_assert_uint_eq(all.count, 40);
    for (int wanted = 1; wanted < 12; wanted += 2) {
        const Listing few = list_modes(keys, wanted);
        ck_assert_int_eq((int)few.count, wanted);
        for (size_t m = 0; m < few.count; m++) {
            ASSERT_RELATIVE(few.hz[m], all.hz[m], 1e-6);
        }
    }
}
END_TEST

START_TEST(damping_gives_the_decay_time_and_lowers_the_pitch)
{
    const Listing plain = list_modes("'instrument': {" WIRE ", 'damping': 'none'}", 12);
    const Listing damped =
        list_modes("'instrument': {" WIRE ", 'damping': {'sigma0': 40, 'sigma1': 2e-7}}", 12);
    ck_assert_uint_eq(damped.count, 12);
    for (size_t m = 0; m < damped.count; m++) {
        const double omega = 2.0 * M_PI * plain.hz[m];
        const double rate = 40.0 + 2e-7 * omega * omega;
        ASSERT_RELATIVE(damped.t60[m], log(1000.0) / rate, 1e-6);
        /* Drag and creep in series stiffen a mode by 4 sigma0 sigma1, here 0.03 cents. */
        const double stiffened = omega * omega * (1.0 + 4.0 * 40.0 * 2e-7);
        ASSERT_RELATIVE(damped.hz[m], sqrt(stiffened - rate * rate) / (2.0 * M_PI), 1e-7);
    }
}
END_TEST

/* Plucked by d at p of its length, harmonic n is 2 d sin(n pi p) / (n^2 pi^2 p (1 - p)). */
START_TEST(a_plucks_energy_is_shared_out_as_fourier_found)
{
    const Listing listing =
        list_modes("'instrument': {'type': 'string', 'length': 0.5, 'diameter': 2e-5, 'tension': 1,"
                   "'spacing': 0.0025, 'damping': 'none', " METAL "},"
                   "'play': [{'type': 'pluck', 'at': 0.25, 'amplitude': 1e-5}]",
                   10);
    const double unit = 1e-10 / (0.5 * pow(M_PI * 0.25 * 0.75, 2));
    for (size_t n = 1; n <= 5; n++) {
        const double share = pow(sin((double)n * M_PI / 4.0) / (double)n, 2);
        ASSERT_WITHIN((listing.energy[2 * n - 2] + listing.energy[2 * n - 1]) / unit, share, 2e-3);
    }
}
END_TEST

/* The mallet outweighs the head, so it is thrown back by far more modes than are listed. Counts of
 * 2 and 4 end in the middle of a pair. */
START_TEST(the_count_changes_no_modes_share_of_a_stroke)
{
    static const char keys[] =
        "'instrument': {'type': 'membrane', 'radius': 0.15, 'thickness': 2.5e-4, 'tension': 900,"
        "'spacing': 0.02}, 'play': [{'at': [0.3, 20], 'mallet': {'name': 'felt', 'mass': 0.04}}]";
    const Listing many = list_modes(keys, 60);
    const Listing few = list_modes(keys, 2 << _i);
    ck_assert_uint_eq(few.count, 2U << _i);
    ck_assert_double_gt(many.energy[1], 1e-3 * many.energy[0]);
    for (size_t m = 0; m < few.count; m++) {
        ASSERT_WITHIN(few.energy[m], many.energy[m], 1e-4 * many.energy[m] + 1e-9 * many.energy[0]);
    }
}
END_TEST

/* A bow on so stiff a body is played on its modes. Any dashpot, however faint, needs the beads. */
START_TEST(a_bow_gives_the_modes_the_same_energies_as_it_gives_the_beads)
{
    static const char *const dashpots[] = {"0", "1e-9"};
    Listing listings[2];
    for (size_t d = 0; d < 2; d++) {
        char keys[512];
        snprintf(keys, sizeof keys,
                 "'instrument': {'type': 'shell', 'radius': 0.04, 'rise': 0.02, 'thickness': 0.002,"
                 "'spacing': 0.006, 'material': 'glass', 'asymmetry': 0.01, 'support': ["
                 "{'at': [0.2, 0], 'stiffness': 1e6, 'dashpot': %s},"
                 "{'at': [0.2, 120], 'stiffness': 1e6}, {'at': [0.2, 240], 'stiffness': 1e6}]},"
                 "'play': [{'type': 'bow', 'at': [1, 20], 'force': 0.05, 'speed': 0.08,"
                 "'duration': 1}]",
                 dashpots[d]);
        listings[d] = list_modes(keys, 6);
        ck_assert_uint_eq(listings[d].count, 6);
    }
    for (size_t m = 0; m < 6; m++) {
        ASSERT_RELATIVE(listings[0].energy[m], listings[1].energy[m], 0.01);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_string_lists_both_polarisations);
    tcase_add_test(tests, a_round_membrane_keeps_its_pairs);
    tcase_add_test(tests, a_pinned_square_keeps_its_pairs);
    tcase_add_loop_test(tests, a_free_disc_lists_only_what_bends, 0, BS_COUNT_OF(disc_supports));
    tcase_add_test(tests, a_free_bar_bends_as_a_beam);
    tcase_add_test(tests, a_tetrahedron_keeps_its_pair_and_its_triple);
    tcase_add_test(tests, the_count_changes_no_mode);
    tcase_add_test(tests, damping_gives_the_decay_time_and_lowers_the_pitch);
    tcase_add_test(tests, a_plucks_energy_is_shared_out_as_fourier_found);
    tcase_add_loop_test(tests, the_count_changes_no_modes_share_of_a_stroke, 0, 3);
    tcase_add_test(tests, a_bow_gives_the_modes_the_same_energies_as_it_gives_the_beads);
}
