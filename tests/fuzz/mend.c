/* Bytes to polygons on a coarse lattice, where they often share points, and those to a surface. */
#include "geometry/import/mend.h"
#include "geometry/polygon.h"
#include "tests/fuzz/fuzz.h"

enum { POINTS = 256, MOST_CORNERS = 6 };

/* The top two bits of a point's number move it by about the tolerance, or by a crack's width. */
static Vec3 point_of(size_t number)
{
    static const double nudges[] = {0.0, 2e-5, 2e-4, 0.02};
    const Vec3 point = {(double)(number & 3), (double)(number >> 2 & 3), (double)(number >> 4 & 3)};
    return bs_add_scaled(point, nudges[number >> 6], (Vec3){1.0, 0.6, 0.3});
}

static Surface surface_of(const uint8_t *data, size_t size, Arena *arena)
{
    Surface surface = {BS_NEW(arena, Vec3, POINTS), bs_arena_take(arena, size, sizeof(size_t[3])),
                       POINTS, 0};
    require(!arena->failed, "there is memory");
    for (size_t p = 0; p < POINTS; p++) {
        surface.points[p] = point_of(p);
    }
    for (size_t at = 0; at + MOST_CORNERS < size;) {
        const size_t count = 3 + data[at++] % (MOST_CORNERS - 2U);
        size_t corners[MOST_CORNERS];
        for (size_t c = 0; c < count; c++) {
            corners[c] = data[at++];
        }
        bs_polygon_clip(surface.points, corners, count, surface.triangles + surface.triangle_count);
        surface.triangle_count += count - 2;
    }
    return surface;
}

static void check(const Surface *surface, bool solid)
{
    const size_t sides = 3 * surface->triangle_count;
    require(sides > 0, "something is left");
    for (size_t side = 0; side < sides; side++) {
        const size_t from = bs_side_corner(surface, side, 0);
        const size_t to = bs_side_corner(surface, side, 1);
        require(from < surface->point_count && from != to, "a triangle has three points");
        require(bs_length(bs_surface_triangle_area(surface, side / 3)) > 0.0, "it has area");
        size_t along = 0;
        size_t against = 0;
        for (size_t other = 0; other < sides; other++) {
            const size_t start = bs_side_corner(surface, other, 0);
            along += start == from && bs_side_corner(surface, other, 1) == to;
            against += start == to && bs_side_corner(surface, other, 1) == from;
        }
        require(along == 1, "the surface is manifold and oriented");
        require(against == 1 || !solid, "a solid is closed");
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    for (int solid = 0; solid < 2; solid++) {
        Error error = {0};
        Arena arena = {0};
        Surface surface = surface_of(data, size, &arena);
        MendReport report;
        if (accepted(bs_surface_mend(&surface, solid, &report, &arena, &error), &error)) {
            check(&surface, solid);
        }
        bs_arena_free(&arena);
    }
    return 0;
}
