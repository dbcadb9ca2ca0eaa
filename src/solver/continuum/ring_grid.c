#include "solver/continuum/ring_grid.h"

#include <stdlib.h>

/* Rings for each radian of the highest mode along the meridian, and harmonics for each that it
 * could have round a ring. Products of the highest modes alias, but those are the weakest. With
 * 0.72 of the harmonics, that adds 2 dB to the top octave of a crash's attack. */
static const double rings_per_radian = 0.36;
static const double harmonic_share = 0.85;
enum { SPARE_HARMONICS = 3, RINGS_PER_PIECE = 3 };

static const struct {
    size_t half, radices[BS_MAX_FFT_PASSES];
} transforms[] = {
    {8, {8}},         {12, {3, 4}},     {16, {4, 4}},     {18, {3, 6}},     {24, {4, 6}},
    {32, {4, 8}},     {36, {6, 6}},     {48, {6, 8}},     {64, {8, 8}},     {72, {3, 4, 6}},
    {96, {4, 4, 6}},  {128, {4, 4, 8}}, {144, {4, 6, 6}}, {192, {4, 6, 8}}, {256, {4, 8, 8}},
    {384, {6, 8, 8}}, {512, {8, 8, 8}},
};

/* The phase of the highest mode along the meridian, at each of its spans' ends. */
typedef struct {
    const Meridian *meridian;
    double *phases;
} Phase;

static double phase_at(const Phase *phase, double s)
{
    size_t span = 0;
    while (span < phase->meridian->span_count && phase->meridian->breaks[span] < s) {
        span++;
    }
    return phase->phases[span];
}

/* Gauss's points crowd at the ends. Mapping them by the start of the arcsine's series spreads them
 * out, so that fewer resolve the middle. */
static QuadraturePoint spread_out(QuadraturePoint point, size_t count)
{
    static const double terms[] = {1.0, 1.0 / 6.0, 3.0 / 40.0, 5.0 / 112.0, 35.0 / 1152.0};
    QuadraturePoint mapped = {0.0, 0.0};
    double total = 0.0;
    for (size_t k = 0; k < BS_COUNT_OF(terms) && (k == 0 || 8 * k <= count); k++) {
        const double power = pow(point.at, 2.0 * (double)k);
        mapped.at += terms[k] * power * point.at;
        mapped.weight += terms[k] * power * (2.0 * (double)k + 1.0) * point.weight;
        total += terms[k];
    }
    return (QuadraturePoint){mapped.at / total, mapped.weight / total};
}

static void place_piece(const Meridian *meridian, const double ends[2], size_t count,
                        MeridianNode *rings, Arena *arena)
{
    QuadraturePoint *rule = BS_NEW(arena, QuadraturePoint, count);
    if (rule) {
        bs_gauss_rule(count, rule);
    }
    for (size_t q = 0; rule && q < count; q++) {
        rings[q] =
            bs_meridian_node(meridian, bs_rule_on(spread_out(rule[q], count), ends[0], ends[1]));
    }
}

/* Stresses jump at a fold, so each piece between folds has a rule of its own, while they are few.
 */
static void place_rings(const Phase *phase, RingGrid *grid, Arena *arena)
{
    const Meridian *meridian = phase->meridian;
    const bool apart = 2 * meridian->piece_count * RINGS_PER_PIECE <= grid->count;
    const size_t pieces = apart ? meridian->piece_count : 1;
    const double shared = (double)(grid->count - RINGS_PER_PIECE * pieces);
    size_t placed = 0;
    for (size_t p = 0; p < pieces; p++) {
        const double ends[2] = {meridian->folds[p],
                                apart ? meridian->folds[p + 1] : meridian->length};
        const double share = phase_at(phase, ends[1]) / phase->phases[meridian->span_count];
        const size_t end = RINGS_PER_PIECE * (p + 1) + (size_t)round(share * shared);
        place_piece(meridian, ends, end - placed, grid->rings + placed, arena);
        placed = end;
    }
}

/* A wave's wavenumber goes nearly as one over the root of the thickness. */
static int compare_rings(const void *left, const void *right)
{
    const MeridianNode *rings[2] = {left, right};
    double reaches[2];
    for (size_t k = 0; k < 2; k++) {
        reaches[k] = rings[k]->point.middle.x / sqrt(rings[k]->point.thickness);
    }
    if (reaches[0] != reaches[1]) {
        return reaches[0] > reaches[1] ? -1 : 1;
    }
    return (rings[0]->s > rings[1]->s) - (rings[0]->s < rings[1]->s);
}

static RingBlock block_for(double harmonics, Arena *arena)
{
    size_t t = 0;
    while (t + 1 < BS_COUNT_OF(transforms) && (double)transforms[t].half < harmonics) {
        t++;
    }
    const size_t points = 2 * transforms[t].half;
    float *roots = BS_NEW(arena, float, 2 * points);
    RingBlock block = {.half = transforms[t].half,
                       .roots = roots,
                       .turns = BS_NEW(arena, float, 3 * points * BS_BLOCK)};
    for (; block.pass_count < BS_MAX_FFT_PASSES && transforms[t].radices[block.pass_count] > 0;
         block.pass_count++) {
        block.radices[block.pass_count] = transforms[t].radices[block.pass_count];
    }
    for (size_t i = 0; roots && i < points; i++) {
        roots[2 * i] = (float)cos(2.0 * M_PI * (double)i / (double)points);
        roots[2 * i + 1] = (float)sin(2.0 * M_PI * (double)i / (double)points);
    }
    return block;
}

RingGrid bs_ring_grid(const Revolution *body, double top_omega, double fineness, Arena *arena)
{
    const Continuum *continuum = body->base.continuum;
    const Meridian *meridian = &body->shell.meridian;
    const Phase phase = {meridian, BS_NEW(arena, double, meridian->span_count + 1)};
    if (!phase.phases) {
        return (RingGrid){0};
    }
    for (size_t span = 0; span < meridian->span_count; span++) {
        const double thickness =
            body->shell.nodes[BS_SPLINE_ORDER * span + BS_SPLINE_ORDER / 2].point.thickness;
        phase.phases[span + 1] =
            phase.phases[span] + (meridian->breaks[span + 1] - meridian->breaks[span]) *
                                     bs_continuum_wavenumber(continuum, thickness, top_omega);
    }
    const double wanted = fineness * rings_per_radian * phase.phases[meridian->span_count];
    RingGrid grid = {.count = bs_whole_blocks((size_t)wanted + 1)};
    grid.rings = BS_NEW(arena, MeridianNode, grid.count);
    grid.blocks = BS_NEW(arena, RingBlock, grid.count / BS_BLOCK);
    if (arena->failed) {
        return grid;
    }
    place_rings(&phase, &grid, arena);
    qsort(grid.rings, grid.count, sizeof(MeridianNode), compare_rings);
    double harmonics = HUGE_VAL;
    for (size_t b = 0; b < grid.count / BS_BLOCK; b++) {
        const MeridianPoint *widest = &grid.rings[b * BS_BLOCK].point;
        const double waves =
            widest->middle.x * bs_continuum_wavenumber(continuum, widest->thickness, top_omega);
        harmonics = fmin(harmonics, fineness * harmonic_share * waves + SPARE_HARMONICS);
        grid.blocks[b] = block_for(harmonics, arena);
        harmonics = (double)grid.blocks[b].half;
        grid.point_count += 2 * grid.blocks[b].half * BS_BLOCK;
    }
    return grid;
}
