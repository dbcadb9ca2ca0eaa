#include "tests/support/specimens.h"

#include "base/random.h"

#include <check.h>
#include <stdio.h>
#include <stdlib.h>

#define RAYLEIGH "'damping': {'sigma0': 300, 'sigma1': 2e-8}"
#define FILTERED "'damping': {'t60': [[100, 0.5], [1000, 0.06], [10000, 0.01]]}"
#define FINE "'spacing': 0.01, " METAL

static const char *const instruments[SPECIMENS] = {
    [FIXED_STRING] =
        "'type': 'string', 'length': 0.22, 'diameter': 0.002, 'tension': 300, " FINE ", " FILTERED,
    [SLIDING_STRING] = "'type': 'string', 'length': 0.12, 'diameter': 0.002, 'tension': 300,"
                       "'ends': ['slide', 'slide'], " FINE ", " RAYLEIGH,
    [SHEET_ON_SPRINGS] =
        "'type': 'network', 'beads': [{'position': [0, 0, 0]}, {'position': [0.01, 0, 0]},"
        "{'position': [0, 0.01, 0]}, {'position': [0.01, 0.011, 0.001]},"
        "{'position': [0, 0, 0.01], 'mass': 1e-4}], 'anchors': [{'position': [0, -0.01, 0]}],"
        "'springs': [{'ends': [3, 4], 'stiffness': 3e7, 'dashpot': 2},"
        "{'ends': [5, 1], 'stiffness': 5e7}],"
        "'sheets': [{'triangles': [[0, 1, 2], [1, 3, 2]], 'thickness': 0.001}], " RAYLEIGH,
    [BENT_STRIP] =
        "'type': 'rod', 'path': [[0, 0, 0], [0.1, 0, 0], [0.12, 0.06, 0.03]],"
        "'width': 0.008, 'thickness': 0.005, 'ends': ['pinned', 'clamped'], " FINE ", " FILTERED,
    [ROD_LOOP] =
        "'type': 'rod', 'path': [[0, 0, 0], [0.04, 0, 0.01], [0.04, 0.03, 0],"
        "[0, 0.04, 0.02], [0, 0, 0]], 'smooth': true, 'diameter': 0.008, " FINE ", " RAYLEIGH,
    [ROUND_MEMBRANE] =
        "'type': 'membrane', 'radius': 0.04, 'thickness': 1e-5, 'tension': 4000," FINE
        ", " FILTERED,
    [OBLONG_MEMBRANE] = "'type': 'membrane', 'length': 0.09, 'width': 0.04, 'thickness': 1e-5,"
                        "'tension': 4000, 'damping': 'none', " FINE,
    [PINNED_PLATE] = "'type': 'plate', 'length': 0.07, 'width': 0.05, 'thickness': 0.001,"
                     "'edge': 'pinned', " FINE ", " RAYLEIGH,
    [CLAMPED_PLATE] = "'type': 'plate', 'length': 0.06, 'width': 0.05, 'thickness': 0.001,"
                      "'edge': 'clamped', 'damping': 'none', " FINE,
    [CLAMPED_DOME] = "'type': 'shell', 'radius': 0.04, 'rise': 0.008, 'thickness': 0.001,"
                     "'edge': 'clamped', " FINE ", " FILTERED,
    [CLAMPED_ANNULUS] = "'type': 'shell', 'profile': [[0.02, 0, 0.001], [0.05, 0, 0.0005]],"
                        "'inner_edge': 'clamped', " FINE ", " RAYLEIGH,
    [MOUNTED_BAR] = "'type': 'bar', 'length': 0.17, 'width': 0.04, 'thickness': 4e-4,"
                    "'undercut': [[0.3, 4e-4], [0.5, 3e-4], [0.7, 4e-4]], 'support':"
                    "[{'at': [0.22, 0.4], 'stiffness': 1e6}], " FINE ", " FILTERED,
    [WOODEN_BLOCK] = "'type': 'bar', 'material': 'maple', 'length': 0.12, 'width': 0.1,"
                     "'thickness': 0.06, 'undercut': [[0, 0.06], [1, 0.05]], 'spacing': 0.02,"
                     "'ends': ['clamped', 'free'], " RAYLEIGH,
    [ONE_TRIANGLE] = "'type': 'network', 'beads': [{'position': [0, 0, 0]},"
                     "{'position': [0.01, 0, 0.002]}, {'position': [0.003, 0.01, 0]}],"
                     "'sheets': [{'triangles': [[0, 1, 2]], 'thickness': 0.001}]",
    [FREE_DISC] = "'type': 'plate', 'radius': 0.05, 'thickness': 0.001, " FINE ", " RAYLEIGH,
    [FREE_DOME] =
        "'type': 'shell', 'radius': 0.05, 'rise': 0.012, 'thickness': 0.001, " FINE ", " FILTERED,
    [CREASED_CAN] = "'type': 'shell', 'profile': [[0, 0.03, 0.001], [0.04, 0.03, 0.001],"
                    "[0.04, 0, 0.001]], " FINE ", " RAYLEIGH,
    [OPEN_TUBE] =
        "'type': 'shell', 'profile': [[0.04, 0.04, 0.001], [0.04, 0, 0.001]], " FINE ", " FILTERED,
};

