/* Whatever walls stand near a body, touch it or cross it, the air gives it no energy: it renders
 * with a balance that closes, or is refused with a reason.
 * SEEDS="FIRST COUNT" chooses other assemblies, and prints what becomes of each; SHOW=1 prints
 * them.
 */
#include "base/random.h"
#include "tests/support/rendering.h"
#include "tests/support/suite.h"

#include <stdlib.h>

/* Each is undamped, lies in or above the plane z = 0, and reaches about 0.1 m from the axis. */
static const char *const bodies[] = {
    "'type': 'membrane', 'material': 'mylar', 'radius': 0.1, 'thickness': 2e-4, 'tension': 1500",
    "'type': 'membrane', 'material': 'mylar', 'radius': 0.1, 'thickness': 2e-5, 'tension': 300",
    "'type': 'plate', 'material': 'brass', 'radius': 0.1, 'thickness': 5e-4, 'edge': 'free'",
    "'type': 'plate', 'material': 'aluminium', 'radius': 0.1, 'thickness': 3e-4, 'edge': 'clamped'",
    ("'type': 'plate', 'material': 'spruce', 'length': 0.2, 'width': 0.2, 'thickness': 0.002,"
     "'edge': 'pinned'"),
    "'type': 'shell', 'material': 'bronze', 'radius': 0.1, 'rise': 0.02, 'thickness': 0.001",
    "'type': 'bar', 'material': 'maple', 'length': 0.2, 'width': 0.04, 'thickness': 0.01",
};

static const char *const engines[] = {"auto", "auto", "modal", "leapfrog"};
static const double push_time = 0.001;

static size_t roll(uint64_t *dice, size_t sides)
{
    return (size_t)(bs_random_bits(dice) % sides);
}

/* Nothing, or from a micrometre to three centimetres either way. */
static double slip(uint64_t *dice)
{
    const double size = pow(10.0, -3.75 + 2.25 * bs_random_signed(dice));
    return size * ((double)roll(dice, 3) - 1.0);
}

/* Its top is at z = 0. */
static void write_wall(FILE *text, uint64_t *dice)
{
    const double r = roll(dice, 3) ? 0.1 + slip(dice) : 0.08 + 0.06 * bs_random_signed(dice);
    const double depth = 0.11 + 0.1 * bs_random_signed(dice);
    fputs("'type': 'wall', ", text);
    switch (roll(dice, 6)) {
    case 0:
        fprintf(text, "'profile': [[0, 0], [%g, 0]]", r);
        break;
    case 1:
        fprintf(text, "'profile': [[%g, 0], [%g, 0]]", r, r + depth);
        break;
    case 2:
        fprintf(text, "'profile': [[%g, 0], [%g, %g]]", r, r, -depth);
        break;
    case 3:
        fprintf(text, "'profile': [[%g, 0], [%g, %g], [%g, %g]]", r, 0.8 * r, -depth,
                fabs(0.4 * slip(dice)), -depth);
        break;
    case 4:
        fprintf(text, "'profile': [[0, 0], [%g, 0], [%g, %g], [0, %g]]", r, r, -depth, -depth);
        break;
    default:
        fprintf(text,
                "'outline': [[%g, %g], [%g, %g], [%g, %g], [%g, %g]], 'height': %g, 'bottom': true",
                -r, -r, r, -r, r, r, -r, r, depth);
    }
}

/* On the axis, it nearly touches the body from either side or crosses it. Off the axis, it is
 * shifted and tilted as well. */
static void write_place(FILE *text, uint64_t *dice, bool coaxial)
{
    const double x = coaxial ? 0.0 : slip(dice);
    const double tilt = coaxial ? 0.0 : 3000.0 * slip(dice);
    const double z = roll(dice, 4) ? slip(dice) : 0.05 * bs_random_signed(dice);
    fprintf(text, "'position': [%g, 0, %g], 'rotation': [%g, 0, 0]", x, z,
            tilt + (roll(dice, 4) ? 0.0 : 180.0));
}

/* JSON, which the caller frees. */
static char *assembly(uint64_t seed)
{
    uint64_t dice = seed;
    char *parts = NULL;
    size_t size = 0;
    FILE *text = open_memstream(&parts, &size);
    ck_assert_ptr_nonnull(text);
    const bool coaxial = roll(&dice, 2);
    fprintf(text, "{'name': 'body', 'instrument': {%s, 'damping': 'none'}}",
            bodies[roll(&dice, BS_COUNT_OF(bodies))]);
    for (size_t walls = 1 + roll(&dice, 3); walls > 0; walls--) {
        fprintf(text, ", {'name': 'wall%zu', 'instrument': {", walls);
        write_wall(text, &dice);
        fputs("}, ", text);
        write_place(text, &dice, coaxial);
        fputs("}", text);
    }
    if (roll(&dice, 4) == 0) {
        fprintf(text, ", {'name': 'other', 'instrument': {%s, 'damping': 'none'}, ",
                bodies[roll(&dice, BS_COUNT_OF(bodies))]);
        write_place(text, &dice, coaxial);
        fputs("}", text);
    }
    ck_assert_int_eq(fclose(text), 0);
    char *preset = preset_text(
        IN_AIR "'instrument': {'type': 'assembly', 'parts': [%s]}, 'play': [{'type': 'force',"
               "'part': 'body', 'peak': 0.01, 'duration': %g}], 'pickups': [{'type': 'microphone',"
               "'position': [0.03, 0.01, -0.005]}, {'type': 'microphone', 'position': [0.2, 0, "
               "0.5]}], 'render': {'duration': 0.03, 'quality': 'draft', 'sample_rate': 16000,"
               "'engine': '%s'}",
        parts, push_time, engines[roll(&dice, BS_COUNT_OF(engines))]);
    free(parts);
    return preset;
}

