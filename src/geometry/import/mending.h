/* A surface that is being mended, and how its triangles join. Side 3 t + c runs from corner c of
 * triangle t to the next corner. An edge is all the sides between two points. */
#ifndef BS_GEOMETRY_IMPORT_MENDING_H
#define BS_GEOMETRY_IMPORT_MENDING_H

#include "base/arena.h"
#include "geometry/box.h"
#include "geometry/surface.h"

/* What mending changed or found that the user should hear of. */
typedef struct {
    size_t holes;           /* filled */
    size_t specks;          /* loose pieces that were too small to keep */
    size_t bodies;          /* pieces that nothing joins; a cavity is none */
    Vec3 hole, speck, body; /* a point of the largest hole and speck, and of the smallest body */
} MendReport;

typedef struct {
    Surface surface;
    bool solid;
    bool united;      /* whether objects have been cut to make them one */
    double size;      /* the longest side of its bounds */
    double tolerance; /* points that are closer are the same point */
    size_t *around;   /* for each side, the next of its edge, in a ring; in `scratch` */
    MendReport report;
    Arena *arena;  /* for the surface */
    Arena scratch; /* for one stage */
    Error *error;
} Mending;

/* Triangles that are joined by edges of exactly two sides. */
typedef struct {
    const size_t *triangles; /* each but the first is a neighbour of an earlier one */
    size_t count;
    double area;
    Box box;
    bool open; /* whether it has a rim */
    bool flat; /* whether it lies in one plane */
} Piece;

typedef struct {
    Piece *items;
    size_t count;
    size_t *of; /* each triangle's */
    double area;
} Pieces;

/* The format and the arguments of a place in a message. */
#define BS_POINT_FORMAT "[%.5g, %.5g, %.5g]"
#define BS_POINT_PARTS(point) (point).x + 0.0, (point).y + 0.0, (point).z + 0.0

/* The corner where a side starts (0), where it ends (1), or opposite it (2). */
static inline size_t bs_side_corner(const Surface *surface, size_t side, size_t which)
{
    return surface->triangles[side / 3][(side + which) % 3];
}

static inline Vec3 bs_side_point(const Surface *surface, size_t side, size_t which)
{
    return surface->points[bs_side_corner(surface, side, which)];
}

static inline Vec3 bs_side_middle(const Surface *surface, size_t side)
{
    return bs_scale(0.5, bs_add(bs_side_point(surface, side, 0), bs_side_point(surface, side, 1)));
}

static inline bool bs_side_is_rim(const Mending *mending, size_t side)
{
    return mending->around[side] == side;
}

/* Whether its edge has more than two sides. */
static inline bool bs_side_is_non_manifold(const Mending *mending, size_t side)
{
    return mending->around[mending->around[side]] != side;
}

/* A triangle's area times its unit normal. */
Vec3 bs_surface_triangle_area(const Surface *surface, size_t triangle);

void bs_surface_flip(Surface *surface, size_t triangle);

/* Fills in `around`. Where a solid's objects only share an edge, each gets an edge of its own. The
 * functions here that return false do so only if memory ran out. */
bool bs_mending_connect(Mending *mending);

/* The result lives in the scratch arena. */
bool bs_mending_pieces(Mending *mending, Pieces *pieces);

/* Removes the triangles that are marked, keeping the order of the rest. `around` is then stale. */
void bs_mending_drop(Mending *mending, const bool *marked);

/* Makes room for more points and triangles after those that there are. */
bool bs_mending_reserve(Mending *mending, size_t points, size_t triangles);

#endif
