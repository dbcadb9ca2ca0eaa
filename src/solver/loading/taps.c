#include "solver/loading/taps.h"

/* Each second tap is this many times later than the last, and serves the modes that turn by between
 * a twelfth and a third of a cycle in its delay. One that is out of order may turn by a little
 * more. */
enum { TAP_RATIO = 4 };
static const double least_turn = M_PI / 6.0;
static const double most_turn = 5.0 * M_PI / 6.0;

/* On its axis a disc's dipole levels off at 4 radius / (3 pi c). */
static const double span_in_radii = 4.0 / (3.0 * M_PI);

/* The span reaches at least to the part's centre, which suits a sphere. A wall lengthens the way
 * round a part, so it counts towards the radius. */
TapRange bs_tap_range(const BeadSystem *system, size_t part, Vec3 position, double tick_rate)
{
    const Part *own = &system->parts[part];
    double nearest = HUGE_VAL;
    Vec3 centre = {0};
    for (size_t i = own->first; i < own->first + own->count; i++) {
        nearest = fmin(nearest, bs_length(bs_sub(position, system->nodes[i].position)));
        centre = bs_add_scaled(centre, 1.0 / (double)own->count, system->nodes[i].position);
    }
    double radius = 0.0;
    for (size_t i = own->first; i < own->first + own->count; i++) {
        radius = fmax(radius, bs_length(bs_sub(centre, system->nodes[i].position)));
    }
    for (const Wall *wall = system->walls; wall < system->walls + system->wall_count; wall++) {
        for (size_t i = 0; i < wall->surface.point_count; i++) {
            radius = fmax(radius, bs_length(bs_sub(centre, wall->surface.points[i])));
        }
    }
    const double span = fmax(span_in_radii * radius, bs_length(bs_sub(position, centre)) - nearest);
    const double ticks_per_metre = tick_rate / BS_SOUND_SPEED;
    return (TapRange){tick_rate, (ptrdiff_t)floor(nearest * ticks_per_metre),
                      (ptrdiff_t)ceil(fmax(1.0, span * ticks_per_metre))};
}

static ptrdiff_t gap_at(TapRange range, size_t level)
{
    return (ptrdiff_t)fmin(pow(TAP_RATIO, (double)level), (double)range.span);
}

static bool is_last(TapRange range, size_t level)
{
    return level + 2 == BS_MAX_TAP_ROWS || gap_at(range, level) == range.span;
}

/* The row at this delay, widened down to a mode; NULL on failure. */
static TapRow *row_for(ModeTaps *taps, ptrdiff_t delay, size_t mode, Arena *arena)
{
    TapRow *row = taps->rows;
    while (row < taps->rows + taps->count && row->delay != delay) {
        row++;
    }
    if (row == taps->rows + taps->count) {
        *row = (TapRow){delay, mode, mode + 1, BS_NEW(arena, double, mode + 1)};
        taps->count++;
    }
    row->first = mode;
    return row->weights ? row : NULL;
}

/* a + b exp(-i turn gap) is the transfer, less the first tap's delay. */
ModeTaps bs_mode_taps(TapRange range, const double *omegas, const double complex *transfers,
                      size_t count, Arena *arena)
{
    ModeTaps taps = {.rows = {{range.nearest, 0, count, BS_NEW(arena, double, count)}}, .count = 1};
    size_t band = 0;
    for (size_t m = count; m-- > 0 && !arena->failed;) {
        const double turn = omegas[m] / range.tick_rate;
        while (!is_last(range, band) && !(turn * (double)gap_at(range, band) > least_turn)) {
            band++;
        }
        size_t level = band;
        while (level > 0 && turn * (double)gap_at(range, level) > most_turn) {
            level--;
        }
        const ptrdiff_t gap = gap_at(range, level);
        const double complex transfer =
            transfers[m] * cexp(bs_complex(0.0, turn * (double)range.nearest));
        const double second = turn > 0.0 ? -cimag(transfer) / sin(turn * (double)gap) : 0.0;
        taps.rows[0].weights[m] = creal(transfer) - second * cos(turn * (double)gap);
        TapRow *row = row_for(&taps, range.nearest + gap, m, arena);
        if (row) {
            row->weights[m] = second;
        }
    }
    return taps;
}
