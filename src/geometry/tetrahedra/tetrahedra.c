#include "geometry/tetrahedra/tetrahedra.h"

#include "geometry/tetrahedra/curving.h"
#include "geometry/tetrahedra/slivers.h"
#include "geometry/tetrahedra/tetgen.h"

enum { MOST_POINTS = 2000000, ATTEMPTS = 3, MOST_TRIALS = 4 };

/* A mesh has about this many points for each square spacing of surface, and each cubic one of
 * volume. */
static const double points_per_area = 6.8, points_per_volume = 6.5;

/* How far from a wanted count of points is near enough, as a ratio. */
static const double count_slack = 1.15;

/* One trial asks for at least this fraction of what the last one did. */
static const double least_step = 0.25;

typedef struct {
    double area, volume;
} Measures;

static double expected_points(Measures measures, double spacing)
{
    return (points_per_area * measures.area + points_per_volume * measures.volume / spacing) /
           (spacing * spacing);
}

/* The inverse of that, by an iteration that at least halves its error each time. */
static double expected_spacing(Measures measures, double points)
{
    double spacing = sqrt(measures.area / points);
    for (int i = 0; i < 20; i++) {
        spacing *= pow(expected_points(measures, spacing) / points, 0.4);
    }
    return spacing;
}

static bool check_volume(const Tetrahedra *linear, const Skin *skin, Error *error)
{
    const Vec3 *points = linear->points;
    double volume = 0.0;
    for (size_t i = 0; i < linear->cell_count; i++) {
        const size_t *cell = linear->cells[i];
        const Triangle base = {points[cell[0]], points[cell[1]], points[cell[2]]};
        volume += bs_triangle_side(base, points[cell[3]]) / 6.0;
    }
    return fabs(bs_surface_volume(&skin->surface) - volume) < 1e-6 * volume ||
           BS_FAIL(error, BS_BAD_INPUT,
                   "part of the surface is inside out, or lies inside another part; remove the "
                   "inner faces, or make them face out of the material");
}

static bool check_size(Measures measures, double spacing, Error *error)
{
    const double points = expected_points(measures, spacing);
    return points <= MOST_POINTS ||
           BS_FAIL(error, BS_BAD_INPUT,
                   "the solid would need %.3g nodes, and %d is the most; use a larger spacing",
                   points, MOST_POINTS);
}

/* A failure may depend on the very triangles, so a slightly finer skin is tried next. */
static bool fill(const Original *original, double spacing, Tetrahedra *result, Arena *arena,
                 Error *error)
{
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        Arena scratch = {0};
        Skin skin;
        Tetrahedra linear;
        const double tried = spacing * pow(0.93, attempt);
        const bool ok = bs_skin_create(original, tried, &skin, &scratch, error) &&
                        bs_tetgen_fill(&skin.surface, tried, &linear, &scratch, error) &&
                        check_volume(&linear, &skin, error) && bs_slivers_remove(&linear, error) &&
                        bs_curving_apply(&linear, &skin, result, arena, error);
        bs_arena_free(&scratch);
        if (ok || error->status != BS_BAD_INPUT) {
            return ok;
        }
    }
    return false;
}

static bool prepare(const Surface *surface, Original *original, Measures *measures, Arena *arena,
                    Error *error)
{
    *measures = (Measures){bs_surface_area(surface), bs_surface_volume(surface)};
    if (!(measures->volume > 1e-9 * pow(measures->area, 1.5))) {
        return BS_FAIL(error, BS_BAD_INPUT,
                       "the surface encloses no volume; give a thickness to make it a sheet");
    }
    return bs_original_build(original, surface, arena, error);
}

bool bs_tetrahedra_create(const Surface *surface, double spacing, Tetrahedra *result, Arena *arena,
                          Error *error)
{
    Arena scratch = {0};
    Original original;
    Measures measures;
    const bool ok = prepare(surface, &original, &measures, &scratch, error) &&
                    check_size(measures, spacing, error) &&
                    fill(&original, spacing, result, arena, error);
    bs_arena_free(&scratch);
    return ok;
}

/* The secant method on the logarithms of the counts asked for and got; the best trial is kept.
 * Thin walls and small holes set a least count, which no spacing gets below. */
static bool search_spacing(const Original *original, Measures measures, double wanted,
                           double *spacing, Tetrahedra *result, Arena *arena, Error *error)
{
    Arena best = {0};
    double asked = wanted, least_miss = INFINITY, last_miss = 0.0, step = 0.0;
    for (int trial = 0; trial < MOST_TRIALS && least_miss > log(count_slack); trial++) {
        Arena attempt = {0};
        Tetrahedra mesh;
        const double tried = expected_spacing(measures, asked);
        const bool ok =
            check_size(measures, tried, error) && fill(original, tried, &mesh, &attempt, error);
        const double ratio = ok ? wanted / (double)mesh.point_count : INFINITY;
        if (fabs(log(ratio)) >= least_miss) {
            bs_arena_free(&attempt);
            least_miss = ok || error->status == BS_BAD_INPUT ? least_miss : INFINITY;
            break;
        }
        bs_arena_free(&best);
        best = attempt;
        *result = mesh;
        *spacing = tried;
        least_miss = fabs(log(ratio));
        /* Detail that sets its own size makes the count follow more slowly than is expected. */
        const double slope = trial == 0 ? 1.0 : (last_miss - log(ratio)) / step;
        step = fmax(log(ratio) / fmin(fmax(slope, 0.4), 1.0), log(least_step));
        last_miss = log(ratio);
        asked *= exp(step);
    }
    bs_arena_adopt(arena, &best);
    return least_miss < INFINITY;
}

bool bs_tetrahedra_create_with_count(const Surface *surface, size_t point_count, double *spacing,
                                     Tetrahedra *result, Arena *arena, Error *error)
{
    Arena scratch = {0};
    Original original;
    Measures measures;
    const bool ok =
        prepare(surface, &original, &measures, &scratch, error) &&
        search_spacing(&original, measures, (double)point_count, spacing, result, arena, error);
    bs_arena_free(&scratch);
    return ok;
}
