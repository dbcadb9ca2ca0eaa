#include "geometry/import/holes.h"

#include "geometry/polygon.h"

#include <string.h>

/* Shares of the area of the piece that has the hole. */
static const double largest_hole = 0.02;
static const double largest_pinhole = 5e-4;

/* A share of the size. A slit in a sheet has little area, and yet changes its modes. */
static const double longest_pinhole = 0.04;

/* A walk along the rims, against the way that their sides run. */
typedef struct {
    Mending *mending;
    Pieces pieces;
    size_t *arriving; /* for each point, a rim side that ends there and has not been walked */
    size_t *next;     /* for each rim side, another that ends at the same point */
    size_t *path;     /* points */
    size_t *steps;    /* for each point, 1 + its index in the path, or 0 */
    double largest;   /* the area of the largest hole so far */
} Walk;

/* The area of a fan of triangles from the centre. `folds` says whether any faces backwards. */
static double fan_area(const Vec3 *points, const size_t *loop, size_t count, Vec3 centre,
                       bool *folds)
{
    const Vec3 normal = bs_unit(bs_polygon_area(points, loop, count));
    double area = 0.0;
    *folds = false;
    for (size_t i = 0; i < count; i++) {
        const Vec3 twice = bs_cross(bs_sub(points[loop[i]], centre),
                                    bs_sub(points[loop[(i + 1) % count]], centre));
        area += 0.5 * bs_length(twice);
        *folds = *folds || bs_dot(twice, normal) <= 0.0;
    }
    return area;
}

/* A fan is preferred, since its edges cannot repeat any that the surface has. */
static double cover(Surface *surface, size_t *loop, size_t count, Vec3 centre)
{
    bool folds = false;
    double area = fan_area(surface->points, loop, count, centre, &folds);
    if (count > 3 && !folds) {
        for (size_t i = 0; i < count; i++) {
            const size_t corners[3] = {loop[i], loop[(i + 1) % count], surface->point_count};
            memcpy(surface->triangles[surface->triangle_count++], corners, sizeof(corners));
        }
        surface->points[surface->point_count++] = centre;
        return area;
    }
    bs_polygon_clip(surface->points, loop, count, surface->triangles + surface->triangle_count);
    area = 0.0;
    for (size_t i = 2; i < count; i++) {
        area += bs_length(bs_surface_triangle_area(surface, surface->triangle_count++));
    }
    return area;
}

static bool fill(Walk *walk, size_t *loop, size_t count, const Piece *piece)
{
    Mending *mending = walk->mending;
    Surface *surface = &mending->surface;
    Box box = BS_EMPTY_BOX;
    Vec3 centre = {0};
    for (size_t i = 0; i < count; i++) {
        box = bs_box_with(box, surface->points[loop[i]]);
        centre = bs_add_scaled(centre, 1.0 / (double)count, surface->points[loop[i]]);
    }
    const double width = bs_box_longest_side(box);
    const double seen = bs_length(bs_polygon_area(surface->points, loop, count));
    if (!mending->solid &&
        (seen > largest_pinhole * piece->area || width > longest_pinhole * mending->size)) {
        return true;
    }
    const Vec3 on_rim = surface->points[loop[0]];
    const double most = largest_hole * piece->area;
    const double area = seen > most ? seen : cover(surface, loop, count, centre);
    if (mending->solid && area > most) {
        return BS_FAIL(mending->error, BS_BAD_INPUT,
                       "the surface is open: a hole %.3g across has its rim at " BS_POINT_FORMAT
                       "; close it to make a solid, or give instrument.thickness to play it as a "
                       "sheet",
                       width, BS_POINT_PARTS(on_rim));
    }
    if (mending->report.holes++ == 0 || area > walk->largest) {
        walk->largest = area;
        mending->report.hole = centre;
    }
    return true;
}

/* As many rim sides leave a point as arrive, so the walk can stop only where it began. Each time
 * that it comes back to a point of its path, it has gone round one hole. */
static bool walk_from(Walk *walk, size_t point)
{
    for (size_t length = 0; walk->arriving[point] != BS_NONE;) {
        const size_t side = walk->arriving[point];
        walk->arriving[point] = walk->next[side];
        walk->path[length++] = point;
        walk->steps[point] = length;
        point = bs_side_corner(&walk->mending->surface, side, 0);
        if (walk->steps[point] > 0) {
            const size_t first = walk->steps[point] - 1;
            for (size_t i = first; i < length; i++) {
                walk->steps[walk->path[i]] = 0;
            }
            if (!fill(walk, walk->path + first, length - first,
                      &walk->pieces.items[walk->pieces.of[side / 3]])) {
                return false;
            }
            length = first;
        }
    }
    return true;
}

bool bs_holes_fill(Mending *mending)
{
    const size_t points = mending->surface.point_count;
    const size_t sides = 3 * mending->surface.triangle_count;
    Walk walk = {.mending = mending,
                 .arriving = BS_NEW(&mending->scratch, size_t, points),
                 .next = BS_NEW(&mending->scratch, size_t, sides),
                 .path = BS_NEW(&mending->scratch, size_t, points),
                 .steps = BS_NEW(&mending->scratch, size_t, points)};
    if (!bs_mending_pieces(mending, &walk.pieces)) {
        return false;
    }
    for (size_t point = 0; point < points; point++) {
        walk.arriving[point] = BS_NONE;
    }
    size_t rim_sides = 0;
    for (size_t side = 0; side < sides; side++) {
        if (bs_side_is_rim(mending, side)) {
            size_t *head = &walk.arriving[bs_side_corner(&mending->surface, side, 1)];
            walk.next[side] = *head;
            *head = side;
            rim_sides++;
        }
    }
    bool ok = bs_mending_reserve(mending, rim_sides / 4, rim_sides);
    for (size_t point = 0; ok && point < points; point++) {
        ok = walk_from(&walk, point);
    }
    return ok;
}
