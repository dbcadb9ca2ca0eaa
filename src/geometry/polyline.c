#include "geometry/polyline.h"

/* With this many pieces, a circle is short by 3 parts in a million. */
enum { PIECES_PER_TURN = 720 };

static double piece_length(Polyline line, size_t piece)
{
    return bs_length(bs_sub(line.points[piece + 1], line.points[piece]));
}

double bs_polyline_length(Polyline line)
{
    double length = 0.0;
    for (size_t i = 0; i + 1 < line.count; i++) {
        length += piece_length(line, i);
    }
    return length;
}

bool bs_polyline_is_closed(Polyline line)
{
    return line.count > 2 && bs_length(bs_sub(line.points[line.count - 1], line.points[0])) == 0.0;
}

Vec3 bs_polyline_direction(Polyline line, size_t piece)
{
    return bs_unit(bs_sub(line.points[piece + 1], line.points[piece]));
}

static bool is_open_end(Polyline line, size_t point)
{
    return (point == 0 || point + 1 == line.count) && !bs_polyline_is_closed(line);
}

static size_t piece_before(Polyline line, size_t point)
{
    return point > 0 ? point - 1 : line.count - 2;
}

static size_t piece_after(Polyline line, size_t point)
{
    return point + 1 < line.count ? point : 0;
}

static double angle_between(Vec3 a, Vec3 b)
{
    return atan2(bs_length(bs_cross(a, b)), bs_dot(a, b));
}

double bs_polyline_turn(Polyline line, size_t point)
{
    return is_open_end(line, point)
               ? 0.0
               : angle_between(bs_polyline_direction(line, piece_before(line, point)),
                               bs_polyline_direction(line, piece_after(line, point)));
}

Polyline bs_polyline_through(const Vec3 *points, size_t count, Arena *arena)
{
    Vec3 *kept = bs_arena_copy(arena, points, count, 0, sizeof(Vec3));
    if (!kept) {
        return (Polyline){0};
    }
    const double near = 1e-6 * bs_polyline_length((Polyline){points, count});
    size_t last = 0;
    for (size_t i = 1; i < count; i++) {
        if (bs_length(bs_sub(points[i], kept[last])) > near) {
            kept[++last] = points[i];
        }
    }
    if (bs_length(bs_sub(kept[last], kept[0])) <= near) {
        kept[last] = kept[0];
    }
    return (Polyline){kept, last + 1};
}

/* The tangent of the circle through a point and its two neighbours. */
static Vec3 inner_tangent(Polyline line, size_t point)
{
    const size_t before = piece_before(line, point);
    const size_t after = piece_after(line, point);
    return bs_unit(
        bs_add_scaled(bs_scale(piece_length(line, after), bs_polyline_direction(line, before)),
                      piece_length(line, before), bs_polyline_direction(line, after)));
}

/* An open end continues the circle of its neighbour. */
static Vec3 tangent_at(Polyline line, size_t point)
{
    if (!is_open_end(line, point)) {
        return inner_tangent(line, point);
    }
    const Vec3 chord = bs_polyline_direction(line, point > 0 ? point - 1 : 0);
    const Vec3 next = line.count > 2 ? inner_tangent(line, point > 0 ? point - 1 : 1) : chord;
    return bs_sub(bs_scale(2.0 * bs_dot(next, chord), chord), next);
}

/* The spline's derivative at one end of a piece, over the piece's length. This size puts the middle
 * of a symmetrical piece on its circular arc. It is bounded, so that no piece makes a wide loop. */
static Vec3 slope_at(Polyline line, size_t piece, size_t end)
{
    const Vec3 tangent = tangent_at(line, piece + end);
    const double cosine = bs_dot(tangent, bs_polyline_direction(line, piece));
    return bs_scale(2.0 / (1.0 + fmax(cosine, 0.0)), tangent);
}

static size_t cuts_of(Polyline line, size_t piece)
{
    const Vec3 chord = bs_polyline_direction(line, piece);
    const double turn = angle_between(tangent_at(line, piece), chord) +
                        angle_between(chord, tangent_at(line, piece + 1));
    return 1 + (size_t)(turn * PIECES_PER_TURN / (2.0 * M_PI));
}

static Vec3 spline_point(Polyline line, size_t piece, double t)
{
    Vec3 way = bs_scale(t * t * (3.0 - 2.0 * t), bs_polyline_direction(line, piece));
    way = bs_add_scaled(way, t * (1.0 - t) * (1.0 - t), slope_at(line, piece, 0));
    way = bs_add_scaled(way, t * t * (t - 1.0), slope_at(line, piece, 1));
    return bs_add_scaled(line.points[piece], piece_length(line, piece), way);
}

Polyline bs_polyline_smooth(Polyline line, Arena *arena)
{
    size_t count = 1;
    for (size_t piece = 0; piece + 1 < line.count; piece++) {
        count += cuts_of(line, piece);
    }
    Vec3 *points = BS_NEW(arena, Vec3, count);
    if (!points) {
        return (Polyline){0};
    }
    Vec3 *next = points;
    for (size_t piece = 0; piece + 1 < line.count; piece++) {
        const size_t cuts = cuts_of(line, piece);
        for (size_t k = 0; k < cuts; k++) {
            *next++ = spline_point(line, piece, (double)k / (double)cuts);
        }
    }
    *next = line.points[line.count - 1];
    return (Polyline){points, count};
}

Polyline bs_polyline_helix(double radius, double turns, double height, Arena *arena)
{
    const size_t pieces = (size_t)ceil(turns * PIECES_PER_TURN);
    Vec3 *points = BS_NEW(arena, Vec3, pieces + 1);
    for (size_t i = 0; points && i <= pieces; i++) {
        const double share = (double)i / (double)pieces;
        const double angle = 2.0 * M_PI * turns * share;
        points[i] = (Vec3){radius * cos(angle), radius * sin(angle), height * share};
    }
    return (Polyline){points, points ? pieces + 1 : 0};
}
