#include "geometry/import/mend.h"

#include "geometry/import/holes.h"
#include "geometry/import/objects.h"
#include "geometry/import/orient.h"
#include "geometry/import/prune.h"
#include "geometry/import/weld.h"

#include <float.h>

/* The tolerance, as a share of the size. Files commonly give six digits. */
static const double relative_tolerance = 5e-6;
static const double finer_tolerances[] = {1e-8, 2e-7, 1e-10};

static bool measure(Mending *mending)
{
    const Surface *surface = &mending->surface;
    for (size_t p = 0; p < surface->point_count; p++) {
        if (!(bs_length(surface->points[p]) <= FLT_MAX)) {
            return BS_FAIL(mending->error, BS_BAD_INPUT,
                           "a vertex is at " BS_POINT_FORMAT
                           "; expected finite coordinates, so export the file again",
                           BS_POINT_PARTS(surface->points[p]));
        }
    }
    Box box = BS_EMPTY_BOX;
    for (size_t side = 0; side < 3 * surface->triangle_count; side++) {
        box = bs_box_with(box, bs_side_point(surface, side, 0));
    }
    /* Coordinates are read in single precision. */
    const double rounding = FLT_EPSILON * fmax(bs_length(box.low), bs_length(box.high));
    mending->size = bs_box_longest_side(box);
    mending->tolerance = fmax(relative_tolerance * mending->size, rounding);
    return !(mending->size > 0.0 && rounding > 1e-3 * mending->size) ||
           BS_FAIL(mending->error, BS_BAD_INPUT,
                   "the object is %.3g across and lies at " BS_POINT_FORMAT
                   ", where its coordinates are too coarse; move it to the origin",
                   mending->size, BS_POINT_PARTS(box.low));
}

static bool check_manifold(Mending *mending)
{
    for (size_t side = 0; side < 3 * mending->surface.triangle_count; side++) {
        if (bs_side_is_non_manifold(mending, side)) {
            return BS_FAIL(mending->error, BS_BAD_INPUT,
                           "more than two faces meet in the edge at " BS_POINT_FORMAT
                           "; delete the extra faces (in Blender: Select Non Manifold), or make "
                           "the object one closed solid",
                           BS_POINT_PARTS(bs_side_middle(&mending->surface, side)));
        }
    }
    return true;
}

static bool apply(Mending *mending, bool (*stage)(Mending *))
{
    const bool ok =
        (mending->surface.triangle_count > 0 ||
         BS_FAIL(mending->error, BS_BAD_INPUT,
                 "no face has any area; expected a surface, not only points or lines")) &&
        bs_mending_connect(mending) && stage(mending);
    bs_arena_free(&mending->scratch);
    return ok;
}

/* A triangle may have T-junctions on each of its three sides. Filling a ragged hole can wrap up a
 * triangle of its rim, which is then a speck. */
static bool mend_pieces(Mending *mending)
{
    static bool (*const stages[])(Mending *) = {
        bs_weld_points,      bs_prune_duplicates, bs_weld_rims,        bs_weld_t_junctions,
        bs_weld_t_junctions, bs_weld_t_junctions, bs_prune_duplicates, bs_prune_flaps,
        bs_prune_tangles,    check_manifold,      bs_prune_specks,     bs_orient_alike,
        bs_holes_fill,       check_manifold,      bs_prune_specks,     bs_weld_fans,
        bs_orient_outwards,
    };
    bool ok = true;
    for (size_t s = 0; ok && s < BS_COUNT_OF(stages); s++) {
        ok = apply(mending, stages[s]);
    }
    return ok;
}

static bool unite(Mending *mending)
{
    if (!apply(mending, bs_objects_unite)) {
        return false;
    }
    if (mending->united && !mend_pieces(mending)) {
        bs_error_prefix(mending->error, "its objects overlap, and could not be united: ");
        return false;
    }
    return true;
}

/* Welding can tangle a solid whose own details are as fine as the tolerance. So while the work
 * fails or leaves holes to fill, it is tried again at up to `retries` finer tolerances. The error
 * is the first attempt's. */
static bool at_best_tolerance(Mending *mending, bool (*work)(Mending *), size_t retries)
{
    Error ignored;
    Mending start = *mending;
    start.error = &ignored;
    const size_t count = start.surface.triangle_count;
    start.surface.triangles =
        bs_arena_copy(start.arena, start.surface.triangles, count, 0, sizeof(size_t[3]));
    bool ok = bs_arena_ok(start.arena, mending->error) && work(mending);
    for (size_t r = 0; r < retries && !(ok && mending->report.holes == start.report.holes); r++) {
        Mending finer = start;
        finer.tolerance = finer_tolerances[r] * start.size;
        finer.surface.triangles =
            start.arena->failed
                ? NULL
                : bs_arena_copy(start.arena, start.surface.triangles, count, 0, sizeof(size_t[3]));
        if (!bs_arena_ok(start.arena, mending->error)) {
            return false;
        }
        if (work(&finer) && (!ok || finer.report.holes < mending->report.holes)) {
            mending->surface = finer.surface;
            mending->report = finer.report;
            ok = true;
        }
    }
    return ok;
}

bool bs_surface_mend(Surface *surface, bool solid, MendReport *report, Arena *arena, Error *error)
{
    Mending mending = {.surface = *surface, .solid = solid, .arena = arena, .error = error};
    const bool ok = apply(&mending, measure) &&
                    (solid ? at_best_tolerance(&mending, mend_pieces, 1) &&
                                 at_best_tolerance(&mending, unite, BS_COUNT_OF(finer_tolerances))
                           : mend_pieces(&mending)) &&
                    apply(&mending, bs_objects_nest);
    *surface = mending.surface;
    *report = mending.report;
    return ok;
}
