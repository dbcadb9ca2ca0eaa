#include "model/mesh/centreline.h"

/* A turn of more radians than this at one point is a sharp corner. */
static const double sharp_turn = 0.3;
/* A corner gets no station if it is within this many spacings of the last one, or of the end. */
static const double shortest_span = 1.5;

/* `up` after the least rotation that takes one unit vector to another. */
static Vec3 transported(Vec3 up, Vec3 from, Vec3 to)
{
    const double factor = -bs_dot(up, to) / fmax(1.0 + bs_dot(from, to), 1e-12);
    return bs_unit(bs_across(bs_add_scaled(up, factor, bs_add(from, to)), to));
}

static Centreline measured(Polyline line, const Vec3 *ups, Arena *arena)
{
    double *distances = BS_NEW(arena, double, line.count);
    for (size_t i = 1; distances && i < line.count; i++) {
        distances[i] = distances[i - 1] + bs_length(bs_sub(line.points[i], line.points[i - 1]));
    }
    return (Centreline){line, distances, ups};
}

static void close_twist(const Centreline *centreline, Vec3 *ups)
{
    const Polyline line = centreline->line;
    const size_t last = line.count - 2;
    const Vec3 ahead = bs_polyline_direction(line, 0);
    const Vec3 back = transported(ups[last], bs_polyline_direction(line, last), ahead);
    const double twist = atan2(bs_dot(bs_cross(back, ups[0]), ahead), bs_dot(back, ups[0]));
    for (size_t i = 0; i <= last; i++) {
        const double middle = 0.5 * (centreline->distances[i] + centreline->distances[i + 1]);
        const double angle = twist * middle / bs_centreline_length(centreline);
        ups[i] =
            bs_add(ups[i], bs_turn_change(ups[i], bs_scale(angle, bs_polyline_direction(line, i))));
    }
}

Centreline bs_centreline_bent(Polyline line, Arena *arena)
{
    Vec3 *ups = BS_NEW(arena, Vec3, line.count);
    const Centreline centreline = measured(line, ups, arena);
    if (arena->failed) {
        return centreline;
    }
    ups[0] = bs_normal_to(bs_polyline_direction(line, 0));
    for (size_t i = 1; i + 1 < line.count; i++) {
        ups[i] = transported(ups[i - 1], bs_polyline_direction(line, i - 1),
                             bs_polyline_direction(line, i));
    }
    if (bs_polyline_is_closed(line)) {
        close_twist(&centreline, ups);
    }
    return centreline;
}

Centreline bs_centreline_wound(Polyline line, Arena *arena)
{
    Vec3 *ups = BS_NEW(arena, Vec3, line.count);
    for (size_t i = 0; ups && i + 1 < line.count; i++) {
        const Vec3 outwards = bs_across(bs_add(line.points[i], line.points[i + 1]), bs_axis(2));
        ups[i] = bs_unit(bs_cross(outwards, bs_polyline_direction(line, i)));
    }
    return measured(line, ups, arena);
}

double bs_centreline_length(const Centreline *centreline)
{
    return centreline->distances[centreline->line.count - 1];
}

size_t bs_centreline_piece(const Centreline *centreline, double distance)
{
    size_t low = 0;
    for (size_t count = centreline->line.count - 1; count > 1; count -= count / 2) {
        low += centreline->distances[low + count / 2] <= distance ? count / 2 : 0;
    }
    return low;
}

Vec3 bs_centreline_point(const Centreline *centreline, double distance)
{
    const size_t piece = bs_centreline_piece(centreline, distance);
    return bs_add_scaled(centreline->line.points[piece], distance - centreline->distances[piece],
                         bs_polyline_direction(centreline->line, piece));
}

Vec3 bs_centreline_up(const Centreline *centreline, double distance, Vec3 ahead)
{
    const size_t piece = bs_centreline_piece(centreline, distance);
    return transported(centreline->ups[piece], bs_polyline_direction(centreline->line, piece),
                       ahead);
}

/* The point at which the span from another point ends. */
static size_t span_end(const Centreline *centreline, size_t start, double spacing)
{
    const double *distances = centreline->distances;
    const size_t last = centreline->line.count - 1;
    size_t end = start + 1;
    while (end < last && (fmin(distances[end] - distances[start],
                               distances[last] - distances[end]) < shortest_span * spacing ||
                          bs_polyline_turn(centreline->line, end) < sharp_turn)) {
        end++;
    }
    return end;
}

static size_t cells_between(const Centreline *centreline, size_t start, size_t end, double spacing)
{
    const double length = centreline->distances[end] - centreline->distances[start];
    return (size_t)fmax(2.0, round(length / spacing));
}

/* The shares are weights for integrating the kinetic energy. The trapezoidal rule's error comes
 * from the slopes at the ends of a span, and Gregory's end corrections remove it. */
static void fill_span(Station *stations, size_t cells, double from, double to,
                      const bool corrected[2])
{
    static const double gregory[3] = {-1.0 / 8.0, 1.0 / 6.0, -1.0 / 24.0};
    const double cell = (to - from) / (double)cells;
    for (size_t i = 0; i <= cells; i++) {
        stations[i].at = i == cells ? to : from + cell * (double)i;
        stations[i].share += i == 0 || i == cells ? 0.5 * cell : cell;
    }
    for (size_t k = 0; k < BS_COUNT_OF(gregory); k++) {
        stations[k].share += corrected[0] ? gregory[k] * cell : 0.0;
        stations[cells - k].share += corrected[1] ? gregory[k] * cell : 0.0;
    }
}

/* A held end needs no correction, since the energy has no slope there. Nor does a smooth loop. */
Stations bs_centreline_divide(const Centreline *centreline, double spacing, const bool held[2],
                              Arena *arena)
{
    const size_t last = centreline->line.count - 1;
    const double length = bs_centreline_length(centreline);
    size_t count = 1;
    for (size_t start = 0, end = 0; start < last; start = end) {
        end = span_end(centreline, start, spacing);
        count += cells_between(centreline, start, end, spacing);
    }
    const bool loop = bs_polyline_is_closed(centreline->line) &&
                      bs_polyline_turn(centreline->line, 0) < sharp_turn &&
                      span_end(centreline, 0, spacing) == last;
    Station *stations = BS_NEW(arena, Station, count);
    for (size_t start = 0, end = 0, filled = 0; stations && start < last; start = end) {
        end = span_end(centreline, start, spacing);
        const size_t cells = cells_between(centreline, start, end, spacing);
        const bool corrected[2] = {!loop && (start > 0 || !held[0]),
                                   !loop && (end < last || !held[1])};
        fill_span(stations + filled, cells, centreline->distances[start] / length,
                  centreline->distances[end] / length, corrected);
        filled += cells;
    }
    return (Stations){stations, stations ? count : 0};
}
