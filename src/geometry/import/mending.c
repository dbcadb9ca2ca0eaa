#include "geometry/import/mending.h"

#include "geometry/polygon.h"

#include <string.h>

Vec3 bs_surface_triangle_area(const Surface *surface, size_t triangle)
{
    return bs_polygon_area(surface->points, surface->triangles[triangle], 3);
}

void bs_surface_flip(Surface *surface, size_t triangle)
{
    size_t *corners = surface->triangles[triangle];
    const size_t held = corners[1];
    corners[1] = corners[2];
    corners[2] = held;
}

static size_t end_of(const Surface *surface, size_t side, bool greater)
{
    const size_t from = bs_side_corner(surface, side, 0);
    const size_t to = bs_side_corner(surface, side, 1);
    return (from > to) == greater ? from : to;
}

/* Sides are listed under their lesser end. Within one list, `seen` gives a side of the same edge
 * by the greater end. */
static bool link_sides(Mending *mending)
{
    const Surface *surface = &mending->surface;
    const size_t sides = 3 * surface->triangle_count;
    size_t *around = BS_NEW(&mending->scratch, size_t, sides);
    size_t *first = BS_NEW(&mending->scratch, size_t, surface->point_count);
    size_t *seen = BS_NEW(&mending->scratch, size_t, surface->point_count);
    if (!bs_arena_ok(&mending->scratch, mending->error)) {
        return false;
    }
    for (size_t point = 0; point < surface->point_count; point++) {
        first[point] = seen[point] = BS_NONE;
    }
    for (size_t side = sides; side-- > 0;) {
        size_t *head = &first[end_of(surface, side, false)];
        around[side] = *head;
        *head = side;
    }
    for (size_t point = 0; point < surface->point_count; point++) {
        for (size_t side = first[point], next = 0; side != BS_NONE; side = next) {
            next = around[side];
            size_t *other = &seen[end_of(surface, side, true)];
            if (*other == BS_NONE || end_of(surface, *other, false) != point) {
                *other = around[side] = side;
            } else {
                around[side] = around[*other];
                around[*other] = side;
            }
        }
    }
    mending->around = around;
    return true;
}

/* A breadth-first search, whose queue becomes the piece's list of triangles. */
static Piece flood(const Mending *mending, size_t seed, const Pieces *pieces, size_t *queue)
{
    Piece piece = {.triangles = queue, .count = 1, .box = BS_EMPTY_BOX, .flat = true};
    const Vec3 normal = bs_unit(bs_surface_triangle_area(&mending->surface, seed));
    queue[0] = seed;
    pieces->of[seed] = pieces->count;
    for (size_t i = 0; i < piece.count; i++) {
        const Vec3 area = bs_surface_triangle_area(&mending->surface, queue[i]);
        piece.area += bs_length(area);
        piece.flat = piece.flat && bs_length(bs_across(area, normal)) <= 1e-3 * bs_length(area);
        for (size_t side = 3 * queue[i]; side < 3 * queue[i] + 3; side++) {
            piece.box = bs_box_with(piece.box, bs_side_point(&mending->surface, side, 0));
            piece.open = piece.open || bs_side_is_rim(mending, side);
            const size_t neighbour = mending->around[side] / 3;
            if (!bs_side_is_non_manifold(mending, side) && pieces->of[neighbour] == BS_NONE) {
                pieces->of[neighbour] = pieces->count;
                queue[piece.count++] = neighbour;
            }
        }
    }
    return piece;
}

bool bs_mending_pieces(Mending *mending, Pieces *pieces)
{
    const size_t count = mending->surface.triangle_count;
    Arena *scratch = &mending->scratch;
    *pieces =
        (Pieces){.items = BS_NEW(scratch, Piece, count), .of = BS_NEW(scratch, size_t, count)};
    size_t *queue = BS_NEW(scratch, size_t, count);
    if (!bs_arena_ok(scratch, mending->error)) {
        return false;
    }
    for (size_t t = 0; t < count; t++) {
        pieces->of[t] = BS_NONE;
    }
    for (size_t t = 0; t < count; t++) {
        if (pieces->of[t] == BS_NONE) {
            const Piece piece = flood(mending, t, pieces, queue);
            pieces->items[pieces->count++] = piece;
            pieces->area += piece.area;
            queue += piece.count;
        }
    }
    return true;
}

/* If its edge has four sides or more, and just one other is of the same piece, parts those two
 * from the rest. */
static void part_from_ring(size_t *around, const size_t *pieces, size_t side)
{
    size_t others = 0;
    size_t mates = 0;
    size_t before_mate = side;
    size_t last = side;
    for (; around[last] != side; last = around[last]) {
        const bool mate = pieces[around[last] / 3] == pieces[side / 3];
        before_mate = mate ? last : before_mate;
        mates += mate;
        others += !mate;
    }
    if (mates == 1 && others >= 2) {
        const size_t mate = around[before_mate];
        around[before_mate] = around[mate];
        around[last == mate ? before_mate : last] = around[side];
        around[side] = mate;
        around[mate] = side;
    }
}

bool bs_mending_connect(Mending *mending)
{
    if (!link_sides(mending)) {
        return false;
    }
    Pieces pieces = {0};
    for (size_t side = 0; mending->solid && side < 3 * mending->surface.triangle_count; side++) {
        if (bs_side_is_non_manifold(mending, side)) {
            if (!pieces.of && !bs_mending_pieces(mending, &pieces)) {
                return false;
            }
            part_from_ring(mending->around, pieces.of, side);
        }
    }
    return true;
}

void bs_mending_drop(Mending *mending, const bool *marked)
{
    Surface *surface = &mending->surface;
    size_t kept = 0;
    for (size_t t = 0; t < surface->triangle_count; t++) {
        if (!marked[t]) {
            memmove(surface->triangles[kept++], surface->triangles[t], sizeof(size_t[3]));
        }
    }
    surface->triangle_count = kept;
}

bool bs_mending_reserve(Mending *mending, size_t points, size_t triangles)
{
    Surface *surface = &mending->surface;
    if (points > 0) {
        surface->points = bs_arena_copy(mending->arena, surface->points, surface->point_count,
                                        points, sizeof(Vec3));
    }
    if (triangles > 0) {
        surface->triangles = bs_arena_copy(mending->arena, surface->triangles,
                                           surface->triangle_count, triangles, sizeof(size_t[3]));
    }
    return bs_arena_ok(mending->arena, mending->error);
}