/* The least energy since the push ended, and the most by which it has risen from that. */
typedef struct {
    double least, rise;
} Energies;

static bool follow_energy(void *context, const TraceRow *row, Error *error)
{
    (void)error;
    Energies *energies = context;
    if (row->time <= push_time) {
        *energies = (Energies){.least = INFINITY};
    } else {
        energies->least = fmin(energies->least, row->energy);
        energies->rise = fmax(energies->rise, row->energy - energies->least);
    }
    return true;
}

static void tell(int seed, const char *outcome, const char *detail)
{
    if (getenv("SEEDS")) {
        printf("%d %s %s\n", seed, outcome, detail);
        fflush(stdout);
    }
}

static bool is_warned(const Rendering *rendering)
{
    return scene_warning(rendering->scene, "balance is off") != NULL;
}

/* A push of 0.01 N, spread over the smallest of the bodies, is about 1 Pa. */
static void check_render(const Rendering *rendering, Energies energies, const char *text)
{
    const Ledger *ledger = rendering_ledger(rendering);
    const double peak = bs_ledger_peak(ledger);
    ck_assert_msg(bs_ledger_error(ledger) <= (is_warned(rendering) ? 5e-3 : 1e-3),
                  "the balance is off by %g in %s", bs_ledger_error(ledger), text);
    ck_assert_msg(energies.rise <= 1e-3 * peak, "the energy rose by %g in %s", energies.rise / peak,
                  text);
    ck_assert_msg(ledger->last.radiated >= -1e-6 * peak &&
                      ledger->last.radiated <= ledger->last.dissipated + 1e-6 * peak,
                  "%g J of %g J were radiated in %s", ledger->last.radiated,
                  ledger->last.dissipated, text);
    for (size_t channel = 0; channel < 2; channel++) {
        const double pressure = wave_rms(rendering_wave(rendering, channel));
        ck_assert_msg(pressure < 10.0, "microphone %zu reads %g Pa in %s", channel, pressure, text);
    }
}

/* Returns whether it rendered. */
static bool renders_or_is_refused(int seed)
{
    char *text = assembly((uint64_t)seed);
    if (getenv("SHOW")) {
        puts(text);
        fflush(stdout);
    }
    Error error = {0};
    Energies energies = {0};
    const RenderOptions options = {.mastering = {.bits = BS_BITS_FLOAT, .fixed_gain = true},
                                   .kernels = bs_kernels_get(bs_kernels_best()),
                                   .threads = 1,
                                   .rows = {follow_energy, &energies}};
    Rendering rendering = {.scene =
                               bs_scene_create(&(Source){.name = "walls", .text = text}, &error)};
    const bool rendered =
        rendering.scene && bs_render(rendering.scene, &options, &rendering.render, &error);
    if (rendered) {
        check_render(&rendering, energies, text);
        tell(seed, is_warned(&rendering) ? "warned" : "rendered", "");
    } else {
        ck_assert_msg(error.status == BS_BAD_INPUT && strstr(error.message, "; "),
                      "\"%s\" is no refusal with a remedy for %s", error.message, text);
        tell(seed, "refused", error.message);
    }
    rendering_free(&rendering);
    free(text);
    return rendered;
}

/* A free plate seals a vessel; a film is lighter than the air that it moves; and two tubes of
 * nearly one radius cross. */
static const int hard_seeds[] = {12, 93, 112};

START_TEST(hard_assemblies_render_without_gaining_energy)
{
    ck_assert(renders_or_is_refused(hard_seeds[_i]));
}
END_TEST

START_TEST(a_chosen_assembly_gains_no_energy_or_is_refused)
{
    renders_or_is_refused(_i);
}
END_TEST

void add_tests(TCase *tests)
{
    const char *seeds = getenv("SEEDS");
    if (!seeds) {
        tcase_add_loop_test(tests, hard_assemblies_render_without_gaining_energy, 0,
                            BS_COUNT_OF(hard_seeds));
        return;
    }
    char *rest = NULL;
    const int first = (int)strtol(seeds, &rest, 10);
    tcase_add_loop_test(tests, a_chosen_assembly_gains_no_energy_or_is_refused, first,
                        first + (int)strtol(rest, NULL, 10));
}
