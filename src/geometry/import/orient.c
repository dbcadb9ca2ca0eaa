#include "geometry/import/orient.h"

/* A sheet is flat if the volume under it is less than this times its area to the power 3/2. */
static const double flat_volume = 1e-3;

/* Passes a triangle's `turns` entry, 1 to keep it or -1 to flip it, on to its neighbours. */
static bool spread_winding(const Mending *mending, size_t triangle, int *turns)
{
    const Surface *surface = &mending->surface;
    for (size_t side = 3 * triangle; side < 3 * triangle + 3; side++) {
        const size_t other = mending->around[side];
        const bool agree =
            other == side || bs_side_corner(surface, side, 0) != bs_side_corner(surface, other, 0);
        const int wanted = agree ? turns[triangle] : -turns[triangle];
        if (turns[other / 3] == -wanted) {
            return BS_FAIL(mending->error, BS_BAD_INPUT,
                           "the surface has only one side, like a Moebius strip, and its faces "
                           "cannot agree at " BS_POINT_FORMAT "; cut it or take the twist out",
                           BS_POINT_PARTS(bs_side_middle(surface, side)));
        }
        turns[other / 3] = wanted;
    }
    return true;
}

bool bs_orient_alike(Mending *mending)
{
    Pieces pieces;
    int *turns = BS_NEW(&mending->scratch, int, mending->surface.triangle_count);
    if (!bs_mending_pieces(mending, &pieces)) {
        return false;
    }
    for (const Piece *piece = pieces.items; piece < pieces.items + pieces.count; piece++) {
        turns[piece->triangles[0]] = 1;
        for (size_t i = 0; i < piece->count; i++) {
            if (!spread_winding(mending, piece->triangles[i], turns)) {
                return false;
            }
        }
    }
    for (size_t t = 0; t < mending->surface.triangle_count; t++) {
        if (turns[t] < 0) {
            bs_surface_flip(&mending->surface, t);
        }
    }
    return true;
}

static Vec3 middle_of(const Surface *surface, size_t triangle)
{
    return bs_scale(1.0 / 3.0, bs_add_scaled(bs_side_point(surface, 3 * triangle, 2), 2.0,
                                             bs_side_middle(surface, 3 * triangle)));
}

/* The signed volume of the cone from the piece's centroid. `facing` receives its vector area. */
static double volume_of(const Surface *surface, const Piece *piece, Vec3 *facing)
{
    Vec3 centroid = {0}; /* from the corner of its box */
    double moment = 0.0;
    *facing = (Vec3){0};
    for (size_t i = 0; i < piece->count; i++) {
        const Vec3 area = bs_surface_triangle_area(surface, piece->triangles[i]);
        const Vec3 middle = bs_sub(middle_of(surface, piece->triangles[i]), piece->box.low);
        centroid = bs_add_scaled(centroid, bs_length(area) / piece->area, middle);
        moment += bs_dot(middle, area);
        *facing = bs_add(*facing, area);
    }
    return (moment - bs_dot(centroid, *facing)) / 3.0;
}

static bool orient_piece(Mending *mending, const Piece *piece)
{
    Surface *surface = &mending->surface;
    Vec3 facing;
    double outward = volume_of(surface, piece, &facing);
    if (mending->solid && fabs(outward) < mending->tolerance * piece->area) {
        return BS_FAIL(mending->error, BS_BAD_INPUT,
                       "the surface at " BS_POINT_FORMAT " encloses nothing; give "
                       "instrument.thickness to play it as a sheet",
                       BS_POINT_PARTS(middle_of(surface, piece->triangles[0])));
    }
    if (!mending->solid && piece->open && fabs(outward) < flat_volume * pow(piece->area, 1.5)) {
        outward = bs_component(facing, bs_box_longest_axis(bs_box_with((Box){0}, facing)));
    }
    for (size_t i = 0; outward < 0.0 && i < piece->count; i++) {
        bs_surface_flip(surface, piece->triangles[i]);
    }
    return true;
}

bool bs_orient_outwards(Mending *mending)
{
    Pieces pieces;
    if (!bs_mending_pieces(mending, &pieces)) {
        return false;
    }
    for (const Piece *piece = pieces.items; piece < pieces.items + pieces.count; piece++) {
        if (!orient_piece(mending, piece)) {
            return false;
        }
    }
    return true;
}