/* Text that is written piece by piece. It must not move while it is open. */
typedef struct {
    FILE *stream;
    char *text;
    size_t size;
} Draft;

static FILE *draft_open(Draft *draft)
{
    draft->stream = open_memstream(&draft->text, &draft->size);
    ck_assert_ptr_nonnull(draft->stream);
    return draft->stream;
}

static Scene *of_instrument(const char *keys)
{
    return scene_of("'instrument': {%s}, 'play': []", keys);
}

static Scene *of_draft(Draft *draft)
{
    ck_assert_int_eq(fclose(draft->stream), 0);
    Scene *scene = of_instrument(draft->text);
    free(draft->text);
    return scene;
}

Scene *specimen_chain(size_t beads)
{
    Draft draft;
    FILE *out = draft_open(&draft);
    fputs("'type': 'network', " RAYLEIGH ", 'beads': [", out);
    for (size_t i = 0; i < beads; i++) {
        fprintf(out, "{'position': [%zue-2, 0, 0], 'mass': %zue-4},", i + 1, 2 + i % 3);
    }
    fprintf(out, "], 'anchors': [{'position': [%zue-2, 0, 0]}, {'position': [0, 0, 0]}],",
            beads + 1);
    fputs("'springs': [", out);
    for (size_t i = 0; i <= beads; i++) {
        fprintf(out, "{'ends': [%zu, %zu], 'stiffness': 1e6, 'rest_length': 0.009, 'dashpot': 1},",
                i == 0 ? beads + 1 : i - 1, i);
    }
    fputs("]", out);
    return of_draft(&draft);
}

/* Scattered beads joined out of order. The rest lengths do not fit, so it has to settle. */
static Scene *tangle(void)
{
    enum { BEADS = 23, SPRINGS = 5 * BEADS };
    uint64_t seed = 1;
    Draft draft;
    FILE *out = draft_open(&draft);
    fputs("'type': 'network', " FILTERED ", 'beads': [", out);
    Vec3 places[BEADS];
    for (size_t i = 0; i < BEADS; i++) {
        places[i].x = 0.02 * bs_random_signed(&seed);
        places[i].y = 0.02 * bs_random_signed(&seed);
        places[i].z = 0.02 * bs_random_signed(&seed);
        fprintf(out, "{'position': [%g, %g, %g], 'mass': %zue-4, 'pinned': %s},", places[i].x,
                places[i].y, places[i].z, 1 + i % 4, i % 8 == 3 ? "true" : "false");
    }
    fputs("], 'anchors': [{'position': [0.04, 0, 0], 'slide': 5}], 'springs': [", out);
    for (size_t s = 0; s < SPRINGS; s++) {
        const size_t a = s * 7 % BEADS;
        const size_t b = (a + 1 + (size_t)(10.9 * (1.0 + bs_random_signed(&seed)))) % BEADS;
        fprintf(out, "{'ends': [%zu, %zu], 'stiffness': %zue5, 'rest_length': %g, 'dashpot': %g},",
                a, b, 5 + s % 7, 0.98 * bs_length(bs_sub(places[a], places[b])), s % 3 ? 0.0 : 0.5);
    }
    fprintf(out, "{'ends': [5, %d], 'stiffness': 1e5, 'dashpot': 0.3},", BEADS);
    fprintf(out, "{'ends': [%d, 9], 'stiffness': 1e5, 'dashpot': 0.3}]", BEADS);
    return of_draft(&draft);
}

