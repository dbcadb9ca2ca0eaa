#include "geometry/remeshing/grading.h"

/* This bounds the cost of a jagged rim. */
enum { MOST_CORNERS = 12 };

/* A corner is graded if the surface spans more than this there, rad. */
static const double least_angle = 4.3;
/* The sides of the small triangles, as a share of the large ones'. */
static const double shrinkage = 0.15;

/* The angle that the surface spans at each point. It is 0 where the surface surrounds the point,
 * and where several of its edges are short already, as they are round a small hole. */
static double *rim_angles(const Surface *surface, double spacing, Arena *arena)
{
    double *angles = BS_NEW(arena, double, surface->point_count);
    size_t *short_sides = BS_NEW(arena, size_t, surface->point_count);
    for (size_t k = 0; !arena->failed && k < 3 * surface->triangle_count; k++) {
        const size_t *corners = surface->triangles[k / 3];
        const Vec3 point = surface->points[corners[k % 3]];
        const Vec3 a = bs_sub(surface->points[corners[(k + 1) % 3]], point);
        const Vec3 b = bs_sub(surface->points[corners[(k + 2) % 3]], point);
        angles[corners[k % 3]] += atan2(bs_length(bs_cross(a, b)), bs_dot(a, b));
        short_sides[corners[k % 3]] += (size_t)(bs_length(a) < shrinkage * spacing) +
                                       (size_t)(bs_length(b) < shrinkage * spacing);
    }
    for (size_t i = 0; !arena->failed && i < surface->point_count; i++) {
        angles[i] = angles[i] < 2.0 * M_PI - 1e-9 && short_sides[i] < 2 ? angles[i] : 0.0;
    }
    return angles;
}

/* The point on the edge from `corner` to `end`. `cuts` has it plus one, once it is made. */
static size_t cut_point(Surface *surface, size_t corner, size_t end, size_t *cuts)
{
    if (cuts[end] == 0) {
        const Vec3 from = surface->points[corner];
        surface->points[surface->point_count++] =
            bs_add_scaled(from, shrinkage, bs_sub(surface->points[end], from));
        cuts[end] = surface->point_count;
    }
    return cuts[end] - 1;
}

static void set_triangle(size_t corners[3], size_t a, size_t b, size_t c)
{
    corners[0] = a;
    corners[1] = b;
    corners[2] = c;
}

static void grade(Surface *surface, size_t corner, Arena *arena)
{
    const size_t count = surface->triangle_count;
    size_t fan = 0;
    for (size_t k = 0; k < 3 * count; k++) {
        fan += surface->triangles[k / 3][k % 3] == corner;
    }
    size_t *cuts = BS_NEW(arena, size_t, surface->point_count);
    Vec3 *points =
        bs_arena_copy(arena, surface->points, surface->point_count, 2 * fan, sizeof(Vec3));
    size_t(*triangles)[3] =
        bs_arena_copy(arena, surface->triangles, count, 2 * fan, sizeof(*triangles));
    if (arena->failed) {
        return;
    }
    surface->points = points;
    surface->triangles = triangles;
    for (size_t t = 0; t < count; t++) {
        size_t c = 0;
        while (c < 3 && triangles[t][c] != corner) {
            c++;
        }
        if (c < 3) {
            const size_t a = triangles[t][(c + 1) % 3];
            const size_t b = triangles[t][(c + 2) % 3];
            const size_t near_a = cut_point(surface, corner, a, cuts);
            const size_t near_b = cut_point(surface, corner, b, cuts);
            set_triangle(triangles[t], corner, near_a, near_b);
            set_triangle(triangles[surface->triangle_count++], near_a, a, b);
            set_triangle(triangles[surface->triangle_count++], near_a, b, near_b);
        }
    }
}

/* A coarse mesh also has corners where a loop is only curved. */
static bool is_corner_of(const Loop *loops, size_t count, Vec3 point, double spacing)
{
    const Loop *loop = &loops[bs_loops_nearest(loops, count, point)];
    for (size_t i = 0; i < loop->count; i++) {
        const Vec3 here = loop->points[i];
        const Vec3 before = bs_sub(here, loop->points[(i + loop->count - 1) % loop->count]);
        const Vec3 after = bs_sub(loop->points[(i + 1) % loop->count], here);
        if (bs_length(bs_sub(here, point)) < 1e-3 * spacing &&
            bs_dot(bs_unit(before), bs_unit(after)) < cos(least_angle - M_PI)) {
            return true;
        }
    }
    return false;
}

void bs_surface_grade_corners(Surface *surface, const Loop *loops, size_t loop_count,
                              double spacing, Arena *arena)
{
    const size_t count = surface->point_count;
    double *angles = rim_angles(surface, spacing, arena);
    for (size_t done = 0; done < MOST_CORNERS && !arena->failed;) {
        size_t sharpest = 0;
        for (size_t i = 1; i < count; i++) {
            sharpest = angles[i] > angles[sharpest] ? i : sharpest;
        }
        if (angles[sharpest] <= least_angle) {
            return;
        }
        angles[sharpest] = 0.0;
        if (is_corner_of(loops, loop_count, surface->points[sharpest], spacing)) {
            grade(surface, sharpest, arena);
            done++;
        }
    }
}
