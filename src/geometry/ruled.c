#include "geometry/ruled.h"

#include "geometry/polygon.h"
#include "geometry/triangle.h"

#include <stdlib.h>
#include <string.h>

/* A hole is a polygon with twice as many sides as this. */
enum { HOLE_STEPS = 12 };

/* Lines that are nearer than this in u are one. */
static const double same_u = 1e-9;

/* Some of a surface's points in a row, each with a number that rises along it. */
typedef struct {
    size_t *points;
    double *along;
    size_t count;
} Row;

static Row row_create(size_t capacity, Arena *arena)
{
    return (Row){BS_NEW(arena, size_t, capacity), BS_NEW(arena, double, capacity), 0};
}

static void add_triangle(Surface *surface, size_t a, size_t b, size_t c)
{
    if (a != b && b != c && c != a) {
        memcpy(surface->triangles[surface->triangle_count++], (size_t[]){a, b, c},
               sizeof(*surface->triangles));
    }
}

/* Fills the strip between two rows, always advancing along the one that lags. */
static void stitch(Surface *surface, Row left, Row right)
{
    for (size_t i = 0, j = 0; i + 1 < left.count || j + 1 < right.count;) {
        if (j + 1 == right.count ||
            (i + 1 < left.count && left.along[i + 1] <= right.along[j + 1])) {
            add_triangle(surface, left.points[i], left.points[i + 1], right.points[j]);
            i++;
        } else {
            add_triangle(surface, left.points[i], right.points[j + 1], right.points[j]);
            j++;
        }
    }
}

/* Overwrites `corners`. */
static void add_lid(Surface *surface, size_t *corners, size_t count)
{
    bs_polygon_clip(surface->points, corners, count, surface->triangles + surface->triangle_count);
    surface->triangle_count += count - 2;
}

