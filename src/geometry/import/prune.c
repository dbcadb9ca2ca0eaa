#include "geometry/import/prune.h"

/* Shares of the whole area. */
static const double largest_flap = 5e-3;
static const double most_tangled = 2e-3;
static const double largest_speck = 1e-3;

/* Whether the triangles of two sides of one edge lie on each other. */
static bool overlap(const Surface *surface, size_t side, size_t other)
{
    const Vec3 start = bs_side_point(surface, side, 0);
    const Vec3 along = bs_unit(bs_sub(bs_side_point(surface, side, 1), start));
    const Vec3 ours = bs_unit(bs_across(bs_sub(bs_side_point(surface, side, 2), start), along));
    const Vec3 theirs = bs_unit(bs_across(bs_sub(bs_side_point(surface, other, 2), start), along));
    return bs_length(bs_sub(ours, theirs)) < 1e-3;
}

/* Drops the pieces that are marked. */
static bool drop_pieces(Mending *mending, const Pieces *pieces, const bool *marked)
{
    bool *dropped = BS_NEW(&mending->scratch, bool, mending->surface.triangle_count);
    if (!dropped) {
        return BS_FAIL_MEMORY(mending->error);
    }
    for (size_t t = 0; t < mending->surface.triangle_count; t++) {
        dropped[t] = marked[pieces->of[t]];
    }
    bs_mending_drop(mending, dropped);
    return true;
}

/* `backed` says which triangles had a duplicate that faced the other way. A wall is such a piece,
 * or one of two flat ones that overlap, between non-manifold edges. */
static bool drop_walls(Mending *mending, const bool *backed)
{
    const Surface *surface = &mending->surface;
    Pieces pieces;
    if (!bs_mending_connect(mending) || !bs_mending_pieces(mending, &pieces)) {
        return false;
    }
    bool *walls = BS_NEW(&mending->scratch, bool, pieces.count);
    bool *single = BS_NEW(&mending->scratch, bool, pieces.count);
    if (!bs_arena_ok(&mending->scratch, mending->error)) {
        return false;
    }
    bool any_single = false;
    for (size_t t = 0; t < surface->triangle_count; t++) {
        single[pieces.of[t]] |= !backed[t];
        any_single |= !backed[t];
    }
    for (size_t side = 0; side < 3 * surface->triangle_count; side++) {
        const size_t piece = pieces.of[side / 3];
        for (size_t other = mending->around[side];
             other != side && !walls[piece] && bs_side_is_non_manifold(mending, side);
             other = mending->around[other]) {
            walls[piece] = (any_single && !single[piece]) ||
                           (pieces.items[piece].flat && overlap(surface, side, other));
        }
    }
    return drop_pieces(mending, &pieces, walls);
}

bool bs_prune_duplicates(Mending *mending)
{
    const Surface *surface = &mending->surface;
    bool *repeated = BS_NEW(&mending->scratch, bool, surface->triangle_count);
    bool *backed = BS_NEW(&mending->scratch, bool, surface->triangle_count);
    if (!bs_arena_ok(&mending->scratch, mending->error)) {
        return false;
    }
    for (size_t t = 0, kept = 0; t < surface->triangle_count; kept += !repeated[t++]) {
        const size_t side = 3 * t;
        for (size_t other = mending->around[side]; other != side && !repeated[t];
             other = mending->around[other]) {
            if (bs_side_corner(surface, other, 2) == bs_side_corner(surface, side, 2)) {
                repeated[other / 3] = true;
                backed[kept] |=
                    bs_side_corner(surface, other, 0) != bs_side_corner(surface, side, 0);
            }
        }
    }
    bs_mending_drop(mending, repeated);
    return !mending->solid || drop_walls(mending, backed);
}

bool bs_prune_flaps(Mending *mending)
{
    Pieces pieces;
    bool *flaps = BS_NEW(&mending->scratch, bool, mending->surface.triangle_count);
    if (!bs_mending_pieces(mending, &pieces)) {
        return false;
    }
    for (size_t side = 0; side < 3 * mending->surface.triangle_count; side++) {
        const size_t p = pieces.of[side / 3];
        flaps[p] |= bs_side_is_non_manifold(mending, side) && pieces.items[p].open &&
                    pieces.items[p].area < largest_flap * pieces.area;
    }
    return drop_pieces(mending, &pieces, flaps);
}

bool bs_prune_tangles(Mending *mending)
{
    const Surface *surface = &mending->surface;
    bool *tangled = BS_NEW(&mending->scratch, bool, surface->triangle_count);
    if (!tangled) {
        return BS_FAIL_MEMORY(mending->error);
    }
    double areas[2] = {0.0, 0.0}; /* sound and tangled */
    for (size_t t = 0; t < surface->triangle_count; t++) {
        for (size_t side = 3 * t; side < 3 * t + 3; side++) {
            tangled[t] |= bs_side_is_non_manifold(mending, side);
        }
        areas[tangled[t]] += bs_length(bs_surface_triangle_area(surface, t));
    }
    if (mending->solid && areas[1] < most_tangled * areas[0]) {
        bs_mending_drop(mending, tangled);
    }
    return true;
}

bool bs_prune_specks(Mending *mending)
{
    Pieces pieces;
    bool *specks = BS_NEW(&mending->scratch, bool, mending->surface.triangle_count);
    if (!bs_mending_pieces(mending, &pieces)) {
        return false;
    }
    MendReport *report = &mending->report;
    double lost = 0.0;
    double largest = 0.0;
    for (size_t p = 0; p < pieces.count; p++) {
        const Piece *piece = &pieces.items[p];
        const bool flap = mending->solid && piece->open;
        specks[p] = piece->area < (flap ? largest_flap : largest_speck) * pieces.area;
        report->specks += specks[p];
        lost += specks[p] ? piece->area : 0.0;
        if (specks[p] && piece->area > largest) {
            largest = piece->area;
            report->speck = bs_side_middle(&mending->surface, 3 * piece->triangles[0]);
        }
    }
    if (lost > 0.5 * pieces.area) {
        return BS_FAIL(mending->error, BS_BAD_INPUT,
                       "the surface falls into %zu tiny pieces, such as one at " BS_POINT_FORMAT
                       "; join them (in Blender: Merge by Distance)",
                       report->specks, BS_POINT_PARTS(report->speck));
    }
    return drop_pieces(mending, &pieces, specks);
}
