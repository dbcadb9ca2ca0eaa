#include "geometry/tetrahedra/slivers.h"

#include "base/arena.h"
#include "geometry/triangle.h"

enum { SWEEPS = 8, STEP_LENGTHS = 4 };

/* A cell is high enough at this fraction of the mean height, or at the second fraction of its own
 * shortest edge. The cells of a thin wall meet the second. */
static const double share_of_mean = 0.1, share_of_edge = 0.2;

/* A cell that stays under this fraction of the height wanted of it is flat. */
static const double flat = 0.01;

/* The face opposite each corner, which that corner sees anticlockwise. */
static const size_t opposite[4][3] = {{1, 3, 2}, {0, 2, 3}, {0, 3, 1}, {0, 1, 2}};

/* A use is 4 * cell + the corner's place in it. */
typedef struct {
    Tetrahedra *mesh;
    double *wanted;    /* each cell's height */
    size_t *first_use; /* of each point */
    size_t *next_use;
} Slivers;

static Triangle face_of(const Tetrahedra *mesh, size_t cell, size_t corner)
{
    const size_t *corners = mesh->cells[cell], *face = opposite[corner];
    return (Triangle){mesh->points[corners[face[0]]], mesh->points[corners[face[1]]],
                      mesh->points[corners[face[2]]]};
}

/* The least of its four heights, which is negative if it is inside out. */
static double height_of(const Tetrahedra *mesh, size_t cell)
{
    double largest = 0.0;
    for (size_t corner = 0; corner < 4; corner++) {
        largest = fmax(largest, bs_length(bs_triangle_area(face_of(mesh, cell, corner))));
    }
    return bs_triangle_side(face_of(mesh, cell, 3), mesh->points[mesh->cells[cell][3]]) /
           (2.0 * largest);
}

static double shortest_edge(const Tetrahedra *mesh, size_t cell)
{
    const size_t *corners = mesh->cells[cell];
    double shortest = INFINITY;
    for (size_t i = 1; i < 4; i++) {
        for (size_t j = 0; j < i; j++) {
            shortest =
                fmin(shortest, bs_distance(mesh->points[corners[i]], mesh->points[corners[j]]));
        }
    }
    return shortest;
}

static void survey(const Slivers *slivers)
{
    const Tetrahedra *mesh = slivers->mesh;
    double mean = 0.0;
    for (size_t cell = 0; cell < mesh->cell_count; cell++) {
        mean += height_of(mesh, cell) / (double)mesh->cell_count;
    }
    for (size_t cell = 0; cell < mesh->cell_count; cell++) {
        slivers->wanted[cell] =
            fmin(share_of_mean * mean, share_of_edge * shortest_edge(mesh, cell));
    }
    for (size_t point = 0; point < mesh->point_count; point++) {
        slivers->first_use[point] = BS_NONE;
    }
    for (size_t use = 0; use < 4 * mesh->cell_count; use++) {
        size_t *first = &slivers->first_use[mesh->cells[use / 4][use % 4]];
        slivers->next_use[use] = *first;
        *first = use;
    }
}

/* The least height of the cells at a point, over the height wanted of it. */
static double worst_at(const Slivers *slivers, size_t point)
{
    double worst = INFINITY;
    for (size_t use = slivers->first_use[point]; use != BS_NONE; use = slivers->next_use[use]) {
        worst = fmin(worst, height_of(slivers->mesh, use / 4) / slivers->wanted[use / 4]);
    }
    return worst;
}

/* Moves a corner away from the opposite face, as far as does the cells round it most good. */
static void raise_corner(const Slivers *slivers, size_t cell, size_t corner)
{
    const size_t index = slivers->mesh->cells[cell][corner];
    Vec3 *point = &slivers->mesh->points[index];
    const Vec3 start = *point, normal = bs_triangle_normal(face_of(slivers->mesh, cell, corner));
    Vec3 best = start;
    double highest = worst_at(slivers, index);
    for (int i = 0; i < STEP_LENGTHS; i++) {
        *point = bs_add_scaled(start, ldexp(slivers->wanted[cell], -1 - i), normal);
        const double worst = worst_at(slivers, index);
        best = worst > highest ? *point : best;
        highest = fmax(worst, highest);
    }
    *point = best;
}

static bool check_heights(const Slivers *slivers, Error *error)
{
    for (size_t cell = 0; cell < slivers->mesh->cell_count; cell++) {
        if (!(height_of(slivers->mesh, cell) > flat * slivers->wanted[cell])) {
            const Vec3 at = slivers->mesh->points[slivers->mesh->cells[cell][0]];
            return BS_FAIL(error, BS_BAD_INPUT,
                           "the solid has no thickness at [%g, %g, %g]; thicken it there, or give "
                           "a thickness to make it a sheet",
                           at.x, at.y, at.z);
        }
    }
    return true;
}

bool bs_slivers_remove(Tetrahedra *linear, Error *error)
{
    Arena scratch = {0};
    const size_t uses = 4 * linear->cell_count;
    const Slivers slivers = {linear, BS_NEW(&scratch, double, linear->cell_count),
                             BS_NEW(&scratch, size_t, linear->point_count),
                             BS_NEW(&scratch, size_t, uses)};
    bool ok = bs_arena_ok(&scratch, error);
    if (ok) {
        survey(&slivers);
        for (size_t sweep = 0; sweep < SWEEPS; sweep++) {
            for (size_t cell = 0; cell < linear->cell_count; cell++) {
                for (size_t corner = 0;
                     corner < 4 && height_of(linear, cell) < slivers.wanted[cell]; corner++) {
                    raise_corner(&slivers, cell, corner);
                }
            }
        }
        ok = check_heights(&slivers, error);
    }
    bs_arena_free(&scratch);
    return ok;
}