static int compare_numbers(const void *left, const void *right)
{
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

/* How far a line lies from a hole's middle, in the hole's half widths. */
static double offset_from(const BandHole *hole, double u)
{
    return fabs(remainder(u - hole->u, 1.0)) / hole->half_u;
}

/* The v at which a line enters a hole and leaves it, for sides of -1 and 1. */
static double hole_edge(const BandHole *hole, double u, double side)
{
    const double square = 1.0 - pow(offset_from(hole, u), 2);
    return hole->v + (square > 1e-6 ? side * hole->half_v * sqrt(square) : 0.0);
}

static bool meets(const BandHole *hole, double u)
{
    return offset_from(hole, u) <= 1.0 + 2.0 * same_u / hole->half_u;
}

/* The band's own lines, and those through the holes' corners. Returns how many there are. */
static size_t list_lines(const Band *band, double *us)
{
    size_t count = band->u_count;
    memcpy(us, band->us, count * sizeof(double));
    for (const BandHole *hole = band->holes; hole != band->holes + band->hole_count; hole++) {
        for (size_t k = 0; k <= HOLE_STEPS; k++) {
            const double u = hole->u + hole->half_u * cos(M_PI * (double)k / HOLE_STEPS);
            us[count++] = u - floor(u);
        }
    }
    qsort(us, count, sizeof(double), compare_numbers);
    size_t kept = 1;
    for (size_t i = 1; i < count; i++) {
        if (us[i] - us[kept - 1] > same_u && us[i] < 1.0 - same_u) {
            us[kept++] = us[i];
        }
    }
    return kept;
}

/* The values of v at which a line has points. */
static void cut_line(const Band *band, double u, Row *line)
{
    for (size_t k = 0; k < band->v_count; k++) {
        bool open = false;
        for (size_t h = 0; h < band->hole_count && k > 0 && k + 1 < band->v_count; h++) {
            const BandHole *hole = &band->holes[h];
            open = open || (meets(hole, u) && band->vs[k] > hole_edge(hole, u, -1.0) - 1e-9 &&
                            band->vs[k] < hole_edge(hole, u, 1.0) + 1e-9);
        }
        line->along[line->count] = band->vs[k];
        line->count += !open;
    }
    for (size_t h = 0; h < band->hole_count; h++) {
        const double edges[2] = {hole_edge(&band->holes[h], u, -1.0),
                                 hole_edge(&band->holes[h], u, 1.0)};
        for (size_t e = 0; meets(&band->holes[h], u) && e < (edges[0] < edges[1] ? 2U : 1U); e++) {
            line->along[line->count++] = edges[e];
        }
    }
    qsort(line->along, line->count, sizeof(double), compare_numbers);
}

/* A line's ends may be each other, or those of the first line. */
static void place_line(const Band *band, double u, Row *line, const Row *first, Surface *surface)
{
    for (size_t k = 0; k < line->count; k++) {
        const Vec3 point = band->place(band->context, u, line->along[k]);
        const bool last = k + 1 == line->count;
        const size_t twins[2] = {last ? line->points[0] : BS_NONE,
                                 line != first && (k == 0 || last)
                                     ? first->points[last ? first->count - 1 : 0]
                                     : BS_NONE};
        line->points[k] = surface->point_count;
        for (size_t t = 0; t < 2; t++) {
            if (twins[t] != BS_NONE && bs_distance(surface->points[twins[t]], point) == 0.0) {
                line->points[k] = twins[t];
            }
        }
        if (line->points[k] == surface->point_count) {
            surface->points[surface->point_count++] = point;
        }
    }
}

/* The stretch of a line from one hole to another; NULL stands for the band's edge. */
static Row between(Row line, double u, const BandHole *above, const BandHole *below)
{
    while (above && line.count > 1 && line.along[0] < hole_edge(above, u, 1.0)) {
        line = (Row){line.points + 1, line.along + 1, line.count - 1};
    }
    while (below && line.count > 1 && line.along[line.count - 1] > hole_edge(below, u, -1.0)) {
        line.count--;
    }
    return line;
}

static const BandHole *next_hole(const Band *band, double u, const BandHole *above)
{
    const BandHole *next = NULL;
    for (size_t h = 0; h < band->hole_count; h++) {
        const BandHole *hole = &band->holes[h];
        if (offset_from(hole, u) < 1.0 && (!above || hole->v > above->v) &&
            (!next || hole->v < next->v)) {
            next = hole;
        }
    }
    return next;
}

Surface bs_band_surface(const Band *band, Arena *arena)
{
    Arena scratch = {0};
    const size_t most_lines = band->u_count + (HOLE_STEPS + 1) * band->hole_count;
    const size_t most_cuts = band->v_count + 2 * band->hole_count;
    double *us = BS_NEW(&scratch, double, most_lines);
    Row *lines = BS_NEW(&scratch, Row, most_lines);
    size_t *lid = BS_NEW(&scratch, size_t, most_lines);
    const size_t count = scratch.failed ? 0 : list_lines(band, us);
    for (size_t i = 0; i < count; i++) {
        lines[i] = row_create(most_cuts, &scratch);
    }
    Surface surface = {.points = BS_NEW(arena, Vec3, count * most_cuts)};
    surface.triangles = bs_arena_take(arena, 2 * count * most_cuts, sizeof(*surface.triangles));
    arena->failed = arena->failed || scratch.failed;
    for (size_t i = 0; i < count && !arena->failed; i++) {
        cut_line(band, us[i], &lines[i]);
        place_line(band, us[i], &lines[i], lines, &surface);
        lid[count - 1 - i] = lines[i].points[lines[i].count - 1];
    }
    for (size_t i = 0; i < count && !arena->failed; i++) {
        const size_t j = (i + 1) % count;
        const BandHole *above = NULL;
        do {
            const BandHole *below = next_hole(band, 0.5 * (us[i] + (j > 0 ? us[j] : 1.0)), above);
            stitch(&surface, between(lines[i], us[i], above, below),
                   between(lines[j], us[j], above, below));
            above = below;
        } while (above);
    }
    if (band->floored && !arena->failed) {
        add_lid(&surface, lid, count);
    }
    bs_arena_free(&scratch);
    return surface;
}

/* Adds a loop's points, and returns them once round from `start`, by the fraction of its length. */
static Row add_loop(Surface *surface, Loop loop, size_t start, bool backwards, Arena *arena)
{
    Row row = row_create(loop.count + 1, arena);
    for (; !arena->failed && row.count <= loop.count; row.count++) {
        const size_t k = row.count;
        const size_t own = (start + (backwards ? loop.count - k : k)) % loop.count;
        row.points[k] = surface->point_count + own;
        surface->points[row.points[k]] = loop.points[own];
        row.along[k] = k == 0 ? 0.0
                              : row.along[k - 1] + bs_distance(surface->points[row.points[k - 1]],
                                                               loop.points[own]);
    }
    for (size_t k = 0; k < row.count; k++) {
        row.along[k] /= row.along[loop.count];
    }
    surface->point_count += loop.count;
    return row;
}

Surface bs_loft_surface(Loop from, Loop to, bool floored, Arena *arena)
{
    Surface surface = {.points = BS_NEW(arena, Vec3, from.count + to.count)};
    surface.triangles = bs_arena_take(arena, from.count + 2 * to.count, sizeof(*surface.triangles));
    const Vec3 opposite =
        bs_add(from.points[0], bs_sub(bs_loop_middle(&to), bs_loop_middle(&from)));
    size_t start = 0;
    for (size_t k = 1; k < to.count; k++) {
        if (bs_distance(to.points[k], opposite) < bs_distance(to.points[start], opposite)) {
            start = k;
        }
    }
    const bool backwards = bs_dot(bs_loop_vector_area(&from), bs_loop_vector_area(&to)) < 0.0;
    const Row left = add_loop(&surface, from, 0, false, arena);
    const Row right = add_loop(&surface, to, start, backwards, arena);
    if (!arena->failed) {
        stitch(&surface, left, right);
        if (floored) {
            add_lid(&surface, right.points, to.count);
        }
    }
    return surface;
}