Scene *specimen_irregular(bool rewound)
{
    /* Multiplying by a number prime to the count shuffles the beads, and likewise the cells. */
    enum { SIDE = 7, BEADS = SIDE * SIDE, CELLS = (SIDE - 1) * (SIDE - 1) };
    uint64_t seed = 2;
    Draft draft;
    FILE *out = draft_open(&draft);
    fputs("'type': 'network', " RAYLEIGH ", 'beads': [", out);
    size_t numbers[BEADS];
    for (size_t i = 0; i < BEADS; i++) {
        const size_t row = i * 19 % BEADS / SIDE;
        const size_t column = i * 19 % SIDE;
        numbers[row * SIDE + column] = i;
        const double x = 0.01 * (double)column + 0.002 * bs_random_signed(&seed);
        const double y = 0.01 * (double)row + 0.002 * bs_random_signed(&seed);
        fprintf(out, "{'position': [%g, %g, %g]},", x, y, 0.0012 * bs_random_signed(&seed));
    }
    fputs("], 'sheets': [{'thickness': 0.001, " METAL ", 'triangles': [", out);
    for (size_t c = 0; c < CELLS; c++) {
        const size_t cell = c * 11 % CELLS;
        const size_t *low = numbers + cell + cell / (SIDE - 1);
        const size_t corners[4] = {low[0], low[1], low[SIDE + 1], low[SIDE]};
        const size_t cut = bs_random_signed(&seed) > 0.0;
        for (size_t half = 0; half < 2; half++) {
            const size_t first = cut + 2 * half;
            const size_t flip = rewound && (2 * c + half) % 3 == 0;
            fprintf(out, "[%zu, %zu, %zu],", corners[first], corners[(first + 1 + flip) % 4],
                    corners[(first + 2 - flip) % 4]);
        }
    }
    fputs("]}]", out);
    return of_draft(&draft);
}

char *sphere_profile(double radius, double thickness)
{
    enum { CHORDS = 256 };
    Draft draft;
    FILE *out = draft_open(&draft);
    fputs("'profile': [", out);
    for (int i = 0; i <= CHORDS; i++) {
        const double angle = M_PI * i / CHORDS;
        fprintf(out, "[%.12f, %.12f, %g],", radius * sin(angle), radius * cos(angle), thickness);
    }
    fputs("]", out);
    ck_assert_int_eq(fclose(out), 0);
    return draft.text;
}

static Scene *sphere(void)
{
    char *profile = sphere_profile(0.035, 0.001);
    Draft draft;
    fprintf(draft_open(&draft), "'type': 'shell', %s, " FINE ", " RAYLEIGH, profile);
    free(profile);
    return of_draft(&draft);
}

Scene *specimen_create(int specimen)
{
    switch (specimen) {
    case SPRING_TANGLE:
        return tangle();
    case IRREGULAR_SHEET:
        return specimen_irregular(false);
    case CLOSED_SPHERE:
        return sphere();
    default:
        return of_instrument(instruments[specimen]);
    }
}
